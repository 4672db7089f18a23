package abi_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

var someTypes = strings.Split("i1|i8|i16|i24|i32|i32|i48|i64|i64|i96|i128|i128|i256|ptr|half|float|float|double|double|fp128|"+
	"<4 x i32>|<2 x i32>|<2 x float>|<4 x i8>|<3 x float>|<8 x i32>|<2 x double>|<1 x i64>|<8 x i1>|"+
	"{ i64, i64 }|{ i8, double }|{ float, float, float }|{ i32, i128 }|[2 x i64]|[4 x float]|[3 x double]|[3 x i32]|[9 x i64]", "|")

// A world is a target and its convention.
type world struct {
	*abi.Convention
	target *targets.Target
}

func worldOf(t *testing.T, triple, features string) world {
	target, err := targets.New(targets.Spec{Triple: triple, Features: features})
	require.NoError(t, err)
	c, err := abi.For(&mir.Module{Target: target}, target)
	require.NoError(t, err)
	return world{c, target}
}

func (w world) assign(t *testing.T, declaration string) (*abi.Call, error) {
	index, errs := irindex.Scan("declare " + declaration)
	require.Empty(t, errs)
	s, err := abi.SignatureOf(index.Global("f").Function)
	require.NoError(t, err)
	return w.Assign(s)
}

// places returns the registers in order, and the stack offsets.
func (w world) places(values ...abi.Value) (regs []string, offsets []int) {
	for _, v := range values {
		pieces := v.Pieces
		if v.Pointer != nil {
			pieces = []abi.Piece{*v.Pointer}
		} else if v.OnStack {
			offsets = append(offsets, int(v.Offset))
		}
		for _, p := range pieces {
			if p.InMemory {
				offsets = append(offsets, int(p.Offset))
			} else {
				regs = append(regs, w.target.RegName(p.Reg))
			}
		}
	}
	slices.Sort(offsets)
	return slices.Compact(regs), slices.Compact(offsets)
}

func matches(pattern, text string) (found []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}

// draw returns a random function, which stores each of its arguments, and its declaration.
func draw(r *rand.Rand, types []string) (declaration, body string) {
	pick := func() (typ, extension string) {
		if typ = types[r.IntN(len(types))]; typ[0] == 'i' {
			extension = []string{"", "signext", "zeroext"}[r.IntN(3)]
		}
		return typ, extension
	}
	var params []string
	for i := range r.IntN(16) {
		typ, attribute := pick()
		if typ == "ptr" && r.IntN(2) == 0 {
			attribute = fmt.Sprintf("byval([%d x i8]) align %d", 1+r.IntN(40), 1<<r.IntN(5))
		}
		params = append(params, fmt.Sprintf("%s %s %%a%d", typ, attribute, i))
		body += fmt.Sprintf("  store volatile %s %%a%d, ptr @g\n", typ, i)
	}
	result, extension := pick()
	return fmt.Sprintf("%s %s %s @f(%s)", []string{"", "", "", "fastcc"}[r.IntN(4)], extension, result, strings.Join(params, ", ")),
		fmt.Sprintf("%s  %%r = load volatile %s, ptr @g\n  ret %[2]s %%r\n", body, result)
}

func TestPlacesAreThoseOfLLC(t *testing.T) {
	llc := harness.Tool(t, "llc")
	for _, machine := range []string{
		"x86_64-linux-gnu ", "x86_64-apple-macosx +avx", "aarch64-linux-gnu ", "arm64-apple-macosx ",
		"riscv64 ", "riscv64 +d", "riscv32 ", "riscv32 +f", "riscv32 +d,+zfh", "riscv32 +e",
	} {
		t.Run(machine, func(t *testing.T) {
			t.Parallel()
			triple, features, _ := strings.Cut(machine, " ")
			w, r, types := worldOf(t, triple, features), rand.New(rand.NewPCG(1, 1)), someTypes
			if strings.HasPrefix(triple, "x86") {
				types = append(slices.Clip(types), "x86_fp80")
			}
			var calls []*abi.Call
			var declarations []string
			module := "@g = external dso_local global [128 x i8]\n"
			for len(calls) < 40 {
				declaration, body := draw(r, types)
				if call, err := w.assign(t, declaration); err == nil {
					module += fmt.Sprintf("define %s {\n%s}\n", strings.Replace(declaration, "@f", fmt.Sprint("@f", len(calls)), 1), body)
					calls, declarations = append(calls, call), append(declarations, declaration)
				}
			}
			cmd := exec.Command(llc, "-mtriple="+triple, "-mattr="+features, "-stop-before=finalize-isel", "-o", "-")
			cmd.Stdin = strings.NewReader(module)
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
			functions := strings.Split(string(out), "\nname: ")[1:]
			require.Len(t, functions, len(calls))
			for i, text := range functions {
				arguments := calls[i].Arguments
				results, _ := w.places(calls[i].Result)
				if calls[i].Result.Pointer != nil {
					arguments, results = append([]abi.Value{calls[i].Result}, arguments...), nil
					if r := calls[i].PointerReg; r != mir.NoReg {
						results = []string{w.target.RegName(r)}
					}
				}
				regs, offsets := w.places(arguments...)
				assert.Equal(t, matches(`reg: '\$(\w+)', virtual-reg`, text), regs, declarations[i])
				var want []int
				for _, offset := range matches(`type: default, offset: (\d+)`, text[strings.Index(text, "fixedStack:"):strings.Index(text, "\nstack:")]) {
					n, _ := strconv.Atoi(offset)
					want = append(want, n)
				}
				// llc may have one object for two neighbouring slots.
				assert.Subset(t, offsets, want, declarations[i])
				assert.Equal(t, len(want) == 0, len(offsets) == 0, declarations[i])
				if returned := matches(`RET\w*(.*)`, text)[0]; !strings.Contains(returned, "%") {
					assert.Equal(t, matches(`\$(\w+)`, returned), results, declarations[i])
				}
			}
		})
	}
}

func (w world) show(v abi.Value) string {
	var shown []string
	for _, p := range v.Pieces {
		place := w.target.RegName(p.Reg)
		if p.InMemory {
			place = fmt.Sprintf("[%d]", p.Offset)
		}
		shown = append(shown, fmt.Sprintf("%s=%d+%d%s", place, p.Start, p.Bits, []string{"", " zero", " sign", " ones"}[p.Extension]))
		if p.Extension != abi.Any {
			shown[len(shown)-1] += strconv.Itoa(p.Extended)
		}
	}
	return strings.Join(shown, ", ")
}

func TestExtensionsAndUnnamedArguments(t *testing.T) {
	for _, c := range []struct{ triple, features, declaration, unnamed, want string }{
		{"x86_64", "", "signext i8 @f(i8 signext, i48 zeroext)", "", "al=0+8; edi=0+8 sign32; rsi=0+48 zero64"},
		{"x86_64", "", "zeroext i1 @f(i1)", "", "al=0+1 zero8; edi=0+1"},
		{"aarch64", "", "zeroext i16 @f(i1, i128)", "", "w0=0+16 zero32; w0=0+1 zero8; x2=0+64, x3=64+64"},
		{"arm64-apple-macosx", "", "i32 @f(ptr, ...)", "double", "w0=0+32; x0=0+64; [0]=0+64"},
		{"riscv64", "+d", "signext i32 @f(half, ...)", "double", "x10=0+32 sign64; f10_f=0+16 ones32; x10=0+64"},
		{"riscv64", "+d", "i32 @f(ptr, ...)", "fp128", "x10=0+32; x10=0+64; x12=0+64, x13=64+64"},
		{"riscv32", "+d", "double @f(ptr, ...)", "double", "f10_d=0+64; x10=0+32; x12=0+32, x13=32+32"},
	} {
		w := worldOf(t, c.triple, c.features)
		call, err := w.assign(t, c.declaration)
		require.NoError(t, err)
		shown := []string{w.show(call.Result)}
		for _, v := range call.Arguments {
			shown = append(shown, w.show(v))
		}
		if c.unnamed != "" {
			p, err := abi.ParseParam(c.unnamed, nil)
			require.NoError(t, err)
			v, err := call.Append(p)
			require.NoError(t, err)
			shown = append(shown, w.show(v))
		}
		assert.Equal(t, c.want, strings.Join(shown, "; "), c.declaration)
	}
}

// words is memory that is read and written by whole words.
type words map[uint64]uint64

func (w words) Load(address uint64, _ int) uint64         { return w[address] }
func (w words) Store(address uint64, _ int, value uint64) { w[address] = value }

func TestListsPassWideArgumentsByAddress(t *testing.T) {
	wide, err := irconst.ParseType("fp128")
	require.NoError(t, err)
	for triple, want := range map[string][]uint64{"riscv32": {0x500, 0x600}, "riscv64": {0x110, 0x120}} {
		memory := words{0x108: 0x500, 0x10c: 0x600}
		list := worldOf(t, triple, "").ListFrom(memory, 0x108)
		assert.Equal(t, want, []uint64{list.Next(memory, wide), list.Next(memory, wide)}, triple)
	}
}

func TestRefusesByName(t *testing.T) {
	w := worldOf(t, "aarch64", "+sve")
	for _, typ := range []string{"<vscale x 4 x i32>", "[1000000 x i8]", "[99999999999 x {}]"} {
		_, err := w.assign(t, "void @f("+typ+")")
		assert.EqualError(t, err, "the type "+typ+" is not handled")
	}
}
