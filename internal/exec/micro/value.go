package micro

import (
	"math/big"
	"slices"
)

// A Value is bits of any width, as stretches of cells and constants, the lowest first.
// So cutting and joining values costs nothing at run time. It is never changed.
type Value []Field

// A Field is up to 64 bits of a cell. If Slot is 0, it is Constant.
type Field struct {
	Slot         Slot
	Offset, Bits int
	Constant     uint64
}

// Number returns n in that many bits, extended by its sign.
func Number(n int64, bits int) (v Value) {
	for at := 0; at < bits; at, n = at+64, n>>63 {
		w := min(bits-at, 64)
		v = append(v, Field{Bits: w, Constant: uint64(n) & Ones(w)})
	}
	return v
}

// BigNumber is like Number.
func BigNumber(n *big.Int, bits int) (v Value) {
	low := new(big.Int).SetUint64(Ones(64))
	for at := 0; at < bits; at += 64 {
		limb := new(big.Int).Rsh(n, uint(at))
		v = append(v, Number(int64(limb.And(limb, low).Uint64()), min(bits-at, 64))...)
	}
	return v
}

// Bits returns the width of v.
func (v Value) Bits() (n int) {
	for _, f := range v {
		n += f.Bits
	}
	return n
}

// Constant returns v if it is a constant below 2^64.
func (v Value) Constant() (n uint64, ok bool) {
	at := 0
	for _, f := range v {
		if f.Slot != 0 || f.Constant != 0 && at+significant(f.Constant) > 64 {
			return 0, false
		}
		n, at = n|f.Constant<<at, at+f.Bits
	}
	return n, true
}

// Slice returns the bits of v from low up. Those past its end are 0.
func (v Value) Slice(low, bits int) (part Value) {
	for _, f := range v {
		if low < f.Bits && bits > 0 {
			n := min(f.Bits-low, bits)
			if f.Slot == 0 {
				part = part.with(Field{Bits: n, Constant: f.Constant >> low & Ones(n)})
			} else {
				part = part.with(Field{Slot: f.Slot, Offset: f.Offset + low, Bits: n})
			}
			bits -= n
		}
		low = max(low-f.Bits, 0)
	}
	for _, f := range Number(0, bits) {
		part = part.with(f)
	}
	return part
}

// ZExt returns v cut or extended to that many bits.
func (v Value) ZExt(bits int) Value {
	if v.Bits() == bits {
		return v
	}
	return v.Slice(0, bits)
}

// Lanes cuts v into parts of that many bits. The last may have fewer.
func (v Value) Lanes(bits int) (lanes []Value) {
	for at, all := 0, v.Bits(); at < all; at += bits {
		lanes = append(lanes, v.Slice(at, min(bits, all-at)))
	}
	return lanes
}

// Join returns the parts side by side, the first lowest.
func Join(parts ...Value) (v Value) {
	for _, part := range parts {
		for _, f := range part {
			v = v.with(f)
		}
	}
	return v
}

// Splice returns v with part in place of the bits from low up.
func (v Value) Splice(low int, part Value) Value {
	high, all := low+part.Bits(), v.Bits()
	return Join(v.Slice(0, low), part, v.Slice(high, all-high)).ZExt(all)
}

// with appends a field to a value that nothing else holds yet.
func (v Value) with(f Field) Value {
	if len(v) > 0 {
		last := &v[len(v)-1]
		if last.Slot == f.Slot && last.Bits+f.Bits <= 64 && (f.Slot == 0 || last.Offset+last.Bits == f.Offset) {
			last.Constant, last.Bits = last.Constant|f.Constant<<last.Bits, last.Bits+f.Bits
			return v
		}
	}
	return append(v, f)
}

// Same reports whether v and w are surely equal.
func (v Value) Same(w Value) bool { return slices.Equal(v, w) }

// Read returns v in cells of 64 bits.
func (v Value) Read(cells []Cell) (limbs []Cell) {
	if bits := v.Bits(); 0 < bits && bits <= 64 {
		return []Cell{v.ReadCell(cells)}
	}
	for _, lane := range v.Lanes(64) {
		limbs = append(limbs, lane.ReadCell(cells))
	}
	return limbs
}

// ReadCell returns v, which has at most 64 bits. It is poisoned only if all its cells are.
func (v Value) ReadCell(cells []Cell) (c Cell) {
	at, poisoned := 0, Poisoned
	for _, f := range v {
		part := Cell{Bits: f.Constant}
		if f.Slot != 0 {
			part = cells[f.Slot]
			part.Bits, part.Undefined = part.Bits>>f.Offset, part.Undefined>>f.Offset
			part, poisoned = part.Cut(f.Bits), poisoned&part.Marks
		}
		c = Cell{c.Bits | part.Bits<<at, c.Undefined | part.Undefined<<at, firstOrigin(c, part), c.Marks | part.Marks}
		at += f.Bits
	}
	c.Marks &^= Poisoned &^ poisoned
	return c
}

// Write is the inverse of Read. The rest of a cell that was empty becomes undefined.
// slots is nil if v is temporaries.
func (v Value) Write(cells []Cell, slots *Slots, limbs []Cell) {
	at := 0
	for _, f := range v {
		if part := BitsOf(limbs, at, f.Bits); f.Slot != 0 && (slots == nil || f.Bits == slots.Bits(f.Slot)) {
			cells[f.Slot] = part
		} else if f.Slot != 0 {
			insert := Op{Code: Insert, In: 64, Out: 64, N: int64(f.Offset), Access: Access{Whole: uint8(f.Bits)}}
			cells[f.Slot] = insert.Apply(cells[f.Slot], part, Cell{}, 0)
		}
		at += f.Bits
	}
}

// BitsOf returns up to 64 bits of a value that is in cells of 64. Those past its end are 0.
func BitsOf(limbs []Cell, low, bits int) Cell {
	var both [3]Cell
	copy(both[1:], limbs[min(low/64, len(limbs)):])
	v := Value{{Slot: 1, Offset: low % 64, Bits: min(bits, 64-low%64)}, {Slot: 2, Bits: bits - (64 - low%64)}}
	if v[1].Bits <= 0 {
		v = v[:1]
	}
	return v.ReadCell(both[:])
}

// Big returns the bits of limbs as a number.
func Big(limbs []Cell) *big.Int {
	n := new(big.Int)
	for _, limb := range slices.Backward(limbs) {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(limb.Bits))
	}
	return n
}

// Limbs is the inverse of Big.
func Limbs(n *big.Int, bits int) []Cell {
	if 0 < bits && bits <= 64 && n.IsUint64() {
		return []Cell{{Bits: n.Uint64() & Ones(bits)}}
	}
	return BigNumber(n, bits).Read(nil)
}
