package aarch64

import (
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

func (m machine) CalleeSaved(f *mir.Function) ([]mir.Reg, bool) {
	const (
		general = "x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 "
		vector  = "d8 d9 d10 d11 d12 d13 d14 d15"
	)
	switch {
	case !backend.HasCConvention(f) || passesScalableVectors(f):
		return nil, false
	case m.Triple().IsDarwin():
		return m.Regs("lr fp " + general + vector), true
	case m.Triple().IsWindows():
		return m.Regs(general + "fp lr " + vector), true
	}
	return m.Regs(general + "lr fp " + vector), true
}

func passesScalableVectors(f *mir.Function) bool {
	ir := irindex.FunctionOf(f.Module.IR, f.Name)
	for _, p := range ir.Params() {
		if strings.Contains(p.Type, "vscale") {
			return true
		}
	}
	return strings.Contains(ir.ReturnType(), "vscale")
}
