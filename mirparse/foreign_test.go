package mirparse_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

func lenient(triple, text string) (*mir.Module, error) {
	return mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: triple, Lenient: true}})
}

func document(header string, lines ...string) string {
	return "---\nname:            f\n" + header + "body:             |\n  bb.0:\n    " + strings.Join(lines, "\n    ") + "\n...\n"
}

func printed(t *testing.T, m *mir.Module) string {
	var text strings.Builder
	require.NoError(t, mirprint.Print(&text, m, mirprint.AsWritten))
	return text.String()
}

// foreignLines are instructions of some other LLVM, and what our passes must say they lack.
var foreignLines = [][2]string{
	{"%0:gr32 = WIDGET $edi, 1", "the instruction WIDGET"},
	{"$gear3 = COPY $edi", "the register $gear3"},
	{"%0:gears = COPY $edi", "the class gears"},
	{"undef %0.tooth:gr64 = COPY $edi", "sub-register index tooth"},
	{"%0:gr64 = SUBREG_TO_REG 0, $edi, %subreg.tooth", "sub-register index"},
	{"%0:gr64 = SUBREG_TO_REG 0, $edi, 6", "sub-register index"},
	{"$eax = nsw quiet nuw ADD32rr $eax, $edi, implicit-def $eflags", "the flag quiet"},
	{"oiled renamable $eax = COPY killed rusty $edi", "the flag oiled"},
	{"$eax = ADD32rr $eax, $edi", "for LLVM 22"},
	{"$eax = MOV32ri target-flags(x86-plt, x86-gear) &g + 4", "the flag x86-gear"},
	{`$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (volatile "slow" load (s32), colour 3)`, "colour 3"},
	{"$eax = MOV32ri target-flags(<unknown>) &g", "the flag"},
	{"CALL64r $rax, csr_gear, implicit $rsp, implicit $ssp", "csr_gear"},
	{"RET64 implicit $eax, gear-id 7", "gear-id 7"},
	{"CFI_INSTRUCTION gear_window 1, 2", "gear_window 1"},
	{`INLINEASM &"", 1 /* sideeffect attdialect */, 1234569 /* reguse:GR32 */, $eax`, "the class"},
	{"%0:_(s32) = G_WIDGET %0, %0(s32)(tied-def 0)", "G_WIDGET"},
	{"%0:_(<2 x i32>) = G_WIDGET intrinsic(@llvm.gear.turn), .mesh_3, 5 /* five */", "G_WIDGET"},
	{"gear $eax, CustomRegMask($rbx,$gear1,$rax)", "the instruction gear"},
}

func TestLenientReadingKeepsWhatOurTablesLack(t *testing.T) {
	pass, _ := passes.Lookup("dead-mi-elimination")
	for _, c := range foreignLines {
		text := document("", strings.Replace(c[0], "(s32)(tied-def 0)", "(tied-def 0)(s32)", 1))
		m, err := lenient("x86_64", strings.Replace(text, " = ", "   =  ", 1))
		require.NoError(t, err, c[0])
		assert.Equal(t, text, printed(t, m))
		_, err = passes.Pipeline{}.Run(m)
		assert.NoError(t, err, c[0])
		_, err = passes.Pipeline{Passes: []passes.Pass{pass}}.Run(m)
		assert.ErrorContains(t, err, c[1])
	}
}

func TestLenientReadingKeepsHeaders(t *testing.T) {
	for _, header := range []string{
		"gears:           [ 1, 2 ]\nalignment:       16\nhasEHCatchret:   false\n",
		"box:\n  inner:           'a b'\n  list:\n    - { x: 1 }\nfailsVerification: false\nmachineMetadataNodes: []\n",
		"frameInfo:\n  oil:             3\n",
		"padded:        oddly\n",
		"frameInfo:\n  hasCalls:        false\n  savePoint:       '%bb.0'\n  restorePoint:    ''\n",
		"stack:\n  - { id: 0, size: 4, colour: red, stack-id: gearbox }\n  - { id: 1, size: 4 }\n",
	} {
		text := document(header, "RET64")
		m, err := lenient("x86_64", text)
		require.NoError(t, err, header)
		assert.Equal(t, text, printed(t, m))
	}
}

func TestAWholeTargetMayBeUnknown(t *testing.T) {
	text := document("tracksRegLiveness: true\n", "liveins: $r4\n  ", "%0:gpr = COPY $r4", "%1:gpr = ADD16rr %0, %0", "%2:_(p0) = G_INTTOPTR %1", "RET implicit %1")
	m, err := lenient("gear-unknown-elf", text)
	require.NoError(t, err)
	assert.Equal(t, text, printed(t, m))
	_, err = passes.Pipeline{}.Run(m)
	assert.NoError(t, err)
}

func TestLenientReadingStillFindsWhatIsWrongAnywhere(t *testing.T) {
	for line, message := range map[string]string{
		"WIDGET %bb.7":        "no block bb.7",
		"WIDGET %stack.1":     "%stack.1 is not defined",
		"WIDGET new(%0:gr32)": "not an operand",
		"WIDGET %0:gears":     "%0 is read, but never defined",
	} {
		m, err := lenient("x86_64", document("tracksRegLiveness: true\n", line))
		if err == nil {
			_, err = passes.Pipeline{}.Run(m)
		}
		assert.ErrorContains(t, err, message)
	}
}

func TestOurPassesAddNoKeyThatAnOlderLLVMLacks(t *testing.T) {
	m, err := lenient("x86_64", document("tracksRegLiveness: true\n", "%0:gr32 = MOV32ri 1", "$eax = COPY %0", "RET 0, $eax"))
	require.NoError(t, err)
	var p passes.Pipeline
	for _, name := range []string{"phi-node-elimination", "regallocfast", "prologepilog"} {
		pass, _ := passes.Lookup(name)
		p.Passes = append(p.Passes, pass)
	}
	_, err = p.Run(m)
	require.NoError(t, err)
	assert.NotRegexp(t, "isSSA|noVRegs|isCalleeSavedInfoValid", printed(t, m))
}

func FuzzLenient(f *testing.F) {
	for _, c := range foreignLines {
		f.Add(document("gears: [ 1 ]\n", c[0]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := lenient("x86_64", text); err == nil {
			_, err := lenient("x86_64", printed(t, m))
			assert.NoError(t, err, "our print does not read back")
		}
	})
}
