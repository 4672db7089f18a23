// Package syntax declares, once for the parser and the printer, how MIR spells
// things: its keywords, its names, and the keys of a function's header.
package syntax

import (
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Words spells the values of an enumeration, in order.
type Words[E ~uint8] []string

// Lookup returns the value that word spells.
func (w Words[E]) Lookup(word string) (E, bool) {
	i := slices.Index(w, word)
	return E(i), i >= 0 && word != ""
}

// FlagWords spells the members of a set of flags, from the lowest bit up, which is
// also the order in which they print.
type FlagWords[F ~uint16 | ~uint32] []string

// Lookup returns the flag that word spells, or 0.
func (w FlagWords[F]) Lookup(word string) F {
	if i := slices.Index(w, word); i >= 0 && word != "" {
		return 1 << i
	}
	return 0
}

// Append appends the word of each of flags, and a space after each.
func (w FlagWords[F]) Append(b []byte, flags F) []byte {
	for ; flags != 0; flags &= flags - 1 {
		if i := bits.TrailingZeros32(uint32(flags)); i < len(w) && w[i] != "" {
			b = append(append(b, w[i]...), ' ')
		}
	}
	return b
}

// ImplicitDef is the one word for both mir.Define and mir.Implicit.
const ImplicitDef = "implicit-def"

var (
	RegFlags = FlagWords[mir.RegFlags]{
		"def", "implicit", "internal", "dead", "killed", "undef", "early-clobber", "debug-use", "renamable",
	}
	InstrFlags = FlagWords[mir.InstrFlags]{
		"frame-setup", "frame-destroy", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc",
		"nuw", "nsw", "exact", "nofpexcept", "nomerge", "unpredictable", "noconvergent", "nneg",
		"disjoint", "nusw", "samesign", "inbounds",
	}
	// MemFlags leaves out load and store, which come after the target's flags.
	MemFlags = FlagWords[mir.MemFlags]{"", "", "volatile", "non-temporal", "dereferenceable", "invariant"}

	Orderings = Words[mir.Ordering]{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}
	Regions   = Words[mir.Region]{"stack", "got", "jump-table", "constant-pool"}
	MemNotes  = Words[mir.MemNoteKind]{"tbaa", "alias.scope", "noalias", "noalias.addrspace", "range"}

	// FloatPredicates starts at mir.FloatFalse, and IntPredicates at mir.IntEQ.
	FloatPredicates = Words[mir.Predicate]{
		"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	}
	IntPredicates = Words[mir.Predicate]{"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"}

	// Sections counts down from mir.ColdSection.
	Sections = []string{"Cold", "Exception"}

	CFIOps = Words[mir.CFIOp]{
		"same_value", "remember_state", "restore_state", "offset", "rel_offset", "def_cfa",
		"def_cfa_register", "def_cfa_offset", "adjust_cfa_offset", "llvm_def_aspace_cfa", "escape",
		"restore", "undefined", "register", "window_save", "negate_ra_sign_state", "negate_ra_sign_state_with_pc",
	}

	stackObjectKinds = Words[mir.StackObjectKind]{"default", "spill-slot", "variable-sized"}
	StackIDs         = Words[mir.StackID]{
		"default", "sgpr-spill", "scalable-vector", "scalable-predicate-vector", "wasm-local", "noalloc",
	}
	jumpTableKinds = Words[mir.JumpTableKind]{
		"block-address", "gp-rel64-block-address", "gp-rel32-block-address",
		"label-difference32", "label-difference64", "inline", "custom32",
	}
)

// CFIFields returns the fields of c that follow its keyword, in order: registers,
// then numbers. The bytes of an escape are not among them.
func CFIFields(c *mir.CFI) (regs []*mir.Reg, numbers []*int64) {
	switch c.Op {
	case mir.CFISameValue, mir.CFIDefCFARegister, mir.CFIRestore, mir.CFIUndefined:
		return []*mir.Reg{&c.Reg}, nil
	case mir.CFIOffset, mir.CFIRelOffset, mir.CFIDefCFA:
		return []*mir.Reg{&c.Reg}, []*int64{&c.Offset}
	case mir.CFIDefCFAOffset, mir.CFIAdjustCFAOffset:
		return nil, []*int64{&c.Offset}
	case mir.CFIDefAddrSpaceCFA:
		return []*mir.Reg{&c.Reg}, []*int64{&c.Offset, &c.AddrSpace}
	case mir.CFIRegister:
		return []*mir.Reg{&c.Reg, &c.Reg2}, nil
	}
	return nil, nil
}

// A BlockFlag is an attribute of a block that is a keyword alone.
type BlockFlag struct {
	Word  string
	Field func(*mir.Block) *bool
}

// BlockFlags is in printing order. ir-block-address-taken comes after the first.
var BlockFlags = []BlockFlag{
	{"machine-block-address-taken", func(b *mir.Block) *bool { return &b.AddressTaken }},
	{"landing-pad", func(b *mir.Block) *bool { return &b.IsLandingPad }},
	{"inlineasm-br-indirect-target", func(b *mir.Block) *bool { return &b.IsInlineAsmBrTarget }},
	{"ehfunclet-entry", func(b *mir.Block) *bool { return &b.IsEHFuncletEntry }},
	{"ehscope-entry", func(b *mir.Block) *bool { return &b.IsEHScopeEntry }},
}

// The attributes of a block that take a value.
const (
	IRAddressTaken = "ir-block-address-taken"
	BlockAlign     = "align"
	BlockSection   = "bbsections"
	BlockProfileID = "bb_id"
	CallFrameSize  = "call-frame-size"
)

// The attributes that follow an instruction's operands, in printing order.
const (
	PreLabel           = "pre-instr-symbol"
	PostLabel          = "post-instr-symbol"
	HeapAllocMarker    = "heap-alloc-marker"
	PCSections         = "pcsections"
	MMRA               = "mmra"
	CFIType            = "cfi-type"
	DeactivationSymbol = "deactivation-symbol"
	DebugNumber        = "debug-instr-number"
	DebugLocation      = "debug-location"
)

// UnnamedLabel stands for <mcsymbol > before or after an instruction, where the
// empty label means that there is none.
const UnnamedLabel mir.Label = "\x00"

// Preposition returns the word between a memory operand's size and its address.
func Preposition(flags mir.MemFlags) string {
	switch flags & (mir.Load | mir.Store) {
	case mir.Load:
		return "from"
	case mir.Store:
		return "into"
	}
	return "on"
}

// TakesOffset reports whether an operand that holds v may be followed by "+ N".
func TakesOffset(v mir.Value) bool {
	switch v.(type) {
	case mir.Global, mir.ExternalSymbol, mir.Label, mir.BlockAddress, mir.TargetIndex, *mir.Constant:
		return true
	}
	return false
}

// IsSubIndexOperand reports whether operand i of in, if it is an immediate, is
// written as %subreg.NAME.
func IsSubIndexOperand(in *mir.Instr, i int) bool {
	switch in.Op.Pseudo {
	case targets.ExtractSubreg:
		return i == 2
	case targets.InsertSubreg, targets.SubregToReg:
		return i == 3
	case targets.RegSequence:
		return i > 1 && i%2 == 0
	}
	return false
}

// EndsOperands reports whether a token is the first after an instruction's operands.
func EndsOperands(token string) bool {
	switch token {
	case "::", "{", "}", DebugLocation, DebugNumber, PreLabel, PostLabel, HeapAllocMarker, PCSections, MMRA, CFIType, DeactivationSymbol:
		return true
	}
	return false
}
