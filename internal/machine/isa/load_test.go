package isa

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSkimmingReadsWhatTheLibraryDoes(t *testing.T) {
	names, err := fs.Glob(builtin, "*/*")
	require.NoError(t, err)
	for _, name := range names {
		text, err := builtin.ReadFile(name)
		require.NoError(t, err)
		want, err := Read(name, text)
		require.NoError(t, err)
		got, err := read(name, string(text), skim)
		require.NoError(t, err)
		require.Equal(t, want, got, name)
	}
}

// BenchmarkLoad is what a process pays to run its first few instructions.
func BenchmarkLoad(b *testing.B) {
	for machine, opcodes := range map[string]string{
		"x86":     "COPY PHI MOV32rm MOV32ri ADD32rr LEA64r CMP32ri JCC_1 JMP_1 SHL32ri CMOV32rr MOV64mr CALL64pcrel32 RET",
		"aarch64": "COPY PHI LDRWui MOVi32imm ADDWrr ADDXri SUBSWri Bcc B UBFMWri CSELWr STRXui BL RET_ReallyLR",
		"riscv":   "COPY PHI LW ADDI ADDW LUI SLT BNE PseudoBR SLLI XOR SD PseudoCALL PseudoRET",
	} {
		b.Run(machine, func(b *testing.B) {
			for b.Loop() {
				set, err := loadBuiltin(machine)
				require.NoError(b, err)
				for opcode := range strings.FieldsSeq(opcodes) {
					set.Of(opcode)
				}
			}
		})
	}
}
