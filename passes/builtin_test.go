package passes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/passes"
)

// TestExpectations runs each testdata/mir/PASS/NAME.mir through PASS and compares
// the output with NAME.expected.
func TestExpectations(t *testing.T) {
	files, err := filepath.Glob("../testdata/mir/*/*.mir")
	require.NoError(t, err)
	tested := map[string]bool{"none": true}
	for _, file := range files {
		pass := filepath.Base(filepath.Dir(file))
		tested[pass] = true
		t.Run(pass+"/"+filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			var out strings.Builder
			args := []string{"-run-pass", pass, file, "-expect", strings.TrimSuffix(file, ".mir") + ".expected"}
			status := cli.Main(cli.Invocation{Args: args, Stdout: &out, Stderr: &out, Getenv: os.Getenv})
			assert.Zero(t, status, "%s", &out)
		})
	}
	for _, pass := range passes.Builtin() {
		assert.True(t, tested[pass.Name], "testdata/mir has no test of %s", pass.Name)
	}
}

func TestLookup(t *testing.T) {
	for _, want := range passes.Builtin() {
		got, ok := passes.Lookup(want.Name)
		assert.True(t, ok)
		assert.Equal(t, want.Description, got.Description)
	}
	_, ok := passes.Lookup("xray")
	assert.False(t, ok)
}
