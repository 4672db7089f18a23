package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/shell"

	"github.com/mirrun/mirrun/internal/cli"
)

const root = "../../"

// noVariables keeps a developer's settings, such as MIRRUN_LLC, from the tests.
func noVariables(string) string { return "" }

func runMirrun(t testing.TB, dir string, args ...string) string {
	t.Helper()
	var out strings.Builder
	status := cli.Main(cli.Invocation{Args: args, Stdout: &out, Stderr: &out, Dir: dir, Getenv: noVariables})
	assert.Zero(t, status, "mirrun %s\n%s", strings.Join(args, " "), &out)
	return out.String()
}

func page(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(root + name)
	require.NoError(t, err)
	return string(text)
}

// TestDocumentedCommandsRun runs the commands in the docs' sh blocks, in order.
func TestDocumentedCommandsRun(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```")
	commands := regexp.MustCompile(`(?m)^(?:go run \./cmd/)?mirrun ([^#\n]*)`)
	for _, name := range pages(t) {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir+"/testdata", os.DirFS(root+"testdata")))
			examples := commands.FindAllStringSubmatch(strings.Join(blocks.FindAllString(page(t, name), -1), "\n"), -1)
			require.True(t, examples != nil || name != "README.md")
			for _, example := range examples {
				words, err := shell.Fields(example[1], os.Getenv)
				require.NoError(t, err)
				runMirrun(t, dir, words...)
			}
		})
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	reference := ""
	for _, name := range pages(t) {
		reference += page(t, name)
	}
	help := runMirrun(t, "", "-h")
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z-]+)  +[A-Z]`).FindAllStringSubmatch(help, -1) {
		if command[1][0] != '-' {
			help += runMirrun(t, "", command[1], "-h")
		}
	}
	flags := regexp.MustCompile(`(?m)^  (-\S+)`).FindAllStringSubmatch(help, -1)
	require.NotEmpty(t, flags)
	for _, flag := range flags {
		assert.Regexp(t, "`"+flag[1]+"[ =`]", reference)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	links := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, name := range pages(t) {
		for _, link := range links.FindAllStringSubmatch(page(t, name), -1) {
			file, anchor := name, link[2]
			if link[1] != "" {
				file = path.Join(path.Dir(name), link[1])
			}
			if _, err := os.Stat(root + file); assert.NoError(t, err, name) && anchor != "" {
				assert.Contains(t, anchors(page(t, file)), anchor, "%s links to %s", name, file)
			}
		}
	}
}

// anchors returns the names by which a link reaches the headings of a page.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func pages(t *testing.T) []string {
	names, err := fs.Glob(os.DirFS(root), "docs/*.md")
	require.NoError(t, err)
	return append(names, "README.md")
}

func TestTutorialShowsTheExample(t *testing.T) {
	for _, name := range []string{"zero/zero.go", "zero/zero_test.go", "zero/testdata/and.mir", "xorzero/xorzero.go", "xorzero/testdata/flags.mir"} {
		assert.Contains(t, page(t, "docs/writing-a-pass.md"), page(t, "examples/"+name))
	}
	for _, name := range []string{"toy.yaml", "sum.mir"} {
		assert.Contains(t, page(t, "docs/machines.md"), page(t, "testdata/machines/"+name))
	}
}
