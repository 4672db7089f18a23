package mirparse

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

func (p *parser) memOperands() []mir.MemOperand {
	p.mems = p.mems[:0]
	for more := true; more; more = p.accept(',') {
		m := extend(&p.mems)
		m.Pos = p.pos()
		p.memOperand(m)
	}
	return append(p.memSlab.take(len(p.mems))[:0], p.mems...)
}

// memOperand = "(" { flag } access [ syncScope ] [ ordering [ ordering ] ] size
//
//	[ ( "from" | "into" | "on" ) base [ offset ] ] { "," memAttribute } ")"
func (p *parser) memOperand(m *mir.MemOperand) {
	p.expect('(')
	p.memFlags(m)
	if p.acceptWord("syncscope") {
		p.expect('(')
		m.SyncScope = p.quoted()
		p.expect(')')
	}
	m.Ordering = p.ordering()
	m.OnFailure = p.ordering()
	start := p.pos()
	m.Type = p.memType()
	p.spell(m.Pos, func(s *written.Spelling) { s.Type, s.Number = p.since(start), int64(m.Type.Bits()) })
	m.BaseAlign = 1 << bits.Len(uint(max(m.Type.Bytes(), 1)-1))
	if syntax.IsLetter(p.peek()) {
		p.expectWord(syntax.Preposition(m.Flags))
		m.Base = p.memBase()
		m.Offset = p.offset()
	}
	for p.accept(',') {
		p.keepAttribute(m.Pos, func() { p.memAttribute(m) })
	}
	p.expect(')')
}

// memFlags = { flag | quoted } ( "load" [ "store" ] | "store" )
func (p *parser) memFlags(m *mir.MemOperand) {
	start, unknown := p.pos(), ""
	for word := p.peekWord(); word != "load" && word != "store"; word = p.peekWord() {
		pos, flag := p.pos(), syntax.MemFlags.Lookup(word)
		switch {
		case p.peek() == '"' && p.foreign != nil:
			name := p.quoted()
			unknown = cmp.Or(unknown, p.attemptQuietly(func() { flag = p.targetMemFlag(name, pos) }))
		case p.peek() == '"':
			flag = p.targetMemFlag(p.quoted(), pos)
		case flag != 0:
			p.word()
		case p.foreign != nil && isFlagLike(word):
			unknown = "the flag " + p.word()
		default:
			p.expected("load or store")
		}
		if m.Flags&flag != 0 {
			p.fail(pos, nil, "this flag is given twice")
		}
		m.Flags |= flag
	}
	if unknown != "" {
		p.spellFlags(m.Pos, start, 0, unknown)
	}
	if p.acceptWord("load") {
		m.Flags |= mir.Load
	}
	if p.acceptWord("store") {
		m.Flags |= mir.Store
	}
}

func (p *parser) targetMemFlag(name string, pos mir.Pos) mir.MemFlags {
	return mir.MemFlags(p.namedValue(name, pos, "memory flag", p.target.MemFlags()))
}

func (p *parser) ordering() mir.Ordering {
	if !syntax.IsLetter(p.peek()) {
		return mir.NotAtomic
	}
	ordering, ok := syntax.Orderings.Lookup(p.peekWord())
	if !ok {
		return mir.NotAtomic
	}
	p.word()
	return ordering
}

// memType = "(" lowLevelType ")" | "unknown-size" | N, where N is the older way to
// write a scalar of so many bytes.
func (p *parser) memType() (t mir.Type) {
	const maxBits = 1<<31 - 1
	switch {
	case p.accept('('):
		if p.peek() == 's' && syntax.IsDigit(p.ahead(1)) && p.rawPrefix("s") {
			t = mir.Scalar(int(p.uint("the width of an access", maxBits)))
		} else {
			t = p.lowLevelType()
		}
		p.expect(')')
	case syntax.IsDigit(p.peek()):
		t = mir.Scalar(8 * int(p.uint("a size in bytes", maxBits/8)))
	case !p.acceptWord("unknown-size"):
		p.expected("the size of the access, such as (s32) or unknown-size")
	}
	return t
}

func (p *parser) memBase() mir.Value {
	pos := p.pos()
	switch {
	case p.rawPrefix("%ir."):
		return p.irValue(pos)
	case p.peek() == '@':
		return p.global()
	case p.rawPrefix("`"):
		text := p.enclosed('`')
		p.checkIRConstant(text, pos+1, true)
		return mir.IRConstant(text)
	case p.acceptWord("unknown-address"):
		return nil
	case p.acceptWord("custom"):
		return mir.CustomMemory(p.quoted())
	case p.acceptWord("call-entry"):
		if p.peek() == '&' {
			return mir.CallEntry{Callee: p.externalSymbol()}
		}
		return mir.CallEntry{Callee: p.global()}
	}
	if o := p.stackObject(); o != nil {
		return o
	}
	region, ok := syntax.Regions.Lookup(p.peekWord())
	if !ok {
		p.expected("an address, such as %ir.p, @global or %stack.0")
	}
	p.word()
	return region
}

// memAttribute = ( "align" | "basealign" | "addrspace" ) N | "!" name metadata
func (p *parser) memAttribute(m *mir.MemOperand) {
	pos := p.pos()
	switch {
	case p.acceptWord("align"):
		if m.BaseAlign = p.alignment(); m.Align() != m.BaseAlign {
			p.report(pos, advise("basealign gives the alignment before the offset"),
				"an address at offset %d cannot be aligned to %d", m.Offset, m.BaseAlign)
		}
	case p.acceptWord("basealign"):
		m.BaseAlign = p.alignment()
	case p.acceptWord("addrspace"):
		m.AddrSpace = int(p.uint("an address space", maxAddrSpace))
	case p.rawPrefix("!"):
		word := p.word()
		kind, ok := syntax.MemNotes.Lookup(word)
		if !ok {
			p.fail(pos, oneOf(word, syntax.MemNotes), "an access cannot have !%s metadata", word)
		}
		if m.Notes == nil {
			m.Notes = p.noteSlab.take(1)[:0]
		}
		m.Notes = slices.DeleteFunc(m.Notes, func(n mir.MemNote) bool { return n.Kind == kind })
		m.Notes = append(m.Notes, mir.MemNote{Kind: kind, Node: p.metadata()})
		slices.SortFunc(m.Notes, func(a, b mir.MemNote) int { return cmp.Compare(a.Kind, b.Kind) })
	default:
		p.expected("align, basealign, addrspace or metadata")
	}
}
