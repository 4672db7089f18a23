package mir

import "slices"

// Append adds instructions at the end of b.
func (b *Block) Append(instrs ...*Instr) { b.InsertBefore(nil, instrs...) }

// InsertBefore adds instructions to b before at, or at the end if at is nil.
// They must be in no block. Put inside a bundle, they join it.
func (b *Block) InsertBefore(at *Instr, instrs ...*Instr) {
	if at != nil && at.block != b {
		panic("mir: inserting before an instruction of another block")
	}
	for _, in := range instrs {
		if in.block != nil {
			panic("mir: inserting an instruction that is already in a block")
		}
		in.block, in.next = b, at
		if at == nil {
			in.prev, b.last = b.last, in
		} else {
			in.prev, at.prev = at.prev, in
			in.Flags |= at.Flags & Bundled
		}
		if in.prev == nil {
			b.first = in
		} else {
			in.prev.next = in
		}
	}
}

// InsertBefore adds instructions just before in.
func (in *Instr) InsertBefore(instrs ...*Instr) { in.block.InsertBefore(in, instrs...) }

// InsertAfter adds instructions just after in.
func (in *Instr) InsertAfter(instrs ...*Instr) { in.block.InsertBefore(in.next, instrs...) }

// Replace puts instructions in the place of in, and in its bundle if it has one.
// Those that have no position get in's.
func (in *Instr) Replace(instrs ...*Instr) {
	for _, with := range instrs {
		with.Flags |= in.Flags & Bundled
		if with.Pos == NoPos {
			with.Pos = in.Pos
		}
	}
	in.InsertAfter(instrs...)
	in.Erase()
}

// Erase takes in out of its block. It may then be inserted elsewhere.
func (in *Instr) Erase() {
	b := in.block
	if in.prev == nil {
		b.first = in.next
	} else {
		in.prev.next = in.next
	}
	if in.next == nil {
		b.last = in.prev
	} else {
		in.next.prev = in.prev
		if in.Flags&Bundled == 0 {
			in.next.Flags &^= Bundled
		}
	}
	in.block, in.prev, in.next = nil, nil, nil
	in.Flags &^= Bundled
}

// NewBlock adds an empty block after the given one, or at the start if that is
// nil. Its number is above all others, unless the highest that MIR allows is taken.
func (f *Function) NewBlock(after *Block) *Block {
	b := &Block{Number: f.freeBlockNumber()}
	f.InsertBlock(after, b)
	return b
}

// InsertBlock places b after the given block, or at the start if that is nil. b
// must be in no function, and its number must not be taken.
func (f *Function) InsertBlock(after, b *Block) {
	if b.function != nil {
		panic("mir: inserting a block that is already in a function")
	}
	b.function, b.id, b.prev = f, f.blockIDs, after
	f.blockIDs++
	f.blockNumbers.take(b.Number)
	if after == nil {
		b.next, f.first = f.first, b
	} else {
		b.next, after.next = after.next, b
	}
	if b.next == nil {
		f.last = b
	} else {
		b.next.prev = b
	}
}

// Erase takes b out of its function, with the edges to and from it. Operands and
// jump tables that name b are left to the caller.
func (b *Block) Erase() {
	for len(b.succs) > 0 {
		b.RemoveSucc(b.succs[0].To)
	}
	for len(b.preds) > 0 {
		b.preds[0].RemoveSucc(b)
	}
	f := b.function
	if b.prev == nil {
		f.first = b.next
	} else {
		b.prev.next = b.next
	}
	if b.next == nil {
		f.last = b.prev
	} else {
		b.next.prev = b.prev
	}
	b.function = nil // next stays, so that a loop over Blocks goes on
}

// SplitBefore moves at and all that follows it to a new block, and returns that
// block. With at nil, the new block is empty. It comes right after b, which falls
// through to it, and it takes over b's successors, in their PHIs too. Its live-ins
// are left to the caller.
func (b *Block) SplitBefore(at *Instr) *Block {
	tail := b.function.NewBlock(b)
	tail.Section, tail.Written = b.Section, b.Written
	if at != nil {
		tail.first, tail.last, b.last = at, b.last, at.prev
		if at.prev == nil {
			b.first = nil
		} else {
			at.prev.next = nil
		}
		at.prev = nil
		at.Flags &^= Bundled
		for in := range tail.Instrs() {
			in.block = tail
		}
	}
	tail.succs, b.succs = b.succs, nil
	for _, e := range tail.succs {
		e.To.preds[slices.Index(e.To.preds, b)] = tail
		e.To.RenamePHIPred(b, tail)
	}
	b.AddSucc(Edge{To: tail, Probability: Certain})
	return tail
}

// RenamePHIPred has the PHIs of b take from new what they took from old.
func (b *Block) RenamePHIPred(old, new *Block) {
	for in := b.first; in != nil && in.IsPHI(); in = in.next {
		for i := range in.Operands {
			if in.Operands[i].Block() == old {
				in.Operands[i].Value = new
			}
		}
	}
}
