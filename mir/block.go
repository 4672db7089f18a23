package mir

import (
	"iter"
	"strconv"

	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/targets"
)

// A Block is a basic block. As an operand it is %bb.Number.
type Block struct {
	Number  int
	IRBlock Optional[IRName] // the block of the IR function that it comes from
	LiveIns []LiveIn
	Pos     Pos

	Align               uint64           // in bytes; 0 for none
	AddressTaken        bool             // by machine code
	IRAddressTaken      Optional[IRName] // by a blockaddress of that IR block
	IsLandingPad        bool
	IsInlineAsmBrTarget bool
	IsEHFuncletEntry    bool
	IsEHScopeEntry      bool
	Section             Section
	ProfileID           Optional[ProfileID]
	CallFrameSize       uint64 // bytes of an unfinished call sequence on entry

	Written     written.Edges
	WrittenName written.Style

	id          int
	function    *Function
	prev, next  *Block
	first, last *Instr
	succs       []Edge
	preds       []*Block
}

// A LiveIn is a physical register that holds a value on entry to a block.
type LiveIn struct {
	Reg   Reg
	Pos   Pos
	Lanes LaneMask // AllLanes for the whole register
}

// Section is the number of the basic-block section that a block is placed in.
// Section 0 is the function's own.
type Section int

const (
	ColdSection      Section = -1
	ExceptionSection Section = -2
)

// A ProfileID identifies a block, or a clone of it, in a profile.
type ProfileID struct {
	Base, Clone uint64
}

// String returns the reference to b, such as %bb.3.
func (b *Block) String() string { return "%bb." + strconv.Itoa(b.Number) }

// ID returns a small number for indexing tables. It is below NumBlockIDs, unique
// in the function, and never changes.
func (b *Block) ID() int { return b.id }

// Function returns the function that b is in.
func (b *Block) Function() *Function { return b.function }

// Prev returns the block before b in the layout, or nil.
func (b *Block) Prev() *Block { return b.prev }

// Next returns the block after b in the layout, or nil.
func (b *Block) Next() *Block { return b.next }

// First returns b's first instruction, or nil.
func (b *Block) First() *Instr { return b.first }

// Last returns b's last instruction, or nil.
func (b *Block) Last() *Instr { return b.last }

// FirstTerminator returns the first of the terminators that end b, or nil.
func (b *Block) FirstTerminator() *Instr {
	var first *Instr
	for in := b.last; in != nil; in = in.prev {
		switch {
		case in.Flags&Bundled != 0:
		case in.Has(targets.Terminator):
			first = in
		case !in.IsDebug():
			return first
		}
	}
	return first
}

// Instrs yields b's instructions in order, bundled ones too. The loop may erase or
// replace the instruction at hand, and does not visit what it inserts next to it.
func (b *Block) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := b.first; in != nil; {
			next := in.next
			if !yield(in) {
				return
			}
			in = next
		}
	}
}

// Backward is like Instrs, from the last instruction to the first.
func (b *Block) Backward() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := b.last; in != nil; {
			prev := in.prev
			if !yield(in) {
				return
			}
			in = prev
		}
	}
}

// Entry returns f's first block, or nil.
func (f *Function) Entry() *Block { return f.first }

// LastBlock returns the last block of f's layout, or nil.
func (f *Function) LastBlock() *Block { return f.last }

// NumBlockIDs returns the size of a table that is indexed by Block.ID.
func (f *Function) NumBlockIDs() int { return f.blockIDs }

// Blocks yields f's blocks in layout order, those too that the loop adds further on.
func (f *Function) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.first; b != nil && yield(b); b = b.next {
		}
	}
}

// Instrs yields the instructions of each block in turn, as Block.Instrs does.
func (f *Function) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for b := range f.Blocks() {
			for in := range b.Instrs() {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Block returns the block that in is in, or nil.
func (in *Instr) Block() *Block { return in.block }

// Prev returns the instruction before in within its block, or nil.
func (in *Instr) Prev() *Instr { return in.prev }

// Next returns the instruction after in within its block, or nil.
func (in *Instr) Next() *Instr { return in.next }
