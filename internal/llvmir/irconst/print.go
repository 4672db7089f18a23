package irconst

import (
	"fmt"
	"strings"
)

// String returns the type and value as LLVM prints them.
func (c *Constant) String() string {
	var p printer
	c.print(&p)
	return p.String()
}

// String returns the type as LLVM prints it.
func (t *Type) String() string {
	var p printer
	t.print(&p)
	return p.String()
}

type printer struct{ strings.Builder }

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

type printable interface{ print(*printer) }

func printList[T printable](p *printer, open string, items []T, close string) {
	p.WriteString(open)
	for i, item := range items {
		if i > 0 {
			p.WriteString(", ")
		}
		item.print(p)
	}
	p.WriteString(close)
}

func printStruct[T printable](p *printer, fields []T, packed bool) {
	open, close := "{", "}"
	if packed {
		open, close = "<{", "}>"
	}
	if len(fields) > 0 {
		open, close = open+" ", " "+close
	}
	printList(p, open, fields, close)
}

func (p *printer) quoted(text string) {
	p.WriteByte('"')
	for _, c := range []byte(text) {
		switch {
		case c == '\\':
			p.WriteString(`\\`)
		case c < ' ' || c > '~' || c == '"':
			p.printf(`\%02X`, c)
		default:
			p.WriteByte(c)
		}
	}
	p.WriteByte('"')
}

func (p *printer) name(sigil string, n Name) {
	const letters, digits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-._", "0123456789"
	p.WriteString(sigil)
	if n.IsNumber || strings.IndexAny(n.Text, letters) == 0 && strings.Trim(n.Text, letters+digits) == "" {
		p.WriteString(n.Text)
	} else {
		p.quoted(n.Text)
	}
}

func (t *Type) print(p *printer) {
	switch t.Kind {
	case IntType:
		p.printf("i%d", t.Bits)
	case FloatType:
		p.WriteString(t.Format.String())
	case PointerType:
		p.WriteString("ptr")
		if t.AddrSpace != 0 {
			p.printf(" addrspace(%d)", t.AddrSpace)
		}
	case ArrayType:
		p.printf("[%d x %s]", t.Len, t.Elem)
	case VectorType:
		if t.Scalable {
			p.printf("<vscale x %d x %s>", t.Len, t.Elem)
		} else {
			p.printf("<%d x %s>", t.Len, t.Elem)
		}
	case StructType:
		printStruct(p, t.Fields, t.Packed)
	case NamedType:
		p.name("%", t.Name)
	case FuncType:
		t.printFunc(p)
	case TargetType:
		t.printTarget(p)
	case SpecialType:
		p.WriteString(t.Name.Text)
	}
}

func (t *Type) printFunc(p *printer) {
	close := ")"
	if t.Variadic && len(t.Fields) == 0 {
		close = "...)"
	} else if t.Variadic {
		close = ", ...)"
	}
	t.Elem.print(p)
	printList(p, " (", t.Fields, close)
}

func (t *Type) printTarget(p *printer) {
	p.WriteString("target(")
	p.quoted(t.Name.Text)
	for _, field := range t.Fields {
		p.printf(", %s", field)
	}
	for _, n := range t.Ints {
		p.printf(", %d", n)
	}
	p.WriteByte(')')
}

func (c *Constant) print(p *printer) {
	c.Type.print(p)
	p.WriteByte(' ')
	c.Value.print(p, c.Type)
}

func (i Int) print(p *printer, t *Type) {
	if t.Bits == 1 {
		p.printf("%t", i.Sign() != 0)
	} else {
		p.WriteString(i.String())
	}
}

func (f Float) print(p *printer, _ *Type) { p.Write(f.Append(nil)) }

func (k Keyword) print(p *printer, t *Type) {
	switch {
	case k == Undef:
		p.WriteString("undef")
	case k == Poison:
		p.WriteString("poison")
	case t.Kind == PointerType:
		p.WriteString("null")
	case t.Kind == SpecialType:
		p.WriteString("none")
	default:
		p.WriteString("zeroinitializer")
	}
}

func (b Bytes) print(p *printer, _ *Type) {
	p.WriteByte('c')
	p.quoted(string(b))
}

func (a Aggregate) print(p *printer, t *Type) {
	switch t.Kind {
	case ArrayType:
		printList(p, "[", a.Elements, "]")
	case VectorType:
		printList(p, "<", a.Elements, ">")
	default:
		printStruct(p, a.Elements, a.Packed)
	}
}

func (s Splat) print(p *printer, _ *Type) { p.printf("splat (%s)", s.Element) }

func (g GlobalRef) print(p *printer, _ *Type) {
	if g.Wrapper != "" {
		p.WriteString(g.Wrapper + " ")
	}
	p.name("@", g.Name)
}

func (b BlockAddress) print(p *printer, _ *Type) {
	p.name("blockaddress(@", b.Function)
	p.name(", %", b.Block)
	p.WriteByte(')')
}

func (f Flags) print(p *printer) {
	for bit, name := range flagNames {
		if f&(1<<bit) != 0 {
			p.WriteString(" " + name)
		}
	}
}

func (e Expr) print(p *printer, t *Type) {
	p.WriteString(e.Opcode.String())
	e.Flags.print(p)
	close := ")"
	if e.Opcode.IsCast() {
		close = " to " + t.String() + ")"
	}
	printList(p, " (", e.Operands, close)
}

func (e ElementPtr) print(p *printer, _ *Type) {
	p.WriteString("getelementptr")
	e.Flags.print(p)
	if e.InRange != nil {
		p.printf(" inrange(%d, %d)", e.InRange.Start, e.InRange.End)
	}
	printList(p, " ("+e.Source.String()+", ", append([]*Constant{e.Base}, e.Indices...), ")")
}
