package mir

import (
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/text/written"
)

// A Frame is what is known of a function's stack frame.
type Frame struct {
	Fixed   []*StackObject // at offsets that the ABI decides, such as incoming arguments
	Objects []*StackObject // at offsets that frame lowering decides

	StackSize        uint64
	OffsetAdjustment int64
	MaxAlign         uint64
	MaxCallFrameSize Optional[uint64] // absent until it has been computed
	LocalFrameSize   uint64
	CodeViewSaveSize uint64 // bytes of callee-saved registers, for CodeView

	FrameAddressTaken     bool
	ReturnAddressTaken    bool
	HasStackMap           bool
	HasPatchPoint         bool
	AdjustsStack          bool
	HasCalls              bool
	HasOpaqueSPAdjustment bool
	HasVAStart            bool
	HasMustTailInVarArgs  bool
	HasTailCall           bool
	CalleeSavedInfoValid  bool

	StackProtector  *StackObject // or nil
	FunctionContext *StackObject // or nil

	// SavePoints and RestorePoints are where shrink wrapping put the prologue
	// and the epilogue. If empty, those are the entry and the returns.
	SavePoints, RestorePoints []SavePoint

	Written written.Keys
}

// A SavePoint is a block in which callee-saved registers are saved or restored.
type SavePoint struct {
	Block   *Block
	Regs    []Reg
	Written written.Keys
}

// A StackObject is a slot in the frame. As an operand it is a frame index:
// %stack.ID or %fixed-stack.ID.
type StackObject struct {
	ID      int
	Name    string // of its alloca in the IR, or ""
	Fixed   bool
	Kind    StackObjectKind
	StackID StackID
	Offset  int64
	Size    uint64
	Align   uint64 // in bytes; 0 if not stated, which counts as 1

	Immutable, Aliased bool            // of a fixed object
	CalleeSaved        Reg             // the register that is saved here, or NoReg
	NotRestored        bool            // the epilogue does not reload CalleeSaved
	LocalOffset        Optional[int64] // within the block of locals that is allocated early
	Variables          []DebugVariable // that live here; several if slots were merged

	Pos     Pos
	Written written.Keys
}

// StackObjectKind says what a stack object is for.
type StackObjectKind uint8

const (
	DefaultObject StackObjectKind = iota
	SpillSlot
	VariableSized
)

// StackID names the stack that an object lives on.
type StackID uint8

const (
	DefaultStack StackID = iota
	SGPRSpillStack
	ScalableVectorStack
	ScalablePredicateStack
	WasmLocalStack
	NoAllocStack
)

// String returns the frame index that refers to o.
func (o *StackObject) String() string {
	switch {
	case o.Fixed:
		return "%fixed-stack." + strconv.Itoa(o.ID)
	case o.Name != "":
		return "%stack." + strconv.Itoa(o.ID) + "." + o.Name
	}
	return "%stack." + strconv.Itoa(o.ID)
}

// NewObject adds an object whose offset is left to frame lowering.
func (fr *Frame) NewObject(kind StackObjectKind, size, align uint64) *StackObject {
	o := &StackObject{ID: nextID(fr.Objects), Kind: kind, Size: size, Align: align}
	fr.Objects = append(fr.Objects, o)
	fr.MaxAlign = max(fr.MaxAlign, align)
	return o
}

// NewFixedObject adds an object at a known offset from the incoming stack pointer.
func (fr *Frame) NewFixedObject(kind StackObjectKind, offset int64, size, align uint64) *StackObject {
	o := &StackObject{ID: nextID(fr.Fixed), Fixed: true, Kind: kind, Offset: offset, Size: size, Align: align}
	fr.Fixed = append(fr.Fixed, o)
	return o
}

// nextID returns an ID above all in objects, or if there is none, the lowest that is
// free. Only the parser and this file add objects, so once one was added here, the
// last has the highest ID or else fills a gap.
func nextID(objects []*StackObject) int {
	if n := len(objects); n > 0 && objects[n-1].Pos == NoPos && objects[n-1].ID >= n-1 && objects[n-1].ID+1 < numberLimit {
		return objects[n-1].ID + 1
	}
	id, taken := 0, make([]bool, len(objects)+1)
	for _, o := range objects {
		if id = max(id, o.ID+1); uint(o.ID) < uint(len(taken)) {
			taken[o.ID] = true
		}
	}
	if id >= numberLimit {
		return slices.Index(taken, false)
	}
	return id
}
