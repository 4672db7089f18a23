package alloccheck

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

type cellID int32

type cellKind uint8

const (
	registerCell cellKind = iota // the bits of a physical register that are in no sub-register
	variableCell                 // a virtual register or a spill slot, undefined on entry
	resultCell                   // what an instruction has just computed
	constantCell                 // what an instruction computes wherever it stands
	junkCell                     // undefined or clobbered
)

// A cell is a row of bits that overlaps no other: storage of one function, or a value.
type cell struct {
	kind   cellKind
	stale  cellID           // of a result: the junk that it counts as further back
	reg    mir.Reg          // of a register; of a result, the register of before that gets it
	slot   *mir.StackObject // of a spill slot
	maker  *mir.Instr       // of a value: the instruction of after, if there is one
	writes []write          // in order of time
}

func (c *cell) isValue() bool { return c.kind >= resultCell }

// A place is a bit of a cell.
type place struct {
	cell   cellID
	offset int32
}

func (p place) plus(bits int32) place { return place{p.cell, p.offset + bits} }

// A piece says that the bits of an operand from at onwards are kept at a place.
type piece struct {
	place
	at, bits int32
}

// An extent is where an operand is kept.
type extent []piece

// low returns the part of e that holds its first bits.
func (e extent) low(bits int32) (part extent) {
	for _, p := range e {
		if p.bits = min(p.bits, bits-p.at); p.bits > 0 {
			part = append(part, p)
		}
	}
	return part
}

// from returns the bits of e from the given one onwards, as an operand of their own.
func (e extent) from(bit int32) (part extent) {
	for _, p := range e {
		if skipped := max(bit-p.at, 0); skipped < p.bits {
			part = append(part, piece{p.plus(skipped), p.at + skipped - bit, p.bits - skipped})
		}
	}
	return part
}

// anyWidth is more bits than any register has.
const anyWidth = 1 << 24

func wholeCell(c cellID, bits int32) extent { return extent{{place: place{cell: c}, bits: bits}} }

type storage struct{ cells []cell }

func (s *storage) add(c cell) cellID {
	s.cells = append(s.cells, c)
	return cellID(len(s.cells) - 1)
}

func (s *storage) junk(maker *mir.Instr) extent {
	return wholeCell(s.add(cell{kind: junkCell, maker: maker}), anyWidth)
}

func (s *storage) result(maker *mir.Instr, reg mir.Reg) extent {
	stale := s.add(cell{kind: junkCell, maker: maker, reg: reg})
	return wholeCell(s.add(cell{kind: resultCell, maker: maker, reg: reg, stale: stale}), anyWidth)
}

// copy records that dst gets the bits of src that it has room for.
func (s *storage) copy(at moment, dst, src extent) {
	for _, c := range claims(dst, src) {
		if to := &s.cells[c.want.cell]; !to.isValue() {
			to.writes = append(to.writes, write{at, c.want.offset, c.bits, c.have})
		}
	}
}

// A call clobbers what its mask does not preserve.
type call struct {
	at   moment
	mask *targets.RegMask
	junk cellID
}

// applyMasks adds the clobbers of calls, once it is known which registers matter.
func (s *side) applyMasks() {
	for reg, id := range s.registers {
		c := &s.cells[id]
		if c.isValue() || s.allocatable.Reserved(reg) {
			continue
		}
		var clobbers []write
		for _, call := range s.calls {
			if !call.mask.Preserves(reg) && !slices.ContainsFunc(s.f.Target.SuperRegs(reg), call.mask.Preserves) {
				clobbers = append(clobbers, write{at: call.at, bits: anyWidth, source: place{cell: call.junk}})
			}
		}
		// A call's results come after its clobbers.
		c.writes = append(clobbers, c.writes...)
		slices.SortStableFunc(c.writes, func(a, b write) int { return cmp.Compare(a.at, b.at) })
	}
}
