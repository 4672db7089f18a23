package targets

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// A RegMask says which physical registers keep their values across a call.
type RegMask struct {
	Name string // as MIR spells it, in lower case; "" for a custom mask

	preserved *bitset.BitSet
}

func (m *machine) decodeMask(id int) RegMask {
	return RegMask{m.masks.of(id), targetdata.SetOf(m.source.Members(targetdata.Masks, id))}
}

// Preserves reports whether r keeps its value.
func (m *RegMask) Preserves(r Reg) bool { return m.preserved.Test(uint(r)) }

// RegMask finds a mask by its name in MIR. It returns nil if there is none.
func (t *Target) RegMask(name string) *RegMask { return t.mask.at(t.masks.find(name)) }

// RegMasks returns every named mask, in LLVM's order.
func (t *Target) RegMasks() []*RegMask { return t.mask.all() }

// NewRegMask returns a custom mask that preserves exactly the given physical
// registers: their sub-registers are not added.
func (t *Target) NewRegMask(preserved []Reg) *RegMask {
	set := bitset.New(uint(t.NumRegs()))
	for _, r := range preserved {
		if int(r) < t.NumRegs() {
			set.Set(uint(r))
		}
	}
	return &RegMask{preserved: set}
}
