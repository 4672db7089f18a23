package lower

// The opcodes that every machine has.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/libc"
	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// pseudo lowers the instruction if it is one of them, and reports whether it was.
func (c *compiler) pseudo() bool {
	last := c.in.NumExplicit() - 1
	switch c.in.Op.Pseudo {
	case targets.Copy, targets.CopyToRegClass, targets.CopyLaneMask:
		c.move()
	case targets.ImplicitDef, targets.InitUndef:
		c.write(0, nil)
	case targets.Kill:
		c.kill()
	case targets.ExtractSubreg:
		c.write(0, c.partOf(part{c.operand(1).Reg, c.Target.Compose(c.operand(1).Sub, c.subIndex(2))}))
	case targets.InsertSubreg:
		c.insertSubreg()
	case targets.RegSequence:
		c.write(0, nil)
		for i := 1; i < last; i += 2 {
			c.writePart(c.subIndex(i+1), c.read(i))
		}
	case targets.SubregToReg:
		c.subregToReg(last-1, c.subIndex(last))
	case targets.LoadStackGuard:
		guard, _ := libc.Variable("__stack_chk_guard")
		c.write(0, micro.Number(int64(guard), c.Word))
	case targets.InlineAsm, targets.InlineAsmBr:
		c.emptyAssembly()
	case targets.CFIInstruction, targets.EHLabel, targets.GCLabel, targets.AnnotationLabel, targets.LifetimeStart, targets.LifetimeEnd,
		targets.PseudoProbe, targets.FakeUse, targets.MemBarrier, targets.Bundle, targets.LocalEscape, targets.FEntryCall, targets.StackMap,
		targets.PatchableFunctionEnter, targets.PatchableFunctionExit, targets.PatchableOp, targets.PatchableTailCall,
		targets.PatchableEventCall, targets.PatchableTypedEventCall:
	default:
		if c.in.Op.Has(targets.FrameSetup|targets.FrameDestroy) && c.SP != 0 {
			c.moveStack()
		}
		return c.in.Op.Has(targets.FrameSetup|targets.FrameDestroy) || c.in.Op.Name == "JUMP_TABLE_DEBUG_INFO"
	}
	return true
}

func (c *compiler) stackPointer() micro.Value {
	if c.SP == 0 {
		c.refuse("%s cannot be run: the stack pointer of %s is not known", c.in.Op.Name, c.Target.Name())
	}
	return micro.Value{{Slot: c.SP, Bits: c.Bits(c.SP)}}
}

func (c *compiler) moveStack() {
	size := int64(memory.AlignUp(uint64(c.operand(0).Imm), c.stackAlign()))
	if c.in.Op.Has(targets.FrameSetup) {
		size = -size
	}
	c.b.Assign(c.stackPointer(), c.offset(c.stackPointer(), size))
}

func (c *compiler) subIndex(i int) targets.SubIndex {
	if o := c.operand(i); !o.IsImm() || o.Imm <= 0 || o.Imm >= int64(c.Target.NumSubIndices()) {
		c.refuse("operand %d of %s is no sub-register index", i, c.in.Op.Name)
	}
	return targets.SubIndex(c.operand(i).Imm)
}

func (c *compiler) writePart(index targets.SubIndex, v micro.Value) {
	place := c.partOf(part{c.operand(0).Reg, c.Target.Compose(c.operand(0).Sub, index)})
	c.b.Assign(place, c.b.AnyExt(v, place.Bits()))
}

// move lowers a COPY. Once a SUBREG_TO_REG is coalesced, a COPY is all that is left of it.
func (c *compiler) move() {
	to, from := c.operand(0), c.operand(1)
	c.write(0, c.read(1))
	p := part{to.Reg, to.Sub}
	if !c.clearsItself(p) || p == (part{from.Reg, from.Sub}) || p.reg.IsVirtual() && (p.sub == 0 || !to.Has(mir.Undef)) {
		return
	}
	definesMore := slices.ContainsFunc(c.in.Operands[2:], func(o mir.Operand) bool {
		return o.IsDef() && (o.Reg == to.Reg || o.Reg.IsPhysical() && to.Reg.IsPhysical() && c.Target.Overlap(o.Reg, to.Reg))
	})
	if definesMore && from.Reg.IsPhysical() && to.Reg.IsPhysical() || c.isCleared(c.in, from) || c.crossesFiles(c.in) {
		c.clear(p)
	} else if rest := c.around(p); to.Reg.IsPhysical() && len(rest) > 0 {
		if top := rest[0]; top.Offset > 0 { // the rest of its cell will do
			c.b.Assign(append(c.place(to), top), c.b.AnyExt(c.b.Assigned(c.place(to)), c.place(to).Bits()+top.Bits))
		}
	}
}

// kill does nothing to registers that overlap.
func (c *compiler) kill() {
	ops := c.in.Operands
	if len(ops) < 2 || !ops[0].IsDef() || !ops[1].IsUse() {
		return
	}
	to, from := &ops[0], &ops[1]
	if same := to.Reg == from.Reg || to.Reg.IsPhysical() && from.Reg.IsPhysical() && c.Target.Overlap(to.Reg, from.Reg); !same || from.Has(mir.Undef) {
		c.write(0, c.read(1))
	}
}

func (c *compiler) insertSubreg() {
	if class := c.classOf(c.operand(2).Reg); class != nil && slices.Contains(c.Facts.Widened, class.Name) && c.isUndefined(c.operand(1)) {
		c.subregToReg(2, c.subIndex(3))
		return
	}
	c.write(0, c.read(1))
	c.writePart(c.subIndex(3), c.read(2))
}

func (c *compiler) subregToReg(source int, index targets.SubIndex) {
	to, from := c.operand(0), c.operand(source)
	allocated := to.Reg.IsPhysical() && from.Reg.IsPhysical()
	switch {
	case allocated && c.Target.SubReg(to.Reg, index) == from.Reg && !c.isCleared(c.in, from):
		return
	case allocated && c.clearsItself(part{from.Reg, 0}) || c.isCleared(c.in, from):
		c.write(0, micro.Number(0, c.place(to).Bits()))
	default:
		c.write(0, nil)
	}
	c.writePart(index, c.read(source))
}

func (c *compiler) emptyAssembly() {
	text, _ := c.operand(inlineasm.TextOperand).Value.(mir.ExternalSymbol)
	if strings.TrimSpace(string(text)) != "" {
		c.refuse("the inline assembly %q cannot be run: only an empty one can", text)
	}
	for i := range c.in.Operands {
		if use, tied := c.in.TiedUse(i); tied {
			c.write(i, c.read(use))
		} else if o := &c.in.Operands[i]; o.IsDef() && o.Reg.IsVirtual() {
			c.write(i, nil)
		}
	}
}

// extraDefs gives unknown values to the registers that a test has an instruction define
// beyond what its opcode does, as in "NOOP implicit-def %0".
func (c *compiler) extraDefs() {
	if c.in.IsInlineAsm() || c.in.Is(targets.Bundle) || c.in.Op.Has(targets.Call|targets.Return) {
		return
	}
	for i := c.in.NumExplicit(); i < len(c.in.Operands); i++ {
		o := &c.in.Operands[i]
		if !o.IsDef() || o.Reg == mir.NoReg || !c.counts(i) || c.isDeclared(o) || !c.carriesData(o.Reg) {
			continue
		} else if c.options.Open && !c.in.Is(targets.ImplicitDef) {
			v := c.b.Temp(c.place(o).Bits())
			c.emitOpaque(micro.OpaqueOp{Name: c.in.Op.Name + strings.Repeat(",", i), Outputs: []micro.Value{v}, Source: true})
			c.write(i, v)
		} else if o.Reg.IsVirtual() || c.in.Is(targets.ImplicitDef) {
			c.write(i, nil)
		}
	}
}
