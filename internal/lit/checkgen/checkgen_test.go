package checkgen

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

func doc(name string, lines ...string) string {
	return "---\nname: " + name + "\nbody: |\n  bb.0:\n    " + strings.Join(lines, "\n    ") + "\n...\n"
}

const llvmNote = "# NOTE: kept by utils/update_mir_test_checks.py\n"

func update(t *testing.T, test string, style Style, outputs ...Output) Rewrite {
	t.Helper()
	rewrite, err := Update(Test{Text: test}, outputs, style)
	require.NoError(t, err)
	return rewrite
}

func TestCarefulReplacesOnlyItsChecks(t *testing.T) {
	const kept = "# RUN: x \n# OTHER: a\n# COM: CHECK: b\n"
	got := update(t, kept+"# CHECK-NOT: old\n"+doc("f", ";", "; CHECK: old", "RET ; CHECK-NEXT: old"), Careful,
		Output{Text: doc("f", "%0:gr32 = COPY $edi", "RET %0")})
	require.Equal(t, kept+doc("f", ";", "; CHECK-LABEL: name: f", "; CHECK: [[COPY:%[0-9]+]]:gr32 = COPY $edi",
		"; CHECK-NEXT: RET [[COPY]]", "RET"), got.Text)
	require.Equal(t, "#"+ourNote, got.Note)
	require.Empty(t, update(t, got.Note+got.Text, Exact, Output{Text: doc("f", "RET")}).Note)
}

func TestVariables(t *testing.T) {
	var printed, want []string
	for i, c := range [][2]string{
		{"%0:_(s32) = G_CONSTANT i32 1", "[[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 1"},
		{"%1:_(s32) = G_FCONSTANT float 1.0", "[[C1:%[0-9]+]]:_(s32) = G_FCONSTANT float 1.0"},
		{"%10:_(s8), dead %2:_(s8) = G_UNMERGE_VALUES %1(s32)", "[[UV:%[0-9]+]]:_(s8), dead [[UV1:%[0-9]+]]:_(s8) = G_UNMERGE_VALUES [[C1]](s32)"},
		{"undef %3.lo:r = nsw ADD32 %10, %4", "undef [[ADD32_:%[0-9]+]].lo:r = nsw ADD32 [[UV]], %4"},
		{"%3.hi:r = OTHER %3", "[[ADD32_:%[0-9]+]].hi:r = OTHER [[ADD32_]]"},
		{"%4:r = LONG_NAME_PSEUDO", "[[LONG_NA:%[0-9]+]]:r = LONG_NAME_PSEUDO"},
		{"%5:r, $cc = tADD %4", "%5:r, $cc = tADD [[LONG_NA]]"},
		{"early-clobber %6:r = MUL %5", "early-clobber %6:r = MUL %5"},
		{"%7:_(s64) = nneg G_ZEXT %0", "%7:_(s64) = nneg G_ZEXT [[C]]"},
		{"BUNDLE {", "BUNDLE {"},
		{"  %8:r = tMOV %name", "  [[tMOV:%[0-9]+]]:r = tMOV %name"},
		{"}", "}"},
	} {
		printed, want = append(printed, c[0]), append(want, []string{"; CHECK: ", "; CHECK-NEXT: "}[min(i, 1)]+c[1])
	}
	got := update(t, doc("f", "RET"), Exact, Output{Text: doc("f", printed...)})
	require.Equal(t, doc("f", slices.Concat([]string{"; CHECK-LABEL: name: f"}, want, []string{"RET"})...), got.Text)

	got = update(t, doc("f", "; CHECK: [[X:%[0-9]+]]:_(s1) = samesign G_ICMP", "RET"), Exact, Output{Text: doc("f", printed...)})
	require.Contains(t, got.Text, "[[ZEXT:%[0-9]+]]:_(s64) = nneg")
}

func TestExactLayout(t *testing.T) {
	const twoBlocks = "  bb.0:\n    liveins: $a\n  \n    JMP\n  \n  bb.1:\n    RET\n\n...\n"
	const head = "---\nname: f\nbody: |\n"
	f, g := doc("f", "RET"), doc("g", "RET")
	checked := func(name, prefix string) string {
		return doc(name, "; "+prefix+"-LABEL: name: "+name, "; "+prefix+": RET", "RET")
	}
	for name, c := range map[string]struct {
		test    string
		outputs []Output
		want    string
		remark  string
	}{
		"blocks": {head + "  bb.0:\n  bb.1:\n...\n", []Output{{Text: head + twoBlocks}},
			head + "  ; CHECK-LABEL: name: f\n  ; CHECK: bb.0:\n  ; CHECK-NEXT:   liveins: $a\n  ; CHECK-NEXT: {{  $}}\n  ; CHECK-NEXT:   JMP\n" +
				"  ; CHECK-NEXT: {{  $}}\n  ; CHECK-NEXT: bb.1:\n  ; CHECK-NEXT:   RET\n  bb.0:\n  bb.1:\n...\n", ""},
		"split block": {doc("f", "liveins: $a", "; mine ", ";", "RET"), []Output{{Text: head + twoBlocks}},
			doc("f", "liveins: $a", "; mine", "; CHECK-LABEL: name: f", "; CHECK: liveins: $a", "; CHECK-NEXT: {{  $}}", "; CHECK-NEXT: JMP",
				"; CHECK-NEXT: {{  $}}", "; CHECK-NEXT: .1:", "; CHECK-NEXT: RET", "RET"), ""},
		"prefixes": {f + g, []Output{{[]string{"A", "ALL"}, f + g}, {[]string{"B", "ALL"}, f + doc("g", "TRAP")}},
			checked("f", "ALL") + doc("g", "; A-LABEL: name: g", "; A: RET", ";", "; B-LABEL: name: g", "; B: TRAP", "RET"), ""},
		"other numbers": {f, []Output{{Text: doc("f", "%1 = LI")}, {Text: doc("f", "%2 = LI")}},
			doc("f", "; CHECK-LABEL: name: f", "; CHECK: [[LI:%[0-9]+]] = LI", "RET"), ""},
		"outside":    {"# CHECK: warning\n" + f, []Output{{Text: "warning\n" + f}}, "# CHECK: warning\n" + checked("f", "CHECK"), ""},
		"added":      {f, []Output{{Text: f + g}}, checked("f", "CHECK"), "no checks for g, which only the output has"},
		"conflict":   {f + g, []Output{{Text: f + g}, {Text: f + doc("g", "TRAP")}}, checked("f", "CHECK") + g, "no checks for g:"},
		"not opened": {f + g[len("---\n"):], []Output{{Text: f + g}}, checked("f", "CHECK") + g[len("---\n"):], "no checks for g:"},
	} {
		t.Run(name, func(t *testing.T) {
			got := update(t, llvmNote+c.test, Exact, c.outputs...)
			require.Equal(t, llvmNote+c.want, got.Note+got.Text)
			require.Equal(t, got, update(t, got.Text, Exact, c.outputs...))
			require.Contains(t, strings.Join(got.Remarks, ""), c.remark)
			require.Equal(t, c.remark == "", len(got.Remarks) == 0)
		})
	}
}

func TestFixedStack(t *testing.T) {
	output := strings.Replace(doc("f", "RET"), "body", "fixedStack:\n  - { id: 0, \n      size: 4 }\nstack: []\nbody", 1)
	note := strings.Replace(llvmNote, "\n", " UTC_ARGS: --print-fixed-stack --version 5\n", 1)
	require.Equal(t, note+doc("f", "; CHECK-LABEL: name: f", "; CHECK: fixedStack:", "; CHECK-NEXT:   - { id: 0, ",
		"; CHECK-NEXT:       size: 4 }", "; CHECK: RET", "RET"), update(t, note+doc("f", "RET"), Exact, Output{Text: output}).Text)
}

func TestIR(t *testing.T) {
	const checks = "  ; CHECK-LABEL: name: f\n  ; CHECK: bb.0:\n  ; CHECK-NEXT:   RET\n"
	const start, end = "declare void @d()\ndefine void @f() {\n; ASM: ret\n", "entry:\n  ret void\n}\n"
	outputs := []Output{{Text: doc("f", "RET")}}
	for _, style := range []Style{Exact, Careful} {
		got, err := Update(Test{start + "  ; CHECK: old\n" + end, true}, outputs, style)
		require.NoError(t, err)
		require.Equal(t, Rewrite{Text: start + checks + end, Note: ";" + ourNote}, got)
	}
	got, err := Update(Test{`define void @"f"() { ret void }`, true}, outputs, Careful)
	require.NoError(t, err)
	require.Equal(t, `define void @"f"() { ret void }`+"\n"+checks, got.Text)
}

func TestUpdateRefuses(t *testing.T) {
	f, g := doc("f", "RET"), doc("g", "RET")
	for message, outputs := range map[string][]Output{
		"no prefix left for function f": {{Text: f}, {Text: doc("f", "NOOP")}},
		"different orders":              {{Text: f + g}, {Text: g + f}},
		"no machine function":           {{}},
	} {
		_, err := Update(Test{Text: f + g}, outputs, Careful)
		require.ErrorContains(t, err, message)
	}
	_, err := Update(Test{Text: strings.TrimSuffix(f, "...\n") + g}, []Output{{Text: f + g}}, Exact)
	require.ErrorContains(t, err, "no checks for g")
}

func TestCarefulChecksPassOutputAndCatchCuts(t *testing.T) {
	fileCheck := harness.Tool(t, "FileCheck")
	f, g := doc("f", "NOOP", "NOOP", "RET"), doc("fg", "RET")
	odd := doc("'a b'", `INLINEASM &"[[x]] {{}} {[[ %0 B: RUN: y"`, "%1:gr32 = RUN %1", "%10:gr32 = AB [%1]", "RET %1")
	for name, c := range map[string]struct {
		test    string
		outputs []Output
	}{
		"reordered":   {f + g, []Output{{[]string{"A"}, g + f}}},
		"shadowed":    {g + f, []Output{{[]string{"A"}, strings.Replace(g, "body", "stack: [{ name: f }]\nbody", 1) + f}}},
		"escapes":     {doc("'a b'", "RET"), []Output{{[]string{"A"}, odd}, {[]string{"B"}, odd}}},
		"no body":     {"---\nname: f", []Output{{[]string{"A"}, f}}},
		"no document": {"--- |\n  ; IR\n", []Output{{[]string{"A"}, f}}},
		"shared":      {f + g, []Output{{[]string{"C", "A"}, f + g}, {[]string{"C", "B"}, f + doc("fg", "NOOP")}}},
		"addresses":   {f, []Output{{[]string{"A"}, doc("f", "DBG <0x1a>")}, {[]string{"A"}, doc("f", "DBG <0x2b>")}}},
		"unused":      {f, []Output{{[]string{"A", "B"}, f}, {[]string{"B"}, f}}},
	} {
		t.Run(name, func(t *testing.T) {
			updated := update(t, c.test, Careful, c.outputs...).Text
			require.Equal(t, updated, update(t, updated, Careful, c.outputs...).Text)
			path := filepath.Join(t.TempDir(), "test.mir")
			require.NoError(t, os.WriteFile(path, []byte(updated), 0o600))
			for _, output := range c.outputs {
				check := func(lines []string) (string, error) {
					cmd := exec.Command(fileCheck, path, "--check-prefixes="+strings.Join(output.Prefixes, ","))
					cmd.Stdin = strings.NewReader(strings.Join(lines, "\n"))
					log, err := cmd.CombinedOutput()
					return string(log), err
				}
				lines := strings.Split(output.Text, "\n")
				log, err := check(lines)
				require.NoError(t, err, log)
				for i, line := range lines {
					if strings.HasPrefix(line, "    ") {
						_, err := check(slices.Concat(lines[:i], lines[i+1:]))
						require.Error(t, err, "without %q", line)
					}
				}
			}
		})
	}
}
