package ir

// Opcode is the operation of an [Instr].
type Opcode uint8

// The opcodes, with their operands.
const (
	Ret         Opcode = iota // none, or the value
	Br                        // block; or condition, true block, false block
	Switch                    // value, default block, then a constant and a block for each case
	IndirectBr                // address, blocks...
	Unreachable               // none

	Add // left, right; likewise up to FRem
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	FAdd
	FSub
	FMul
	FDiv
	FRem

	Trunc // value; likewise up to Freeze
	ZExt
	SExt
	FPTrunc
	FPExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast
	FNeg
	Freeze

	Alloca         // none, or the count
	Load           // address
	Store          // value, address
	GetElementPtr  // base, indices...
	Fence          // none
	CmpXchg        // address, expected, new
	AtomicRMW      // address, value
	ICmp           // left, right
	FCmp           // left, right
	Phi            // one value for each of Incoming
	Select         // condition, true value, false value
	Call           // arguments..., callee
	VAArg          // address of the va_list
	ExtractValue   // aggregate
	InsertValue    // aggregate, element
	ExtractElement // vector, index
	InsertElement  // vector, element, index
	ShuffleVector  // left, right, mask
)

var opcodeNames = [...]string{
	"ret", "br", "switch", "indirectbr", "unreachable",
	"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
	"fadd", "fsub", "fmul", "fdiv", "frem",
	"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp",
	"ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast", "fneg", "freeze",
	"alloca", "load", "store", "getelementptr", "fence", "cmpxchg", "atomicrmw",
	"icmp", "fcmp", "phi", "select", "call", "va_arg", "extractvalue", "insertvalue",
	"extractelement", "insertelement", "shufflevector",
}

func (o Opcode) String() string { return opcodeNames[o] }

// IsTerminator reports whether o ends a block.
func (o Opcode) IsTerminator() bool { return o <= Unreachable }

// IsBinary reports whether o is arithmetic or logic on two operands.
func (o Opcode) IsBinary() bool { return Add <= o && o <= FRem }

// IsCast reports whether o is written "o value to type".
func (o Opcode) IsCast() bool { return Trunc <= o && o <= AddrSpaceCast }

// Predicate is the condition of a comparison as it is written, such as "slt" or "oeq".
type Predicate string

// orderingNames is indexed by [mir.Ordering].
var orderingNames = [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}
