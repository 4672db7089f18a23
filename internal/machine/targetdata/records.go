package targetdata

import (
	"slices"
	"strings"
)

// machine NAME ARCHES
func (r *row) machine() (name string, arches []string) {
	name, arches = r.field(), slices.Collect(items(r.field()))
	r.require(len(arches) > 0, "a machine needs an architecture")
	return name, arches
}

// TABLE= LAST-NAME IDS
func (r *row) nameIndex(t Table) (last string, ids []int) { return r.word(), r.ids(t) }

// op ID NAME (FLAGS TSFLAGS SIZE NUM-DEFS {TYPE,CLASS,BITS,TIED} USES DEFS)
func (r *row) opcode() Opcode {
	name := r.field()
	r.enter()
	op := Opcode{Name: name, Flags: r.bits(), TargetFlags: r.bits(), Size: r.number(), NumDefs: r.number()}
	for g := range r.groups(4) {
		bits := g[2]
		op.Operands = append(op.Operands, Operand{
			Type: g[0], Class: g[1], TiedTo: g[3],
			Modal: bits&1 != 0, Predicate: bits&2 != 0, OptionalDef: bits&4 != 0, EarlyClobber: bits&8 != 0,
		})
	}
	r.require(op.NumDefs <= len(op.Operands), "an opcode has more definitions than operands")
	for _, operand := range op.Operands {
		r.require(operand.Type >= 0, "an operand's type cannot be negative")
		r.require(operand.TiedTo >= -1 && operand.TiedTo < len(op.Operands), "an operand is tied to one that does not exist")
		if !operand.Modal {
			r.optional(Classes, operand.Class)
		}
	}
	op.Uses, op.Defs = r.ids(Registers), r.ids(Registers)
	return op
}

// reg ID NAME UNIT (CLASS CONSTANT UNITS SUBREGS INDICES SUPERREGS)
func (r *row) register(id int) Register {
	r.word()
	firstUnit := r.number()
	r.enter()
	reg := Register{MinimalClass: -1}
	for _, class := range r.ids(Classes) {
		reg.MinimalClass = class
	}
	reg.Constant = r.number() != 0
	reg.Units = r.relative(Units, firstUnit)
	reg.SubRegs, reg.SubIndices = r.relative(Registers, id), r.ids(SubIndices)
	r.require(len(reg.SubRegs) == len(reg.SubIndices), "each sub-register needs an index")
	reg.SuperRegs = r.relative(Registers, id)
	return reg
}

// index ID NAME LANES COMPOSED CLASSES
func (r *row) subIndex() SubIndex {
	r.word()
	index := SubIndex{Lanes: r.bits(), Composed: r.ids(SubIndices), Classes: r.ids(Classes)}
	r.require(len(index.Composed) == r.dump.Count(SubIndices), "an index must compose with every index")
	return index
}

// class ID NAME SOURCE-NAME ALLOCATABLE REGS SUBCLASSES
func (r *row) class() Class {
	return Class{Name: r.field(), SourceName: r.field(), Allocatable: r.number() != 0, Regs: r.ids(Registers), SubClasses: r.ids(Classes)}
}

// feature ID NAME IMPLIES IMPLIED-BY
func (r *row) feature() Feature {
	r.word()
	return Feature{Implies: r.ids(Features), ImpliedBy: r.ids(Features)}
}

// bank ID NAME CLASSES | mask ID NAME REGS | cpu ID NAME FEATURES
func (r *row) members(t Table) []int {
	r.word()
	switch t {
	case Banks:
		return r.ids(Classes)
	case Masks:
		return r.ids(Registers)
	default:
		return r.ids(Features)
	}
}

// values KIND {NAME=VALUE}
func (r *row) namedValues() (values []NamedValue) {
	for item := range items(r.field()) {
		name, value, _ := strings.Cut(item, "=")
		values = append(values, NamedValue{name, uint32(r.integer(value))})
	}
	return values
}

// fold|unfold OPCODE {REGISTER-FORM,MEMORY-FORM,OPERAND,BITS,ALIGN}
func (r *row) memoryForms() (forms []MemoryForm) {
	for g := range r.groups(5) {
		r.within(Opcodes, g[0], g[1])
		r.require(g[2] >= 0 && g[4] > 0, "a memory form needs an operand and an alignment")
		bits := g[3]
		forms = append(forms, MemoryForm{
			Register: g[0], Memory: g[1], Operand: g[2], Align: g[4],
			Load: bits&1 != 0, Store: bits&2 != 0, NoFold: bits&4 != 0, NoUnfold: bits&8 != 0,
		})
	}
	return forms
}
