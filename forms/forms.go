// Package forms asks which operation an instruction does, and moves its operands
// between registers, immediates and memory.
//
// Operands are counted as the operation has them, results first, whatever the form:
// x86's ADD32rr, ADD32ri, ADD32rm and ADD32mr all have the operands 0, 1 and 2. An
// address counts as one.
package forms

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Kind is where an operand is.
type Kind uint8

// The kinds of operand.
const (
	Register  = Kind(backend.Register)
	Immediate = Kind(backend.Immediate) // or a symbol
	Memory    = Kind(backend.Memory)
)

// String returns "register", "immediate" or "memory".
func (k Kind) String() string { return backend.Kind(k).String() }

// An Operand is an operand of an operation.
type Operand struct {
	Kind  Kind
	Parts []mir.Operand   // one, or all those of an address
	Mem   *mir.MemOperand // what is known of an access to memory, or nil
}

// Reg returns the operand that is the register r.
func Reg(r mir.Reg) Operand { return Operand{Kind: Register, Parts: []mir.Operand{mir.Use(r)}} }

// Imm returns the operand that is the number n.
func Imm(n int64) Operand { return Operand{Kind: Immediate, Parts: []mir.Operand{mir.Imm(n)}} }

// Mem returns the operand that is at an address, written as the machine writes one.
// access may be nil.
func Mem(access *mir.MemOperand, address ...mir.Operand) Operand {
	return Operand{Kind: Memory, Parts: address, Mem: access}
}

// An Operation is an instruction, apart from the form that it is written in.
type Operation struct {
	Name     string // the same in every form, such as ADD32
	Results  int    // how many of the first Operands are written
	Operands []Operand
}

func open(in *mir.Instr) *opforms.Draft {
	return opforms.Open(machines.Hooks(in.Block().Function().Target), in)
}

// Of returns the operation of in, which must be in a function. It reports false if
// the machine has just this one way to write it.
func Of(in *mir.Instr) (Operation, bool) {
	d := open(in)
	if d == nil {
		return Operation{}, false
	}
	op := Operation{Name: d.Form.Operation, Results: d.Form.Results}
	for _, v := range d.Values {
		op.Operands = append(op.Operands, Operand{Kind(v.Kind), v.Operands, v.Mem})
	}
	return op, true
}

// Opcode returns the opcode that in would have with operand i of the given kind, or
// nil if there is none. It is in's own where an operand accepts several kinds.
func Opcode(in *mir.Instr, i int, kind Kind) *targets.Opcode {
	if d := open(in); d != nil && 0 <= i && i < len(d.Values) {
		if form := set(d, i, Operand{Kind: kind}); form != nil {
			return form.Op
		}
	}
	return nil
}

// set changes operand i, and with a result the source that must be where it is.
func set(d *opforms.Draft, i int, to Operand) *backend.Form {
	d.Values[i] = opforms.Value{Kind: backend.Kind(to.Kind), Operands: to.Parts, Mem: to.Mem}
	if source := opforms.Partner(d.Form, i); source > i && d.Find() == nil {
		d.Values[source] = d.Values[i]
	}
	return d.Find()
}

// Rewrite makes operand i of in the given one. Ties, flags, memory operands and the
// debug location carry over, and the classes of registers are narrowed to fit. Where a
// result shares its place with a source, moving the result moves both.
//
// It is for the caller to know that the new operand has the value of the old. After an
// error, in is unchanged.
func Rewrite(in *mir.Instr, i int, to Operand) error {
	f, d := in.Block().Function(), open(in)
	switch {
	case d == nil:
		return f.Errorf(in.Pos, "%s has no other form", in.Op.Name)
	case i < 0 || i >= len(d.Values):
		return f.Errorf(in.Pos, "%s has no operand %d", d.Form.Operation, i)
	case to.Kind != Memory && (len(to.Parts) != 1 || to.Parts[0].IsReg() != (to.Kind == Register)):
		return fmt.Errorf("forms: the parts of the operand do not make one %s", to.Kind)
	}
	set(d, i, to)
	built, err := d.Build()
	if err != nil {
		return f.Errorf(in.Pos, "%v", err)
	}
	d.Apply(built)
	return nil
}
