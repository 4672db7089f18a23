package frame

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// maxFrameSize is beyond any address space, and keeps the sums below from overflowing.
const maxFrameSize = 1 << 60

// A layout hands out offsets downward from the incoming stack pointer.
type layout struct {
	depth  int64
	placed map[*mir.StackObject]bool
}

func (p *layout) place(objects ...*mir.StackObject) {
	for _, o := range objects {
		if !o.Fixed && !p.placed[o] {
			p.depth = backend.AlignUp(p.depth+int64(o.Size), o.Align)
			o.Offset, p.placed[o] = -p.depth, true
		}
	}
}

// placeLocalBlock places, as one, the objects whose distances are already decided.
func (p *layout) placeLocalBlock(fr *mir.Frame) {
	var block []*mir.StackObject
	var align uint64
	for _, o := range fr.Objects {
		if o.LocalOffset.Present {
			block, align = append(block, o), max(align, o.Align)
		}
	}
	p.depth = backend.AlignUp(p.depth, align)
	for _, o := range block {
		o.Offset, p.placed[o] = o.LocalOffset.Value-p.depth, true
	}
	p.depth += int64(fr.LocalFrameSize)
}

// layOut gives each object its offset, and the frame its size. From the top down:
// fixed objects, saved registers, the local block, the stack protector, the other
// locals, and the arguments of calls. Emergency slots go before or after the locals.
func (l *lowering) layOut() error {
	if err := l.checkSize(); err != nil {
		return err
	}
	fr := &l.f.Frame
	l.emergency = l.machine.EmergencySlots()
	emergency := l.emergency
	p := layout{max(l.shape.EntrySize, backend.FixedDepth(l.f)), make(map[*mir.StackObject]bool, len(fr.Objects))}
	for _, s := range l.saved {
		p.place(s.Slot)
	}
	var gaps holes
	if l.Optimize && l.shape.FillsHoles && fr.StackProtector == nil {
		gaps = l.findHoles(p.depth)
	}
	if l.shape.EmergencySlotsFirst {
		p.place(emergency...)
		emergency = nil
	}
	// MIR does not say whether code relies on the block, and llc takes it that none does.
	if l.shape.KeepsLocalBlock && !l.LLCCompat {
		p.placeLocalBlock(fr)
	}
	if fr.StackProtector != nil {
		p.place(fr.StackProtector)
	}
	for _, o := range l.locals(&p, emergency) {
		if o.Align > l.shape.Align || !gaps.fill(o) {
			p.place(o)
		}
	}
	p.place(emergency...)

	size := l.shape.Round(l.f, p.depth)
	padding := size - p.depth
	if fr.AdjustsStack && l.shape.ReservesCallFrame {
		padding -= int64(fr.MaxCallFrameSize.Value)
	}
	for _, o := range emergency {
		o.Offset -= padding // to stay within short reach of the stack pointer
	}
	fr.StackSize = uint64(size - l.shape.EntrySize)
	return nil
}

// locals returns the objects that are still to be placed, but for those given, in order.
func (l *lowering) locals(p *layout, except []*mir.StackObject) []*mir.StackObject {
	skip := map[*mir.StackObject]bool{}
	for _, o := range except {
		skip[o] = true
	}
	var locals []*mir.StackObject
	for _, o := range l.f.Frame.Objects {
		if !p.placed[o] && !skip[o] && o.StackID == mir.DefaultStack {
			locals = append(locals, o)
		}
	}
	if l.Optimize && len(locals) > 1 {
		l.machine.Order(locals)
	}
	return locals
}

func (l *lowering) checkSize() error {
	total := min(l.f.Frame.MaxCallFrameSize.Value, maxFrameSize) + min(uint64(backend.FixedDepth(l.f)), maxFrameSize)
	pos := mir.NoPos
	for _, o := range l.f.Frame.Objects {
		if total < maxFrameSize {
			total, pos = total+min(o.Size, maxFrameSize)+min(o.Align, maxFrameSize), o.Pos
		}
	}
	if total >= maxFrameSize {
		return l.f.Errorf(pos, "the frame of '%s' is larger than any stack", l.f.Name)
	}
	return nil
}
