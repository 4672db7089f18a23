package targets

import "github.com/mirrun/mirrun/internal/machine/targetdata"

// A NamedValue is a number of the machine's own, with its spelling in MIR.
type NamedValue struct {
	Name  string
	Value uint32
}

type namedValues struct {
	direct, bitmask, memory, indices []NamedValue
	directMask                       uint32
}

func (m *machine) decodeValues() namedValues {
	decode := func(kind targetdata.ValueKind) (values []NamedValue) {
		for _, v := range m.source.Values(kind) {
			values = append(values, NamedValue(v))
		}
		return values
	}
	return namedValues{
		direct: decode(targetdata.DirectFlags), bitmask: decode(targetdata.BitmaskFlags),
		memory: decode(targetdata.MemoryFlags), indices: decode(targetdata.TargetIndices),
		directMask: m.source.DirectMask(),
	}
}

// OperandFlags returns the names that target-flags(...) takes. An operand has
// at most one direct flag, in the bits of directMask, and any bitmask flags.
func (t *Target) OperandFlags() (direct, bitmask []NamedValue, directMask uint32) {
	v := t.values()
	return v.direct, v.bitmask, v.directMask
}

// MemFlags returns the machine's own flags of a memory operand, with LLVM's bits.
func (t *Target) MemFlags() []NamedValue { return t.values().memory }

// TargetIndices returns the names that target-index(...) takes.
func (t *Target) TargetIndices() []NamedValue { return t.values().indices }
