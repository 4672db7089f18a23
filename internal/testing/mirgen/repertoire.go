package mirgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

type variant = machinedesc.Variant

// A repertoire is a machine's variants, sorted by what a generator can use them for.
type repertoire struct {
	m    *described.Machine
	word class

	pure, accesses, branches []*variant
	jump, directCall, ret    *variant
}

func newRepertoire(m *described.Machine) *repertoire {
	r := &repertoire{m: m, word: class(m.General().Name)}
	for _, v := range m.Variants {
		switch {
		case !v.Selectable || len(v.Does) == 0:
		case v.Has(meaning.Return):
			r.ret = v
		case v.Has(meaning.Call):
			if hasOperand(v, machinedesc.CalleeOperand) {
				r.directCall = v
			}
		case !r.isSafe(v):
		case v.IsTerminator && !hasOperand(v, machinedesc.BlockOperand):
		case v.IsTerminator && v.Does[0].Condition == nil:
			r.jump = v
		case v.IsTerminator:
			r.branches = append(r.branches, v)
		case v.Loads() || v.Stores():
			r.accesses = append(r.accesses, v)
		default:
			r.pure = append(r.pure, v)
		}
	}
	return r
}

func hasOperand(v *variant, kind machinedesc.OperandKind) bool {
	return slices.ContainsFunc(v.Operands, func(o machinedesc.Operand) bool { return o.Kind == kind })
}

// isSafe reports whether v leaves the stack pointer alone, cannot divide by zero, and
// reaches memory only at a base and an offset.
func (r *repertoire) isSafe(v *variant) bool {
	safe := !slices.Contains(v.Writes, r.m.Stack.Pointer)
	walk(v, func(e *meaning.Expr) {
		switch e.Op {
		case meaning.SDiv, meaning.UDiv, meaning.SRem, meaning.URem:
			safe = safe && isKind(v, e.Args[1], machinedesc.ImmediateOperand)
		case meaning.Memory:
			sum := e.Args[0]
			safe = safe && sum.Op == meaning.Add && isKind(v, sum.Args[0], machinedesc.RegisterOperand) && isKind(v, sum.Args[1], machinedesc.ImmediateOperand)
		}
	})
	for i, o := range v.Operands {
		safe = safe && (o.Class == nil || o.Class.Allocatable || accessAt(v, i) != nil)
	}
	return safe
}

func isKind(v *variant, e *meaning.Expr, kind machinedesc.OperandKind) bool {
	return e.Op == meaning.Operand && v.Operands[e.N].Kind == kind
}

// walk visits all that v reads or writes.
func walk(v *variant, visit func(*meaning.Expr)) {
	v.Does.Map(func(e *meaning.Expr) *meaning.Expr { visit(e); return nil })
}

// accessAt returns the memory whose base is operand i, or nil.
func accessAt(v *variant, i int) (memory *meaning.Expr) {
	walk(v, func(e *meaning.Expr) {
		if e.Op == meaning.Memory && e.Args[0].Op == meaning.Add && e.Args[0].Args[0].Op == meaning.Operand && e.Args[0].Args[0].N == int64(i) {
			memory = e
		}
	})
	return memory
}

// implicit spells the implicit registers of an opcode.
func (r *repertoire) implicit(opcode string) (operands []string) {
	for _, o := range mir.NewInstr(r.m.Opcode(opcode)).Operands {
		keyword := "implicit"
		if o.IsDef() {
			keyword = "implicit-def"
		}
		operands = append(operands, fmt.Sprintf("%s $%s", keyword, r.m.RegName(o.Reg)))
	}
	return operands
}

// spell returns the text of an instruction. The operands are in v's order.
func (r *repertoire) spell(v *variant, operands []string, extra ...string) string {
	result := ""
	if len(operands) > 0 && v.Operands[0].IsDef {
		result, operands = fmt.Sprintf("%s:%s = ", operands[0], v.Operands[0].Class.Name), operands[1:]
	}
	return result + v.Name + " " + strings.Join(slices.Concat(operands, r.implicit(v.Name), extra), ", ")
}
