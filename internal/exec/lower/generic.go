package lower

// The generic opcodes that only arrange bits, or that work on memory and the stack.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// structural lowers the instruction if it is one of them, and reports whether it was.
func (c *compiler) structural() bool {
	if c.isScalable() {
		return false
	}
	b, last := c.b, c.in.NumExplicit()-1
	switch name := gop.Op(c.in.Op.Name); name {
	case gop.MergeValues, gop.ConcatVectors, gop.BuildVector, gop.BuildVectorTrunc:
		var all micro.Value
		for i := 1; i <= last; i++ {
			all = micro.Join(all, c.read(i).ZExt(c.width(0)/last))
		}
		c.write(0, all)
	case gop.UnmergeValues:
		for i := range last {
			c.write(i, c.read(last).Slice(i*c.width(0), c.width(0)))
		}
	case gop.AddrSpaceCast:
		if c.Described == nil {
			return false
		}
		c.write(0, c.read(1))
	case gop.BitCast:
		c.write(0, c.inMemoryOrder(c.inMemoryOrder(c.read(1), c.typeOf(1)), c.typeOf(0)))
	case gop.Extract, gop.ExtractSubvector:
		c.write(0, c.read(1).Slice(c.position(2, name == gop.ExtractSubvector), c.width(0)))
	case gop.Insert, gop.InsertSubvector:
		c.write(0, c.read(1).Splice(c.position(3, name == gop.InsertSubvector), c.read(2)))
	case gop.ExtractVectorElt:
		c.write(0, c.ifInRange(2, c.lane(c.lanes(1), c.read(2))))
	case gop.InsertVectorElt:
		lanes, index := c.lanes(1), c.read(3).ZExt(max(c.width(3), 32))
		for i, old := range lanes {
			lanes[i] = b.Select(b.Binary(micro.Eq, index, micro.Number(int64(i), index.Bits())), c.read(2).ZExt(old.Bits()), old)
			lanes[i] = c.ifInRange(3, lanes[i])
		}
		c.write(0, micro.Join(lanes...))
	case gop.ShuffleVector:
		c.shuffle()
	case gop.Load, gop.SExtLoad, gop.ZExtLoad:
		c.load(name)
	case gop.Store:
		c.store()
	case gop.MemCpy, gop.MemCpyInline, gop.MemMove:
		if name != gop.MemMove && c.options.Open {
			c.forbidOverlap(c.read(0).ZExt(c.Word), c.read(1).ZExt(c.Word), c.read(2).ZExt(c.Word))
		}
		c.moveBytes(micro.CopyBytes, c.read(0), c.read(1), c.read(2))
	case gop.MemSet:
		c.moveBytes(micro.FillBytes, c.read(0), c.read(1), c.read(2))
	case gop.BZero:
		c.moveBytes(micro.FillBytes, c.read(0), nil, c.read(1))
	case gop.BrJT:
		c.jump(nil, nil, c.tableEntry(c.read(1), c.read(2)))
	case gop.DynStackAlloc:
		sp, align := c.stackPointer(), max(c.operand(2).Imm, int64(c.stackAlign()))
		top := b.Binary(micro.And, b.Binary(micro.Sub, sp, c.read(1).ZExt(sp.Bits())), micro.Number(-align, sp.Bits()))
		b.Assign(sp, top)
		c.write(0, top)
	case gop.StackSave:
		c.write(0, c.stackPointer())
	case gop.StackRestore:
		b.Assign(c.stackPointer(), c.read(0).ZExt(c.Bits(c.SP)))
	case gop.VAStart:
		c.startList(c.read(0).ZExt(c.Word))
	case gop.VAArg:
		c.write(0, c.nextArgument(c.read(1), c.width(0), c.operand(2).Imm))
	default:
		return c.intrinsic()
	}
	return true
}

func (c *compiler) isScalable() bool {
	return slices.ContainsFunc(c.in.Operands, func(o mir.Operand) bool { return o.Reg.IsVirtual() && c.f.Source.VReg(o.Reg).Type.Scalable })
}

// laneBits returns the bits of a lane of operand i, or of all of it if it is no vector.
func (c *compiler) laneBits(i int) int {
	if t := c.typeOf(i); t.IsVector() {
		return int(t.ElementBits)
	}
	return c.read(i).Bits()
}

func (c *compiler) lanes(i int) []micro.Value { return c.read(i).Lanes(c.laneBits(i)) }

// lane keeps the poison of each lane apart.
func (c *compiler) lane(lanes []micro.Value, index micro.Value) micro.Value {
	v, index := lanes[0], index.ZExt(max(index.Bits(), 32))
	for i, lane := range lanes[1:] {
		v = c.b.Select(c.b.Binary(micro.Eq, index, micro.Number(int64(i+1), index.Bits())), lane, v)
	}
	return v
}

// ifInRange returns v, or poison if an index is past the end, or undefined bits if it may be.
func (c *compiler) ifInRange(index int, v micro.Value) micro.Value {
	bits := max(c.width(index), 32)
	isPast := c.b.Binary(micro.ULE, micro.Number(int64(max(c.typeOf(1).Lanes, 1)), bits), c.read(index).ZExt(bits))
	return c.b.Spoil(micro.Poison, isPast, c.b.Spoil(micro.Undefine, isPast, v))
}

// position returns an immediate, in bits.
func (c *compiler) position(i int, inLanes bool) int {
	at := c.operand(i).Imm
	if inLanes {
		at = min(at, maxBits) * int64(c.laneBits(1))
	}
	if at < 0 || at >= int64(c.width(1)) {
		c.refuse("operand %d of %s lies outside the value", i, c.in.Op.Name)
	}
	return int(at)
}

func (c *compiler) shuffle() {
	mask, _ := c.operand(3).Value.(mir.ShuffleMask)
	from := append(c.lanes(1), c.lanes(2)...)
	var v micro.Value
	for _, i := range mask {
		if i < 0 || i >= len(from) {
			v = micro.Join(v, c.b.AnyExt(nil, c.laneBits(1)))
		} else {
			v = micro.Join(v, from[i])
		}
	}
	c.write(0, v)
}

// inMemoryOrder turns a vector into the number that has the same bytes in memory, or back.
func (c *compiler) inMemoryOrder(v micro.Value, t mir.Type) micro.Value {
	if !c.BigEndian || !t.IsVector() {
		return v
	}
	lanes := v.Lanes(int(t.ElementBits))
	slices.Reverse(lanes)
	return micro.Join(lanes...)
}

// accessed returns the type of the memory operand.
func (c *compiler) accessed() mir.Type {
	if len(c.in.Mem) != 1 || !c.in.Mem[0].Type.IsValid() || c.in.Mem[0].Type.Bits() > maxBits {
		c.refuse("%s needs one memory operand, with a size", c.in.Op.Name)
	}
	return c.in.Mem[0].Type
}

// memory returns what the memory operand says. Only described machines insist on its alignment.
func (c *compiler) memory() (t mir.Type, a micro.Access) {
	t, own := c.accessed(), c.typeOf(0)
	if own.IsVector() && t.Bits() == own.Bits() {
		t = own
	} else if own.IsVector() && t.Lanes != own.Lanes && t.Bits()%int(own.Lanes) != 0 {
		c.refuse("%s has a memory operand that does not fit its lanes", c.in.Op.Name)
	} else if own.IsVector() {
		t = mir.Vector(int(own.Lanes), mir.Scalar(t.Bits()/int(own.Lanes)))
	} else {
		t = mir.Scalar(t.Bits())
	}
	if c.Described != nil {
		return t, c.access(c.in.Mem[0].Align())
	}
	return t, c.access(1)
}

func (c *compiler) load(name gop.Op) {
	t, access := c.memory()
	bytes := c.b.Load(c.read(1), 8*t.Bytes(), access, c.BigEndian)
	loaded := c.inMemoryOrder(bytes.ZExt(t.Bits()), t)
	if padding := bytes.Bits() - t.Bits(); padding > 0 && c.options.Open { // no store of this type has left such bytes
		loaded = c.b.Spoil(micro.Poison, c.b.NonZero(bytes.Slice(t.Bits(), padding)), loaded)
	}
	var v micro.Value
	for _, lane := range loaded.Lanes(int(t.ElementBits)) {
		switch name {
		case gop.SExtLoad:
			lane = c.b.SExt(lane, c.laneBits(0))
		case gop.ZExtLoad:
			lane = lane.ZExt(c.laneBits(0))
		}
		v = micro.Join(v, c.b.AnyExt(lane, c.laneBits(0)))
	}
	c.write(0, v)
}

// store pads a value to whole bytes with zeros, as llc does and its loads expect.
func (c *compiler) store() {
	t, access := c.memory()
	var v micro.Value
	for _, lane := range c.lanes(0) {
		v = micro.Join(v, lane.ZExt(int(t.ElementBits)))
	}
	v = c.inMemoryOrder(v, t).ZExt(8 * t.Bytes())
	if last := v.Bits() - 8; c.options.Open && t.Bits()%8 != 0 && c.width(0) > t.Bits() { // it may also keep some of what it cuts off
		v = v.Splice(last, c.b.Doubt(micro.Chosen, v.Slice(last, 8)))
	}
	c.b.Store(c.read(1), v, access, c.BigEndian)
}

// forbidOverlap allows two stretches of memory to be apart, or the same.
func (c *compiler) forbidOverlap(x, y, size micro.Value) {
	b := c.b
	runsInto := func(x, y micro.Value) micro.Value { return b.Binary(micro.ULT, b.Binary(micro.Sub, y, x), size) }
	c.forbid(b.Binary(micro.And, b.Binary(micro.Ne, x, y), b.Binary(micro.Or, runsInto(x, y), runsInto(y, x))))
}

func (c *compiler) moveBytes(code micro.Code, to, from, size micro.Value) {
	if c.Described != nil && slices.ContainsFunc(c.in.Operands[:2], func(o mir.Operand) bool {
		return c.Described.SpaceIndex(int(c.f.Source.VReg(o.Reg).Type.AddrSpace)) != 0
	}) {
		c.refuse("%s cannot be run outside address space 0", c.in.Op.Name)
	}
	slot := func(v micro.Value) micro.Slot { return c.b.InSlot(v.ZExt(c.Word)) }
	c.b.Emit(micro.Op{Code: code, In: uint8(c.Word), A: slot(to), B: slot(from), C: slot(size)})
}

// tableEntry returns the address that an entry of a jump table stands for.
func (c *compiler) tableEntry(table, index micro.Value) micro.Value {
	size := c.EntrySize(c.f.Source)
	place := c.b.Binary(micro.Add, table, c.b.Binary(micro.Mul, index.ZExt(c.Word), micro.Number(int64(size), c.Word)))
	to := c.b.SExt(c.b.Load(place, 8*size, micro.Access{}, c.BigEndian), c.Word)
	if kind := c.f.Source.JumpTables.Kind; kind == mir.LabelDifference32Entries || kind == mir.LabelDifference64Entries {
		return c.b.Binary(micro.Add, to, table)
	}
	return to
}

// intrinsic is like structural.
func (c *compiler) intrinsic() bool {
	switch at := c.intrinsicAt() + 1; c.name() {
	case "llvm.va_copy":
		convention, err := abi.For(c.f.Source.Module, c.f.Source.Target)
		c.check(err)
		c.moveBytes(micro.CopyBytes, c.read(at), c.read(at+1), micro.Number(int64(convention.ListSize()), c.Word))
	case "llvm.set.loop.iterations":
		c.b.Assign(c.counter, c.read(at).ZExt(64))
	case "llvm.loop.decrement":
		left := c.b.Binary(micro.Sub, c.counter.ZExt(c.read(at).Bits()), c.read(at))
		c.b.Assign(c.counter, left.ZExt(64))
		c.write(0, c.b.NonZero(left).ZExt(c.width(0)))
	default:
		return false
	}
	return true
}
