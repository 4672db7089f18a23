package lower

// An instruction with no meaning is some function of its inputs, with the effects that its opcode declares.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (c *compiler) opaque() {
	in := c.in
	if in.Op.Has(targets.DelaySlot) && in.Next() != nil && in.Next().Flags&mir.Bundled != 0 {
		c.refuse("%s has a delay slot", in.Op.Name)
	}
	op := c.effects()
	var name strings.Builder
	var defs []int
	var blocks []*mir.Block
	name.WriteString(in.Op.Name)
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case o.Block() != nil && in.Op.Has(targets.Branch|targets.Terminator):
			blocks = append(blocks, o.Block())
		case !o.IsReg():
			c.describeOperand(&name, &op, i)
		case o.Reg == mir.NoReg && !o.IsDef() && !o.Has(mir.Implicit):
			name.WriteString(" $noreg")
		case o.Reg == mir.NoReg || in.Op.Has(targets.Call) && o.Has(mir.Implicit):
		case o.IsDef() && c.counts(i):
			defs, op.Outputs = append(defs, i), append(op.Outputs, c.b.Temp(c.width(i)))
		case o.IsUse() && c.counts(i) && !(o.Has(mir.Implicit) && c.isStackPointer(o)):
			if op.Inputs = append(op.Inputs, c.b.AnyExt(c.read(i), c.width(i))); !o.Has(mir.Implicit) {
				name.WriteString(" _") // for its place among the constants matters
			}
		}
	}
	if m := c.meanings.Of(c.name()); m != nil && strings.HasSuffix(m.String(), "fence()") && len(op.Outputs) == 0 &&
		!slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.IsReg() && !c.isDeclared(&o) }) {
		op = micro.OpaqueOp{Loads: true, SideEffects: true, IsFence: true}
	}
	conditional := !in.Op.Has(targets.Barrier) || c.isPredicated()
	decides := len(blocks) > 0 && conditional || in.Op.Has(targets.Return) && c.isPredicated()
	if decides {
		op.Outputs = append(op.Outputs, c.b.Temp(1))
	}
	jumpsAway := in.Op.Has(targets.IndirectBranch) && !in.Op.Has(targets.Return)
	if op.SideEffects = op.SideEffects || jumpsAway; jumpsAway && len(c.home().Succs()) > 0 || len(blocks) > 1 {
		c.refuse("where %s leads is not known", in.Op.Name)
	} else if in.Op.Has(targets.Call) {
		op.Call = c.callSite()
	}
	if op.Name = name.String(); !in.Op.Has(targets.Return) || in.Op.Has(targets.Call) || op.Loads || op.Stores || len(op.Outputs) > 0 {
		c.emitOpaque(op)
	}
	for k, i := range defs {
		if !c.isStackPointer(c.operand(i)) {
			c.write(i, op.Outputs[k])
		}
	}
	var condition micro.Value
	if decides {
		condition = op.Outputs[len(op.Outputs)-1]
	}
	switch {
	case in.Op.Has(targets.Return):
		c.leave(condition)
		if exit := &c.f.Exits[len(c.f.Exits)-1]; in.Op.Has(targets.Call) {
			*exit = nil
		}
	case len(blocks) > 0:
		c.jump(condition, blocks[0], nil)
	case in.Op.Has(targets.Trap):
		c.transfers = append(c.transfers, transfer{code: micro.Trap})
	}
}

func (c *compiler) emitOpaque(op micro.OpaqueOp) {
	c.b.Emit(micro.Op{Code: micro.Opaque, N: int64(len(c.f.Opaques))})
	c.f.Opaques = append(c.f.Opaques, op)
}

func (c *compiler) effects() (op micro.OpaqueOp) {
	in := c.in
	op.Loads, op.Stores = in.Op.Has(targets.MayLoad), in.Op.Has(targets.MayStore)
	op.SideEffects = in.Op.Has(targets.SideEffects) && !in.Op.Has(targets.Branch|targets.Return)
	if in.IsInlineAsm() {
		properties := inlineasm.Properties(c.operand(inlineasm.PropertiesOperand).Imm)
		op.Loads, op.Stores, op.SideEffects = properties&inlineasm.MayLoad != 0, properties&inlineasm.MayStore != 0, properties&inlineasm.SideEffects != 0
	}
	access := c.access(1)
	op.Loads, op.SideEffects = op.Loads && !access.Invariant, op.SideEffects || access.Ordered
	return op
}

func (c *compiler) describeOperand(name *strings.Builder, op *micro.OpaqueOp, i int) {
	switch o := c.operand(i); v := o.Value.(type) {
	case nil:
		if c.in.IsInlineAsm() && i >= inlineasm.FirstGroup && c.isAssemblyFlag(i) {
			fmt.Fprint(name, " ", inlineasm.Flag(o.Imm).Kind())
		} else {
			fmt.Fprint(name, " ", o.Imm)
		}
	case mir.Metadata, mir.RegMask, mir.LiveOut, *mir.CFI:
	case mir.TypedInt:
		fmt.Fprint(name, " ", v.Value)
	case mir.Global:
		fmt.Fprintf(name, " @%s%d+%d/%d", v.Name, v.Number, o.Imm, o.TargetFlags)
	case *mir.Constant:
		fmt.Fprintf(name, " %s+%d/%d", v.Value, o.Imm, o.TargetFlags)
	case *mir.StackObject, *mir.Block, *mir.JumpTable:
		address, err := c.address(o)
		c.check(err)
		op.Inputs = append(op.Inputs, address)
		name.WriteString(" _")
	default:
		fmt.Fprintf(name, " %v+%d/%d", v, o.Imm, o.TargetFlags)
	}
}

func (c *compiler) isAssemblyFlag(i int) bool {
	for at := range inlineasm.Groups(c.in) {
		if at == i {
			return true
		}
	}
	return false
}

func (c *compiler) isPredicated() bool {
	for i, info := range c.in.Op.Operands {
		if info.Predicate && i < len(c.in.Operands) && c.in.Operands[i].Reg != mir.NoReg {
			return true
		}
	}
	return false
}

func (c *compiler) isDeclared(o *mir.Operand) bool {
	return o.IsDef() && slices.Contains(c.in.Op.ImplicitDefs, o.Reg) || o.IsUse() && slices.Contains(c.in.Op.ImplicitUses, o.Reg)
}

// counts reports whether register operand i is more than a note on liveness, as an
// implicit mention of a register around another operand is.
func (c *compiler) counts(i int) bool {
	o := c.operand(i)
	if !o.Has(mir.Implicit) || c.isDeclared(o) {
		return true
	}
	for k := range c.in.Operands {
		other := &c.in.Operands[k]
		if k == i || other.Reg == mir.NoReg || k > i && !c.isDeclared(other) {
			continue
		} else if other.Reg == o.Reg && other.IsDef() == o.IsDef() {
			return false
		} else if other.Reg != o.Reg && other.Reg.IsPhysical() && o.Reg.IsPhysical() && c.Target.Overlap(other.Reg, o.Reg) {
			return false
		}
	}
	return true
}

func (c *compiler) isStackPointer(o *mir.Operand) bool {
	return c.SP != 0 && c.place(o)[0].Slot == c.SP
}
