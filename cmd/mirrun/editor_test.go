package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

// TestNeovim runs testdata/editor.lua in Neovim, set up as the manual says.
func TestNeovim(t *testing.T) {
	nvim, dir := harness.Editor(t), t.TempDir()
	manual, err := os.ReadFile("../../docs/editor.md")
	require.NoError(t, err)
	setUp := regexp.MustCompile("(?s)```lua\n(local mirrun.*?)```").FindSubmatch(manual)
	require.NotNil(t, setUp)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "init.lua"), setUp[1], 0o666))
	script, err := filepath.Abs("testdata/editor.lua")
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, nvim, "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-S", script, "-c", "cquit")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "MIRRUN_LLC=", "XDG_CACHE_HOME="+dir, "XDG_STATE_HOME="+dir, "XDG_CONFIG_HOME="+dir)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestEditorSettings(t *testing.T) {
	// opening returns what the server says of a function with one instruction.
	opening := func(options, instruction string) string {
		var in, out strings.Builder
		text := "# RUN: llc -mtriple=x86_64--\n---\nname: f\nbody: |\n  bb.0:\n    " + instruction + "\n"
		for _, message := range []string{
			`{"id":1,"method":"initialize","params":{"initializationOptions":` + options + `}}`,
			fmt.Sprintf(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"file:///f.mir","text":%q}}}`, text),
			`{"id":2,"method":"shutdown"}`,
		} {
			fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(message), message)
		}
		require.Zero(t, cli.Main(cli.Invocation{
			Args: []string{"lsp", "--stdio"}, Stdin: strings.NewReader(in.String()), Stdout: &out, Stderr: t.Output(),
			Getenv: func(string) string { return "" },
		}))
		return out.String()
	}
	assert.Contains(t, opening(`{}`, "FORKED"), "x86 has no instruction FORKED")
	assert.Contains(t, opening(`{"targetFile":"../../internal/machine/machinedesc/machines/cpu74.yaml"}`, "FORKED"), "cpu74 has no instruction FORKED")
	assert.Contains(t, opening(`{"targetFile":"missing.yaml"}`, "RET64"), "missing.yaml")
	assert.Contains(t, opening(`{"llc":"./missing"}`, "RET64"), "there is no program ./missing")
	assert.Contains(t, opening(fmt.Sprintf(`{"llc":%q}`, harness.OlderTool(t, "llc")), "FORKED"), `"diagnostics":[]`)
}
