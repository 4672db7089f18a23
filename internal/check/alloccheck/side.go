package alloccheck

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// shared is what the two sides have in common.
type shared struct {
	storage
	layouts     layouts
	hooks       backend.Hooks
	allocatable *allocatable.Registers
	written     map[targets.Unit]bool // by some instruction of before
	constants   map[string]cellID

	// With seeThrough, a copy of a register that never changes counts as that register.
	seeThrough, couldSeeThrough bool
}

// A side is one of the two functions, with the cells of its storage.
type side struct {
	*shared
	f         *mir.Function
	forms     backend.Forms // of f's own target, or nil
	isAfter   bool
	registers map[mir.Reg]cellID
	physical  map[mir.Reg]extent
	virtual   cellID // the first of them
	slots     map[*mir.StackObject]cellID
	objects   map[*mir.StackObject]int // the index of each in the frame
	calls     []call
	counts    defuse.Counts // made on first use
}

func newSide(sh *shared, f *mir.Function, isAfter bool) *side {
	s := &side{
		shared: sh, f: f, forms: machines.Hooks(f.Target).Forms, isAfter: isAfter, virtual: cellID(len(sh.cells)),
		registers: map[mir.Reg]cellID{}, physical: map[mir.Reg]extent{},
		slots: map[*mir.StackObject]cellID{}, objects: map[*mir.StackObject]int{},
	}
	for range f.VRegs {
		s.add(cell{kind: variableCell})
	}
	for i, object := range f.Frame.Objects {
		s.objects[object] = i
	}
	return s
}

// extent returns where o is kept. It is a register, or the spill slot that stands for one.
func (s *side) extent(o *mir.Operand) extent {
	if slot := o.StackObject(); slot != nil {
		return s.slot(slot, int(slot.Size))
	}
	return s.part(o.Reg, o.Sub, false)
}

// footprint returns all that a def of o changes.
func (s *side) footprint(o *mir.Operand) extent {
	switch {
	case !o.IsReg():
		return s.extent(o)
	case o.Has(mir.Undef) && o.Reg.IsVirtual():
		return s.part(o.Reg, 0, true)
	}
	return s.part(o.Reg, o.Sub, true)
}

func (s *side) part(r mir.Reg, index targets.SubIndex, widen bool) extent {
	if r.IsVirtual() {
		id, class := s.virtual+cellID(r.Index()), s.f.VReg(r).Class
		if class == nil {
			return nil
		} else if index != 0 {
			return s.layouts.within(id, class, index, widen)
		}
		return wholeCell(id, s.layouts.width(class))
	}
	if r = s.f.Target.SubReg(r, index); r == mir.NoReg {
		return nil
	} else if widen {
		r = s.layouts.of(r).widened
	}
	if s.physical[r] == nil {
		for _, a := range s.layouts.of(r).atoms {
			s.physical[r] = append(s.physical[r], piece{place{s.register(a.owner), a.offset}, a.at, a.bits})
		}
	}
	return s.physical[r]
}

func (s *side) register(r mir.Reg) cellID {
	id, ok := s.registers[r]
	if !ok {
		if t := s.f.Target; t.IsConstant(r) || slices.ContainsFunc(t.SuperRegs(r), t.IsConstant) {
			id = s.constant(t.RegName(r), nil)
		} else {
			id = s.add(cell{kind: registerCell, reg: r})
		}
		s.registers[r] = id
	}
	return id
}

func (s *side) slot(slot *mir.StackObject, bytes int) extent {
	id, ok := s.slots[slot]
	if !ok {
		id = s.add(cell{kind: variableCell, slot: slot})
		s.slots[slot] = id
	}
	return wholeCell(id, 8*int32(min(uint64(bytes), slot.Size, anyWidth/8)))
}

// constant returns the one cell of the value that key spells.
func (s *side) constant(key string, maker *mir.Instr) cellID {
	id, ok := s.constants[key]
	if !ok {
		id = s.add(cell{kind: constantCell})
		s.constants[key] = id
	}
	if s.isAfter && maker != nil {
		s.cells[id].maker = maker
	}
	return id
}

// overwrite records that the def o loses what it held. If the machine itself writes it, that
// also clears the bits that go with it, as a def of $eax does the top of $rax.
func (s *side) overwrite(at moment, o *mir.Operand, junk extent, clears bool) {
	s.copy(at, s.footprint(o), junk)
	if clears && o.IsReg() && (o.Sub != 0 || o.Reg.IsPhysical()) {
		s.copy(at, s.part(o.Reg, o.Sub, true), wholeCell(s.fill(0, nil), anyWidth))
		s.copy(at, s.extent(o), junk)
	}
}

func isComputed(in *mir.Instr) bool { return in.Op.Pseudo == targets.NotPseudo }

// onlyDef returns the instruction that defines all of the virtual register r, if no other writes it.
func (s *side) onlyDef(r mir.Reg) *mir.Instr {
	if s.counts == nil {
		s.counts = defuse.CountsOf(s.f)
	}
	return s.counts.OnlyDef(r)
}

func (s *side) isReserved(r mir.Reg) bool { return r.IsPhysical() && s.allocatable.Reserved(r) }

// name returns o as its author knows it.
func (s *side) name(o *mir.Operand) string {
	if slot := o.StackObject(); slot != nil && slot.Kind != mir.SpillSlot {
		return "memory"
	} else if slot != nil {
		return slot.String()
	} else if o.Sub != 0 {
		return s.f.RegName(o.Reg) + "." + s.f.Target.SubIndexName(o.Sub)
	}
	return s.f.RegName(o.Reg)
}
