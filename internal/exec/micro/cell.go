// Package micro is what every instruction lowers to: a few operations on cells of up to
// 64 bits, and on memory. The interpreter runs them and the prover writes them as
// formulas, so no opcode is described twice.
//
//	$eax = ADD32rr $eax, $ecx, implicit-def $eflags     t = add.32 rax, rcx
//	JCC_1 %bb.2, 4, implicit $eflags                    zf = eq.32 t, 0
//	                                                    rax = move.32 t
//	                                                    jumpif zf
package micro

// A Cell holds 64 bits of a register, or a constant or temporary.
type Cell struct {
	Bits      uint64 // an undefined bit has some value too, as it has on hardware
	Undefined uint64
	Origin    SiteID // of the undefined bits; or of the clobber, if it is Empty
	Marks     Marks
}

// Marks say what is special about a value. All but Empty pass on to what is computed from it.
type Marks uint8

// The marks.
const (
	Poisoned Marks = 1 << iota // all its bits are undefined, and stay so whatever is done with them
	Chosen                     // another value would have been as right, as with a NaN's payload
	Assumed                    // it has been through something whose meaning is not known
	Empty                      // reading it is an error

	Doubts = Chosen | Assumed
)

// Emptied returns a cell that an instruction has clobbered.
func Emptied(by SiteID, garbage uint64) Cell { return Cell{garbage, Ones(64), by, Empty} }

// Cut returns the low bits of c.
func (c Cell) Cut(bits int) Cell {
	c.Bits, c.Undefined = c.Bits&Ones(bits), c.Undefined&Ones(bits)
	return c
}

// Least returns the bits of c with 0 for the undefined ones.
func (c Cell) Least() uint64 { return c.Bits &^ c.Undefined }

func (c Cell) most() uint64 { return c.Bits | c.Undefined }

// A SiteID numbers an instruction. 0 is none.
type SiteID int32

// A Slot numbers a cell. The first holds 0 for ever.
type Slot int32

// Slots are all the cells of a program.
type Slots struct {
	Initial []Cell
	bits    []uint8 // above which a cell is always zero
	kinds   []slotKind
	flags   map[Slot]uint64 // a bit for each, for liveness

	constants map[uint64]Slot
	temps     []Slot
}

type slotKind uint8

const (
	registerSlot slotKind = iota
	constantSlot
	tempSlot
)

// NewSlots returns slots with nothing but the zero.
func NewSlots() *Slots {
	s := &Slots{flags: map[Slot]uint64{}, constants: map[uint64]Slot{}}
	s.constant(0)
	return s
}

func (s *Slots) add(kind slotKind, bits int, initial Cell) Slot {
	s.Initial, s.bits, s.kinds = append(s.Initial, initial), append(s.bits, uint8(bits)), append(s.kinds, kind)
	return Slot(len(s.Initial) - 1)
}

// Register returns new cells for a value of that many bits. They start empty.
func (s *Slots) Register(bits int) (v Value) {
	for at := 0; at < bits; at += 64 {
		n := min(bits-at, 64)
		v = append(v, Field{Slot: s.add(registerSlot, n, Emptied(0, 0).Cut(n)), Bits: n})
	}
	return v
}

// Flag returns a new cell of one bit. Operations that set it are dropped if none reads it.
func (s *Slots) Flag() Value {
	v := s.Register(1)
	s.flags[v[0].Slot] = 1 << len(s.flags)
	return v
}

// Bits returns the width of a register's cell.
func (s *Slots) Bits(slot Slot) int { return int(s.bits[slot]) }

// IsConstant reports whether the slot holds its initial value for ever.
func (s *Slots) IsConstant(slot Slot) bool { return s.kinds[slot] == constantSlot }

// IsTemp reports whether the slot means nothing outside one instruction.
func (s *Slots) IsTemp(slot Slot) bool { return s.kinds[slot] == tempSlot }

func (s *Slots) constant(n uint64) Slot {
	slot, ok := s.constants[n]
	if !ok {
		slot = s.add(constantSlot, significant(n), Cell{Bits: n})
		s.constants[n] = slot
	}
	return slot
}
