package lsp

import (
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/targets"
)

// maxOffers bounds an answer. A client asks again as the word grows.
const maxOffers = 500

// A completion collects what can stand for the word before a cursor.
type completion struct {
	d      *document
	f      *function
	t      *targets.Target
	typed  span
	offers []offer
}

type offer struct {
	text, detail string
	kind         protocol.CompletionItemKind
}

func (d *document) complete(p protocol.CompletionParams) (protocol.CompletionList, error) {
	list := protocol.CompletionList{Items: []protocol.CompletionItem{}}
	offset := d.offset(p.Position)
	f := d.functionAt(offset)
	if f == nil && offset > d.ir.End && d.lineOf(offset) > 0 { // a function that is still empty
		f = &function{span: between(offset, offset), line: d.lineOf(offset)}
	}
	if f == nil || d.targetOf(f) == nil {
		return list, nil
	}
	c := &completion{d: d, f: f, t: d.targetOf(f), typed: between(offset, offset)}
	if s, found := d.statementAt(offset); found {
		c.inStatement(s)
	} else if body := d.body(f); offset < body.Start || offset >= body.End {
		c.inHeader()
	}
	if list.IsIncomplete = len(c.offers) > maxOffers; list.IsIncomplete {
		slices.SortStableFunc(c.offers, func(a, b offer) int { return len(a.text) - len(b.text) })
		c.offers = c.offers[:maxOffers]
	}
	for _, o := range c.offers {
		item := protocol.CompletionItem{Label: o.text, Kind: &o.kind, TextEdit: protocol.TextEdit{Range: d.rangeOf(c.typed), NewText: o.text}}
		if o.detail != "" {
			item.Detail = &o.detail
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

// offer keeps o if it starts with what was typed, in either case.
func (c *completion) offer(o offer) {
	if typed := c.d.in(c.typed); o.text != "" && len(o.text) >= len(typed) && strings.EqualFold(o.text[:len(typed)], typed) {
		c.offers = append(c.offers, o)
	}
}

func (c *completion) keywords(words ...string) {
	for _, word := range words {
		c.offer(offer{text: word, kind: protocol.CompletionItemKindKeyword})
	}
}

// takeWord makes the last of tokens the one to complete if the cursor is at a name, and
// returns those before that.
func (c *completion) takeWord(tokens []token.Token) []token.Token {
	cursor := c.typed.End
	if end := slices.IndexFunc(tokens, func(t token.Token) bool { return t.Start >= cursor }); end >= 0 {
		tokens = tokens[:end]
	}
	if n := len(tokens) - 1; n >= 0 && tokens[n].End() >= cursor && tokens[n].Kind != token.Punct {
		c.typed.Start = tokens[n].Start
		return tokens[:n]
	}
	return tokens
}

// fromEnd returns the nth last of tokens, counting from 1, or else the zero Token.
func fromEnd(tokens []token.Token, n int) token.Token {
	if n > len(tokens) {
		return token.Token{}
	}
	return tokens[len(tokens)-n]
}

func (c *completion) inStatement(s statement) {
	cursor := c.typed.End
	before := c.takeWord(s.tokens)
	typed, last := c.d.in(c.typed), fromEnd(before, 1).Text
	var want *targets.Class
	op, index := c.t.Opcode(s.opcode.Text), -1
	if op != nil {
		if index = s.indexAt(op, cursor); index >= 0 {
			want = c.t.OperandClass(op, index)
		}
	}
	afterRegister := fromEnd(before, 2).Kind == token.VirtReg
	switch {
	case s.isLabel():
		if last == "(" || last == "," {
			for _, flag := range syntax.BlockFlags {
				c.keywords(flag.Word)
			}
			c.keywords(syntax.IRAddressTaken, syntax.BlockAlign, syntax.BlockSection, syntax.BlockProfileID, syntax.CallFrameSize)
		}
	case s.isList() && s.tokens[0].Text == "successors":
		c.symbols(nil, block)
	case s.isList():
		c.physicalRegisters(nil)
	case last == ":" && afterRegister:
		c.classes(want)
	case last == ":" && fromEnd(before, 4).Kind == token.VirtReg: // want is for the part
		c.classes(nil)
	case last == "." && afterRegister:
		c.subIndices("")
	case strings.HasPrefix(typed, "%subreg."):
		c.subIndices("%subreg.")
	case strings.HasPrefix(typed, string(global)):
		c.globals()
	case cursor > s.rest:
		c.keywords(syntax.MemFlags...)
		c.keywords("load", "store")
		c.keywords(syntax.Orderings...)
		c.symbols(nil, stack, fixedStack)
	case last == "(":
		c.arguments(fromEnd(before, 2).Text)
	case strings.HasPrefix(typed, string(physical)):
		c.physicalRegisters(want)
	case strings.HasPrefix(typed, string(virtual)) && want != nil && op.Operands[index].Type == targets.RegisterOperand:
		c.symbols(want, virtual, stack, fixedStack)
	case strings.HasPrefix(typed, string(virtual)):
		c.symbols(want, virtual, block, stack, fixedStack, constant, jumpTable)
	case len(before) == 0 || last == "=" || syntax.InstrFlags.Lookup(last) != 0:
		c.opcodes(len(before) == 0)
	default:
		c.keywords(syntax.RegFlags...)
		c.keywords(syntax.ImplicitDef)
		if want != nil {
			c.symbols(want, virtual)
			c.physicalRegisters(want)
		} else if op != nil && op.Has(targets.Call) {
			for _, mask := range c.t.RegMasks() {
				c.keywords(mask.Name)
			}
		} else if op != nil && op.Pseudo == targets.CFIInstruction {
			c.keywords(syntax.CFIOps...)
		}
	}
}

func (c *completion) opcodes(startsLine bool) {
	c.keywords(syntax.InstrFlags...)
	if startsLine {
		c.keywords("successors:", "liveins:", "dead", "undef", "early-clobber", "renamable")
	}
	for id := range c.t.NumOpcodes() {
		c.offer(offer{text: c.t.OpcodeName(targets.OpcodeID(id)), kind: protocol.CompletionItemKindFunction})
	}
}

// arguments offers what goes in the parentheses after a word.
func (c *completion) arguments(word string) {
	switch word {
	case "intpred":
		c.keywords(syntax.IntPredicates...)
	case "floatpred":
		c.keywords(syntax.FloatPredicates...)
	case "target-flags":
		direct, bitmask, _ := c.t.OperandFlags()
		for _, flag := range slices.Concat(direct, bitmask) {
			c.keywords(flag.Name)
		}
	}
}

// physicalRegisters offers those of a class, or all for nil. So do classes and symbols.
func (c *completion) physicalRegisters(want *targets.Class) {
	for r := targets.Reg(1); int(r) < c.t.NumRegs(); r++ {
		if want == nil || want.Contains(r) {
			c.offer(offer{text: "$" + c.t.RegName(r), kind: protocol.CompletionItemKindConstant})
		}
	}
	c.keywords("$noreg")
}

func (c *completion) classes(want *targets.Class) {
	for _, class := range c.t.Classes() {
		if class.Allocatable && (want == nil || want.HasSubClass(class)) {
			c.offer(offer{text: class.Name, kind: protocol.CompletionItemKindClass})
		}
	}
	if want == nil {
		c.keywords("_")
		for _, bank := range c.t.Banks() {
			c.offer(offer{text: bank.Name, detail: "bank", kind: protocol.CompletionItemKindClass})
		}
	}
}

func (c *completion) subIndices(prefix string) {
	for i := 1; i < c.t.NumSubIndices(); i++ {
		c.offer(offer{text: prefix + c.t.SubIndexName(targets.SubIndex(i)), kind: protocol.CompletionItemKindField})
	}
}

// symbols offers those that the function defines.
func (c *completion) symbols(want *targets.Class, kinds ...kind) {
	mentions := c.d.mentionsIn(c.f)
	shapes, seen := shapes(mentions), map[symbol]bool{}
	for _, m := range mentions {
		if m.role == uses || m.whole.Start == c.typed.Start || seen[m.symbol] || !slices.Contains(kinds, m.kind) {
			continue
		}
		seen[m.symbol] = true
		name, _, _ := strings.Cut(shapes[m.symbol], "(")
		if class := c.t.Class(name); want == nil || class == nil || want.HasSubClass(class) {
			c.offer(offer{text: m.symbol.String(), detail: shapes[m.symbol], kind: protocol.CompletionItemKindVariable})
		}
	}
}

func (c *completion) globals() {
	for _, m := range c.d.mentionsInIR() {
		if m.role == defines {
			c.offer(offer{text: m.symbol.String(), kind: protocol.CompletionItemKindReference})
		}
	}
	for _, f := range c.d.functions {
		if f.name != "" && c.d.ir.End == 0 {
			c.offer(offer{text: symbol{global, f.name}.String(), kind: protocol.CompletionItemKindReference})
		}
	}
}
