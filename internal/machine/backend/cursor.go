package backend

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Cursor is a place in a block at which to add frame code.
type Cursor struct {
	Block    *mir.Block
	Before   *mir.Instr // nil for the end of the block
	DebugLoc mir.Metadata
}

// CursorAt returns the place before at in b, with the debug location of the code there.
func CursorAt(b *mir.Block, at *mir.Instr) Cursor {
	c := Cursor{Block: b, Before: at}
	if code := SkipDebug(at); code != nil {
		c.DebugLoc = code.DebugLoc
	}
	return c
}

// Add inserts in with the given flags, and returns it.
func (c Cursor) Add(flags mir.InstrFlags, in *mir.Instr) *mir.Instr {
	in.Flags, in.DebugLoc = in.Flags|flags, c.DebugLoc
	c.Block.InsertBefore(c.Before, in)
	return in
}

// AddCFI inserts a call-frame directive, and returns its instruction.
func (c Cursor) AddCFI(flags mir.InstrFlags, cfi mir.CFI) *mir.Instr {
	return c.Add(flags, mir.NewInstr(c.Block.Function().Target.Pseudo(targets.CFIInstruction), mir.Ref(&cfi)))
}

// Prev returns the instruction just before c, or nil.
func (c Cursor) Prev() *mir.Instr {
	if c.Before == nil {
		return c.Block.Last()
	}
	return c.Before.Prev()
}

// SkipDebug returns the first instruction from in on that is not for debug info, or nil.
func SkipDebug(in *mir.Instr) *mir.Instr {
	for in != nil && (in.IsDebug() || in.Is(targets.PseudoProbe)) {
		in = in.Next()
	}
	return in
}

// HasLiveIn reports whether b lists r itself as live on entry.
func HasLiveIn(b *mir.Block, r mir.Reg) bool {
	return slices.ContainsFunc(b.LiveIns, func(l mir.LiveIn) bool { return l.Reg == r })
}

// AddLiveIn lists r as live on entry to b, unless it is.
func AddLiveIn(b *mir.Block, r mir.Reg) {
	if !HasLiveIn(b, r) {
		b.LiveIns = append(b.LiveIns, mir.LiveIn{Reg: r, Lanes: mir.AllLanes})
	}
}
