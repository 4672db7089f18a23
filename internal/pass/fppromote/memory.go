package fppromote

// This file widens the allocas whose layout nothing else can see. Each use of
// such an alloca must be one that is known to work on whole elements:
//
//	%a = alloca [4 x double]                     %a = alloca [4 x x86_fp80], align 16
//	memset(%a, 0, 32)                            memset(%a, 0, 64)
//	%p = getelementptr i8, ptr %a, i64 8         %p = getelementptr i8, ptr %a, i64 16

import (
	"math/big"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/mir"
)

const wideSize, wideAlign = 16, 16

// use is operand number index of user.
type use struct {
	user  *ir.Instr
	index int
}

// widening is the plan for one alloca, which is carried out only if all its uses allow.
type widening struct {
	*pass
	element  *ir.Type
	pointers []*ir.Instr
	edits    []func()
}

// widenAllocas returns the pointers into the allocas that it has widened. It
// leaves their loads and stores to the caller.
func (p *pass) widenAllocas(f *ir.Function) map[ir.Value]bool {
	uses := map[ir.Value][]use{}
	for instr := range f.Instrs() {
		for i, operand := range instr.Operands {
			if ir.TypeOf(operand).Kind == irconst.PointerType {
				uses[operand] = append(uses[operand], use{instr, i})
			}
		}
	}
	memory := map[ir.Value]bool{}
	for instr := range f.Instrs() {
		if instr.Op != ir.Alloca {
			continue
		}
		w := widening{pass: p, element: elementOf(instr.ElemType), pointers: []*ir.Instr{instr}}
		if w.element == nil || !w.plan(uses) {
			continue
		}
		instr.ElemType, instr.Align = widenType(instr.ElemType), max(instr.Align, wideAlign)
		for _, edit := range w.edits {
			edit()
		}
		for _, pointer := range w.pointers {
			memory[pointer] = true
		}
	}
	return memory
}

func (w *widening) plan(uses map[ir.Value][]use) bool {
	for i := 0; i < len(w.pointers); i++ {
		for _, u := range uses[w.pointers[i]] {
			if !w.allows(u) {
				return false
			}
		}
	}
	return true
}

func (w *widening) allows(u use) bool {
	switch user := u.user; user.Op {
	case ir.Load:
		return user.Type.Equal(w.element) && user.Ordering == mir.NotAtomic
	case ir.Store:
		return u.index == 1 && ir.TypeOf(user.Operands[0]).Equal(w.element) && user.Ordering == mir.NotAtomic
	case ir.BitCast:
		w.pointers = append(w.pointers, user)
		return true
	case ir.GetElementPtr:
		w.pointers = append(w.pointers, user)
		if elementOf(user.ElemType).Equal(w.element) {
			w.edits = append(w.edits, func() { user.ElemType = widenType(user.ElemType) })
			return user.Type.Kind == irconst.PointerType
		}
		return user.ElemType.Bits == 8 && len(user.Operands) == 2 && w.scale(user, 1)
	case ir.Call:
		return w.allowsCall(user, u.index)
	}
	return false
}

func (w *widening) allowsCall(call *ir.Instr, index int) bool {
	callee, args := w.Callee(call), call.Args()
	is := func(name string) bool { return callee != nil && strings.HasPrefix(callee.Name.Text, "llvm."+name+".") }
	switch {
	case is("lifetime"): // older LLVM gives it a size
		return len(args) == 1 || w.scale(call, 0)
	case len(args) != 4 || index != 0:
		return false
	case is("memset"):
		fill := ir.IntOf(args[1])
		return fill != nil && fill.Sign() == 0 && w.scale(call, 2)
	case is("memcpy"), is("memmove"):
		return w.copyTable(call) && w.scale(call, 2)
	}
	return false
}

// scale plans to turn an operand that counts narrow bytes into one that counts wide bytes.
func (w *widening) scale(instr *ir.Instr, index int) bool {
	bytes, t := ir.IntOf(instr.Operands[index]), ir.TypeOf(instr.Operands[index])
	if bytes == nil {
		return false
	}
	count, rest := new(big.Int).QuoRem(bytes, big.NewInt(int64(w.element.Format.Bits()/8)), new(big.Int))
	scaled := &irconst.Constant{Type: t, Value: irconst.Int{Int: count.Mul(count, big.NewInt(wideSize))}}
	w.edits = append(w.edits, func() { instr.Operands[index] = ir.Const{Constant: scaled} })
	return rest.Sign() == 0 && count.BitLen() < t.Bits
}

// copyTable plans to fill a local array from a wide copy of the constant that initializes it.
func (w *widening) copyTable(call *ir.Instr) bool {
	source, ok := call.Operands[1].(ir.Const)
	if !ok {
		return false
	}
	ref, _ := source.Value.(irconst.GlobalRef)
	g, ok := w.Lookup(ref.Name).(*ir.Global)
	if !ok || g.Kind != ir.ReadOnly || g.Linkage() != "private" || g.Init == nil || !elementOf(g.ValueType).Equal(w.element) {
		return false
	}
	if _, ok := w.tables[g]; !ok && widenConstant(g.Init) == nil {
		return false
	}
	w.edits = append(w.edits, func() {
		if _, ok := w.tables[g]; !ok {
			init := widenConstant(g.Init)
			w.tables[g] = w.freeName("new_" + g.Name.Text)
			header := ir.Header{Pos: g.Pos, Name: w.tables[g], Prefix: g.Prefix, Attrs: ir.Attrs{ir.AlignAttr(max(g.Attrs.Align(), wideAlign))}}
			w.AddGlobal(&ir.Global{Header: header, Kind: ir.ReadOnly, ValueType: init.Type, Init: init})
		}
		call.Operands[1] = ir.Address(w.tables[g])
		call.Attachments = slices.DeleteFunc(call.Attachments, func(a ir.Attachment) bool { return a.Kind == "!tbaa.struct" })
	})
	return true
}

// elementOf returns the one narrow type that t is made of, or nil. It looks
// into literal structs, as which clang writes arrays that end in zeros.
func elementOf(t *ir.Type) *ir.Type {
	switch {
	case isNarrow(t):
		return t
	case t.Kind == irconst.ArrayType:
		return elementOf(t.Elem)
	case t.Kind != irconst.StructType || len(t.Fields) == 0:
		return nil
	}
	element := elementOf(t.Fields[0])
	for _, field := range t.Fields[1:] {
		if !elementOf(field).Equal(element) {
			return nil
		}
	}
	return element
}

// widenType takes a type that [elementOf] accepts.
func widenType(t *ir.Type) *ir.Type {
	if isNarrow(t) {
		return wide()
	}
	widened := *t
	if widened.Fields = nil; t.Elem != nil {
		widened.Elem = widenType(t.Elem)
	}
	for _, field := range t.Fields {
		widened.Fields = append(widened.Fields, widenType(field))
	}
	return &widened
}

// widenConstant returns nil if c holds an expression.
func widenConstant(c *irconst.Constant) *irconst.Constant {
	widened := &irconst.Constant{Type: widenType(c.Type), Value: c.Value}
	switch v := c.Value.(type) {
	case irconst.Keyword:
	case irconst.Float:
		widened.Value = v.Extended()
	case irconst.Aggregate:
		elements := make([]*irconst.Constant, len(v.Elements))
		for i, element := range v.Elements {
			if elements[i] = widenConstant(element); elements[i] == nil {
				return nil
			}
		}
		widened.Value = irconst.Aggregate{Elements: elements, Packed: v.Packed}
	default:
		return nil
	}
	return widened
}
