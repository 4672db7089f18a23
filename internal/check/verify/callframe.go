package verify

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A callFrame is the state of the call sequence at some point.
type callFrame struct {
	open bool
	size int64
}

// checkCallFrames requires each pseudo that sets up a call frame to be matched by
// one that destroys it, along every path. It stops at the first fault, after which
// the state is anyone's guess.
func (v *verifier) checkCallFrames() {
	if !v.hasCallSeq {
		return
	}
	exits := make([]*callFrame, v.f.NumBlockIDs())
	blocks := v.order().ReversePostorder()
	for _, b := range blocks {
		state := entryFrame(b, exits)
		if state.size != int64(b.CallFrameSize) {
			v.errorf(b.Pos, "bb.%d is entered with a call frame of %d bytes, but says %d", b.Number, state.size, b.CallFrameSize).
				WithFix("write bb.%d (call-frame-size %d):", b.Number, state.size)
			return
		}
		if exits[b.ID()] = &state; v.report(v.callFrameFault(b, &state)) {
			return
		}
	}
	for _, b := range blocks {
		entry := entryFrame(b, exits)
		for _, pred := range b.Preds() {
			if exit := exits[pred.ID()]; exit != nil && *exit != entry {
				v.errorf(b.Pos, "the call frame that %s leaves to bb.%d differs from that of its other predecessors", pred, b.Number)
				return
			}
		}
	}
}

func entryFrame(b *mir.Block, exits []*callFrame) callFrame {
	for _, pred := range b.Preds() {
		if exit := exits[pred.ID()]; exit != nil && b.Prev() != nil {
			return *exit
		}
	}
	return callFrame{}
}

// callFrameFault advances state through b.
func (v *verifier) callFrameFault(b *mir.Block, state *callFrame) *mir.Diagnostic {
	for in := range b.Instrs() {
		if !in.Op.Has(targets.FrameSetup|targets.FrameDestroy) || len(in.Operands) < 2 || in.Flags&mir.Bundled != 0 {
			continue
		}
		size, opens := in.Operands[0].Imm, in.Op.Has(targets.FrameSetup)
		switch {
		case opens && state.open:
			return v.f.Errorf(in.Pos, "%s sets up a call frame while another is still open", in.Op.Name)
		case !opens && !state.open:
			return v.f.Errorf(in.Pos, "%s destroys a call frame, but none has been set up", in.Op.Name)
		case !opens && size != state.size:
			return v.f.Errorf(in.Pos, "%s destroys a call frame of %d bytes, but the open one has %d", in.Op.Name, size, state.size)
		case !v.has(mir.IsSSA) && !v.f.Frame.AdjustsStack:
			return v.f.Errorf(in.Pos, "%s adjusts the stack, which the header must say once the function is out of SSA form", in.Op.Name).
				WithFix("add adjustsStack: true under frameInfo:")
		case opens:
			*state = callFrame{true, size + in.Operands[1].Imm} // the second operand is what was pushed already
		default:
			*state = callFrame{}
		}
	}
	if last := b.Last(); state.open && last != nil && last.Op.Has(targets.Return) {
		return v.f.Errorf(last.Pos, "this returns while a call frame is still open")
	}
	return nil
}
