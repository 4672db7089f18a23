package targets

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// A Class is a set of registers that can stand in for each other. A machine
// has one Class value for each, so pointers can be compared.
type Class struct {
	ID          int    // LLVM's number, as inline assembly's flags show it
	Name        string // as MIR spells it, in lower case
	SourceName  string // as LLVM spells it, and inline assembly's comments
	Regs        []Reg  // its members, in LLVM's order
	Allocatable bool   // a virtual register may have this class

	members, subClasses *bitset.BitSet
}

func (m *machine) decodeClass(id int) Class {
	c := m.source.Class(id)
	return Class{
		ID: id, Name: c.Name, SourceName: c.SourceName, Regs: convert[Reg](c.Regs), Allocatable: c.Allocatable,
		members: targetdata.SetOf(c.Regs), subClasses: targetdata.SetOf(c.SubClasses),
	}
}

// Contains reports whether r is a member.
func (c *Class) Contains(r Reg) bool { return c.members != nil && c.members.Test(uint(r)) }

// HasSubClass reports whether sub is c or one of its sub-classes.
func (c *Class) HasSubClass(sub *Class) bool {
	return c.subClasses != nil && c.subClasses.Test(uint(sub.ID))
}

// Class finds a register class by its name in MIR. It returns nil if there is none.
func (t *Target) Class(name string) *Class { return t.class.at(t.classes.find(name)) }

// ClassByID returns the class with that ID, or nil if there is none.
func (t *Target) ClassByID(id int) *Class { return t.class.at(id) }

// Classes returns every class, by ID. It decodes them all, which takes
// milliseconds on a GPU.
func (t *Target) Classes() []*Class { return t.allClasses() }

// ClassBits returns the size of a register of class c.
func (t *Target) ClassBits(c *Class) int { return nth(t.classSizes(), 3*c.ID) }

// SpillSize returns the size and alignment, in bytes, of a slot for class c.
func (t *Target) SpillSize(c *Class) (size, align int) {
	sizes := t.classSizes()
	return nth(sizes, 3*c.ID+1), max(nth(sizes, 3*c.ID+2), 1)
}

// AllocationOrder returns c's registers in the order that an allocator should
// prefer them. Reserved registers are not removed.
func (t *Target) AllocationOrder(c *Class) []Reg { return *t.order.at(c.ID) }

func (t *Target) decodeOrder(class int) []Reg {
	if order := t.numbers(targetdata.Order.Of(class)); order != nil {
		return convert[Reg](order)
	}
	return t.class.at(class).Regs
}

// LargestLegalSuperClass returns the widest class that a virtual register of
// class c may be moved to in this subtarget.
func (t *Target) LargestLegalSuperClass(c *Class) *Class { return *t.largest.at(c.ID) }

func (t *Target) decodeLargest(class int) *Class {
	if largest := t.numbers(targetdata.Largest.Of(class)); largest != nil {
		class = largest[0]
	}
	return t.class.at(class)
}

// CommonSubClass returns the largest sub-class of both a and b. It returns nil
// if there is none, or if either is nil.
func (t *Target) CommonSubClass(a, b *Class) *Class {
	switch {
	case a == b:
		return a
	case a == nil || b == nil:
		return nil
	}
	return t.largestIn(a.subClasses, b.subClasses)
}

// largestIn relies on classes being numbered before their sub-classes.
func (m *machine) largestIn(a, b *bitset.BitSet) *Class {
	for id, ok := a.NextSet(0); ok; id, ok = a.NextSet(id + 1) {
		if b.Test(id) {
			return m.class.at(int(id))
		}
	}
	return nil
}

// SubClassWith returns the largest sub-class of c whose registers all have a
// part at index, or nil.
func (t *Target) SubClassWith(c *Class, index SubIndex) *Class {
	info := t.subIndex.at(int(index))
	if info == nil {
		return nil
	}
	for override := range slices.Chunk(t.subClassWith(), 3) {
		if override[0] == c.ID && override[1] == int(index) {
			return t.class.at(override[2])
		}
	}
	return t.largestIn(c.subClasses, info.classes)
}

type classAndIndex struct {
	class int
	index SubIndex
}

// MatchingSuperClass returns the largest sub-class of a whose registers all
// have their part at index in b, or nil.
func (t *Target) MatchingSuperClass(a, b *Class, index SubIndex) *Class {
	// A subtarget may lack parts that the machine has, as i386 lacks $sil.
	switch with := t.SubClassWith(a, index); {
	case with == nil:
		return nil
	case index == 0:
		return t.CommonSubClass(a, b)
	case a.HasSubClass(with):
		a = with
	}
	key := classAndIndex{b.ID, index}
	supers, ok := t.supers.Load(key)
	if !ok {
		supers, _ = t.supers.LoadOrStore(key, targetdata.SetOf(t.source.SuperClasses(b.ID, int(index))))
	}
	return t.largestIn(a.subClasses, supers.(*bitset.BitSet))
}
