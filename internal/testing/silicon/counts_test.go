package silicon

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestCounts checks the table in docs/meanings.md. MIRRUN_UPDATE=1 rewrites it.
func TestCounts(t *testing.T) {
	t.Parallel()
	const page = "../../../docs/meanings.md"
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	for files, title := range map[string]string{"x86": "x86-64", "aarch64": "AArch64", "riscv": "RISC-V", "generic": "Generic code"} {
		all, meant, compared := counter{}, counter{}, counter{}
		for _, m := range append(machines(), genericMachine()) {
			if m.files == files {
				m.open(t)
				names := m.withMeaning(t)
				all.add(m.opcodes(t))
				meant.add(names)
				compared.add(m.testable(t, names))
			}
		}
		want := fmt.Sprintf("| %s | %s | %s | %s |", title, all, meant, compared)
		row := regexp.MustCompile(`(?m)^\| ` + title + ` \| \d.*`)
		if os.Getenv("MIRRUN_UPDATE") != "" {
			text = row.ReplaceAllLiteral(text, []byte(want))
			require.NoError(t, os.WriteFile(page, text, 0o666))
		}
		assert.Equal(t, want, string(row.Find(text)), "MIRRUN_UPDATE=1 updates %s", page)
	}
}

// A counter is a set of opcodes and intrinsics.
type counter map[string]bool

func (c counter) add(names []string) {
	for _, name := range names {
		c[name] = true
	}
}

func (c counter) String() string {
	intrinsics := 0
	for name := range c {
		if strings.HasPrefix(name, "llvm.") {
			intrinsics++
		}
	}
	text := fmt.Sprint(len(c) - intrinsics)
	if at := len(text) - 3; at > 0 {
		text = text[:at] + "," + text[at:]
	}
	if intrinsics > 0 {
		text += fmt.Sprintf(", and %d intrinsics", intrinsics)
	}
	return text
}
