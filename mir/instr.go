package mir

import (
	"math"
	"slices"

	"github.com/mirrun/mirrun/targets"
)

// An Instr is a machine instruction.
type Instr struct {
	Op       *targets.Opcode
	Operands []Operand // the explicit defs, the other explicit operands, the implicit registers
	Mem      []MemOperand
	Flags    InstrFlags
	Pos      Pos      // of the opcode
	DebugLoc Metadata // or nil
	Extra    *Extra   // nil if all its fields are zero; see Extras

	block      *Block
	prev, next *Instr
}

// Extra holds what few instructions have.
type Extra struct {
	// PreLabel and PostLabel are defined just before and just after the instruction.
	// "" is no label, so one without a name, <mcsymbol >, is held as "\x00".
	PreLabel, PostLabel Label

	HeapAllocMarker    Metadata
	PCSections         Metadata
	MMRA               Metadata
	CFIType            uint32
	DeactivationSymbol Optional[Global]
	DebugNumber        uint64 // what an InstrRef knows the instruction by, or 0
	CallSite           *CallSite
	CalledGlobal       *CalledGlobal
}

// InstrFlags is a set of the keywords that stand before an opcode, and Bundled.
type InstrFlags uint32

const (
	FrameSetup InstrFlags = 1 << iota
	FrameDestroy
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc
	AllowReassoc
	NoUnsignedWrap
	NoSignedWrap
	Exact
	NoFPExcept
	NoMerge
	Unpredictable
	NoConvergent
	NonNegative
	Disjoint
	NoUnsignedSignedWrap
	SameSign
	InBounds

	// Bundled puts an instruction in one bundle with the instruction before it.
	Bundled InstrFlags = 1 << 31
)

// NewInstr builds an instruction from its operands, and adds what op calls for:
// implicit registers, ties and early clobbers.
func NewInstr(op *targets.Opcode, operands ...Operand) *Instr {
	in := &Instr{Op: op, Operands: make([]Operand, 0, len(operands)+len(op.ImplicitDefs)+len(op.ImplicitUses))}
	for _, r := range op.ImplicitDefs {
		in.Operands = append(in.Operands, Def(r).With(Implicit))
	}
	for _, r := range op.ImplicitUses {
		in.Operands = append(in.Operands, Use(r).With(Implicit))
	}
	in.Add(operands...)
	return in
}

// At gives in the source position and debug location of origin, and returns in.
func (in *Instr) At(origin *Instr) *Instr {
	in.Pos, in.DebugLoc = origin.Pos, origin.DebugLoc
	return in
}

// Clone returns a copy of in that is in no block and shares no operand with it.
func (in *Instr) Clone() *Instr {
	c := &Instr{Op: in.Op, Operands: slices.Clone(in.Operands), Mem: slices.Clone(in.Mem), Flags: in.Flags &^ Bundled}
	if in.Extra != nil {
		*c.Extras() = *in.Extra
	}
	return c.At(in)
}

// Extras returns in.Extra, making it first if need be.
func (in *Instr) Extras() *Extra {
	if in.Extra == nil {
		in.Extra = new(Extra)
	}
	return in.Extra
}

// Add appends operands, with the ties and early clobbers that the opcode calls
// for and no others. Explicit operands go before the implicit registers, except
// in inline assembly, where position has a meaning of its own.
func (in *Instr) Add(operands ...Operand) {
	first := len(in.Operands)
	in.Operands = append(in.Operands, operands...)
	all := in.Operands
	for added := first; added < len(all); added++ {
		i := added
		if all[i].tie = 0; all[i].Has(Implicit) {
			continue
		}
		for ; i > 0 && all[i-1].Has(Implicit) && !in.IsInlineAsm(); i-- {
			all[i-1], all[i] = all[i], all[i-1]
		}
		if o := &all[i]; i < len(in.Op.Operands) && o.IsReg() {
			info := &in.Op.Operands[i]
			if info.EarlyClobber && o.IsDef() {
				o.Flags |= EarlyClobber
			}
			if info.TiedTo >= 0 && o.IsUse() {
				in.Tie(info.TiedTo, i)
			}
		}
	}
}

// RemoveOperand deletes operand i and any tie that it has.
func (in *Instr) RemoveOperand(i int) {
	in.Operands = slices.Delete(in.Operands, i, i+1)
	for j := range in.Operands {
		switch def, tied := in.Operands[j].TiedDef(); {
		case tied && def == i:
			in.Untie(j)
		case tied && def > i:
			in.Operands[j].tie--
		}
	}
}

// MaxTiedDef is the highest index that a tied def may have.
const MaxTiedDef = math.MaxUint8 - 1

// Tie requires the operands at def and use to get the same register.
func (in *Instr) Tie(def, use int) {
	if def > MaxTiedDef {
		panic("mir: tied def beyond MaxTiedDef")
	}
	in.Operands[use].tie = uint8(def + 1)
}

// Untie frees the operand at use from its def.
func (in *Instr) Untie(use int) { in.Operands[use].tie = 0 }

// TiedUse returns the index of the use that is tied to the operand at def, and
// whether there is one.
func (in *Instr) TiedUse(def int) (int, bool) {
	for i := range in.Operands {
		if int(in.Operands[i].tie) == def+1 {
			return i, true
		}
	}
	return -1, false
}

// NumExplicit returns how many operands come before the implicit registers.
func (in *Instr) NumExplicit() int {
	for i := range in.Operands {
		if in.Operands[i].Has(Implicit) {
			return i
		}
	}
	return len(in.Operands)
}

// Is reports whether in is the target-independent instruction p.
func (in *Instr) Is(p targets.Pseudo) bool { return in.Op.Pseudo == p }

// IsPHI reports whether in is PHI or G_PHI.
func (in *Instr) IsPHI() bool { return in.Is(targets.Phi) || in.Is(targets.GenericPhi) }

// IsInlineAsm reports whether in is INLINEASM or INLINEASM_BR.
func (in *Instr) IsInlineAsm() bool { return in.Is(targets.InlineAsm) || in.Is(targets.InlineAsmBr) }

// IsDebug reports whether in exists for debug info alone.
func (in *Instr) IsDebug() bool {
	switch in.Op.Pseudo {
	case targets.DbgValue, targets.DbgValueList, targets.DbgInstrRef, targets.DbgPhi, targets.DbgLabel:
		return true
	}
	return false
}

// IsLabel reports whether in only marks a place for exception handling, garbage
// collection or an annotation.
func (in *Instr) IsLabel() bool {
	return in.Is(targets.EHLabel) || in.Is(targets.GCLabel) || in.Is(targets.AnnotationLabel)
}

// Has reports whether in's opcode has any of flags. The head of a bundle answers
// for the whole bundle.
func (in *Instr) Has(flags targets.OpcodeFlags) bool {
	if in.Op.Has(flags) {
		return true
	}
	if in.Flags&Bundled == 0 {
		for member := in.next; member != nil && member.Flags&Bundled != 0; member = member.next {
			if member.Op.Has(flags) {
				return true
			}
		}
	}
	return false
}
