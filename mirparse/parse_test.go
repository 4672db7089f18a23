package mirparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

var x86 = mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}}

func parse(text string) (*mir.Module, error) { return mirparse.Parse("t.mir", []byte(text), x86) }

func print(t require.TestingT, m *mir.Module, style mirprint.Style) string {
	var out strings.Builder
	require.NoError(t, mirprint.Print(&out, m, style))
	return out.String()
}

func withBody(lines ...string) string {
	return "name: f\nbody: |\n  bb.0:\n    " + strings.Join(lines, "\n    ") + "\n"
}

func TestOperandsAreTyped(t *testing.T) {
	m, err := parse(withBody("%7:gr32 = ADD32ri killed %sum:gr32, -5, implicit-def dead $eflags"))
	require.NoError(t, err)
	f := m.Function("f")
	in := f.Entry().First()
	assert.Equal(t, "ADD32ri", in.Op.Name)
	assert.Equal(t, "t.mir:4:15", m.Source.Position(in.Pos).String())
	assert.Equal(t, 7, f.VReg(in.Operands[0].Reg).Number)
	assert.Equal(t, "%sum", f.RegName(in.Operands[1].Reg))
	def, tied := in.Operands[1].TiedDef()
	assert.True(t, tied && def == 0)
	assert.Equal(t, int64(-5), in.Operands[2].Imm)
	assert.Equal(t, mir.Define|mir.Implicit|mir.Dead, in.Operands[3].Flags)
}

func TestSuccessorsAreInferred(t *testing.T) {
	m, err := parse(withBody("JCC_1 %bb.2, 4, implicit $eflags", "bb.1:", "RET64", "bb.2:", "JMP_1 %bb.1"))
	require.NoError(t, err)
	var edges []string
	for b := range m.Functions[0].Blocks() {
		for _, e := range b.Succs() {
			edges = append(edges, fmt.Sprint(b, ">", e.To))
		}
	}
	assert.Equal(t, []string{"%bb.0>%bb.2", "%bb.0>%bb.1", "%bb.2>%bb.1"}, edges)
}

// In each case « marks where the one error must point.
func TestErrors(t *testing.T) {
	for _, c := range []struct{ text, message, fix string }{
		{withBody("$eax = «MOV32r 1"), "x86 has no instruction MOV32r", "did you mean MOV32r"},
		{withBody("«RETQ"), "no instruction RETQ", "now called RET64"},
		{withBody("«JNE_1 %bb.0"), "no instruction JNE_1", "JCC_1, and takes the condition code 5"},
		{withBody("CALL64pcrel32 target-flags«() &f"), "list of target flags is empty", ""},
		{"name: f\nmachineFunctionInfo:\n  amxProgModel: «Non\n", "cannot be", "did you mean None?"},
		{withBody("«$eaz = MOV32ri 1", "RET64 $eaz"), "x86 has no register $eaz", "did you mean $eax?"},
		{withBody("«$xzr = IMPLICIT_DEF"), "no register $xzr", "belongs to aarch64"},
		{withBody("%0:«gr33 = IMPLICIT_DEF", "RET64 %0"), "no register class or bank gr33", "did you mean gr32?"},
		{withBody("«%0 = MOV32ri 1"), "%0 has no register class", "define it as %0:gr32"},
		{withBody("«%eax = MOV32ri 1"), "%eax has no register class", "write $eax"},
		{withBody("%0:gr32 = COPY %0:«gr64"), "declared as gr64 here, but as gr32 before", ""},
		{withBody("%0:gr32 = COPY «..."), `expected an operand, found "..."`, ""},
		{withBody("$eax = MOV32ri «99999999999999999999"), "too large", ""},
		{withBody("$eax = MOV32ri 1 «2"), `expected "," or the end of the line`, ""},
		{withBody("«# copy"), "comments in a body start with ;", ""},
		{withBody("JMP_1 «%bb.4", "JMP_1 %bb.4"), "no block bb.4", ""},
		{withBody("«bb.0:"), "bb.0 is defined twice", ""},
		{withBody("RET64", "«liveins: $eax"), "must come before", ""},
		{withBody("$rax = LEA64r «%stack.1, 1, $noreg, 0, $noreg"), "%stack.1 is not defined", "id: 1 under stack:"},
		{withBody("CALL64pcrel32 «@g"), "@g is not declared", ""},
		{withBody("RET64 debug-location «!4"), "!4 is not defined", ""},
		{withBody("BUNDLE «{", "RET64"), "this bundle has no }", ""},
		{withBody("RET64 :: (load (s32) «into stack)"), `expected "from"`, ""},
		{withBody("RET64 :: (load (s32), align «3)"), "power of two", ""},
		{withBody("RET64 «$eax(tied-def 3)"), "no operand 3", ""},
		{"name: f\n«trackRegLiveness: true\n", "is not a key here", "did you mean tracksRegLiveness?"},
		{"name: f\nlegalized: «maybe\n", "expected true or false", ""},
		{"name: f\nstack:\n  - «{ id: 0 }\n", "size: is missing", ""},
		{"name: f\nliveins:\n  - { reg: '«$edj' }\n", "no register $edj", ""},
		{"name: f\nstack: «[ { id: 0, size: 4 }\n", "never closed", ""},
		{"name: f\nbody:«\n  bb.0:\n    RET64\n", "must be introduced by |", "body: |"},
		{"name: f\nbody: |\n  bb.0:\n«\tRET64\n", "a tab cannot indent", "spaces"},
		{"name: f\n---\n«name: f\n", "already a function", ""},
		{"--- |\n  define void @fun() { ret void }\n...\nname: «fum\n", `no function called "fum"`, "did you mean fun?"},
		{"name: f\nmachineFunctionInfo: " + strings.Repeat("[", 199) + "«" + strings.Repeat("[", 1e6), "nests more than 200", ""},
	} {
		t.Run(c.message, func(t *testing.T) {
			before, after, _ := strings.Cut(c.text, "«")
			_, err := parse(before + after)
			var found mir.Diagnostics
			require.ErrorAs(t, err, &found)
			require.Len(t, found, 1, "%v", err)
			assert.Equal(t, mir.Pos(len(before)+1), found[0].Pos, "%v", err)
			assert.Contains(t, found[0].Message, c.message)
			assert.Contains(t, found[0].Fix, c.fix)
		})
	}
}

func TestParsingGoesOnAfterAnError(t *testing.T) {
	m, err := parse("bogus: 1\n" + withBody("NOPE", "$eax = MOV32ri $nope", "RET64") + "---\nname: g\n")
	var found mir.Diagnostics
	require.ErrorAs(t, err, &found)
	var lines []int
	for _, d := range found {
		lines = append(lines, d.Position().Line)
	}
	assert.Equal(t, []int{1, 5, 6}, lines)
	require.Len(t, m.Functions, 1)
	assert.Equal(t, "g", m.Functions[0].Name)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# café\n--- |\n  define void @\"é\"() { ret void }\n...\n---\nname: é\nbody: |\n  bb.0:\n    RET64 ; naïve\n"
	m, err := parse(clean)
	require.NoError(t, err)
	want := print(t, m, mirprint.AsWritten)
	head, tail, _ := strings.Cut(clean, "...")
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":             "\uFEFF" + clean,
		"no last newline": strings.TrimSuffix(clean, "\n"),
		"trailing spaces": head + strings.ReplaceAll("..."+tail, "\n", " \t\n"),
	} {
		m, err := parse(text)
		require.NoError(t, err, name)
		assert.Equal(t, want, print(t, m, mirprint.AsWritten), name)
	}
}

func TestChoiceOfTarget(t *testing.T) {
	const run, ir = "# RUN: llc -run-pass=none \\\n# RUN:   -mtriple riscv64 -mattr=+v %s\n", "--- |\n  target triple = \"aarch64\"\n...\n"
	for _, c := range []struct{ text, flag, want string }{
		{run, "", "riscv"}, {run + ir, "", "aarch64"}, {run + ir, "armv7", "arm"},
	} {
		m, err := mirparse.Parse("t.mir", []byte(c.text), mirparse.Options{Target: targets.Spec{Triple: c.flag}})
		require.NoError(t, err)
		assert.Equal(t, c.want, m.Target.Name())
		assert.Equal(t, c.want == "riscv", m.Target.HasFeature("v"))
	}
}
