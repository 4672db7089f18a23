package xray_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

const (
	testdata = "../../../testdata/"
	x8664    = "-mtriple=x86_64-unknown-linux-gnu"
	aarch64  = "-mtriple=aarch64-unknown-linux-gnu"
	// lastPass is where llc stops and resumes: only emission comes after it.
	lastPass = "unpack-mi-bundles"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(testdata + name)
	require.NoError(t, err)
	return string(text)
}

func writeTemp(t *testing.T, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(contents), 0o666))
	return path
}

func tryMirrun(input string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = cli.Main(cli.Invocation{
		Args: append(args, "-"), Stdin: strings.NewReader(input), Stdout: &out, Stderr: &errs, Getenv: func(string) string { return "" },
	})
	return out.String(), errs.String(), status
}

func mirrun(t *testing.T, input string, args ...string) string {
	t.Helper()
	stdout, stderr, status := tryMirrun(input, args...)
	require.Zero(t, status, stderr)
	return stdout
}

// llvm pipes input through one of LLVM's programs.
func llvm(t *testing.T, tool, input string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(harness.Tool(t, tool), args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s %q\n%s", tool, args, &stderr)
	return string(out)
}

func mirBefore(t *testing.T, pass, ir string, flags ...string) string {
	t.Helper()
	return llvm(t, "llc", ir, append(flags, "-relocation-model=pic", "-stop-before="+pass)...)
}

func emit(t *testing.T, mir string, flags ...string) string {
	t.Helper()
	return llvm(t, "llc", mir, append(flags, "-relocation-model=pic", "-x=mir", "-start-before="+lastPass, "-filetype=obj")...)
}
