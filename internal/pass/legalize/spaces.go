package legalize

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// noteSpaces has each memory operand name its address space, for pointers are about to lose their types.
func (l *legalizer) noteSpaces() {
	spaceOf := func(o mir.Operand) int { return int(l.F.VReg(o.Reg).Type.AddrSpace) }
	for in := range l.F.Instrs() {
		switch gop.Op(in.Op.Name) {
		case gop.Load, gop.ZExtLoad, gop.SExtLoad, gop.Store:
			if space := spaceOf(in.Operands[1]); space != in.Mem[0].AddrSpace {
				in.Mem = slices.Clone(in.Mem)
				in.Mem[0].AddrSpace = space
			}
		case gop.MemCpy, gop.MemCpyInline, gop.MemMove, gop.MemSet:
			if l.moveTo(in); l.Machine.SpaceIndex(spaceOf(in.Operands[0])) != 0 || l.Machine.SpaceIndex(spaceOf(in.Operands[1])) != 0 {
				l.refuse("this outside address space 0")
			}
		}
	}
}
