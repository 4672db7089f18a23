package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/cli/describe"
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/text/notation"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const (
	maxDefinitions = 8   // that a hover shows
	maxQuoted      = 300 // bytes of each
)

func (d *document) hover(p protocol.HoverParams) (*protocol.Hover, error) {
	text, at := d.explain(d.offset(p.Position))
	if text == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: verbatim(text), Range: new(d.rangeOf(at))}, nil
}

// verbatim returns markup that shows text as it is.
func verbatim(text string) protocol.MarkupContent {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: fence + "text\n" + strings.TrimRight(text, "\n") + "\n" + fence}
}

// explain returns what there is to say about the text at an offset, and which text that is.
func (d *document) explain(offset int) (string, span) {
	m, scope, found := d.mentionAt(offset)
	if found && m.kind != physical {
		return d.explainSymbol(m.symbol, only(scope, m.symbol)), m.whole
	}
	f := d.functionAt(offset)
	if f == nil || d.targetOf(f) == nil {
		return "", span{}
	}
	t := d.targetOf(f)
	if found {
		return sheet(t, m.symbol.String()), m.whole
	}
	s, _ := d.statementAt(offset)
	i := slices.IndexFunc(s.tokens, func(t token.Token) bool { return t.Start <= offset && offset < t.End() })
	if i < 0 {
		return "", span{}
	}
	switch here := s.tokens[i]; {
	case here == s.opcode && t.Opcode(here.Text) != nil, i > 0 && s.tokens[i-1].Text == ":" && t.Class(here.Text) != nil:
		return sheet(t, here.Text), spanOf(here)
	case here.Kind == token.Number:
		return explainAsmFlag(t, s, here), spanOf(here)
	}
	return "", span{}
}

// sheet returns "" for a name that t lacks, of which a diagnostic tells.
func sheet(t *targets.Target, name string) string {
	var text strings.Builder
	if describe.Write(&text, t, nil, name) != nil {
		return ""
	}
	return text.String()
}

func (d *document) explainSymbol(s symbol, mentions []mention) string {
	text := s.String()
	if shape := shapes(mentions)[s]; shape != "" {
		text += ": " + shape
	}
	found := definitions(mentions)
	if len(found) == 0 {
		return text + "\nnot defined"
	}
	for _, m := range found[:min(len(found), maxDefinitions)] {
		n := d.lineOf(m.whole.Start)
		quoted := d.line(n)
		if m.entry != nil {
			quoted = d.text[m.entry.Offset:m.entry.End]
		}
		if quoted = strings.Join(strings.Fields(quoted), " "); len(quoted) > maxQuoted {
			quoted = strings.ToValidUTF8(quoted[:maxQuoted], "") + "…"
		}
		text += fmt.Sprintf("\nline %d: %s", n+1, quoted)
	}
	if more := len(found) - maxDefinitions; more > 0 {
		text += fmt.Sprintf("\nand %d more", more)
	}
	return text
}

// explainAsmFlag decodes a number if it is the properties of inline assembly, or the flag of a group.
func explainAsmFlag(t *targets.Target, s statement, number token.Token) string {
	in := &mir.Instr{Op: t.Opcode(s.opcode.Text), Operands: make([]mir.Operand, len(s.uses))}
	at := slices.IndexFunc(s.uses, func(o operand) bool { return len(o.tokens) == 1 && o.tokens[0] == number })
	if in.Op == nil || !in.IsInlineAsm() || at < 0 {
		return ""
	}
	for i, o := range s.uses {
		if len(o.tokens) == 1 {
			if n, err := strconv.ParseInt(o.tokens[0].Text, 10, 64); err == nil {
				in.Operands[i] = mir.Imm(n)
			}
		}
	}
	_, comment, _ := strings.Cut(string(notation.For(t).Append(nil, t, in, at)), "/* ")
	meaning := strings.TrimSuffix(comment, " */")
	if at == inlineasm.PropertiesOperand {
		return number.Text + ": " + cmp.Or(meaning, "inteldialect")
	}
	group := 0
	for i, flag := range inlineasm.Groups(in) {
		if i == at {
			return fmt.Sprintf("%s: %s\ngroup $%d, with %d of the operands that follow", number.Text, meaning, group, flag.Operands())
		}
		group++
	}
	return ""
}
