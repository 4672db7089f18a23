package lower

// An unknown function may throw. Whether it does is one more input.

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// One call in 1<<unwindBits unwinds.
const unwindBits = 3

// mayUnwind follows a call with a way to its block's landing pad, if it is the call that has one.
func (c *compiler) mayUnwind(call *micro.CallSite) {
	succs := c.home().Succs()
	at := slices.IndexFunc(succs, func(e mir.Edge) bool { return e.To.IsLandingPad && !e.To.IsEHFuncletEntry })
	if at < 0 || invokeOf(c.home()) != c.Sites[c.site].Instr {
		return
	}
	choice, thrown := c.b.Temp(unwindBits), micro.OpaqueOp{Name: "unwinding", SideEffects: true, IsExact: true}
	c.emitOpaque(micro.OpaqueOp{Name: "unwinds", Outputs: []micro.Value{choice}, Source: true, IsExact: true})
	for _, live := range succs[at].To.LiveIns {
		if call.Mask != nil && !call.Mask.Preserves(live.Reg) && c.carriesData(live.Reg) {
			thrown.Outputs = append(thrown.Outputs, c.Program.Register(live.Reg))
		}
	}
	to := c.edgeTo(c.home(), succs[at].To)
	c.newBlock().Ops = []micro.Op{{Code: micro.Opaque, Site: c.site, N: int64(len(c.f.Opaques))}, {Code: micro.Jump, Site: c.site, N: to}}
	c.f.Opaques = append(c.f.Opaques, thrown)
	unwinds := c.b.Binary(micro.Eq, choice, micro.Number(1<<(unwindBits-1)+1, unwindBits))
	c.b.Emit(micro.Op{Code: micro.JumpIf, In: 1, A: c.b.InSlot(unwinds), N: int64(len(c.blocks) - 1)})
}

// invokeOf returns the last call before the last EH_LABEL that has one before it, or else the last call.
func invokeOf(b *mir.Block) (invoke *mir.Instr) {
	var last *mir.Instr
	for in := range b.Instrs() {
		if in.Op.Has(targets.Call) {
			last = in
		} else if in.Is(targets.EHLabel) {
			invoke = last
		}
	}
	return cmp.Or(invoke, last)
}
