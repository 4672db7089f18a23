package api_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

// TestAnotherModuleRunsItsOwnPass builds the example where internal packages are out of reach.
func TestAnotherModuleRunsItsOwnPass(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(root+"examples/zero")))
	// The same requirements as ours, so that nothing has to be fetched.
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(root + name)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	clone, err := filepath.Abs(root)
	require.NoError(t, err)
	ours := strings.TrimSuffix(module, "/")
	for _, args := range [][]string{
		{"mod", "edit", "-module=example.org/zero", "-require=" + ours + "@v0.0.0", "-replace=" + ours + "=" + clone},
		{"test", "-vet=off", "."},
	} {
		command := exec.Command("go", args...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
}

// TestImportsRunDownTheTable holds the packages to the table in docs/architecture.md.
func TestImportsRunDownTheTable(t *testing.T) {
	page, err := os.ReadFile(root + "docs/architecture.md")
	require.NoError(t, err)
	rank := map[string]int{}
	for _, cell := range regexp.MustCompile("(?m)^\\| [*`].*?\\|").FindAllString(string(page), -1) {
		for _, name := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(cell, -1) {
			assert.DirExists(t, root+name[1])
			rank[module+name[1]] = len(rank) + 1
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports, Dir: root}, "./...")
	require.NoError(t, err)
	for _, p := range loaded {
		assert.NotZero(t, rank[p.PkgPath], "the table lacks %s", p.PkgPath)
		for path := range p.Imports {
			if rank[path] != 0 {
				assert.Less(t, rank[p.PkgPath], rank[path], "%s imports %s, which is above it", p.PkgPath, path)
			}
		}
	}
}
