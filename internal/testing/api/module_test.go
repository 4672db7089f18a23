package api_test

import (
	"cmp"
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

// TestAnotherModuleRunsItsOwnPass builds the example's binary, and runs its tests with it, where
// internal packages are out of reach.
func TestAnotherModuleRunsItsOwnPass(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(root+"examples/xorzero")))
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
		{"run", ".", "test", "testdata"},
	} {
		command := exec.Command("go", args...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
}

// TestImportsRunDownTheTable holds the folders of internal to the table in docs/architecture.md.
func TestImportsRunDownTheTable(t *testing.T) {
	page, err := os.ReadFile(root + "docs/architecture.md")
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(page), "## Inside")
	rank, rows := map[string]int{}, map[string]string{}
	for i, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|.*").FindAllStringSubmatch(table, -1) {
		assert.DirExists(t, root+"internal/"+row[1])
		rank[row[1]], rows[row[1]] = i, row[0]
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports, Dir: root}, "./internal/...")
	require.NoError(t, err)
	for _, p := range loaded {
		folder, name := folderOf(p.PkgPath)
		assert.Contains(t, rows[folder], "`"+cmp.Or(name, folder)+"`", "the table lacks %s", p.PkgPath)
		for path := range p.Imports {
			if imported, _ := folderOf(path); imported != "" {
				assert.LessOrEqual(t, rank[folder], rank[imported], "%s imports %s, which is above it", p.PkgPath, path)
			}
		}
	}
}

// folderOf returns the first two names after internal in an import path of ours.
func folderOf(path string) (folder, name string) {
	rest, ok := strings.CutPrefix(path, module+"internal/")
	if !ok {
		return "", ""
	}
	names := append(strings.Split(rest, "/"), "")
	return names[0], names[1]
}
