// Package described gives the generic passes their hooks for a machine that is
// described in YAML. It finds each instruction that it needs by its meaning.
package described

import (
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Machine is a described target, with the features that it has.
type Machine struct {
	*machinedesc.Machine
	backend.Builder

	typed
	byMeaning map[string][]*Variant // the smallest first
	forms     func() map[*targets.Opcode][]*backend.Form
}

// A Variant is an instruction with one kind for each operand.
type Variant = machinedesc.Variant

// Of returns nil unless t is described in YAML.
func Of(t *targets.Target) *Machine {
	return machinedesc.Derive(t.Description(), func(d *machinedesc.Description) *Machine {
		m := &Machine{Machine: d.Configure(t.HasFeature), Builder: backend.Builder{Target: t}, byMeaning: map[string][]*Variant{}}
		for _, v := range m.Variants {
			m.byMeaning[v.Meaning] = append(m.byMeaning[v.Meaning], v)
		}
		m.findTyped()
		m.forms = sync.OnceValue(m.findForms)
		return m
	})
}

// Hooks returns the hooks of m.
func (m *Machine) Hooks() backend.Hooks {
	return backend.Hooks{Rules: m, Ranges: m, Convention: m, Moves: m, Pseudos: m, Frame: m, Forms: m, Jumps: m}
}

// General returns the class of ordinary values.
func (m *Machine) General() *targets.Class { return m.Class(m.Description.Classes[0].Name) }

// VariantOf returns the variant that the operands of in choose, or nil if in is not one
// of the instructions that the description lists.
func (m *Machine) VariantOf(in *mir.Instr) *Variant {
	variants := m.Named(in.Op.Name)
	if len(variants) == 1 {
		return variants[0]
	}
	for _, v := range variants {
		if len(in.Operands) >= len(v.Operands) && m.misfit(in.Block(), v, in.Operands) < 0 {
			return v
		}
	}
	return nil
}

// misfit returns the index of the first operand that v does not take, or -1. b is
// where they are to stand, and may be nil if no register is virtual.
func (m *Machine) misfit(b *mir.Block, v *Variant, operands []mir.Operand) int {
	for i := range v.Operands {
		if !m.Fits(b, &v.Operands[i], &operands[i]) {
			return i
		}
	}
	return -1
}

// Fits reports whether o can be the operand want. b is as for misfit.
func (m *Machine) Fits(b *mir.Block, want *machinedesc.Operand, o *mir.Operand) bool {
	switch want.Kind {
	case machinedesc.RegisterOperand:
		class := m.Class(want.Class.Name)
		if o.Reg.IsVirtual() && b != nil && b.Function().VReg(o.Reg).Class != nil {
			return o.IsDef() == want.IsDef && class.HasSubClass(b.Function().VReg(o.Reg).Class)
		}
		return o.IsDef() == want.IsDef && (o.Reg.IsVirtual() || class.Contains(o.Reg) || o.StackObject() != nil)
	case machinedesc.UnusedOperand:
		return o.IsReg() && o.Reg == mir.NoReg
	case machinedesc.BlockOperand:
		return o.Block() != nil
	}
	switch value := o.Value.(type) {
	case nil:
		return want.Kind == machinedesc.ImmediateOperand && o.IsImm() && want.Range.Has(o.Imm)
	case mir.Global:
		return want.Kind == machinedesc.CalleeOperand || m.takesGlobal(b, want, value)
	case mir.ExternalSymbol:
		return want.Kind == machinedesc.CalleeOperand || want.TakesAddress
	case *mir.Constant, *mir.Block, *mir.JumpTable, mir.BlockAddress:
		return want.TakesAddress
	}
	return false
}

// Build returns the instruction that is v with the operands, or nil if they do not fit.
// Where v has an unused operand, operands must leave it out. Registers must be physical.
func (m *Machine) Build(v *Variant, operands ...mir.Operand) *mir.Instr {
	for i, o := range v.Operands {
		if o.Kind == machinedesc.UnusedOperand && i <= len(operands) {
			operands = slices.Insert(slices.Clip(operands), i, mir.Use(mir.NoReg))
		}
	}
	if len(operands) != len(v.Operands) || !m.takes(v, operands) {
		return nil
	}
	return m.Instr(v.Name, operands...)
}

// takes reports whether v can have the operands once registers are allocated.
func (m *Machine) takes(v *Variant, operands []mir.Operand) bool {
	for i, o := range v.Operands {
		if o.TiedTo >= 0 && operands[i].Reg != operands[o.TiedTo].Reg {
			return false
		}
	}
	return m.misfit(nil, v, operands) < 0
}
