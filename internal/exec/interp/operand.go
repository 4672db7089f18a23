package interp

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (p *Program) slotOf(r mir.Reg) slot {
	if r.IsVirtual() {
		return slot(p.registers + r.Index())
	}
	return slot(r)
}

// regIn is the inverse of slotOf.
func (p *Program) regIn(s slot) mir.Reg {
	if int(s) >= p.registers {
		return targets.VirtualReg(int(s) - p.registers)
	}
	return mir.Reg(s)
}

func (p *Program) widthOf(f *mir.Function, r mir.Reg) int {
	if r.IsVirtual() && f.VReg(r).Type.IsValid() {
		return f.VReg(r).Type.Bits()
	}
	return p.word
}

func (c *compiler) operand(i int) *mir.Operand {
	if i >= len(c.in.Operands) {
		c.refuse("%s has too few operands", c.in.Op.Name)
		return &mir.Operand{}
	}
	return &c.in.Operands[i]
}

func (c *compiler) width(i int) int {
	r := c.operand(i).Reg
	if r.IsVirtual() {
		if t := c.f.VReg(r).Type; t.IsVector() || t.Bits() > 64 {
			c.refuse("%s of type %s cannot be run: only scalars of up to 64 bits can", c.in.Op.Name, t)
			return 64
		}
	}
	return c.widthOf(c.f.Function, r)
}

func (c *compiler) written(i int) slot {
	if c.operand(i).Reg == mir.NoReg {
		return c.temp()
	}
	return c.slotOf(c.operand(i).Reg)
}

// set gives operand i a value, as assign does.
func (c *compiler) set(i int, value slot) { c.assign(c.written(i), value, c.width(i)) }

func (c *compiler) read(i int) slot {
	o, width := c.operand(i), c.width(i)
	switch {
	case o.IsReg() && o.Has(mir.Undef):
		return c.op(opUndefine, width)
	case o.IsReg():
		return c.slotOf(o.Reg)
	case o.IsImm():
		return c.number(uint64(o.Imm), c.word)
	}
	var address uint64
	var err error
	switch v := o.Value.(type) {
	case mir.TypedInt:
		return c.number(lowBits(v.Value), min(v.Bits, 64))
	case mir.Float:
		return c.number(v.Low, 64)
	case *mir.StackObject:
		return c.objects[v]
	case mir.Global:
		address, err = c.globalAddress(mir.IRName(v), 0)
	case mir.ExternalSymbol:
		if c.ir.Global(string(v)) != nil {
			address, err = c.globalAddress(mir.IRName{Name: string(v)}, 0)
		} else {
			address, err = c.codeAddress(place{name: string(v)})
		}
	case *mir.Constant:
		address, err = c.pool[v].locate()
	case *mir.Block:
		address, err = c.codeAddress(place{block: v})
	case mir.BlockAddress:
		address, err = c.blockAddress(mir.IRName(v.Function), v.Block)
	default:
		c.refuse("operand %d of %s is of a kind that cannot be run", i, c.in.Op.Name)
	}
	if err != nil {
		c.refuse("%v", err)
	}
	return c.number(address+uint64(o.Imm), c.word)
}
