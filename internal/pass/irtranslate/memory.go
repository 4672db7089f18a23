package irtranslate

import (
	"cmp"
	"math"
	"math/big"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
)

// A slot is storage in the frame. If it needs more alignment than a described machine's
// stack has, its object is larger, and its address is rounded up within that.
type slot struct {
	object *mir.StackObject
	align  uint64
}

func (t *translator) newSlot(size, align uint64) slot {
	given := align
	if t.Machine != nil {
		given = min(align, uint64(t.Machine.Stack.Align))
	}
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
	if t.simpleType(in.Type) != t.Pointer() {
		t.refuse("an alloca outside address space 0")
	}
	size, align := t.sizeOf(in.ElemType), cmp.Or(in.Align, t.module.PreferredAlignOf(in.ElemType))
	count := big.NewInt(1)
	if len(in.Operands) > 0 {
		count = ir.IntOf(in.Operands[0])
	}
	if count != nil && count.Sign() >= 0 && t.Block == t.F.Entry() {
		total := new(big.Int).Mul(count, new(big.Int).SetUint64(size))
		if total.BitLen() >= t.Word().Bits() {
			t.fail("an object of %d bytes is too large for a stack frame of this machine", total)
		}
		t.slots[in] = t.newSlot(total.Uint64(), align)
		t.slots[in].object.Name = irName(in.Name).Name
		return nil
	}
	var bytes mir.Reg
	if len(in.Operands) > 0 {
		bytes = t.scale(t.resize(t.reg(in.Operands[0]), t.Word().Bits(), gop.ZExt), size, 0)
	} else {
		bytes = t.Constant(t.Word(), t.wrap(size))
	}
	t.F.Frame.NewObject(mir.VariableSized, 0, 1).Name = irName(in.Name).Name
	return []mir.Reg{t.Value(gop.DynStackAlloc, t.Pointer(), mir.Use(bytes), mir.Imm(int64(align)))}
}

func (t *translator) scale(index mir.Reg, size uint64, flags mir.InstrFlags) mir.Reg {
	if size == 1 {
		return index
	}
	of := t.typeOf(index)
	product := t.Value(gop.Mul, of, mir.Use(index), mir.Use(t.splat(t.Constant(t.Word(), t.wrap(size)), of)))
	t.mark(flags)
	return product
}

// elementAddress does a getelementptr. Constant steps are added as one, and last unless flags make the order matter.
func (t *translator) elementAddress(result mir.Type, of *ir.Type, base ir.Value, indices []ir.Value, flags mir.InstrFlags) mir.Reg {
	ofIndex := flags & mir.NoUnsignedWrap
	if flags&(mir.InBounds|mir.NoUnsignedSignedWrap) != 0 {
		flags, ofIndex = flags|mir.NoUnsignedSignedWrap, ofIndex|mir.NoSignedWrap
	}
	address, offset := t.splat(t.reg(base), result), uint64(0)
	advance := func(step mir.Reg) {
		address = t.Value(gop.PtrAdd, result, mir.Use(address), mir.Use(t.splat(step, result)))
		t.mark(flags)
	}
	addOffset := func() {
		if n := t.wrap(offset); n != 0 {
			advance(t.Constant(t.Word(), n))
		}
		offset = 0
	}
	for i, index := range indices {
		n := uniformInt(index)
		if i > 0 {
			switch of = t.module.Underlying(of); {
			case of.Kind == irconst.StructType && n != nil && t.module.Member(of, n.Uint64()) != nil:
				offset += t.module.FieldOffset(of, int(n.Uint64()))
				of = of.Fields[n.Uint64()]
				continue
			case of.Kind != irconst.ArrayType && of.Kind != irconst.VectorType:
				t.refuse("this index into %s", of)
				return address
			}
			of = of.Elem
		}
		size := t.sizeOf(of)
		if n != nil {
			offset += size * new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
			continue
		} else if flags != 0 && t.Machine == nil {
			addOffset()
		}
		r := t.reg(index)
		word := t.resize(r, t.Word().Bits(), gop.SExt)
		if t.typeOf(word).Bits() < t.typeOf(r).Bits() {
			t.mark(ofIndex)
		}
		advance(t.scale(word, size, ofIndex))
	}
	addOffset()
	return address
}

// uniformInt returns the value of an integer constant, or of each lane of one; or else nil.
func uniformInt(v ir.Value) *big.Int {
	if c, ok := v.(ir.Const); ok {
		if splat, ok := c.Value.(irconst.Splat); ok {
			v = ir.Const{Constant: splat.Element}
		} else if c.Value == irconst.Zero {
			return new(big.Int)
		}
	}
	return ir.IntOf(v)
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
	if t.Machine == nil {
		annotate(&access, in)
	}
	return access
}

func (t *translator) load(in *ir.Instr) (result []mir.Reg) {
	address, access := t.reg(in.Operands[0]), t.accessOf(in, in.Operands[0], in.Type)
	for _, p := range t.parts(in.Type) {
		at, access := t.within(address, p.offset), gmir.Displaced(access, p.offset)
		t.requireInside(in.Operands[0], at, p.Bytes())
		result = append(result, t.Load(p.Type, at, access))
	}
	return t.promised(result, in.Type, t.attachedAttrs(in))
}

func (t *translator) store(in *ir.Instr) {
	of := ir.TypeOf(in.Operands[0])
	value, address, access := t.regs(in.Operands[0]), t.reg(in.Operands[1]), t.accessOf(in, in.Operands[1], of)
	for i, p := range t.parts(of) {
		r := value[i]
		if t.strict && p.IsVector() && p.Bits()%8 != 0 { // its padding may hold anything
			r = t.resize(t.bitsOf(r), 8*p.Bytes(), gop.AnyExt)
		} else if t.strict && p.IsScalar() { // or poison would spare the padding
			r = t.resize(r, 8*p.Bytes(), gop.ZExt)
		}
		at := t.within(address, p.offset)
		t.requireInside(in.Operands[1], at, p.Bytes())
		t.Store(r, at, gmir.Displaced(access, p.offset))
	}
}

// within returns the address of a part of an object.
func (t *translator) within(object mir.Reg, offset int64) mir.Reg {
	address := t.Offset(object, t.wrap(uint64(offset)))
	if address != object {
		t.mark(mir.NoUnsignedWrap)
	}
	return address
}

// bulk adds a G_MEMCPY, G_MEMMOVE or G_MEMSET. accesses are of the destination and any source.
func (t *translator) bulk(opcode gop.Op, to, from, size mir.Reg, accesses ...mir.MemOperand) {
	if t.isApart(to) || t.isApart(from) {
		t.bulkByBytes(opcode, to, from, size, accesses[0].Flags)
		return
	}
	for i := range accesses {
		accesses[i].Flags |= [...]mir.MemFlags{mir.Store, mir.Load}[i]
	}
	const isTailCall = 0
	t.Do(opcode, mir.Use(to), mir.Use(from), mir.Use(t.resize(size, t.Word().Bits(), gop.ZExt)), mir.Imm(isTailCall)).Mem = accesses
}

// copyToFrame returns a new slot that holds a copy of size bytes, and is a whole number of words.
func (t *translator) copyToFrame(from mir.Reg, source mir.MemOperand, size, align uint64) slot {
	word := uint64(t.Word().Bytes())
	s := t.newSlot((size+word-1)/word*word, max(align, word))
	t.bulk(gop.MemCpy, t.addressOf(s), from, t.Constant(t.Word(), t.wrap(size)), mir.MemOperand{BaseAlign: s.align}, source)
	return s
}
