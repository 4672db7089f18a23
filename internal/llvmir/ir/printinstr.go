package ir

import (
	"cmp"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// value returns an operand without its type.
func (p *printer) value(v Value) string {
	var name Name
	switch v := v.(type) {
	case Const:
		return v.ValueString()
	case *InlineAsm:
		return "asm" + v.Flags.spaced() + " " + irconst.Quote(v.Text) + ", " + irconst.Quote(v.Constraints)
	case *Metadata:
		if v.IsList {
			return "!DIArgList(" + p.operands(v.Values...) + ")"
		}
		return v.Node + p.operands(v.Values...)
	case *Param:
		name = v.Name
	case *Block:
		name = v.Name
	case *Instr:
		name = v.Name
	}
	return "%" + cmp.Or(name, p.madeUp[v]).String()
}

// operands returns values with their types.
func (p *printer) operands(values ...Value) string {
	return joined(values, func(_ int, v Value) string { return TypeOf(v).String() + " " + p.value(v) })
}

func joined[T any](list []T, text func(int, T) string) string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = text(i, item)
	}
	return strings.Join(texts, ", ")
}

// word writes a space and text, unless text is empty.
func (p *printer) word(text string) {
	if text != "" {
		p.WriteString(" " + text)
	}
}

func (p *printer) instr(instr *Instr) {
	for _, record := range instr.Debug {
		p.printf("    %s(%s)\n", record.Kind, joined(record.Args, func(_ int, arg *Metadata) string { return p.value(arg) }))
	}
	p.WriteByte(' ')
	if !IsVoid(instr.Type) {
		p.word(p.value(instr) + " =")
	}
	p.word(instr.Tail)
	p.word(instr.Op.String() + instr.Flags.spaced())
	p.word(string(instr.Predicate))
	p.word(instr.RMW)
	p.instrOperands(instr)
	for _, index := range instr.Indices {
		p.printf(", %d", index)
	}
	if instr.SyncScope != "" {
		p.printf(" syncscope(%s)", irconst.Quote(instr.SyncScope))
	}
	p.word(orderingNames[instr.Ordering])
	p.word(orderingNames[instr.FailureOrdering])
	if instr.Align != 0 {
		p.printf(", align %d", instr.Align)
	}
	p.attachments(", ", instr.Attachments)
	p.WriteByte('\n')
}

func (p *printer) instrOperands(instr *Instr) {
	switch op, operands := instr.Op, instr.Operands; {
	case op == Ret && len(operands) == 0:
		p.word("void")
	case op == Switch:
		p.printf(" %s [\n", p.operands(operands[:2]...))
		for i := 2; i < len(operands); i += 2 {
			p.printf("    %s\n", p.operands(operands[i:i+2]...))
		}
		p.WriteString("  ]")
	case op == IndirectBr:
		p.printf(" %s, [%s]", p.operands(operands[0]), p.operands(operands[1:]...))
	case op.IsBinary() || op == ICmp || op == FCmp:
		p.printf(" %s, %s", p.operands(operands[0]), p.value(operands[1]))
	case op.IsCast():
		p.printf(" %s to %s", p.operands(operands...), instr.Type)
	case op == VAArg:
		p.printf(" %s, %s", p.operands(operands...), instr.Type)
	case op == Alloca || op == Load || op == GetElementPtr:
		p.word(cmp.Or(instr.ElemType, instr.Type).String())
		if len(operands) > 0 {
			p.printf(", %s", p.operands(operands...))
		}
	case op == Phi:
		p.word(instr.Type.String())
		p.word(joined(operands, func(i int, v Value) string {
			return "[ " + p.value(v) + ", " + p.value(instr.Incoming[i]) + " ]"
		}))
	case op == Call:
		t := instr.Type
		if instr.Signature.Variadic {
			t = instr.Signature
		}
		args := joined(instr.Args(), func(i int, v Value) string {
			return TypeOf(v).String() + instr.ArgAttrs[i].spaced() + " " + p.value(v)
		})
		p.printf(" %s %s(%s)%s", t, p.value(instr.Callee()), args, instr.Attrs.spaced())
	default:
		p.word(p.operands(operands...))
	}
}
