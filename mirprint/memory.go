package mirprint

import (
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

func (p *printer) memOperand(m *mir.MemOperand) {
	p.text("(")
	p.memAccess(m)
	spelled := p.spelling(m.Pos)
	if spelled.Type != "" && spelled.Number == int64(m.Type.Bits()) {
		p.text(spelled.Type)
	} else if m.Type.IsValid() {
		p.text("(")
		p.lowLevelType(m.Type)
		p.text(")")
	} else {
		p.text("unknown-size")
	}
	if m.Base != nil || m.Offset != 0 {
		p.text(" ")
		p.text(syntax.Preposition(m.Flags))
		if p.text(" "); m.Base != nil {
			p.value(m.Base)
		} else {
			p.text("unknown-address")
		}
		p.offset(m.Offset)
	}
	p.memAlignment(m)
	for _, note := range m.Notes {
		p.text(", !")
		p.text(syntax.MemNotes[note.Kind])
		p.text(" ")
		p.metadata(note.Node)
	}
	if m.AddrSpace != 0 {
		p.numbered(", addrspace ", m.AddrSpace)
	}
	p.text(spelled.Suffix)
	p.text(")")
}

// memAccess prints all that comes before the size.
func (p *printer) memAccess(m *mir.MemOperand) {
	if !p.spelledFlags(m.Pos, 0) {
		p.memFlags(m.Flags)
	}
	if m.Flags&mir.Load != 0 {
		p.text("load ")
	}
	if m.Flags&mir.Store != 0 {
		p.text("store ")
	}
	if m.SyncScope != "" {
		p.out = append(syntax.AppendString(append(p.out, "syncscope("...), m.SyncScope), ") "...)
	}
	for _, ordering := range [...]mir.Ordering{m.Ordering, m.OnFailure} {
		if ordering != mir.NotAtomic {
			p.text(syntax.Orderings[ordering] + " ")
		}
	}
}

func (p *printer) memFlags(flags mir.MemFlags) {
	p.out = syntax.MemFlags.Append(p.out, flags)
	if flags >= mir.Invariant<<1 {
		for _, flag := range p.target.MemFlags() {
			if uint32(flags)&flag.Value != 0 {
				p.text(`"` + flag.Name + `" `)
			}
		}
	}
}

func (p *printer) memAlignment(m *mir.MemOperand) {
	if size := uint64(m.Type.Bytes()); !m.Type.IsValid() || size != 0 && size != m.Align() ||
		size == 0 && m.Align() > 1 && p.style == AsWritten { // llc would lose this one
		p.text(", align ")
		p.uint(m.Align())
	}
	if m.Align() != max(m.BaseAlign, 1) {
		p.text(", basealign ")
		p.uint(m.BaseAlign)
	}
}
