package irtranslate

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// A convention adds the code on both sides of a call.
type convention interface {
	receiveArguments()
	// leave returns from the function with the value, if there is one.
	leave(value []ir.Value)
	// call calls a symbol or a register, and returns the registers of the result.
	call(callee mir.Operand, site callSite) []mir.Reg

	listBytes() int // of a va_list
	nextArgument(list mir.Reg, of *ir.Type) []mir.Reg
}

// A callSite is a call, with the attributes of the function that it names added to its own.
type callSite struct {
	*ir.Instr
	arguments []ir.Attrs
	result    ir.Attrs
}

func (t *translator) siteOf(in *ir.Instr) callSite {
	site := callSite{in, make([]ir.Attrs, len(in.Args())), slices.Concat(in.Flags, t.attachedAttrs(in))}
	copy(site.arguments, in.ArgAttrs)
	if declared := t.module.Callee(in); declared != nil && declared.Signature().Equal(in.Signature) {
		site.result = slices.Concat(site.result, declared.Prefix)
		for i := range min(len(site.arguments), len(declared.Params)) {
			site.arguments[i] = slices.Concat(site.arguments[i], declared.Params[i].Attrs)
		}
	}
	return site
}

func (t *translator) call(in *ir.Instr) []mir.Reg {
	var callee mir.Operand
	if asm, ok := in.Callee().(*ir.InlineAsm); ok && t.Machine != nil {
		return t.assembly(in, asm)
	} else if ok {
		return t.emptyAssembly(in, asm)
	} else if in.Tail == "musttail" && (t.Machine != nil || t.function.Variadic) {
		t.refuse("'musttail'")
	}
	site := t.siteOf(in)
	if c, ok := in.Callee().(ir.Const); ok {
		if g, ok := c.Value.(irconst.GlobalRef); ok && isIntrinsic(g.Name) {
			return t.promised(t.intrinsic(g.Name.Text, in), in.Type, site.result)
		} else if ok {
			callee = mir.Ref(mir.Global(irName(g.Name)))
		}
	}
	if callee.IsReg() {
		callee = mir.Use(t.reg(in.Callee()))
	}
	if declared := t.module.Callee(in); t.module.Expand(in.Attrs).Has("returns_twice") || declared != nil && t.module.Expand(declared.Attrs).Has("returns_twice") {
		t.F.ExposesReturnsTwice = true
	}
	return t.convention.call(callee, site)
}

func (t *translator) liveIn(r mir.Reg, as mir.Type) mir.Reg {
	t.F.LiveIns = append(t.F.LiveIns, mir.Argument{Reg: r})
	t.Block.LiveIns = append(t.Block.LiveIns, mir.LiveIn{Reg: r, Lanes: mir.AllLanes})
	return t.Read(r, as)
}

// listAt describes an access to a va_list.
func (t *translator) listAt(list ir.Value) mir.MemOperand {
	access := memoryAt(list, uint64(t.Word().Bytes()))
	if access.Type = t.Pointer(); t.convention.listBytes() != t.Word().Bytes() {
		access.Type = mir.Scalar(8 * t.convention.listBytes())
	}
	return access
}

func (t *translator) startArguments(in *ir.Instr) []mir.Reg {
	if !t.function.Variadic {
		t.fail("llvm.va_start is in a function that is not variadic")
	}
	access := t.listAt(in.Args()[0])
	access.Flags, t.F.Frame.HasVAStart = mir.Store, true
	t.Do(gop.VAStart, t.uses(in.Args()[0])...).Mem = []mir.MemOperand{access}
	return nil
}

func (t *translator) copyArguments(in *ir.Instr) []mir.Reg {
	to, from := in.Args()[0], in.Args()[1]
	t.Store(t.Load(t.listAt(from).Type, t.reg(from), t.listAt(from)), t.reg(to), t.listAt(to))
	return nil
}
