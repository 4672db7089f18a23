package lower

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/patchable"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// instruction is what the compiler knows of the one at hand.
type instruction struct {
	in        *mir.Instr
	site      micro.SiteID
	undefs    map[part]micro.Value // what its undef operands read
	clobbers  []micro.Slot
	transfers []transfer

	keepsImplicit bool // it does not really write the registers that its opcode defines
}

// A transfer of control happens after the instruction's writes.
type transfer struct {
	code      micro.Code
	condition micro.Value // one bit, or nil
	block     *mir.Block  // for a Jump
	address   micro.Value
	n         int64
}

// A refusal unwinds the lowering of an instruction.
type refusal struct{ *mir.Diagnostic }

func (c *compiler) refuse(format string, args ...any) {
	panic(refusal{c.f.Source.Unsupportedf(c.in.Pos, format, args...)})
}

func (c *compiler) check(err error) {
	if err != nil {
		c.refuse("%v", err)
	}
}

// attempt returns why do has refused, or nil.
func (c *compiler) attempt(do func()) (why *mir.Diagnostic) {
	defer func() {
		if r := recover(); r != nil {
			refused, ok := r.(refusal)
			if !ok {
				panic(r)
			}
			why = refused.Diagnostic
		}
	}()
	do()
	return nil
}

func (c *compiler) fail(why *mir.Diagnostic) {
	c.b.Emit(micro.Op{Code: micro.Fail, N: int64(len(c.f.Failures))})
	c.f.Failures = append(c.f.Failures, why)
}

func (c *compiler) newSite(in *mir.Instr) micro.SiteID {
	c.Sites = append(c.Sites, Site{Function: c.f.Source, Instr: in})
	return micro.SiteID(len(c.Sites) - 1)
}

func (c *compiler) begin(block *micro.Block, in *mir.Instr) {
	c.instruction = instruction{in: in, site: c.newSite(in)}
	c.b.Begin(block, c.site)
}

func (c *compiler) lower(block *micro.Block, in *mir.Instr) {
	c.begin(block, in)
	try := func(translate func()) *mir.Diagnostic {
		c.b.Discard()
		c.b.Emit(micro.Op{Code: micro.Step})
		c.instruction = instruction{in: in, site: c.site}
		return c.attempt(func() { translate(); c.finish() })
	}
	why := try(c.translate)
	if why != nil && c.options.Open && try(c.opaque) == nil {
		why = nil
	}
	if why != nil {
		try(func() { c.fail(why) })
	}
}

func (c *compiler) translate() {
	if wrapped, err := patchable.Unwrap(c.in); err != nil {
		panic(refusal{err})
	} else if wrapped != nil {
		c.in = wrapped
	}
	if c.in.Has(targets.FrameSetup) && !c.in.Is(targets.Bundle) && c.operand(0).IsImm() {
		c.callFrame = uint64(max(c.operand(0).Imm, 0))
	}
	switch {
	case c.machine != nil && c.machine.VariantOf(c.in) != nil:
		c.described(c.machine.VariantOf(c.in))
	case c.byMeaning(), c.in.Op.Has(targets.Generic) && c.structural(), c.pseudo():
		c.extraDefs()
	case c.machine != nil && !c.in.Op.Has(targets.Generic):
		c.refuse("%s cannot be run: nothing says what it does with these operands", c.in.Op.Name)
	default:
		c.refuse("%s cannot be run: it has no meaning", c.name())
	}
}

// name returns that of the intrinsic, if the instruction is one, or else of the opcode.
func (c *compiler) name() string {
	if i := c.intrinsicAt(); i >= 0 {
		return string(c.in.Operands[i].Value.(mir.Intrinsic))
	}
	return c.in.Op.Name
}

func (c *compiler) intrinsicAt() int {
	return slices.IndexFunc(c.in.Operands, func(o mir.Operand) bool { _, ok := o.Value.(mir.Intrinsic); return ok })
}

func (c *compiler) home() *mir.Block { return c.Sites[c.site].Instr.Block() }

func (c *compiler) finish() {
	b := c.b
	ops := make([]micro.Op, len(c.transfers))
	for i, t := range c.transfers {
		if t.condition != nil && t.address != nil {
			b.Assign(c.callee, t.address.ZExt(c.Word))
		}
		ops[i] = micro.Op{Code: t.code, In: uint8(c.Word), N: t.n}
	}
	conditions := make([]micro.Slot, len(c.transfers))
	for i, t := range c.transfers {
		if t.address != nil && t.condition != nil {
			ops[i].A = c.callee[0].Slot
		} else if t.address != nil {
			ops[i].A = c.hold(t.address.ZExt(c.Word))
		}
		if conditions[i] = b.InSlot(micro.Number(1, 1)); t.condition != nil {
			conditions[i] = c.hold(t.condition)
		}
	}
	b.Commit(c.SP)
	for _, s := range c.clobbers {
		b.Emit(micro.Op{Code: micro.Clobber, D: s, Out: uint8(c.Bits(s))})
	}
	if c.options.Open && c.in.Flags&loose != 0 {
		c.doubtResults()
	}
	if c.options.Trace {
		b.Emit(micro.Op{Code: micro.Trace})
	}
	for i, t := range c.transfers {
		o := ops[i]
		if t.block != nil {
			o.N = c.edgeTo(c.home(), t.block)
		}
		switch {
		case t.code == micro.Trap:
			o.A, o.In = conditions[i], 1
		case t.condition == nil:
		case t.block != nil:
			o = micro.Op{Code: micro.JumpIf, In: 1, A: conditions[i], N: o.N}
		case t.code == micro.Call:
			c.refuse("%s cannot be run: it calls on a condition", c.in.Op.Name)
		default:
			o.Site = c.site
			c.newBlock().Ops = []micro.Op{o}
			o = micro.Op{Code: micro.JumpIf, In: 1, A: conditions[i], N: int64(len(c.blocks) - 1)}
		}
		if b.Emit(o); t.code == micro.Call && c.options.Open {
			c.mayUnwind(c.f.Calls[t.n])
		}
	}
}

// Promises are the flags that make a result poison if they are broken.
const Promises = mir.NoUnsignedWrap | mir.NoSignedWrap | mir.NoUnsignedSignedWrap | mir.InBounds | mir.Exact |
	mir.NonNegative | mir.Disjoint | mir.SameSign | mir.NoNaNs | mir.NoInfs

// loose are the flags that leave a result free, within bounds that we do not know.
const loose = mir.NoSignedZeros | mir.AllowReciprocal | mir.AllowContract | mir.ApproxFunc | mir.AllowReassoc

func (c *compiler) doubtResults() {
	for i := range c.in.NumExplicit() {
		if o := c.operand(i); o.IsDef() {
			for _, f := range c.place(o) {
				if bits := uint8(c.Bits(f.Slot)); f.Slot != 0 {
					c.b.Emit(micro.Op{Code: micro.Doubt, D: f.Slot, A: f.Slot, In: bits, Out: bits, N: int64(micro.Assumed)})
				}
			}
		}
	}
}

// hold returns a cell that has v after the instruction's writes.
func (c *compiler) hold(v micro.Value) micro.Slot {
	s := c.b.Hold(c.b.InSlot(v))
	if slices.Contains(c.clobbers, s) {
		return c.b.InSlot(c.b.Narrow(micro.Move, v.Bits(), 0, v))
	}
	return s
}

// jump goes to a block, or else to an address.
func (c *compiler) jump(condition micro.Value, to *mir.Block, address micro.Value) {
	if to != nil {
		c.transfers = append(c.transfers, transfer{code: micro.Jump, condition: condition, block: to})
	} else {
		c.transfers = append(c.transfers, transfer{code: micro.JumpTo, condition: condition, address: address, n: c.successors()})
	}
}

func (c *compiler) leave(condition micro.Value) {
	used := c.handOver()
	c.f.ReturnsValue = c.f.ReturnsValue || len(used) > 0
	c.transfers = append(c.transfers, transfer{code: micro.Return, condition: condition, n: int64(len(c.f.Exits))})
	c.f.Exits = append(c.f.Exits, used)
}

func (c *compiler) call(code micro.Code, condition, callee micro.Value) *micro.CallSite {
	call := c.callSite()
	c.transfers = append(c.transfers, transfer{code: code, condition: condition, address: callee, n: int64(len(c.f.Calls) - 1)})
	return call
}

func (c *compiler) callSite() *micro.CallSite {
	call := &micro.CallSite{Site: c.site, Arguments: c.handOver(), StackBytes: c.callFrame}
	if c.callFrame = 0; c.f.Lowered && call.StackBytes == 0 {
		call.StackBytes = c.f.Source.Frame.MaxCallFrameSize.Value
	}
	if c.machine != nil {
		call.Mask = c.machine.CallMask()
	}
	for i := range c.in.Operands {
		if o := &c.in.Operands[i]; o.RegMask() != nil {
			call.Mask = o.RegMask()
		} else if o.IsDef() && o.Reg.IsPhysical() && c.carriesData(o.Reg) && !slices.Contains(c.in.Op.ImplicitDefs, o.Reg) {
			call.Results = append(call.Results, micro.Named{Reg: o.Reg, Value: c.Program.Register(o.Reg)})
		}
	}
	c.f.Calls = append(c.f.Calls, call)
	return call
}

// carriesData reports whether a call or return that lists r passes a value in it.
func (c *compiler) carriesData(r mir.Reg) bool {
	if r.IsVirtual() {
		return true
	}
	cell, ok := c.PhysicalIn(c.Program.Register(r)[0].Slot)
	return ok && cell.Slot != c.Link && !c.IsKept(cell)
}

// handOver returns the registers that a call or return passes on, and sees that they hold something.
func (c *compiler) handOver() (used []micro.Named) {
	for i := range c.in.Operands {
		o := &c.in.Operands[i]
		if !o.IsUse() || o.Reg == mir.NoReg || i < len(c.in.Op.Operands) && !o.Has(mir.Implicit) || !c.carriesData(o.Reg) {
			continue
		}
		place := c.place(o)
		if used = append(used, micro.Named{Reg: o.Reg, Value: place}); o.Has(mir.Undef) {
			c.b.Assign(place, c.b.AnyExt(nil, place.Bits()))
		} else if !c.isSaved(o.Reg) {
			c.b.Emit(micro.Op{Code: micro.Read, In: 1, A: place[0].Slot})
		} else {
			used = used[:len(used)-1]
		}
	}
	return used
}

// isSaved reports whether a return lists r only because the function has restored it.
func (c *compiler) isSaved(r mir.Reg) bool {
	saves := func(o *mir.StackObject) bool { return o.CalleeSaved == r }
	frame := &c.f.Source.Frame
	return c.in.Has(targets.Return) && (slices.ContainsFunc(frame.Objects, saves) || slices.ContainsFunc(frame.Fixed, saves))
}

// uses returns all the registers that the instruction reads.
func (c *compiler) uses() (used []micro.Named) {
	for i := range c.in.Operands {
		if o := &c.in.Operands[i]; o.IsUse() && o.Reg != mir.NoReg && !o.Has(mir.Undef) && c.carriesData(o.Reg) {
			used = append(used, micro.Named{Reg: o.Reg, Value: c.place(o)})
		}
	}
	return used
}
