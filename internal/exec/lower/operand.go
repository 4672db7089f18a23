package lower

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/image"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/regfile"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A part is a register, or some of it.
type part struct {
	reg mir.Reg
	sub targets.SubIndex
}

func (c *compiler) operand(i int) *mir.Operand {
	if i < 0 || i >= len(c.in.Operands) {
		c.refuse("%s has too few operands", c.in.Op.Name)
	}
	return &c.in.Operands[i]
}

func (c *compiler) typeOf(i int) mir.Type {
	if r := c.operand(i).Reg; r.IsVirtual() {
		return c.f.Source.VReg(r).Type
	}
	return mir.Type{}
}

// whole returns all the cells of a register. $noreg is a word that ignores writes.
func (c *compiler) whole(r mir.Reg) micro.Value {
	switch {
	case r.IsPhysical():
		return c.Program.Register(r)
	case r == mir.NoReg:
		return micro.Number(0, c.Word)
	case c.f.VRegs[r.Index()] == nil:
		c.refuse("%s cannot be run: a register may have 1 to %d bits", c.in.Op.Name, maxBits)
	}
	return c.f.VRegs[r.Index()]
}

// place returns the cells that a register operand names.
func (c *compiler) place(o *mir.Operand) micro.Value { return c.partOf(part{o.Reg, o.Sub}) }

func (c *compiler) partOf(p part) (v micro.Value) {
	if p.sub == 0 {
		return c.whole(p.reg)
	} else if p.reg.IsPhysical() && c.Target.SubReg(p.reg, p.sub) != mir.NoReg {
		return c.whole(c.Target.SubReg(p.reg, p.sub))
	}
	for _, s := range c.spansOf(p) {
		v = micro.Join(v, c.whole(p.reg).Slice(s.Offset, s.Bits))
	}
	return v
}

func (c *compiler) classOf(r mir.Reg) *targets.Class {
	if r.IsVirtual() {
		return c.f.Source.VReg(r).Class
	} else if r.IsPhysical() {
		return c.Target.MinimalClass(r)
	}
	return nil
}

// spansOf returns where a part lies in the value of its register.
func (c *compiler) spansOf(p part) []regfile.Span {
	spans, _ := c.file.Part(c.classOf(p.reg), p.sub)
	if len(spans) == 0 {
		c.refuse("%s cannot be run: where the part %s of %s lies is not known", c.in.Op.Name, c.Target.SubIndexName(p.sub), c.f.Source.RegName(p.reg))
	}
	return spans
}

// example returns a physical register that p may be, and the one that it is then part of.
func (c *compiler) example(p part) (r, whole mir.Reg) {
	if !p.reg.IsVirtual() {
		return c.Target.SubReg(p.reg, p.sub), p.reg
	}
	class := c.classOf(p.reg)
	for i := 0; class != nil && i < len(class.Regs); i++ {
		if r := c.Target.SubReg(class.Regs[i], p.sub); r != mir.NoReg {
			return r, class.Regs[i]
		}
	}
	return mir.NoReg, mir.NoReg
}

// around returns the cells that share a root with p, and are not of it.
func (c *compiler) around(p part) (rest micro.Value) {
	r, whole := c.example(p)
	if r == mir.NoReg {
		return nil
	}
	for _, own := range c.file.Spans(r) {
		top := own.Offset + own.Bits
		if p.reg.IsPhysical() {
			rest = micro.Join(rest, c.span(regfile.Span{Root: own.Root, Offset: top, Bits: max(c.file.RootBits(own.Root)-top, 0)}))
			continue
		}
		at := 0
		for _, s := range c.file.Spans(whole) {
			if high := min(at+s.Bits, c.whole(p.reg).Bits()); s.Root == own.Root && at+top-s.Offset < high {
				rest = micro.Join(rest, c.whole(p.reg).Slice(at+top-s.Offset, high-(at+top-s.Offset)))
			}
			at += s.Bits
		}
	}
	return rest
}

func (c *compiler) clear(p part) {
	rest := c.around(p)
	c.b.Assign(rest, micro.Number(0, rest.Bits()))
}

func (c *compiler) clearsItself(p part) bool {
	r, _ := c.example(p)
	return r != mir.NoReg && c.clearClass(r) != nil
}

// width returns the bits of operand i as the opcode sees it, which are those of the operand's class.
func (c *compiler) width(i int) int {
	o := c.operand(i)
	own, class := c.place(o).Bits(), c.f.Source.Target.OperandClass(c.in.Op, i)
	if class == nil || o.Has(mir.Implicit) || c.in.Op.Has(targets.Generic) {
		return own
	} else if r, _ := c.example(part{o.Reg, o.Sub}); c.classBits(class) > own && !class.Contains(r) {
		return own
	}
	return c.classBits(class)
}

// read returns the value of operand i.
func (c *compiler) read(i int) micro.Value {
	o := c.operand(i)
	switch v := o.Value.(type) {
	case nil:
		if o.IsImm() {
			return micro.Number(o.Imm, 64)
		}
		return c.readRegister(o)
	case mir.TypedInt:
		return micro.BigNumber(v.Value, v.Bits)
	case mir.Float:
		return micro.Value{{Bits: 64, Constant: v.Low}, {Bits: 64, Constant: v.High}}.ZExt(irconst.FloatFormat(v.Format).Bits())
	case mir.Predicate:
		const firstInteger = 32
		if v.IsInteger() {
			return micro.Number(int64(v-mir.IntEQ)+firstInteger, 64)
		}
		return micro.Number(int64(v), 64)
	}
	address, err := c.address(o)
	if errors.Is(err, image.ErrNoAddress) {
		c.refuse("operand %d of %s is of a kind that cannot be run", i, c.in.Op.Name)
	}
	c.check(err)
	return c.relocated(address, o.TargetFlags, o.Value)
}

func (c *compiler) address(o *mir.Operand) (micro.Value, error) {
	if object := o.StackObject(); object != nil && c.f.addresses[object] == nil {
		return nil, errors.New(object.String() + " has no place in the frame, which is lowered")
	} else if object != nil {
		return c.offset(c.f.addresses[object], o.Imm), nil
	}
	address, err := c.Address(o.Value)
	return micro.Number(int64(address)+o.Imm, c.Word), err
}

// readRegister gives each register that is read as undef one value. If the instruction
// also reads some of it in earnest, the flag speaks only of the rest.
func (c *compiler) readRegister(o *mir.Operand) micro.Value {
	p, place := part{o.Reg, o.Sub}, c.place(o)
	if !o.Has(mir.Undef) || o.Reg == mir.NoReg || o.Reg.IsPhysical() && (!c.carriesData(o.Reg) && c.Described == nil || slices.ContainsFunc(c.in.Operands, func(other mir.Operand) bool {
		return other.IsUse() && !other.Has(mir.Undef) && other.Reg.IsPhysical() && c.Target.Overlap(other.Reg, o.Reg)
	})) {
		return place
	}
	if c.undefs == nil {
		c.undefs = map[part]micro.Value{}
	}
	if c.undefs[p] == nil {
		c.undefs[p] = c.b.AnyExt(nil, place.Bits())
	}
	return c.undefs[p]
}

// write gives operand i a value. What the value does not cover becomes undefined.
func (c *compiler) write(i int, v micro.Value) {
	place := c.place(c.operand(i))
	c.forgetRest(c.operand(i))
	c.b.Assign(place, c.b.AnyExt(v, place.Bits()))
}

// forgetRest does what undef means on a def of a part.
func (c *compiler) forgetRest(o *mir.Operand) {
	if whole := c.whole(o.Reg); o.Sub != 0 && o.Has(mir.Undef) && !slices.ContainsFunc(whole, func(f micro.Field) bool { return c.b.Writes(f.Slot) }) {
		c.b.Assign(whole, c.b.AnyExt(nil, whole.Bits()))
	}
}

// access returns what the memory operands say of all the instruction's accesses.
func (c *compiler) access(align uint64) micro.Access {
	a := micro.Access{Align: uint8(bits.TrailingZeros64(max(align, 1))), Invariant: len(c.in.Mem) > 0}
	for i, m := range c.in.Mem {
		if c.Described != nil {
			space := uint8(c.Described.SpaceOf(c.f.Source, &m))
			if i > 0 && space != a.Space {
				c.refuse("%s cannot be run: its memory operands are in different address spaces", c.in.Op.Name)
			}
			a.Space = space
		}
		a.Ordered = a.Ordered || m.Flags&mir.Volatile != 0 || m.Ordering > mir.Unordered
		a.Invariant = a.Invariant && m.Flags&mir.Invariant != 0 && m.Flags&mir.Store == 0
	}
	return a
}
