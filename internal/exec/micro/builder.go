package micro

import (
	"math/bits"
	"slices"
)

// A Builder makes the operations of one instruction after another. It works out what is
// constant, and computes nothing twice. Writes take effect at Commit, so that all of an
// instruction's reads come first.
type Builder struct {
	*Slots
	*Function
	Word int // the bits of an address

	block  *Block
	site   SiteID
	first  int          // the instruction's first op in block
	known  map[Op]Slot  // the results of its pure ops
	makers map[Slot]int // the op that made each temporary
	writes []write
	stores []Op
}

type write struct {
	slot  Slot
	value Value
}

// NewBuilder returns a builder for the operations of f.
func NewBuilder(slots *Slots, f *Function, word int) *Builder {
	return &Builder{Slots: slots, Function: f, Word: word, known: map[Op]Slot{}, makers: map[Slot]int{}}
}

// Begin starts an instruction at the end of a block.
func (b *Builder) Begin(block *Block, site SiteID) {
	b.block, b.site, b.first = block, site, len(block.Ops)
	b.Discard()
}

// Discard forgets all since Begin.
func (b *Builder) Discard() {
	b.block.Ops, b.writes, b.stores = b.block.Ops[:b.first], b.writes[:0], b.stores[:0]
	clear(b.known)
	clear(b.makers)
}

// Blame makes site answer for the operations that follow.
func (b *Builder) Blame(site SiteID) { b.site = site }

// Emit adds an operation as it is.
func (b *Builder) Emit(o Op) {
	o.Site = b.site
	b.block.Ops = append(b.block.Ops, o)
}

// Temp returns cells that the next operation will set.
func (b *Builder) Temp(bits int) (v Value) {
	for at := 0; at < bits; at += 64 {
		if len(b.makers) == len(b.temps) {
			b.temps = append(b.temps, b.add(tempSlot, 0, Cell{}))
		}
		slot, n := b.temps[len(b.makers)], min(bits-at, 64)
		b.makers[slot], b.bits[slot] = len(b.block.Ops), uint8(n)
		v = append(v, Field{Slot: slot, Bits: n})
	}
	return v
}

// fresh emits o with a temporary for its result.
func (b *Builder) fresh(o Op) Value {
	v := b.Temp(int(o.Out))
	o.D = v[0].Slot
	b.Emit(o)
	return v
}

// pure is like fresh, for an op whose result depends on its operands alone.
func (b *Builder) pure(o Op) Value {
	if b.IsConstant(o.A) && b.IsConstant(o.B) && b.IsConstant(o.C) && (o.Code < SDiv || o.B != 0) {
		if c := o.Apply(b.Initial[o.A], b.Initial[o.B], b.Initial[o.C], 0); c.Undefined == 0 && c.Marks == 0 {
			return Number(int64(c.Bits), int(o.Out))
		}
	}
	if _, ok := b.known[o]; !ok {
		b.known[o] = b.fresh(o)[0].Slot
	}
	return Value{{Slot: b.known[o], Bits: int(o.Out)}}
}

// Maker returns the operation of this instruction whose result is v, or nil.
func (b *Builder) Maker(v Value) *Op {
	if len(v) != 1 || v[0].Offset != 0 {
		return nil
	} else if i, ok := b.makers[v[0].Slot]; ok && i < len(b.block.Ops) && int(b.block.Ops[i].Out) == v[0].Bits {
		return &b.block.Ops[i]
	}
	return nil
}

// Operand returns what an operation of that width reads in a slot.
func (b *Builder) Operand(slot Slot, bits int) Value {
	if b.IsConstant(slot) {
		return Number(int64(b.Initial[slot].Bits), bits)
	}
	return Value{{Slot: slot, Bits: min(bits, b.Bits(slot))}}.ZExt(bits)
}

// InSlot returns a cell whose low bits are v, which has at most 64.
func (b *Builder) InSlot(v Value) Slot {
	if n, ok := v.Constant(); ok {
		return b.constant(n)
	}
	width, all := v.Bits(), v
	if top := v[len(v)-1]; top.Slot == 0 && top.Constant == 0 {
		v = v[:len(v)-1]
	}
	if f := v[0]; len(v) == 1 && f.Offset > 0 {
		return b.pure(Op{Code: Extract, In: uint8(f.Offset + f.Bits), Out: uint8(f.Bits), A: f.Slot, N: int64(f.Offset)})[0].Slot
	} else if len(v) == 1 && f.Bits < width && f.Bits < b.Bits(f.Slot) {
		return b.pure(Op{Code: Move, In: uint8(f.Bits), Out: uint8(f.Bits), A: f.Slot})[0].Slot
	} else if len(v) == 1 {
		return f.Slot
	}
	// Start from a cell that has the top in its place already, if there is one.
	top, base := all[len(all)-1], Slot(0)
	if top.Slot != 0 && top.Offset+top.Bits == width {
		base = top.Slot
	}
	slot, at := base, 0
	for _, f := range all {
		if f.Slot != base || f.Slot != 0 && f.Offset != at || f.Constant != 0 {
			o := Op{Code: Insert, In: uint8(width), Out: uint8(width), A: slot, B: b.InSlot(Value{f}), N: int64(at), Access: Access{Whole: uint8(f.Bits)}}
			slot = b.InSlot(b.pure(o))
		}
		at += f.Bits
	}
	return slot
}

// Assign gives the cells of place the bits of v, which is as wide. Constant fields of place ignore theirs.
func (b *Builder) Assign(place, v Value) {
	at := 0
	for _, f := range place {
		if f.Slot != 0 {
			i := slices.IndexFunc(b.writes, func(w write) bool { return w.slot == f.Slot })
			if i < 0 {
				i, b.writes = len(b.writes), append(b.writes, write{f.Slot, Value{{Slot: f.Slot, Bits: b.Bits(f.Slot)}}})
			}
			b.writes[i].value = b.writes[i].value.Splice(f.Offset, v.Slice(at, f.Bits))
		}
		at += f.Bits
	}
}

// Assigned returns what place will hold after Commit.
func (b *Builder) Assigned(place Value) (v Value) {
	for _, f := range place {
		part := Value{f}
		if i := slices.IndexFunc(b.writes, func(w write) bool { return w.slot == f.Slot }); i >= 0 {
			part = b.writes[i].value.Slice(f.Offset, f.Bits)
		}
		v = Join(v, part)
	}
	return v
}

// Kept is like Assigned, but is no read: what place has never held is merely undefined.
func (b *Builder) Kept(place Value) (v Value) {
	for _, f := range b.Assigned(place) {
		if Holding([]Named{{Value: place}}, f.Slot) && f.Slot != 0 {
			f.Slot = b.InSlot(b.pure(Op{Code: Insert, In: b.bits[f.Slot], Out: b.bits[f.Slot], A: f.Slot}))
		}
		v = append(v, f)
	}
	return v
}

// Writes reports whether the instruction assigns to any of a cell.
func (b *Builder) Writes(slot Slot) bool {
	return slices.ContainsFunc(b.writes, func(w write) bool { return w.slot == slot })
}

// Hold returns a cell that keeps the value of slot over Commit.
func (b *Builder) Hold(slot Slot) Slot {
	if !b.Writes(slot) {
		return slot
	}
	return b.pure(Op{Code: Move, In: b.bits[slot], Out: b.bits[slot], A: slot})[0].Slot
}

// Commit writes the registers, and then memory, so that a push stores into the live stack.
func (b *Builder) Commit(stackPointer Slot) {
	for i := range b.stores {
		o := &b.stores[i]
		o.A, o.B, o.C = b.Hold(o.A), b.Hold(o.B), b.Hold(o.C)
	}
	var moves []Op
	for _, w := range b.writes {
		v := w.value
		if len(v) == 2 && v[0].Slot != 0 && v[1] == (Field{Bits: v[1].Bits}) { // a move brings in the zeros
			v = v[:1]
		} else if v.Same(Value{{Slot: w.slot, Bits: b.Bits(w.slot)}}) {
			continue
		}
		o := Op{Code: Move, In: uint8(v.Bits()), Out: uint8(v.Bits()), D: w.slot, A: b.InSlot(v)}
		if slices.ContainsFunc(moves, func(earlier Op) bool { return earlier.D == o.A }) {
			o.A = b.Hold(o.A)
		}
		moves = append(moves, o)
	}
	for _, o := range moves {
		b.Emit(o)
	}
	if b.Writes(stackPointer) {
		b.Emit(Op{Code: MovedStack, In: uint8(b.Word), A: stackPointer})
	}
	for _, o := range b.stores {
		b.Emit(o)
	}
	b.writes, b.stores = b.writes[:0], b.stores[:0]
	clear(b.known)
}

// Load reads that many bits, a multiple of 8.
func (b *Builder) Load(address Value, bits int, a Access, bigEndian bool) (v Value) {
	for _, o := range b.accesses(Load, address, bits, a, bigEndian) {
		v = append(v, b.fresh(o)...)
	}
	return v
}

// Store is the inverse of Load.
func (b *Builder) Store(address, v Value, a Access, bigEndian bool) {
	for i, o := range b.accesses(Store, address, v.Bits(), a, bigEndian) {
		o.C = b.InSlot(v.Slice(64*i, int(o.Out)))
		b.stores = append(b.stores, o)
	}
}

// SpaceShift is where an address has the index of its space.
const SpaceShift = 56

// accesses returns an op for each 64 bits of a value in memory, the lowest first.
func (b *Builder) accesses(code Code, address Value, width int, a Access, bigEndian bool) (ops []Op) {
	o := Op{Code: code, In: uint8(b.Word), Access: a}
	base := address.ZExt(b.Word)
	if a.Space != 0 { // the address wraps around before its space is added
		o.In, o.N, base = 64, int64(a.Space)<<SpaceShift, base.ZExt(64)
	}
	for sum := b.Maker(base); a.Space == 0 && sum != nil && sum.Code == Add; sum = b.Maker(base) {
		x, y := b.Operand(sum.A, b.Word), b.Operand(sum.B, b.Word)
		if n, ok := y.Constant(); ok {
			base, o.N = x, o.N+int64(n)
		} else if o.B != 0 {
			break
		} else if base, o.B = x, sum.B; b.Maker(y) != nil && b.Maker(y).Code == Shl && b.IsConstant(b.Maker(y).B) {
			o.B, o.Shift = b.Maker(y).A, uint8(min(b.Initial[b.Maker(y).B].Bits, 64))
		}
	}
	o.A = b.InSlot(base)
	for at := 0; at < width; at += 64 {
		part, n := o, min(width-at, 64)
		lead := at / 8
		if bigEndian {
			lead = (width - at - n) / 8
		}
		if part.Out, part.N = uint8(n), o.N+int64(lead); width/8 < 256 {
			part.Lead, part.Whole = uint8(lead), uint8(width/8)
		} else {
			part.Align = min(part.Align, uint8(bits.TrailingZeros(uint(lead|128))))
		}
		ops = append(ops, part)
	}
	return ops
}
