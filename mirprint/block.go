package mirprint

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// Each line of the body is started by one of these. llc indents blank lines too.
const (
	blockLine  = "\n  "
	instrLine  = blockLine + "  "
	bundleLine = instrLine + "  "
)

func (p *printer) body() {
	for b := range p.f.Blocks() {
		if b.Prev() != nil {
			p.text(blockLine)
		}
		p.blockHeader(b)
		start := len(p.out)
		p.successors(b)
		p.liveIns(b)
		if len(p.out) > start && (b.First() != nil || p.layout().BlankAfterLists) {
			p.text(blockLine)
		}
		p.instrs(b)
	}
}

func (p *printer) instrs(b *mir.Block) {
	inBundle := false
	for in := range b.Instrs() {
		if inBundle {
			p.text(bundleLine)
		} else {
			p.text(instrLine)
		}
		p.instr(in)
		continues := in.Next() != nil && in.Next().Flags&mir.Bundled != 0
		if continues && !inBundle {
			p.text(" {")
		} else if inBundle && !continues {
			p.text(instrLine + "}")
		}
		inBundle = continues
	}
}

func (p *printer) blockHeader(b *mir.Block) {
	p.text(blockLine + "bb.")
	p.int(int64(b.Number))
	separator := " ("
	attribute := func(word string) {
		p.text(separator)
		p.text(word)
		separator = ", "
	}
	if name := b.IRBlock.Value.Name; name != "" && b.WrittenName != written.Quoted { // llc would drop the quotes, and not read the result
		p.text("." + name)
	} else if b.IRBlock.Present {
		attribute("")
		p.irBlock(b.IRBlock.Value)
	}
	if unknown := p.spelling(b.Pos).Suffix; unknown != "" {
		attribute(unknown[len(", "):])
	}
	for i, flag := range syntax.BlockFlags {
		if *flag.Field(b) {
			attribute(flag.Word)
		}
		if i == 0 && b.IRAddressTaken.Present {
			attribute(syntax.IRAddressTaken + " ")
			p.irBlock(b.IRAddressTaken.Value)
		}
	}
	if b.Align > 1 {
		attribute(syntax.BlockAlign + " ")
		p.uint(b.Align)
	}
	if b.Section < 0 {
		attribute(syntax.BlockSection + " " + syntax.Sections[mir.ColdSection-b.Section])
	} else if b.Section > 0 {
		attribute(syntax.BlockSection + " ")
		p.int(int64(b.Section))
	}
	if id := b.ProfileID.Value; b.ProfileID.Present {
		attribute(syntax.BlockProfileID + " ")
		if p.uint(id.Base); id.Clone != 0 {
			p.text(" ")
			p.uint(id.Clone)
		}
	}
	if b.CallFrameSize != 0 {
		attribute(syntax.CallFrameSize + " ")
		p.uint(b.CallFrameSize)
	}
	if separator == ", " {
		p.text(")")
	}
	p.text(":")
}

func (p *printer) successors(b *mir.Block) {
	succs, level := b.Succs(), p.edgeDetail(b)
	if level == written.NoEdges {
		return
	}
	if p.text(instrLine + "successors:"); len(succs) == 0 && p.layout().SpacedSuccessors {
		p.text(" ")
	}
	for i, e := range succs {
		if p.comma(i); i == 0 {
			p.text(" ")
		}
		if p.blockReference(e.To); level == written.WeightedEdges {
			p.probability(e.Probability)
		}
	}
}

func (p *printer) probability(probability mir.Probability) {
	var bytes [4]byte
	binary.BigEndian.PutUint32(bytes[:], uint32(probability))
	p.text("(0x")
	p.out = hex.AppendEncode(p.out, bytes[:])
	p.text(")")
}

// edgeDetail returns how much of b's successor list to print.
func (p *printer) edgeDetail(b *mir.Block) written.Edges {
	succs, wanted := b.Succs(), written.NoEdges
	if p.style == AsWritten {
		wanted = b.Written
	} else if p.style == Full && len(succs) > 0 {
		wanted = written.WeightedEdges
	}
	switch {
	case slices.ContainsFunc(succs, func(e mir.Edge) bool { return e.Probability != succs[0].Probability }):
		return written.WeightedEdges
	case wanted == written.NoEdges && !slices.EqualFunc(succs, b.InferSuccs(), func(e mir.Edge, to *mir.Block) bool { return e.To == to }):
		return written.BareEdges
	}
	return wanted
}

func (p *printer) liveIns(b *mir.Block) {
	for i, in := range b.LiveIns {
		if p.comma(i); i == 0 {
			p.text(instrLine + "liveins: ")
		}
		if p.register(in.Reg); in.Lanes != mir.AllLanes {
			p.text(":")
			p.laneMask(in.Lanes)
		}
	}
}

func (p *printer) laneMask(lanes mir.LaneMask) { p.out = fmt.Appendf(p.out, "0x%016X", uint64(lanes)) }
