package describe

import (
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/targets"
)

func opcode(t *targets.Target, op *targets.Opcode, meanings *isa.Set, m *isa.Meaning) string {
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
	if forms := machines.Hooks(t).Forms; forms != nil {
		for i, form := range forms.FormsOf(op) {
			if i == 0 {
				s.row("operation", form.Operation)
			}
			s.row("form", form.Op.Name+": "+places(form))
		}
	}
	if m != nil {
		s.meaning(meanings, m)
	} else if described.Of(t) == nil && op.Pseudo == 0 && !op.Has(targets.Generic) { // exec knows many of those itself
		s.row("meaning", "none")
	}
	return s.String()
}

func operand(t *targets.Target, op *targets.Opcode, i int) string {
	info := op.Operands[i]
	kind := operandKind(t, info, t.OperandClass(op, i))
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

// Operand says in a word or two what op's operand i takes.
func Operand(t *targets.Target, op *targets.Opcode, i int) string {
	info := op.Operands[i]
	kind := operandKind(t, info, t.OperandClass(op, i))
	if info.TiedTo >= 0 {
		kind += fmt.Sprintf(" (tied to %d)", info.TiedTo)
	}
	return kind
}

func operandKind(t *targets.Target, info targets.OperandInfo, class *targets.Class) string {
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
		return ownType(t, info.TargetType)
	default:
		return "any"
	}
}

// places shows where a form has each operand, as in "memory = memory, register".
func places(form *backend.Form) string {
	kinds := make([]string, len(form.Places))
	for i, p := range form.Places {
		if kinds[i] = p.Kind.String(); p.Align > 1 {
			kinds[i] += fmt.Sprint(" aligned to ", p.Align)
		}
	}
	text := strings.Join(kinds[form.Results:], ", ")
	if form.Results > 0 {
		text = strings.TrimSpace(strings.Join(kinds[:form.Results], ", ") + " = " + text)
	}
	return text
}
