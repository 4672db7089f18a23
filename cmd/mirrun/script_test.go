package main

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"mirrun": main}) }

// TestScripts runs testdata/*.txtar. There, "exec mirrun" starts a process, and
// "exits" runs the same command line in this one, as a test runner would.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               addSample,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":     exits,
			"windows":   saveAsWindows,
			"same-mode": sameMode,
		},
	})
}

// addSample gives every script an f.mir.
func addSample(env *testscript.Env) error {
	return os.WriteFile(env.WorkDir+"/f.mir", []byte(`# RUN: llc -mtriple=x86_64-- -run-pass=none %s
---
name: f
body: |
  bb.3:
    NOOP
    RET64
...
`), 0o666)
}

// exits STATUS ARG... runs mirrun, with scriptPasses, and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := cli.Main(cli.Invocation{
		Args: args[1:], Stdin: strings.NewReader(""), Stdout: ts.Stdout(), Stderr: ts.Stderr(),
		Dir: ts.MkAbs("."), Getenv: ts.Getenv, Passes: scriptPasses(),
	})
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func scriptPasses() []passes.Pass {
	return []passes.Pass{
		{Name: "crash", Run: func(*mir.Function, *passes.Context) error { panic("lost") }},
		{Name: "refuse", Run: func(f *mir.Function, _ *passes.Context) error { return f.Errorf(mir.NoPos, "refused") }},
		{Name: "unprintable", Run: func(f *mir.Function, _ *passes.Context) error {
			f.Module.Functions[0] = nil
			return nil
		}},
		{Name: "settings", Run: func(f *mir.Function, c *passes.Context) error {
			c.Warnf(mir.NoPos, "level %d, cpu %s", c.OptLevel, f.Target.CPU())
			return nil
		}},
		{Name: "pop", Description: "Erase the first instruction", Run: func(f *mir.Function, _ *passes.Context) error {
			for in := range f.Instrs() {
				in.Erase()
				break
			}
			return nil
		}},
	}
}

// windows FILE gives FILE a byte order mark, CRLF line ends and no last one.
func saveAsWindows(ts *testscript.TestScript, _ bool, args []string) {
	text := "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(ts.ReadFile(args[0]), "\n"), "\n", "\r\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// same-mode A B checks that two files have the same type and permissions.
func sameMode(ts *testscript.TestScript, _ bool, args []string) {
	mode := func(name string) fs.FileMode {
		info, err := os.Lstat(ts.MkAbs(name))
		ts.Check(err)
		return info.Mode()
	}
	if a, b := mode(args[0]), mode(args[1]); a != b {
		ts.Fatalf("modes differ: %v and %v", a, b)
	}
}
