package mirfmt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/compat"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// commentsUseIRNames reports whether a CHECK line may count on the names of IR
// blocks or values.
func commentsUseIRNames(text string) bool {
	return regexp.MustCompile(`(?m)^\s*[#;].*(%ir[.-]|\bbb\.\d+\.\w|%stack\.\d+\.\w)`).MatchString(text)
}

// needsIRBody reports whether the blocks or values of f's IR function tell something
// that the machine code does not.
func needsIRBody(f *mir.Function) bool {
	ir := irindex.Open(f.Module.IR)
	g := ir.Global(f.Name)
	if g == nil || irindex.IsImplied(f.Module.IR) {
		return false
	}
	if strings.Contains(ir.Text[g.Start:g.End], "addrspace(") || g.Function.HasPersonality() {
		return true
	}
	for b := range f.Blocks() {
		if b.IRAddressTaken.Present {
			return true
		}
		for in := range b.Instrs() {
			// llc's stack-coloring goes from these to the allocas that the objects name.
			if in.Is(targets.LifetimeStart) || in.Is(targets.LifetimeEnd) {
				return true
			}
		}
	}
	return false
}

// forgetIRNames removes all that refers to the inside of f's IR function.
func forgetIRNames(f *mir.Function) {
	for _, o := range f.Frame.Objects {
		o.Name = ""
	}
	for b := range f.Blocks() {
		b.IRBlock = mir.Optional[mir.IRName]{}
		for in := range b.Instrs() {
			for i := range in.Mem {
				forgetAddress(&in.Mem[i])
			}
		}
	}
}

func forgetAddress(m *mir.MemOperand) {
	if _, named := m.Base.(mir.IRValue); named {
		m.Base, m.Offset, m.BaseAlign = nil, 0, m.Align()
	}
	m.Notes = slices.DeleteFunc(m.Notes, func(n mir.MemNote) bool { return n.Kind == mir.TBAA })
}

// forgetDefaults clears what reading the function would fill in again.
func forgetDefaults(f *mir.Function) {
	compat.RemoveDefaults(f)
	mentioned := slices.ContainsFunc(f.LiveIns, func(a mir.Argument) bool { return a.Virtual != mir.NoReg })
	for in := range f.Instrs() {
		mentioned = mentioned || slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg.IsVirtual() })
	}
	if !mentioned && len(f.VRegs) > 0 {
		f.VRegs = nil
		f.Properties |= mir.NoVRegs
	}
}
