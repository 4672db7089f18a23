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

func TestUpdateReplacesOnlyItsChecks(t *testing.T) {
	const kept = "# RUN: x\n# OTHER: a\n# COM: CHECK: b\n"
	got, err := Update(kept+"# CHECK-NOT: old\n"+doc("f", "; CHECK: old", "RET ; CHECK-NEXT: old"),
		[]Output{{Text: doc("f", "%0:gr32 = COPY $edi", "RET %0")}})
	require.NoError(t, err)
	require.Equal(t, kept+doc("f", "; CHECK-LABEL: name: f", "; CHECK: [[COPY:%[0-9]+]]:gr32 = COPY $edi",
		"; CHECK-NEXT: RET [[COPY]]", "RET"), got)
}

func TestUpdateRefuses(t *testing.T) {
	f, g := doc("f", "RET"), doc("g", "RET")
	for message, outputs := range map[string][]Output{
		"no prefix left for function f": {{Text: f}, {Text: doc("f", "NOOP")}},
		"different orders":              {{Text: f + g}, {Text: g + f}},
		"no machine function":           {{}},
	} {
		_, err := Update(f+g, outputs)
		require.ErrorContains(t, err, message)
	}
}

func TestFileCheckPassesOutputAndCatchesCuts(t *testing.T) {
	fileCheck := harness.Tool(t, "FileCheck")
	f, g := doc("f", "NOOP", "NOOP", "RET"), doc("fg", "RET")
	odd := doc("'a b'", `INLINEASM &"[[x]] {{}} {[[ %0 B: RUN: y"`, "%1:gr32 = A %1", "%10:gr32 = A [%1]", "RET %1")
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
			updated, err := Update(c.test, c.outputs)
			require.NoError(t, err)
			again, err := Update(updated, c.outputs)
			require.NoError(t, err)
			require.Equal(t, updated, again)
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
