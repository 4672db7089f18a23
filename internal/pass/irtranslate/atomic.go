package irtranslate

import (
	"cmp"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// update is an atomicrmw or a cmpxchg.
func (t *translator) update(in *ir.Instr) []mir.Reg {
	opcode := gop.AtomicCmpXchgWithSuccess
	if in.Op == ir.AtomicRMW {
		opcode = gop.AtomicRMW(strings.ToUpper(in.RMW))
	}
	of := ir.TypeOf(in.Operands[1])
	access := t.accessOf(in, in.Operands[0], of)
	access.Flags, access.Type, access.OnFailure = access.Flags|mir.Load|mir.Store, t.simpleType(of), in.FailureOrdering
	access.BaseAlign = cmp.Or(in.Align, uint64(access.Type.Bytes()))
	result := t.apply(opcode, in.Type, t.uses(in.Operands...)...)
	t.Block.Last().Mem = []mir.MemOperand{access}
	return result
}

// fence gives the ordering and the scope LLVM's numbers, which skip C's "consume".
func (t *translator) fence(in *ir.Instr) {
	const oneThread, system = 0, 1
	scope := int64(system)
	if in.SyncScope == "singlethread" {
		scope = oneThread
	}
	t.Do(gop.Fence, mir.Imm(int64(in.Ordering)+1), mir.Imm(scope))
}
