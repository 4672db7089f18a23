package x86_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
	"github.com/mirrun/mirrun/targets/x86"
)

// An allocator and its checker both trust these hooks, so here the processor judges them.
// Each instruction runs in a function of (rdi, rsi, rdx, rcx), with the flags of rdx - rcx.
// It returns rax and the flags.
const wrapper = `---
name: f
body: |
  bb.0:
    $rax = MOV64rr $rdi
    CMP64rr $rdx, $rcx, implicit-def $eflags
    NOOP
    PUSHF64 implicit-def $rsp, implicit $rsp, implicit $eflags, implicit $df
    $rdx = POP64r implicit-def $rsp, implicit $rsp
    RET64 $rax, $rdx
...
`

const driver = `#include <stdio.h>
typedef unsigned long word;
typedef struct { word value, flags; } result;
typedef result function(word, word, word, word);
static const word samples[] = {0, 1, 2, -1, 0x7f, 0x8000, 0x7fffffff, 0x80000000, 0xffffffff, 1ul << 63, 0x123456789abcdef1};
enum { n = sizeof samples / sizeof *samples };
static void compare(int id, function *f, function *g, word flags) {
  for (int i = 0; i < n * n * n * n; i++) {
    word a = samples[i % n], b = samples[i / n % n], c = samples[i / n / n % n], d = samples[i / n / n / n];
    result x = f(a, b, c, d), y = g(a, b, c, d);
    if (x.value != y.value || (x.flags ^ y.flags) & flags) {
      printf("%d\n", id);
      return;
    }
  }
}
`

const (
	allFlags   = 0x8d5
	carryFlags = 0x801 // CF and OF, which every operation that commutes defines
	adjustFlag = 0x10  // AF, which no condition reads
)

// A bench collects pairs of code that should give the same value, and the same in some flags.
type bench struct {
	t *testing.T
	backend.Builder
	rewrites backend.Rewrites
	pairs    []pair
}

type pair struct {
	was, is []*mir.Instr
	flags   int
}

func newBench(t *testing.T) *bench {
	target, err := targets.New(targets.Spec{Triple: "x86_64-linux-gnu"})
	require.NoError(t, err)
	return &bench{t: t, Builder: backend.Builder{Target: target}, rewrites: backend.Open(x86.Hooks(target)).Rewrites}
}

// instances returns each opcode whose operands are general registers or an immediate, with
// the result in rax, the sources in the given registers, and each of the immediates.
func (b *bench) instances(sources [2]string, immediates ...int64) (all []*mir.Instr) {
	for id := range b.NumOpcodes() {
		op := b.OpcodeByID(targets.OpcodeID(id))
		if op.Pseudo != targets.NotPseudo || op.NumDefs > 1 || len(op.Operands) == 0 || op.Has(targets.MayLoad|targets.MayStore) {
			continue
		}
		for _, imm := range immediates {
			if in := b.instance(op, sources[:], imm); in != nil {
				if all = append(all, in); !slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.IsImm() }) {
					break
				}
			}
		}
	}
	return all
}

func (b *bench) instance(op *targets.Opcode, sources []string, imm int64) *mir.Instr {
	var operands []mir.Operand
	for i := range op.Operands {
		class, whole := b.OperandClass(op, i), b.R("rax")
		if class == nil {
			operands = append(operands, mir.Imm(imm))
			continue
		} else if i >= op.NumDefs {
			if len(sources) == 0 {
				return nil
			}
			whole, sources = b.R(sources[0]), sources[1:]
		}
		parts := append([]mir.Reg{whole}, b.SubRegs(whole)...)
		at := slices.IndexFunc(parts, func(r mir.Reg) bool { return class.Contains(r) && b.RegName(r) != "ah" })
		if at < 0 {
			return nil
		}
		operands = append(operands, mir.Use(parts[at]))
		operands[i].Set(mir.Define, i < op.NumDefs)
	}
	return mir.NewInstr(op, operands...)
}

// asTied returns code that does in as the processor can: with its tied source in rax.
func (b *bench) asTied(in *mir.Instr) []*mir.Instr {
	in = in.Clone()
	if len(in.Op.Operands) < 2 || in.Op.Operands[1].TiedTo != 0 {
		return []*mir.Instr{in}
	}
	whole := in.Operands[1].Reg
	for _, super := range b.SuperRegs(whole) {
		if b.Class("gr64").Contains(super) {
			whole = super
		}
	}
	in.Operands[1].Reg = in.Operands[0].Reg
	return []*mir.Instr{b.Instr("MOV64rr", mir.Def(b.R("rax")), mir.Use(whole)), in}
}

func (b *bench) function(name string, code []*mir.Instr) string {
	m, err := mirparse.Parse("f.mir", []byte(wrapper), mirparse.Options{Target: targets.Spec{Triple: "x86_64-linux-gnu"}})
	require.NoError(b.t, err)
	f := m.Functions[0]
	f.Name = name
	f.Entry().First().Next().Next().Replace(code...)
	return mirprint.Function(f, mirprint.Simplified)
}

// run fails for each pair that differs on some input.
func (b *bench) run() {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		b.t.Skip("needs x86-64 Linux")
	}
	llc, clang, dir := harness.Tool(b.t, "llc"), harness.Tool(b.t, "clang"), b.t.TempDir()
	var functions []string
	main := driver + "int main(void) {\n"
	for i, p := range b.pairs {
		functions = append(functions, b.function(fmt.Sprint("was", i), p.was)+b.function(fmt.Sprint("is", i), p.is))
		main += fmt.Sprintf("  function was%[1]d, is%[1]d; compare(%[1]d, was%[1]d, is%[1]d, %d);\n", i, p.flags)
	}
	require.NoError(b.t, os.WriteFile(filepath.Join(dir, "pairs.mir"), []byte(strings.Join(functions, "")), 0o666))
	require.NoError(b.t, os.WriteFile(filepath.Join(dir, "main.c"), []byte(main+"}\n"), 0o666))
	do := func(program string, args ...string) string {
		cmd := exec.Command(program, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(b.t, err, string(out))
		return string(out)
	}
	do(llc, "-mtriple=x86_64-linux-gnu", "-O0", "-start-after=prologepilog", "-filetype=obj", "pairs.mir", "-o", "pairs.o")
	do(clang, "main.c", "pairs.o", "-o", "main")
	differing := strings.Fields(do(filepath.Join(dir, "main")))
	for i, text := range functions {
		assert.NotContains(b.t, differing, fmt.Sprint(i), text)
	}
}

func withDeadFlags(in *mir.Instr) *mir.Instr {
	for i := in.NumExplicit(); i < len(in.Operands); i++ {
		in.Operands[i].Set(mir.Dead, in.Operands[i].IsDef())
	}
	return in
}

func TestUntiedGivesTheSameValue(t *testing.T) {
	b := newBench(t)
	for _, sources := range [][2]string{{"rdi", "rsi"}, {"rsi", "rsi"}, {"rdi", "rsp"}, {"rsp", "rdi"}, {"rsp", "rsp"}} {
		for _, in := range b.instances(sources, 0, 1, 2, 3, 4, 65, -1, 1<<31-1, -1<<31) {
			require.False(t, b.rewrites.CanUntie(in), "the flags of %s are read", in.Op.Name)
			untied := b.rewrites.Untied(withDeadFlags(in))
			require.Equal(t, untied != nil, b.rewrites.CanUntie(in), in.Op.Name)
			if untied == nil {
				continue
			}
			// An addition of disjoint bits is emitted as OR, and our inputs are not disjoint.
			in.Op = b.Opcode(strings.TrimSuffix(in.Op.Name, "_DB"))
			b.pairs = append(b.pairs, pair{b.asTied(in), []*mir.Instr{untied}, 0})
		}
	}
	require.Greater(t, len(b.pairs), 100)
	b.run()
}

func TestCommutedGivesTheSameValue(t *testing.T) {
	b := newBench(t)
	for _, in := range b.instances([2]string{"rdi", "rsi"}, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) {
		other, flags := b.rewrites.Commuted(in), allFlags
		if i, j, ok := b.CommutableOperands(in.Op); ok && isBaseline(in.Op.Name) {
			other, flags = in.Clone(), carryFlags
			other.Operands[i].Reg, other.Operands[j].Reg = in.Operands[j].Reg, in.Operands[i].Reg
		}
		if other == nil {
			continue
		}
		// Above a narrow result stay the bits of the tied source, which are no part of it.
		was, is := b.asTied(in), b.asTied(other)
		if result := in.Operands[0]; result.IsDef() && b.RegBits(result.Reg) < 32 {
			extend := b.Instr(fmt.Sprint("MOVZX32rr", b.RegBits(result.Reg)), mir.Def(b.R("eax")), mir.Use(result.Reg))
			was, is = append(was, extend), append(is, extend.Clone())
		}
		b.pairs = append(b.pairs, pair{was, is, flags})
	}
	require.Greater(t, len(b.pairs), 3*16+20)
	b.run()
}

// isBaseline reports whether an opcode on general registers runs on any x86-64.
func isBaseline(opcode string) bool {
	return !strings.Contains(opcode, "_") && !strings.HasPrefix(opcode, "ADCX") && !strings.HasPrefix(opcode, "ADOX") &&
		!strings.HasPrefix(opcode, "CTEST")
}

func TestKeepingFlagsGivesTheSameValueAndKeepsThem(t *testing.T) {
	b := newBench(t)
	for _, in := range b.instances([2]string{"rdi", "rsi"}, 1) {
		if quiet := b.rewrites.KeepingFlags(in); quiet != nil {
			restore := b.Instr("MOV64rr", mir.Def(b.R("rax")), mir.Use(b.R("rdi")))
			b.pairs = append(b.pairs,
				pair{[]*mir.Instr{in}, []*mir.Instr{quiet}, 0},
				pair{[]*mir.Instr{b.Instr("NOOP")}, []*mir.Instr{quiet.Clone(), restore}, allFlags})
		}
	}
	require.Len(t, b.pairs, 6)
	b.run()
}

func TestForFoldingGivesTheSameFlags(t *testing.T) {
	b := newBench(t)
	folds := backend.Open(x86.Hooks(b.Target)).Folds
	for _, sources := range [][2]string{{"rdi", "rdi"}, {"rdi", "rsi"}} {
		for _, in := range b.instances(sources, 1) {
			if other := folds.ForFolding(in); other != nil {
				b.pairs = append(b.pairs, pair{[]*mir.Instr{in}, []*mir.Instr{other}, allFlags &^ adjustFlag})
			}
		}
	}
	require.Len(t, b.pairs, 4)
	b.run()
}
