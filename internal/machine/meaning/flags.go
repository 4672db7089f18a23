package meaning

import "math/bits"

// Flags is the value of a flags register.
type Flags uint8

// The flags. After a subtraction, Carry means that there was no borrow.
const (
	Carry Flags = 1 << iota
	Zero
	Overflow
	Sign
)

// FlagsOfSum returns the flags of a + b + carry in words of the given size. Those of
// a - b are those of a + ^b + 1.
func FlagsOfSum(a, b, carry uint64, size int) Flags {
	mask := uint64(1)<<size - 1
	sum, out := bits.Add64(a&mask, b&mask, carry&1)
	flags := Flags(out|sum>>size) | Flags((a^sum)&(b^sum)>>(size-1)&1)*Overflow | Flags(sum>>(size-1)&1)*Sign
	if sum&mask == 0 {
		flags |= Zero
	}
	return flags
}

// A Condition is a question about the flags of a comparison. Each differs from its
// opposite in the lowest bit.
type Condition uint8

// The conditions, in the order of LLVM's integer predicates that ConditionNames lists.
const (
	IfEQ Condition = iota
	IfNE
	IfULT
	IfUGE
	IfUGT
	IfULE
	IfSLT
	IfSGE
	IfSGT
	IfSLE
)

// ConditionNames returns the name of each condition.
func ConditionNames() []string {
	return []string{"eq", "ne", "ult", "uge", "ugt", "ule", "slt", "sge", "sgt", "sle"}
}

// Holds reports whether the flags meet c.
func (c Condition) Holds(f Flags) bool {
	zero, less := f&Zero != 0, (f&Sign != 0) != (f&Overflow != 0)
	return [...]bool{zero, f&Carry == 0, f&Carry != 0 && !zero, less, !less && !zero}[c/2] != (c%2 == 1)
}
