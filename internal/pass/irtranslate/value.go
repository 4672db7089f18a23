package irtranslate

import (
	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// A part is one scalar or vector of a value.
type part struct {
	mir.Type
	offset int64 // in memory
}

// parts flattens a type. Void has none. The caller must not change them.
func (t *translator) parts(whole *ir.Type) (parts []part) {
	key := t.module.Underlying(whole)
	if parts, ok := t.flattened[key]; ok {
		return parts
	}
	members := 0
	var walk func(*ir.Type, int64)
	walk = func(of *ir.Type, offset int64) {
		if members++; members > maxMembers {
			t.refuse("a value as large as %s outside memory", whole)
			return
		}
		switch of = t.module.Underlying(of); {
		case of.Kind == irconst.StructType || of.Kind == irconst.ArrayType:
			for i := 0; members <= maxMembers && t.module.Member(of, uint64(i)) != nil; i++ {
				walk(t.module.Member(of, uint64(i)), offset+int64(t.module.FieldOffset(of, i)))
			}
		case !ir.IsVoid(of):
			parts = append(parts, part{t.simpleType(of), offset})
		}
	}
	if walk(whole, 0); members > 1 && t.Err == nil {
		t.flattened[key] = parts
	}
	return parts
}

// simpleType returns the machine type of a scalar or vector.
func (t *translator) simpleType(of *ir.Type) mir.Type {
	switch of = t.module.Underlying(of); {
	case of.Kind == irconst.IntType && of.Bits > maxIntBits:
		t.refuse("integers of more than %d bits, such as %s", maxIntBits, of)
	case of.Kind == irconst.IntType:
		return mir.Scalar(of.Bits)
	case of.Kind == irconst.FloatType && of.Format != irconst.BFloat && of.Format != irconst.PPCFP128:
		return mir.Scalar(of.Format.Bits())
	case of.Kind == irconst.PointerType && of.AddrSpace == 0:
		return t.Pointer()
	case of.Kind == irconst.PointerType && t.Machine != nil && t.module.Layout.PointerBits(of.AddrSpace) == t.Machine.WordBits:
		return t.PointerTo(of.AddrSpace)
	case of.Kind == irconst.VectorType && !of.Scalable:
		if element := t.simpleType(of.Elem); of.Len*uint64(element.Bits()) <= maxIntBits && of.Len <= maxLanes {
			return vectorOf(int(of.Len), element)
		}
		t.refuse("a vector as large as %s", of)
	default:
		t.refuse("the type %s", of)
	}
	return t.Word()
}

func (t *translator) typeOf(r mir.Reg) mir.Type { return t.F.VReg(r).Type }

// regs returns a register for each part of v. The caller must not change them.
func (t *translator) regs(v ir.Value) []mir.Reg {
	if c, ok := v.(ir.Const); ok {
		return t.constant(c.Constant)
	} else if s, ok := t.slots[v]; ok {
		return []mir.Reg{t.addressOf(s)}
	}
	regs, known := t.values[v]
	if !known { // its block comes later
		for _, p := range t.parts(ir.TypeOf(v)) {
			regs = append(regs, t.F.NewGenericVReg(p.Type))
		}
		t.values[v] = regs
	}
	return regs
}

// reg is regs for a scalar or vector.
func (t *translator) reg(v ir.Value) mir.Reg {
	regs := t.regs(v)
	if len(regs) != 1 {
		t.fail("expected a scalar, but found a value of type %s", ir.TypeOf(v))
		return t.F.NewGenericVReg(t.Word())
	}
	return regs[0]
}

func (t *translator) uses(values ...ir.Value) []mir.Operand {
	operands := make([]mir.Operand, len(values))
	for i, v := range values {
		operands[i] = mir.Use(t.reg(v))
	}
	return operands
}

// define records the registers of v, or fills those that earlier blocks already read.
func (t *translator) define(v ir.Value, regs []mir.Reg) {
	if promised, used := t.values[v]; used {
		for i := range min(len(promised), len(regs)) {
			t.Copy(promised[i], regs[i])
		}
	} else if regs != nil {
		t.values[v] = regs
	}
}

func (t *translator) undefined(of *ir.Type) (regs []mir.Reg) {
	for _, p := range t.parts(of) {
		regs = append(regs, t.Value(gop.ImplicitDef, p.Type))
	}
	return regs
}

func (t *translator) constant(c *irconst.Constant) (regs []mir.Reg) {
	parts := t.parts(c.Type)
	if t.Err != nil {
		return t.undefined(c.Type)
	}
	switch v := c.Value.(type) {
	case irconst.Keyword:
		if v == irconst.Undef {
			return t.undefined(c.Type)
		}
		for _, p := range parts {
			if v == irconst.Poison {
				regs = append(regs, t.poison(p.Type))
			} else {
				regs = append(regs, t.splat(t.Constant(p.Element(), 0), p.Type))
			}
		}
	case irconst.Splat:
		return []mir.Reg{t.splat(t.constant(v.Element)[0], parts[0].Type)}
	case irconst.Bytes:
		for _, b := range []byte(v) {
			regs = append(regs, t.Constant(mir.Scalar(8), int64(int8(b))))
		}
	case irconst.Aggregate:
		for _, element := range v.Elements {
			regs = append(regs, t.constant(element)...)
		}
		if c.Type.Kind == irconst.VectorType {
			return []mir.Reg{t.build(regs)}
		}
	default:
		return []mir.Reg{t.scalarConstant(c, t.simpleType(c.Type))}
	}
	return regs
}

func (t *translator) scalarConstant(c *irconst.Constant, result mir.Type) mir.Reg {
	switch v := c.Value.(type) {
	case irconst.Int:
		return t.Value(gop.Constant, result, mir.Ref(mir.TypedInt{Bits: result.Bits(), Value: v.Int}))
	case irconst.Float:
		return t.Value(gop.FConstant, result, mir.Ref(mir.Float{Format: mir.FloatFormat(v.Format), High: v.Hi, Low: v.Lo}))
	case irconst.GlobalRef:
		return t.Value(gop.GlobalValue, result, mir.Ref(mir.Global(irName(v.Name))))
	case irconst.BlockAddress:
		return t.Value(gop.BlockAddr, result, mir.Ref(mir.BlockAddress{Function: mir.Global(irName(v.Function)), Block: irName(v.Block)}))
	case irconst.ElementPtr:
		return t.elementAddress(result, v.Source, ir.Const{Constant: v.Base}, asValues(v.Indices), 0)
	case irconst.Expr:
		if opcode := constantOpcode(v.Opcode); opcode != "" {
			return t.operation(opcode, result, asValues(v.Operands)...)
		}
	}
	t.refuse("the constant %s", c)
	return t.F.NewGenericVReg(result)
}

func constantOpcode(op irconst.Opcode) gop.Op {
	return [irconst.PtrAuth + 1]gop.Op{
		irconst.Trunc: gop.Trunc, irconst.PtrToInt: gop.PtrToInt, irconst.PtrToAddr: gop.PtrToInt, irconst.IntToPtr: gop.IntToPtr,
		irconst.BitCast: gop.BitCast, irconst.AddrSpaceCast: gop.AddrSpaceCast, irconst.Add: gop.Add, irconst.Sub: gop.Sub, irconst.Xor: gop.Xor,
	}[op]
}

func asValues(constants []*irconst.Constant) []ir.Value {
	values := make([]ir.Value, len(constants))
	for i, c := range constants {
		values[i] = ir.Const{Constant: c}
	}
	return values
}

// resize gives each lane of r another width. extend is the opcode that makes it wider.
func (t *translator) resize(r mir.Reg, bits int, extend gop.Op) mir.Reg {
	if have := int(t.typeOf(r).ElementBits); have == bits {
		return r
	} else if have > bits {
		extend = gop.Trunc
	}
	return t.Value(extend, withElement(t.typeOf(r), mir.Scalar(bits)), mir.Use(r))
}

// wrap returns the signed word that has the low bits of n.
func (t *translator) wrap(n uint64) int64 {
	spare := 64 - t.Word().Bits()
	return int64(n) << spare >> spare
}
