package targets

import "github.com/mirrun/mirrun/internal/machine/targetdata"

// A MemoryForm pairs two opcodes that do the same operation, one of them with
// an operand in memory.
type MemoryForm struct {
	Register, Memory *Opcode
	Operand          int  // the operand of Register that an address replaces
	Load, Store      bool // what Memory does at that address
	TwoAddress       bool // the address replaces both the result and the use tied to it
	NoFold           bool // Memory cannot replace Register
	NoUnfold         bool // LLVM does not unfold it: Memory may access fewer bytes, or it is TwoAddress
	Align            int  // the least alignment of the address, in bytes
}

// opcodeForms are the other ways to write one opcode.
type opcodeForms struct {
	memory     []MemoryForm
	register   MemoryForm
	commutable bool
	i, j       int
}

func (m *machine) decodeForms(id int) (forms opcodeForms) {
	for _, f := range m.source.MemoryForms(id) {
		forms.memory = append(forms.memory, m.decodeForm(f))
	}
	if f, ok := m.source.RegisterForm(id); ok {
		forms.register = m.decodeForm(f)
	}
	forms.i, forms.j, forms.commutable = m.source.Commutable(id)
	return forms
}

func (m *machine) decodeForm(f targetdata.MemoryForm) MemoryForm {
	return MemoryForm{
		Register: m.opcode.at(f.Register), Memory: m.opcode.at(f.Memory), Operand: f.Operand, Align: f.Align,
		Load: f.Load, Store: f.Store, TwoAddress: f.Load && f.Store, NoFold: f.NoFold, NoUnfold: f.NoUnfold,
	}
}

// MemoryForms returns the forms whose Register is op.
func (t *Target) MemoryForms(op *Opcode) []MemoryForm { return t.forms.at(int(op.ID)).memory }

// RegisterForm returns a form whose Memory is op. Check its NoUnfold before using it.
func (t *Target) RegisterForm(op *Opcode) (MemoryForm, bool) {
	form := t.forms.at(int(op.ID)).register
	return form, form.Register != nil
}

// CommutableOperands returns two operands, i < j, that can be swapped with no
// other change. It reports false also for a [Commutable] opcode that must get
// a new opcode, predicate or modifier to be commuted.
func (t *Target) CommutableOperands(op *Opcode) (i, j int, ok bool) {
	forms := t.forms.at(int(op.ID))
	return forms.i, forms.j, forms.commutable
}
