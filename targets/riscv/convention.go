package riscv

import (
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

func (m machine) CalleeSaved(f *mir.Function) ([]mir.Reg, bool) {
	const (
		general = "x1 x8 x9 x18 x19 x20 x21 x22 x23 x24 x25 x26 x27"
		singles = " f8_f f9_f f18_f f19_f f20_f f21_f f22_f f23_f f24_f f25_f f26_f f27_f"
		doubles = " f8_d f9_d f18_d f19_d f20_d f21_d f22_d f23_d f24_d f25_d f26_d f27_d"
	)
	if !backend.HasCConvention(f) {
		return nil, false
	}
	switch abi.RISCVVariant(f.Module, m.Target) {
	case 'e':
		return m.Regs("x1 x8 x9"), true
	case 'f':
		return m.Regs(general + singles), true
	case 'd':
		return m.Regs(general + doubles), true
	}
	return m.Regs(general), true
}
