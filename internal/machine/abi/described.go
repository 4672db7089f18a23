package abi

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/described"
)

// describedRules are those that a machine's description gives.
type describedRules struct {
	*Convention
	machine *described.Machine
}

func (m describedRules) split(f Field, x Extension) []part {
	if f.Type.Kind == irconst.VectorType {
		return nil
	}
	return cut(integer, m.Word, 0, f.Bits, x)
}

func (m describedRules) argument(c *Call, v *Value, p Param, parts []part, _ bool) {
	argument := described.Argument{Words: len(parts)}
	if p.ByVal != nil {
		argument = described.Argument{Words: max(m.machine.WordsIn(8*int(v.Size)), 1), InMemory: true}
	}
	c.words = append(slices.Clip(c.words), argument)
	all, size := m.machine.Assign(c.words, c.variadic)
	own := all[len(all)-1]
	if c.StackSize = size; p.ByVal != nil {
		v.OnStack, v.Offset = true, own[0].Offset
		return
	}
	for i, at := range own {
		parts[i].Reg, parts[i].InMemory, parts[i].Offset = at.Reg, at.OnStack, at.Offset
	}
}

func (m describedRules) result(_ *Call, parts []part) bool {
	regs, fit := m.machine.Results(len(parts))
	for i, r := range regs {
		parts[i].Reg = r
	}
	return fit
}

func (m describedRules) list() listRules {
	return pointerList{Convention: m.Convention, maxAlign: uint64(m.Word / 8)}
}
