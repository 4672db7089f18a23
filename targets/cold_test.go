package targets

import (
	"testing"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// BenchmarkSmallRun asks a fresh machine what a short test would.
func BenchmarkSmallRun(b *testing.B) {
	for _, name := range []string{"x86_64", "aarch64", "amdgcn"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				triple, a := parseTriple(name, "")
				t := newTarget(newMachine(targetdata.Open(*findBuiltin(a.machine).dump)), triple, "", "")
				for i := range 10 {
					t.OperandClass(t.Opcode(t.OpcodeName(OpcodeID(500+700*i))), 0)
					r, _ := t.Reg(t.RegName(Reg(10 + 20*i)))
					t.Units(r)
					t.Reserved(r)
				}
			}
		})
	}
}
