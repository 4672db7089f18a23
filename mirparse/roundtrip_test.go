package mirparse_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// A built function, once printed and parsed, has the same operands and prints the same.
func TestRoundTripProperty(t *testing.T) {
	target, err := targets.New(x86.Target)
	require.NoError(t, err)
	harness.Property(t, func(t *rapid.T) {
		built := &mir.Module{Target: target}
		f := built.NewFunction(rapid.StringMatching(`[a-z0-9 '"#:é.-]{1,6}`).Draw(t, "name"))
		fill(t, f)
		style := rapid.SampledFrom([]mirprint.Style{mirprint.AsWritten, mirprint.Full, mirprint.Simplified}).Draw(t, "style")
		text := mirprint.Function(f, style)

		parsed, err := parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, text, mirprint.Function(parsed.Functions[0], style))
		assert.Equal(t, describe(f), describe(parsed.Functions[0]))
	})
}

func fill(t *rapid.T, f *mir.Function) {
	var blocks []*mir.Block
	for _, number := range rapid.SliceOfNDistinct(rapid.IntRange(0, 2e9), 1, 4, rapid.ID).Draw(t, "blocks") {
		blocks = append(blocks, &mir.Block{Number: number})
		f.InsertBlock(f.LastBlock(), blocks[len(blocks)-1])
	}
	slot := f.Frame.NewObject(mir.SpillSlot, rapid.Uint64().Draw(t, "size"), 8)
	regs := []mir.Reg{mir.NoReg, 1, mir.Reg(f.Target.NumRegs() - 1), f.NewVReg(f.Target.Class("gr32")), f.NewGenericVReg(mir.Scalar(7))}
	operand := rapid.OneOf(
		rapid.Map(rapid.Int64(), mir.Imm),
		rapid.Map(rapid.SampledFrom(regs), mir.Use),
		rapid.Map(rapid.SampledFrom(regs), func(r mir.Reg) mir.Operand { return mir.Use(r).With(mir.Killed | mir.Undef) }),
		rapid.Map(rapid.SampledFrom(regs), func(r mir.Reg) mir.Operand { return mir.Def(r).With(mir.Implicit | mir.Dead) }),
		rapid.Map(rapid.SampledFrom(blocks), func(b *mir.Block) mir.Operand { return mir.Ref(b) }),
		rapid.Map(rapid.String(), func(s string) mir.Operand { return mir.Ref(mir.ExternalSymbol(s)) }),
		rapid.Map(rapid.Uint64(), func(n uint64) mir.Operand { return mir.Ref(mir.Float{Format: mir.Double, Low: n}) }),
		rapid.Just(mir.Ref(slot)),
	)
	for _, b := range blocks {
		for _, succ := range rapid.SliceOfNDistinct(rapid.SampledFrom(blocks), 0, 2, rapid.ID).Draw(t, "successors") {
			b.AddSucc(mir.Edge{To: succ})
		}
		for _, operands := range rapid.SliceOfN(rapid.SliceOfN(operand, 0, 5), 0, 4).Draw(t, "instructions") {
			in := mir.NewInstr(f.Target.Pseudo(targets.Kill), operands...)
			in.Flags = mir.InstrFlags(rapid.Uint32Max(uint32(mir.InBounds)).Draw(t, "flags"))
			b.Append(in)
		}
	}
	f.Properties = f.InferProperties() &^ mir.NoVRegs
	blocks[0].Append(mir.NewInstr(f.Target.Pseudo(targets.ImplicitDef), mir.Def(regs[3]), mir.Def(regs[4])))
}

// describe returns the contents of f without going through the printer.
func describe(f *mir.Function) (lines []string) {
	lines = append(lines, f.Name, f.Properties.String())
	for b := range f.Blocks() {
		for _, e := range b.Succs() {
			lines = append(lines, fmt.Sprint(b, e.To))
		}
		for in := range b.Instrs() {
			lines = append(lines, fmt.Sprint(b, in.Op.Name, in.Flags))
			for _, o := range in.Operands {
				lines = append(lines, fmt.Sprint(o.Kind, o.Flags, f.RegName(o.Reg), o.Imm, o.Value))
			}
		}
	}
	return lines
}

// What llc prints at each stage of its pipeline is a fixed point.
func TestLLCOutputIsAFixedPoint(t *testing.T) {
	llc := harness.Tool(t, "llc")
	for _, triple := range []string{"x86_64", "aarch64", "riscv64", "thumbv7", "powerpc64le"} {
		for _, stop := range []string{"-stop-after=finalize-isel", "-stop-after=prologepilog", "-simplify-mir -stop-after=virtregrewriter"} {
			text, err := exec.Command(llc, append(strings.Fields(stop), "-mtriple="+triple, "-o", "-", "../testdata/ll/Inputs/mixed.ll")...).Output()
			require.NoError(t, err)
			m, err := mirparse.Parse("t.mir", text, mirparse.Options{})
			require.NoError(t, err, "%s %s", triple, stop)
			assert.Equal(t, string(text), print(t, m, mirprint.AsWritten), "%s %s", triple, stop)
		}
	}
}

func FuzzParse(f *testing.F) {
	files, err := filepath.Glob("../testdata/mir/*/*.mir")
	require.NoError(f, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(f, err)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{})
		if err != nil {
			require.ErrorAs(t, err, new(mir.Diagnostics))
			return
		}
		once := print(t, m, mirprint.AsWritten)
		again, err := mirparse.Parse("t.mir", []byte(once), mirparse.Options{Target: targets.Spec{Triple: m.Target.Triple().String()}})
		require.NoError(t, err, once)
		require.Equal(t, once, print(t, again, mirprint.AsWritten))
	})
}

func benchmarkInput() []byte {
	var text []byte
	for f := range 100 {
		text = fmt.Appendf(text, "---\nname: f%d\nstack:\n  - { id: 0, size: 4, alignment: 4 }\nbody: |\n  bb.0:\n", f)
		for i := range 300 {
			text = fmt.Appendf(text, "    %%%d:gr32 = MOV32rm %%stack.0, 1, $noreg, 0, $noreg :: (load (s32) from %%stack.0)\n", 2*i)
			text = fmt.Appendf(text, "    %%%d:gr32 = nsw ADD32ri killed %%%d, 12, implicit-def dead $eflags\n", 2*i+1, 2*i)
		}
	}
	return text
}

func BenchmarkParse(b *testing.B) {
	text := benchmarkInput()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := mirparse.Parse("t.mir", text, x86)
		require.NoError(b, err)
	}
}

func BenchmarkPrint(b *testing.B) {
	text := benchmarkInput()
	m, err := mirparse.Parse("t.mir", text, x86)
	require.NoError(b, err)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		require.NoError(b, mirprint.Print(io.Discard, m, mirprint.AsWritten))
	}
}
