package irtranslate

import (
	"cmp"
	"math"
	"math/big"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// A slot is storage in the frame. If it needs more alignment than the stack has, its
// object is larger, and its address is rounded up within that.
type slot struct {
	object *mir.StackObject
	align  uint64
}

func (t *translator) newSlot(size, align uint64) slot {
	given := min(align, uint64(t.Machine.Stack.Align))
	return slot{t.F.Frame.NewObject(mir.DefaultObject, max(size, 1)+align-given, given), align}
}

func (t *translator) addressOf(s slot) mir.Reg {
	address := t.Value(gop.FrameIndex, t.Pointer(), mir.Ref(s.object))
	if s.align <= s.object.Align {
		return address
	}
	address = t.Offset(address, t.wrap(s.align-s.object.Align))
	return t.Value(gop.PtrMask, t.Pointer(), mir.Use(address), mir.Use(t.Constant(t.Word(), t.wrap(-s.align))))
}

func (t *translator) alloca(in *ir.Instr) []mir.Reg {
	t.scalarType(in.Type)
	size, align := t.sizeOf(in.ElemType), cmp.Or(in.Align, t.module.PreferredAlignOf(in.ElemType))
	count := big.NewInt(1)
	if len(in.Operands) > 0 {
		count = ir.IntOf(in.Operands[0])
	}
	if count != nil && count.Sign() >= 0 && t.Block == t.F.Entry() {
		total := new(big.Int).Mul(count, new(big.Int).SetUint64(size))
		if total.BitLen() >= t.Machine.WordBits {
			t.fail("an object of %d bytes is too large for a stack frame of this machine", total)
		}
		t.slots[in] = t.newSlot(total.Uint64(), align)
		t.slots[in].object.Name = irName(in.Name).Name
		return nil
	}
	var bytes mir.Reg
	if len(in.Operands) > 0 {
		bytes = t.scale(t.resize(t.reg(in.Operands[0]), t.Machine.WordBits, gop.ZExt), size)
	} else {
		bytes = t.Constant(t.Word(), t.wrap(size))
	}
	t.F.Frame.NewObject(mir.VariableSized, 0, 1).Name = irName(in.Name).Name
	return []mir.Reg{t.Value(gop.DynStackAlloc, t.Pointer(), mir.Use(bytes), mir.Imm(int64(align)))}
}

func (t *translator) scale(index mir.Reg, size uint64) mir.Reg {
	if size == 1 {
		return index
	}
	return t.Value(gop.Mul, t.Word(), mir.Use(index), mir.Use(t.Constant(t.Word(), t.wrap(size))))
}

// elementAddress does a getelementptr. The constant steps are added last, as one.
func (t *translator) elementAddress(of *ir.Type, base ir.Value, indices []ir.Value) mir.Reg {
	address, offset := t.reg(base), uint64(0)
	for i, index := range indices {
		n := ir.IntOf(index)
		if i > 0 {
			switch of = t.module.Underlying(of); {
			case of.Kind == irconst.StructType && n != nil && t.module.Member(of, n.Uint64()) != nil:
				offset += t.module.FieldOffset(of, int(n.Uint64()))
				of = of.Fields[n.Uint64()]
				continue
			case of.Kind != irconst.ArrayType:
				t.refuse("this index into %s", of)
				return address
			}
			of = of.Elem
		}
		if size := t.sizeOf(of); n != nil {
			offset += size * new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
		} else {
			step := t.scale(t.resize(t.reg(index), t.Machine.WordBits, gop.SExt), size)
			address = t.Value(gop.PtrAdd, t.Pointer(), mir.Use(address), mir.Use(step))
		}
	}
	return t.Offset(address, t.wrap(offset))
}

// memoryAt describes an access through a pointer.
func memoryAt(pointer ir.Value, align uint64) mir.MemOperand {
	access := mir.MemOperand{BaseAlign: max(align, 1)}
	switch v := pointer.(type) {
	case *ir.Instr:
		access.Base = localBase(v.Name)
	case *ir.Param:
		access.Base = localBase(v.Name)
	case ir.Const:
		if g, ok := v.Value.(irconst.GlobalRef); ok {
			access.Base = mir.Global(irName(g.Name))
		}
	}
	return access
}

func localBase(name ir.Name) mir.Value {
	if name == (ir.Name{}) {
		return nil
	}
	return mir.IRValue(irName(name))
}

// accessOf describes a load or store of a value of the given type.
func (t *translator) accessOf(in *ir.Instr, pointer ir.Value, of *ir.Type) mir.MemOperand {
	access := memoryAt(pointer, cmp.Or(in.Align, t.module.AlignOf(of)))
	access.Ordering, access.SyncScope = in.Ordering, in.SyncScope
	if in.Flags.Has("volatile") {
		access.Flags = mir.Volatile
	}
	return access
}

func (t *translator) load(in *ir.Instr) (result []mir.Reg) {
	address, access := t.reg(in.Operands[0]), t.accessOf(in, in.Operands[0], in.Type)
	for _, p := range t.parts(in.Type) {
		result = append(result, t.Load(p.Type, t.Offset(address, t.wrap(uint64(p.offset))), displaced(access, p.offset)))
	}
	return result
}

func (t *translator) store(in *ir.Instr) {
	of := ir.TypeOf(in.Operands[0])
	value, address, access := t.regs(in.Operands[0]), t.reg(in.Operands[1]), t.accessOf(in, in.Operands[1], of)
	for i, p := range t.parts(of) {
		t.Store(value[i], t.Offset(address, t.wrap(uint64(p.offset))), displaced(access, p.offset))
	}
}

// displaced returns the access that lies offset bytes further on.
func displaced(access mir.MemOperand, offset int64) mir.MemOperand {
	if access.Offset += offset; access.Base == nil {
		access.BaseAlign, access.Offset = access.Align(), 0
	}
	return access
}

// bulk adds a G_MEMCPY, G_MEMMOVE or G_MEMSET. accesses are of the destination and any source.
func (t *translator) bulk(opcode gop.Op, to, from, size mir.Reg, accesses ...mir.MemOperand) {
	for i := range accesses {
		accesses[i].Flags |= [...]mir.MemFlags{mir.Store, mir.Load}[i]
	}
	const isTailCall = 0
	t.Do(opcode, mir.Use(to), mir.Use(from), mir.Use(t.resize(size, t.Machine.WordBits, gop.ZExt)), mir.Imm(isTailCall)).Mem = accesses
}

// copyToFrame returns a new slot that holds a copy of size bytes, and is a whole number of words.
func (t *translator) copyToFrame(from mir.Reg, source mir.MemOperand, size, align uint64) slot {
	word := uint64(t.Machine.WordBytes())
	s := t.newSlot((size+word-1)/word*word, max(align, word))
	t.bulk(gop.MemCpy, t.addressOf(s), from, t.Constant(t.Word(), t.wrap(size)), mir.MemOperand{BaseAlign: s.align}, source)
	return s
}
