package describe

import (
	"fmt"

	"github.com/mirrun/mirrun/targets"
)

func opcode(t *targets.Target, op *targets.Opcode) string {
	var s sheet
	s.title("%s: opcode %d of %s", op.Name, op.ID, t.Name())
	for i := range op.Operands {
		s.row(fmt.Sprint("operand ", i), operand(t, op, i))
	}
	s.list("implicit defs", regNames(t, op.ImplicitDefs))
	s.list("implicit uses", regNames(t, op.ImplicitUses))
	s.row("flags", op.Flags.String())
	if op.Size > 0 {
		s.row("size", fmt.Sprint(op.Size, " bytes"))
	}
	if i, j, ok := t.CommutableOperands(op); ok {
		s.row("commutes", fmt.Sprintf("operands %d and %d", i, j))
	}
	for _, form := range t.MemoryForms(op) {
		s.row("memory form", form.Memory.Name+": "+access(form))
	}
	if form, ok := t.RegisterForm(op); ok {
		s.row("register form", form.Register.Name+": "+access(form))
	}
	return s.String()
}

func operand(t *targets.Target, op *targets.Opcode, i int) string {
	info := op.Operands[i]
	kind := operandKind(info, t.OperandClass(op, i))
	if i < op.NumDefs {
		kind = "def " + kind
	}
	n := notes{kind}
	n.add(info.TiedTo >= 0, fmt.Sprint("tied to ", info.TiedTo))
	n.add(info.EarlyClobber, "early-clobber")
	n.add(info.Predicate, "predicate")
	n.add(info.OptionalDef, "optional def")
	n.add(info.Type == targets.MemoryOperand, "part of an address")
	return n.String()
}

func operandKind(info targets.OperandInfo, class *targets.Class) string {
	if class != nil {
		return class.Name
	}
	switch info.Type {
	case targets.ImmediateOperand, targets.GenericImmOperand, targets.MemoryOperand:
		return "immediate"
	case targets.RegisterOperand:
		return "register"
	case targets.PCRelOperand:
		return "pc-relative address"
	case targets.GenericOperand:
		return fmt.Sprint("generic type ", info.TypeIndex)
	case targets.TargetOperand:
		return fmt.Sprint("target operand type ", info.TargetType)
	default:
		return "any"
	}
}

func access(form targets.MemoryForm) string {
	n := notes{fmt.Sprint("operand ", form.Operand)}
	n.add(form.Load, "load")
	n.add(form.Store, "store")
	n.add(form.Align > 1, fmt.Sprint("aligned to ", form.Align))
	n.add(form.NoFold, "LLVM does not fold it")
	n.add(form.NoUnfold, "LLVM does not unfold it")
	return n.String()
}
