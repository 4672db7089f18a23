package micro

import (
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/arith"
)

// An Op is a micro-operation: D = Code(A, B, C). It reads the low In bits of its
// operands, and gives Out bits, with zeros above.
type Op struct {
	Code       Code
	Steps      uint8 // how many instructions start here
	In, Out    uint8
	Site       SiteID
	D, A, B, C Slot
	N          int64 // as the code says
	Access
}

// An Access says how a Load or Store reaches memory.
type Access struct {
	Shift       uint8 // the address is A + B<<Shift + N, in In bits
	Align       uint8 // the logarithm of the alignment that the whole access needs
	Lead, Whole uint8 // a wide access is in parts: the bytes before this one, and of them all
	Space       uint8 // the index of a described machine's address space
	Ordered     bool  // volatile or atomic
	Invariant   bool  // of memory that never changes
}

// A Code is what an Op does.
type Code uint8

// The codes that only compute. A comparison gives 0 or 1. Shifting by the width or more
// is like shifting a bit at a time. Floats have 32 or 64 bits.
const (
	Move Code = iota
	Add
	Sub
	Mul
	And
	Or
	Xor
	Shl
	LShr
	AShr
	SExt
	Eq
	Ne
	ULT
	ULE
	SLT
	SLE
	Select  // B if the lowest bit of A is set, and else C
	Extract // the bits of A from N up
	Insert  // A, with the Whole bits from N up taken from the bottom of B; a poisoned part is merely undefined
	SAddO
	SSubO
	SumFlags // the meaning.Flags of A + B + C
	Compare  // those of A - B
	Holds    // whether the flags A meet the meaning.Condition N
	UMulH
	SMulH
	BSwap
	BitReverse
	Clz
	Ctz
	Popcount
	FCmp // N has a bit for each outcome that counts: 1 equal, 2 greater, 4 less, 8 unordered
	FToS
	FToU
	SToF
	UToF

	// These may give a NaN, which is then Chosen.
	FAdd
	FSub
	FMul
	FDiv
	FSqrt
	FConvert

	// These work on what is undefined.
	AnyExt   // A, with undefined bits above
	Freeze   // A, with its undefined bits fixed
	Settle   // A, undefined if it is poisoned
	Poison   // B, poisoned if the lowest bit of A is surely set
	Undefine // B, undefined if the lowest bit of A is set
	Doubt    // A, with the Marks N

	// These stop the run if B is 0.
	SDiv
	UDiv
	SRem
	URem
)

// The codes that do more.
const (
	Load       Code = URem + 1 + iota // Out bits
	Store                             // the low Out bits of C
	CopyBytes                         // C bytes, to A from B
	FillBytes                         // C bytes, at A with B
	StartList                         // va_start at A; B has the saved registers, C is the caller's stack pointer
	Wide                              // the Function's Wides[N]
	Opaque                            // its Opaques[N]
	Clobber                           // empties D
	MovedStack                        // to A
	Read                              // A, and nothing else
	Step                              // an instruction starts
	Trace                             // it has written its results
	Jump                              // to N
	JumpIf                            // the lowest bit of A is set
	JumpTo                            // the address A, which is among the Function's Targets[N]
	Call                              // the address A, as its Calls[N] says
	TailCall                          // likewise
	Return                            // with its Exits[N]
	End                               // likewise, where control runs off a block
	Trap                              // if the lowest bit of A is set
	Forbid                            // likewise, where the outcome is not defined
	Fail                              // with its Failures[N]
)

var codeNames = [...]string{
	Mul: "mul", Shl: "shl", LShr: "lshr", AShr: "ashr", SAddO: "saddo", SSubO: "ssubo", UMulH: "umulh", SMulH: "smulh",
	BSwap: "bswap", BitReverse: "bitreverse", Clz: "clz", Ctz: "ctz", Popcount: "popcount", FToS: "ftos", FToU: "ftou", SToF: "stof", UToF: "utof",
	FAdd: "fadd", FSub: "fsub", FMul: "fmul", FDiv: "fdiv", FSqrt: "fsqrt", FConvert: "fconvert", Freeze: "freeze",
	SDiv: "sdiv", UDiv: "udiv", SRem: "srem", URem: "urem",
}

// CodeNamed returns the code for a function of meanings, and whether there is one.
func CodeNamed(name string) (Code, bool) {
	i := slices.Index(codeNames[:], name)
	return Code(i), i > 0
}

// A WideOp computes what does not fit the other operations.
type WideOp struct {
	Function *arith.Function
	Args     []Value
	Result   Value
	Divides  bool // by its second argument
	IsFloat  bool // its result is a float
}

// Ones returns a mask of the low bits.
func Ones(bits int) uint64 { return 1<<uint(bits) - 1 }

// Signed reads the low bits of n in two's complement.
func Signed(n uint64, bits int) int64 {
	spare := uint(64-bits) & 63
	return int64(n<<spare) >> spare
}

// Truth returns 1 or 0.
func Truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func significant(n uint64) int { return bits.Len64(n) }

// Address returns where a Load or Store reaches, given its first two operands.
func (o *Op) Address(a, b uint64) uint64 {
	return (a + b<<o.Shift + uint64(o.N)) & (^uint64(0) >> (-o.In & 63))
}

// IsAlignedAt reports whether the address is one that the access may have.
func (a Access) IsAlignedAt(address uint64) bool {
	return (address-uint64(a.Lead))&(1<<(a.Align&63)-1) == 0
}
