package mir

import "github.com/mirrun/mirrun/targets"

// An Operand is a register, an immediate or a Value. The zero Operand is $noreg.
type Operand struct {
	Kind        OperandKind
	tie         uint8            // on a use: one more than the index of its def, or 0
	Flags       RegFlags         // of a register
	Sub         targets.SubIndex // the part of a virtual register that is meant, or 0
	TargetFlags uint16           // the relocation kind and such, in the target's numbering
	Reg         Reg              // NoReg unless this is a register
	Pos         Pos
	Imm         int64 // an immediate, or the offset from a Value that is an address
	Value       Value // nil unless Kind is ValueOperand
}

// OperandKind says which of an Operand's fields holds it.
type OperandKind uint8

const (
	RegOperand OperandKind = iota
	ImmOperand
	ValueOperand
)

// RegFlags says how an instruction treats a register.
type RegFlags uint16

const (
	Define       RegFlags = 1 << iota // written rather than read
	Implicit                          // not part of the encoding
	Internal                          // read from a def in the same bundle
	Dead                              // written and never read
	Killed                            // read for the last time
	Undef                             // the value does not matter; on a def of a part, the rest does not
	EarlyClobber                      // written before the uses are read
	DebugUse                          // read for debug info only; implied in debug instructions
	Renamable                         // chosen by the allocator, not by the ABI or the encoding
)

// Use returns an operand that reads r.
func Use(r Reg) Operand { return Operand{Reg: r} }

// Def returns an operand that writes r.
func Def(r Reg) Operand { return Operand{Reg: r, Flags: Define} }

// Imm returns an immediate operand.
func Imm(n int64) Operand { return Operand{Kind: ImmOperand, Imm: n} }

// Ref returns an operand that holds v.
func Ref(v Value) Operand { return Operand{Kind: ValueOperand, Value: v} }

// With returns o with more flags, as in Use(r).With(Implicit | Killed).
func (o Operand) With(flags RegFlags) Operand {
	o.Flags |= flags
	return o
}

// IsReg reports whether o is a register, which may be NoReg.
func (o *Operand) IsReg() bool { return o.Kind == RegOperand }

// IsImm reports whether o is a plain immediate.
func (o *Operand) IsImm() bool { return o.Kind == ImmOperand }

// IsDef reports whether o is a register that is written.
func (o *Operand) IsDef() bool { return o.Flags&Define != 0 }

// IsUse reports whether o is a register that is not written.
func (o *Operand) IsUse() bool { return o.Kind == RegOperand && o.Flags&Define == 0 }

// Has reports whether o has any of flags.
func (o *Operand) Has(flags RegFlags) bool { return o.Flags&flags != 0 }

// Set turns flags on or off.
func (o *Operand) Set(flags RegFlags, on bool) {
	if o.Flags &^= flags; on {
		o.Flags |= flags
	}
}

// Reads reports whether o needs the value that its register has before the
// instruction. Writing a part of a register does, for it keeps the rest.
func (o *Operand) Reads() bool {
	return o.Kind == RegOperand && o.Flags&(Undef|Internal) == 0 && (o.Flags&Define == 0 || o.Sub != 0)
}

// TiedDef returns the index of the def that must get the same register as the
// use o, and whether there is one.
func (o *Operand) TiedDef() (int, bool) { return int(o.tie) - 1, o.tie != 0 }

// Block returns the block that o refers to, or nil.
func (o *Operand) Block() *Block {
	b, _ := o.Value.(*Block)
	return b
}

// StackObject returns the object that o is the frame index of, or nil.
func (o *Operand) StackObject() *StackObject {
	object, _ := o.Value.(*StackObject)
	return object
}

// RegMask returns the register mask that o is, or nil.
func (o *Operand) RegMask() *targets.RegMask {
	m, _ := o.Value.(RegMask)
	return m.RegMask
}
