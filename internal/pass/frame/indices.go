package frame

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/targets"
)

// resolveIndices rewrites every frame index, and lowers the call-frame pseudos that
// are left, following the stack pointer through each call sequence.
func (l *lowering) resolveIndices() error {
	free := &scavenger{lowering: l}
	for b := range l.f.Blocks() {
		growth, inCall := backend.AlignUp(int64(b.CallFrameSize), l.shape.Align), false
		b.CallFrameSize = 0
		for in := b.First(); in != nil; {
			if backend.IsCallFramePseudo(in) {
				inCall = in.Op.Has(targets.FrameSetup)
				growth += l.machine.StackGrowth(in)
				in = l.machine.LowerCallFrame(in)
				continue
			}
			use, next := backend.FrameUse{Instr: in, Growth: growth, Scavenger: free}, in.Next()
			free.growth = growth
			if inCall {
				growth += l.machine.StackGrowth(in)
			}
			if err := l.resolveOperands(use); err != nil {
				return err
			}
			in = next
		}
	}
	return nil
}

func (l *lowering) resolveOperands(use backend.FrameUse) error {
	in := use.Instr
	for i := 0; i < len(in.Operands); i++ {
		o := in.Operands[i].StackObject()
		var err error
		switch {
		case o == nil || in.Is(targets.DbgPhi): // a later pass reads its index
		case isDebugValue(in):
			base, offset := l.machine.Locate(o)
			err = relocateDebugValue(in, i, base, offset)
		case in.Is(targets.Statepoint):
			err = l.f.Unsupportedf(in.Pos, "prologepilog does not support a STATEPOINT with a frame index")
		default:
			use.Operand = i
			err = l.machine.Resolve(use)
		}
		if err != nil || in.Block() == nil {
			return err
		}
	}
	return nil
}
