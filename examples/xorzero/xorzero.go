// Xorzero is mirrun with one more pass, which needs liveness.
package main

import (
	"github.com/mirrun/mirrun"
	"github.com/mirrun/mirrun/analysis"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

func main() { mirrun.Main(xorZero()) }

// xorZero replaces "MOV r, 0" with the shorter "XOR r, r", where it may clobber the flags.
func xorZero() passes.Pass {
	return passes.Pass{
		Name:        "xor-zero",
		Description: "Clear registers with XOR",
		Requires:    mir.NoVRegs | mir.TracksLiveness,
		Run:         run,
	}
}

func run(f *mir.Function, c *passes.Context) error {
	flags, ok := f.Target.Reg("eflags")
	if !ok {
		return f.Unsupportedf(mir.NoPos, "xor-zero handles only x86")
	}
	liveness := analysis.NewLiveness(f)
	for b := range f.Blocks() {
		for in, live := range liveness.Backward(b) {
			switch {
			case in.Op.Name != "MOV32ri" || !in.Operands[1].IsImm() || in.Operands[1].Imm != 0:
			case live.Has(flags):
				c.Remarkf(in.Pos, "kept, for the flags are live")
			default:
				source := mir.Use(in.Operands[0].Reg).With(mir.Undef)
				xor := mir.NewInstr(f.Target.Opcode("XOR32rr"), in.Operands[0], source, source)
				xor.Add(in.Operands[2:]...) // such as implicit-def $rax
				in.Replace(xor.At(in))
			}
		}
	}
	return nil
}
