package targets

import (
	"sync"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// settings are the facts that vary between subtargets, each worked out once.
// The constants of [targetdata.Setting] give their shapes.
type settings struct {
	enabled                 func() *bitset.BitSet
	layout                  func() string
	reserved, maybeReserved func() *bitset.BitSet
	dwarfNumbers, dwarfRegs func() map[int]int

	pointerBits, functionAlign, stackAlign, returnOpcode            func() []int
	operandClasses, classSizes, indexRanges, bankBits, subClassWith func() []int

	order   lazy[[]Reg]
	largest lazy[*Class]
}

func newSettings(t *Target) settings {
	list := func(s targetdata.Setting) func() []int {
		return sync.OnceValue(func() []int { return t.numbers(s) })
	}
	set := func(s targetdata.Setting) func() *bitset.BitSet {
		return sync.OnceValue(func() *bitset.BitSet { return t.source.Set(s, t.with(t.enabled())) })
	}
	table := func(s targetdata.Setting) func() map[int]int {
		return sync.OnceValue(func() map[int]int { return pairHalves(t.numbers(s)) })
	}
	return settings{
		enabled:        sync.OnceValue(t.resolveFeatures),
		layout:         sync.OnceValue(func() string { return t.source.Text(targetdata.Layout, t.with(t.enabled())) }),
		reserved:       set(targetdata.Reserved),
		maybeReserved:  set(targetdata.MaybeReserved),
		dwarfNumbers:   table(targetdata.DwarfNumbers),
		dwarfRegs:      table(targetdata.DwarfRegs),
		pointerBits:    list(targetdata.PointerBits),
		functionAlign:  list(targetdata.FunctionAlign),
		stackAlign:     list(targetdata.StackAlign),
		returnOpcode:   list(targetdata.Return),
		operandClasses: list(targetdata.OperandClasses),
		classSizes:     list(targetdata.ClassSizes),
		indexRanges:    list(targetdata.IndexRanges),
		bankBits:       list(targetdata.BankBits),
		subClassWith:   list(targetdata.SubClassWith),
		order:          newLazy(t.class.count, t.decodeOrder),
		largest:        newLazy(t.class.count, t.decodeLargest),
	}
}

func (t *Target) numbers(s targetdata.Setting) []int {
	return t.source.Numbers(s, t.with(t.enabled()))
}

// nth returns 0 past the end, since a source may leave a setting out.
func nth(list []int, i int) int {
	if uint(i) >= uint(len(list)) {
		return 0
	}
	return list[i]
}

// pairHalves maps the first half of list to the second.
func pairHalves(list []int) map[int]int {
	half := len(list) / 2
	pairs := make(map[int]int, half)
	for i, key := range list[:half] {
		pairs[key] = list[half+i]
	}
	return pairs
}
