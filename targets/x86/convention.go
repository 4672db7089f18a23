package x86

import (
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

func (m machine) CalleeSaved(f *mir.Function) ([]mir.Reg, bool) {
	switch {
	case !backend.HasCConvention(f):
		return nil, false
	case !m.is64Bit():
		return m.Regs("esi edi ebx ebp"), true
	case m.Triple().ObjectFormat() == "coff":
		return m.Regs("rbx rbp rdi rsi r12 r13 r14 r15 xmm6 xmm7 xmm8 xmm9 xmm10 xmm11 xmm12 xmm13 xmm14 xmm15"), true
	}
	return m.Regs("rbx r12 r13 r14 r15 rbp"), true
}
