package mirprint

// Printing in the dialect that a function was read in, if that was not LLVM 22's.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

func (p *printer) spelling(pos mir.Pos) written.Spelling {
	if p.foreign == nil {
		return written.Spelling{}
	}
	return p.foreign.Spellings[int(pos)]
}

func (p *printer) layout() written.Layout {
	if p.foreign == nil {
		return written.Layout{}
	}
	return p.foreign.Layout
}

// spelledFlags prints the flags at pos as they were written, if they have not changed.
func (p *printer) spelledFlags(pos mir.Pos, flags int64) bool {
	return p.foreign != nil && p.foreignFlags(pos, flags)
}

func (p *printer) foreignFlags(pos mir.Pos, flags int64) bool {
	s := p.spelling(pos)
	if s.Prefix == "" || s.Number != flags && s.Unknown == "" {
		return false
	}
	p.text(s.Prefix)
	return true
}

// spelledOperand prints an operand that was read, and is no register, unless the model says all.
func (p *printer) spelledOperand(o *mir.Operand) bool {
	if o.Pos == mir.NoPos || o.IsReg() {
		return false
	}
	switch s := p.spelling(o.Pos); {
	case s.Text != "" && (!o.IsImm() || s.Number == o.Imm):
		p.text(s.Text)
	case o.IsImm():
		p.int(o.Imm)
	default:
		return false
	}
	return true
}

// spelledTies reports whether a function that was read shows the ties of in.
func (p *printer) spelledTies(in *mir.Instr) bool {
	return slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return p.spelling(o.Pos).Tied })
}

// wantsForeignKey is the choice of Key for a function of another dialect, whose llc may
// lack a key that the input did not have.
func (w *headerWriter) wantsForeignKey(name string, presence syntax.Presence, isDefault, wasWritten bool) bool {
	switch {
	case presence == syntax.Required:
		return true
	case !isDefault:
		return wasWritten || !syntax.IsRecent(name)
	}
	return wasWritten && w.style != Minimal && (w.style != Simplified || presence == syntax.Computed)
}

// entries prints the unknown entries of the open mapping that are chosen.
func (w *headerWriter) entries(chosen func(written.Entry) bool) (found bool) {
	c := w.top()
	for i := 0; i < len(c.unknown); i++ {
		e := c.unknown[i]
		if !chosen(e) {
			continue
		}
		c.unknown, i, found = slices.Delete(c.unknown, i, i+1), i-1, true
		if w.key(settingKey(e.Key)); !c.flow && e.Gap > 0 {
			w.padding = e.Gap
		}
		first, rest, more := strings.Cut(e.Value, "\n")
		if first != "" {
			w.value()
			w.text(first)
		}
		for line := range strings.SplitSeq(rest, "\n") {
			if text := strings.TrimLeft(line, " "); more {
				w.newLine(max(len(line)-len(text)-e.Column, 0) + c.indent)
				w.text(text)
			}
		}
	}
	return found
}
