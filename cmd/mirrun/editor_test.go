package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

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
