package verify

import (
	"cmp"
	"strings"

	"github.com/mirrun/mirrun/internal/check/verify/generic"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// instrFault returns the first thing that is wrong with in, taken alone, or nil.
func (v *verifier) instrFault(in *mir.Instr) *mir.Diagnostic {
	if d := v.countFault(in); d != nil {
		return d
	}
	for i := range in.Operands {
		if d := v.operandFault(in, i); d != nil {
			return d
		}
	}
	if d := v.implicitFault(in); d != nil {
		return d
	} else if d := v.flagFault(in); d != nil {
		return d
	} else if d := v.memoryFault(in); d != nil {
		return d
	}
	switch {
	case in.Op.Has(targets.Generic) && v.has(mir.Selected) && generic.IsStandard(v.target, in.Op):
		return v.f.Errorf(in.Pos, "%s is a generic instruction, but the header says selected: true", in.Op.Name)
	case in.Op.Has(targets.Generic):
		return generic.Check(in)
	case in.Op.Pseudo != targets.NotPseudo:
		return v.pseudoFault(in)
	case v.rules != nil:
		return v.rules.Check(in)
	}
	return nil
}

// countFault finds too few or too many explicit operands.
func (v *verifier) countFault(in *mir.Instr) *mir.Diagnostic {
	want, variadic := len(in.Op.Operands), in.Op.Has(targets.Variadic)
	got := in.NumExplicit()
	if got < want && (!variadic || got < want-1 || len(in.Operands) < want) {
		return v.f.Errorf(in.Pos, "%s takes %d explicit operands, but has %d", in.Op.Name, want, got).
			WithFix("its form is %s", v.signature(in.Op))
	}
	for i := want; i < got && !variadic; i++ {
		switch o := &in.Operands[i]; o.Value.(type) {
		case mir.RegMask, mir.Metadata, mir.Label:
		default:
			d := v.f.Errorf(at(in, o), "%s takes %d explicit operands, but has %d", in.Op.Name, want, got)
			return d.WithFix("its form is %s", v.signature(in.Op))
		}
	}
	return nil
}

// signature shows op with the class or kind of each operand.
func (v *verifier) signature(op *targets.Opcode) string {
	kinds := make([]string, len(op.Operands))
	for i, info := range op.Operands {
		switch class := v.target.OperandClass(op, i); {
		case class != nil:
			kinds[i] = class.Name
		case i < op.NumDefs || info.Type == targets.RegisterOperand || info.Type == targets.GenericOperand:
			kinds[i] = "register"
		case info.Type == targets.PCRelOperand:
			kinds[i] = "label"
		case info.Type == targets.UnknownOperand:
			kinds[i] = "operand"
		default:
			kinds[i] = "immediate"
		}
	}
	form := strings.TrimSpace(op.Name + " " + strings.Join(kinds[op.NumDefs:], ", "))
	if op.NumDefs > 0 {
		form = strings.Join(kinds[:op.NumDefs], ", ") + " = " + form
	}
	return form
}

// implicitFault finds missing implicit registers. A call's are up to its convention.
func (v *verifier) implicitFault(in *mir.Instr) *mir.Diagnostic {
	if len(in.Op.ImplicitDefs)+len(in.Op.ImplicitUses) == 0 || in.Op.Has(targets.Call|targets.Variadic) {
		return nil
	}
	var missing []string
	require := func(word string, regs []mir.Reg, isDef bool) {
		for _, r := range regs {
			if !backend.Names(in.Operands, r, isDef) && !backend.Names(v.hooks.Dropped(v.target, in), r, isDef) {
				missing = append(missing, word+v.name(r))
			}
		}
	}
	require("implicit-def ", in.Op.ImplicitDefs, true)
	require("implicit ", in.Op.ImplicitUses, false)
	if missing == nil {
		return nil
	}
	d, list := v.f.Errorf(in.Pos, "%s lacks the operand %s", in.Op.Name, missing[0]), strings.Join(missing, ", ")
	return d.WithFix("add at the end: %s", list).WithEdits(edit.AddOperands(d.Source, in, list))
}

func (v *verifier) flagFault(in *mir.Instr) *mir.Diagnostic {
	switch {
	case in.IsPHI() && v.has(mir.NoPHIs):
		return v.f.Errorf(in.Pos, "this is a PHI, but the header says noPhis: true")
	case in.Is(targets.FakeUse) && !v.has(mir.HasFakeUses):
		return v.f.Errorf(in.Pos, "this is a FAKE_USE, but the header says hasFakeUses: false")
	case in.Flags&mir.NoConvergent != 0 && !in.Op.Has(targets.Convergent):
		return v.f.Errorf(in.Pos, "%s is never convergent, so it cannot be marked noconvergent", in.Op.Name)
	case in.Extra != nil && in.Extra.DebugNumber != 0 && in.Op.Has(targets.Meta):
		return v.f.Errorf(in.Pos, "%s makes no code, so it cannot have a debug-instr-number", in.Op.Name)
	}
	return nil
}

func (v *verifier) memoryFault(in *mir.Instr) *mir.Diagnostic {
	for i := range in.Mem {
		m := &in.Mem[i]
		if m.Flags&mir.Load != 0 && !hasProperty(in, targets.MayLoad, inlineasm.MayLoad) {
			return v.f.Errorf(cmp.Or(m.Pos, in.Pos), "%s does not load, but its memory operand says that it does", in.Op.Name)
		}
		if m.Flags&mir.Store != 0 && !hasProperty(in, targets.MayStore, inlineasm.MayStore) {
			return v.f.Errorf(cmp.Or(m.Pos, in.Pos), "%s does not store, but its memory operand says that it does", in.Op.Name)
		}
	}
	return nil
}

func hasProperty(in *mir.Instr, flag targets.OpcodeFlags, property inlineasm.Properties) bool {
	if in.IsInlineAsm() && len(in.Operands) > inlineasm.PropertiesOperand {
		return inlineasm.Properties(in.Operands[inlineasm.PropertiesOperand].Imm)&property != 0
	}
	return in.Has(flag)
}
