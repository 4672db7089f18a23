package mirparse

// Lenient reading, of what another release of LLVM or a fork writes.
//
// A name that the target lacks is noted, and the file is then read again with a target
// that has it as an opaque one. What the model cannot hold, or the printer would work
// out from LLVM 22's tables, is kept beside the model as a written.Spelling.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// maxOpaque is how many opaque names of one kind a file may have.
const maxOpaque = 1 << 15

// lacks notes a name that the target does not have, and reports whether that is no error.
func (p *parser) lacks(table targetdata.Table, name string) bool {
	if !p.guesses() || name == "" {
		return false
	}
	p.lacking = append(p.lacking, lackedName{table, name})
	return true
}

type lackedName struct {
	table targetdata.Table
	name  string
}

// guesses reports whether the target's tables may not be those of the file's LLVM.
func (p *parser) guesses() bool { return p.foreign != nil && !p.foreign.HasTables }

func (p *parser) spell(pos mir.Pos, change func(*written.Spelling)) {
	if p.foreign != nil {
		s := p.foreign.Spellings[int(pos)]
		change(&s)
		p.foreign.Spellings[int(pos)] = s
	}
}

// since returns what was read from pos on, with single spaces between words.
func (p *parser) since(pos mir.Pos) string {
	var text strings.Builder
	source, end := p.text[:p.at], -1
	for t := range token.From(source, int(pos)-1-p.base) {
		if t.Kind == token.Comment {
			break
		} else if end >= 0 && t.Start > end {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
		end = t.End()
	}
	return text.String()
}

// spellFlags keeps the flags that were read from pos on, for the thing at owner.
func (p *parser) spellFlags(owner, pos mir.Pos, flags int64, unknown string) {
	if p.foreign != nil && pos < p.pos() {
		p.spell(owner, func(s *written.Spelling) { s.Prefix, s.Number, s.Unknown = p.since(pos)+" ", flags, unknown })
	}
}

func isFlagLike(word string) bool {
	return word != "" && syntax.IsLetter(word[0]) && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// isUnknownFlag tells the word that was just read, before an opcode, from an opcode.
func (p *parser) isUnknownFlag(word string) bool {
	next := p.peekWord()
	return p.foreign != nil && isFlagLike(word) && p.target.Opcode(word) == nil && syntax.IsLetter(p.peek()) &&
		(p.target.Opcode(next) != nil || syntax.InstrFlags.Lookup(next) != 0 || registerFlag(next) == 0 && !isTypeName(next) && p.ahead(len(next)) != '(')
}

func isTypeName(word string) bool {
	return len(word) > 1 && strings.IndexByte("ispf", word[0]) >= 0 && token.DigitsLen(word[1:]) == len(word)-1
}

// atFlaggedRegister reports whether words, some perhaps unknown, and a register come next.
func (p *parser) atFlaggedRegister() bool {
	s := p.scanner
	for word := s.peekWord(); isFlagLike(word); word = s.peekWord() {
		_, isDirective := syntax.CFIOps.Lookup(word)
		if isDirective || p.target.Opcode(word) != nil {
			return false
		}
		s.skip(word)
	}
	return s.at > p.at && (s.peek() == '$' || s.peek() == '%' && !s.atTableReference())
}

func (p *parser) definesRegisters() bool {
	for t := range token.From(p.restOfLine(), 0) {
		if t.Text == "=" {
			return true
		}
	}
	return false
}

// orOpaque runs parse. If that fails in lenient reading, it takes all up to the next comma
// as opaque text, unless that names something which a pass or renumbering may change.
func (p *parser) orOpaque(parse func()) (text string) {
	if p.foreign == nil {
		parse()
		return ""
	}
	start, pos, problems := p.scanner, p.pos(), len(p.problems)
	if p.attempt(parse) {
		return ""
	}
	p.scanner = start
	depth, fit := 0, true
scan:
	for t := range token.From(p.text, p.at) {
		switch {
		case t.Kind == token.Newline, t.Kind == token.Comment, depth == 0 && slices.Contains([]string{",", "::", "{", "}", ")"}, t.Text):
			break scan
		case t.Kind == token.VirtReg, t.Kind == token.Block, t.Kind == token.Stack, strings.HasPrefix(t.Text, "%const."), strings.HasPrefix(t.Text, "%jump-table."):
			fit = false
		case t.Kind == token.Global && depth == 0, t.Kind == token.Metadata && p.at == start.at:
			fit = false // not new syntax, but a reference to nothing
		case t.Text == "(":
			depth++
		case t.Text == ")":
			depth--
		}
		p.at = t.End()
	}
	if !fit || depth != 0 || p.at == start.at {
		panic(bailout{})
	}
	for _, taken := range p.problems[problems:] {
		delete(p.reported, taken.message)
	}
	if p.problems = p.problems[:problems]; problems == 0 {
		p.problems = nil
	}
	defer p.space()
	return p.since(pos)
}

// foreignOperand is like operand, and keeps all that LLVM's tables decide of its spelling.
func (p *parser) foreignOperand(in *mir.Instr, o *mir.Operand) {
	if p.acceptWord("target-flags") {
		start := p.scanner
		unknown := p.attemptQuietly(func() { o.TargetFlags = p.targetFlags() })
		if unknown != "" {
			p.scanner = start
			p.expect('(')
			p.enclosed(')') // llc even prints <unknown>
		}
		p.spellFlags(o.Pos, o.Pos, int64(o.TargetFlags), unknown)
	}
	pos := p.pos()
	text := p.orOpaque(func() {
		if p.atFlaggedRegister() {
			p.registerOperand(o, 0)
		} else {
			p.operand(in.Op, o)
		}
	})
	switch _, isList := o.Value.(mir.LiveOut); {
	case text != "":
		*o = mir.Operand{Kind: mir.ValueOperand, Value: mir.ExternalSymbol(text), Pos: o.Pos}
		if n := len(p.operands); n > 1 {
			o.Flags = p.operands[n-2].Flags & mir.Implicit // so that it keeps its place
		}
		p.spell(o.Pos, func(s *written.Spelling) { s.Text, s.Unknown = text, text })
	case o.IsImm():
		if text := p.since(pos); token.DigitsLen(strings.TrimPrefix(text, "-")) < len(strings.TrimPrefix(text, "-")) {
			p.spell(o.Pos, func(s *written.Spelling) { s.Text, s.Number = text, o.Imm })
		}
	case isList || o.RegMask() != nil && o.RegMask().Name == "": // in the order of their numbers
		p.spell(o.Pos, func(s *written.Spelling) { s.Text = p.since(pos) })
	}
}

// attemptQuietly runs parse, and returns the flag that it failed at, or "". It reports nothing.
func (p *parser) attemptQuietly(parse func()) (unknown string) {
	problems, reported := p.problems, p.reported
	p.problems, p.reported = nil, map[string]int{}
	if !p.attempt(parse) {
		unknown = "the flag " + (&scanner{text: strings.TrimLeft(p.text[int(p.problems[0].pos)-1-p.base:], `("`)}).peekWord()
	}
	p.problems, p.reported = problems, reported
	return unknown
}

// keepAttribute runs parse on an attribute of the thing at owner, and keeps it if it is unknown.
func (p *parser) keepAttribute(owner mir.Pos, parse func()) {
	if text := p.orOpaque(parse); text != "" {
		p.spell(owner, func(s *written.Spelling) { s.Suffix, s.Unknown = s.Suffix+", "+text, text })
	}
}

// keepEntries keeps those of c whose keys are not among the known, and reports whether there was room.
func (r *headerReader) keepEntries(c *collection, known []string) bool {
	if c.keys == nil {
		return true
	}
	entries, after := c.unknownValues, ""
	for n := range c.node.Items() {
		if slices.Contains(known, n.Key) {
			after = n.Key
		} else {
			entries = append(entries, r.entry(n))
			entries[len(entries)-1].After = after
			c.found++
		}
	}
	return entries == nil || r.foreign.Keep(c.keys, entries)
}

// keepValue keeps the value at hand, which is unknown, and reports whether it could.
func (r *headerReader) keepValue() bool {
	c := r.top()
	if r.foreign == nil || c.keys == nil {
		return false
	}
	e := r.entry(r.value)
	e.Replaces = true
	c.unknownValues = append(c.unknownValues, e)
	return true
}

func (r *headerReader) entry(n *miryaml.Node) written.Entry {
	text := r.module.Source.Text
	e := written.Entry{Key: n.Key, Pos: int(posAt(n.KeyOffset)), Column: n.KeyOffset - strings.LastIndexByte(text[:n.KeyOffset], '\n') - 1}
	if start := n.KeyOffset + len(n.Key); n.Kind != miryaml.Null && start < n.End {
		_, value, _ := strings.Cut(text[start:n.End], ":")
		e.Gap = len(value) - len(strings.TrimLeft(value, " \t"))
		e.Value = strings.TrimRight(strings.TrimLeft(value, " \t"), " \t\n")
	}
	return e
}
