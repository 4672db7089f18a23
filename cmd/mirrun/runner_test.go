//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
)

func outputOf(dir string, args ...string) string {
	var out strings.Builder
	cli.Main(cli.Invocation{Args: args, Stdout: &out, Stderr: &out, Dir: dir, Getenv: noVariables})
	return out.String()
}

func TestRunLinesFollowLit(t *testing.T) {
	const passes = "1 passed"
	for _, c := range []struct{ script, want string }{
		{`RUN: test "$eax ${ecx} $0 $12" = '$eax ${ecx} $0 $12' && test x$eax = 'x$eax'`, passes},
		{"RUN: a=1 b=\nRUN: for c in 2; do test $a$b$c${d-}${e:-3} = 123; done", passes},
		{`RUN: false; test $? = 1 && test $(echo $rax) = '$rax'`, passes},
		{"RUN: echo a # b # c && false", "status 1"},
		{"RUN: echo a # b | false", "status 1"},
		{"RUN: true # b; false", "status 1"},
		{`RUN: test a = a # a "b|c" note`, passes},
		{"RUN: true # it's a note", passes},
		{"RUN: true # it's | false", "quote"},
		{"RUN: true & wait", passes},
		{"XFAIL: *\nRUN: true && false & # note", "ends in &"},
		{"XFAIL: *\nRUN: false\nRUN: echo %{nope}", "line 3: %{nope} is not defined"},
		{"DEFINE: %{a} = %{b}\nDEFINE: %{b} = x\nRUN: echo %{a}", "only use those above"},
		{"DEFINE: %{a} = %%s\nRUN: test '%%{a} %{a} %%if %{{.*}}' = %'{'a'} %'s' %'if' %''{{.*}}'", passes},
		{"RUN: test %{s:basename}%{t:stem}%{fs-sep}%{fs-src-root} = a.mira.mir// -a /%:s = %s -a %/et = %t", passes},
		{"RUN: test %{s:real} -ef %s -a %{/S:real} -ef %p -a %{/t:regex_replacement} = %t", passes},
		{"RUN: printf 'a b' > %t && test x%{readfile:%t} = 'xa b'", passes},
		{"RUN: not grep %{readfile:%t} %s", "no such file"},
		{"RUN: echo %if true %{ a %} %else b %}", "takes the form"},
		{"RUN: test '%(linear) %(line + 1)' = '%(linear) 2'", passes},
		{"RUN: test a\\\nREQUIRES: sh\\\nRUN:b = ab\nREQUIRES: ell", passes},
		{"DEFINE: %{a} = x   \\\nDEFINE:    y\nRUN: test '%{a}' = 'x y'", passes},
		{"DEFINE: %{a} = x \\\nDEFINE:\nRUN: true", "is empty"},
		{"REQUIRES: moon\nRUN: true\nREDEFINE: %{a b} = x", "cannot name"},
		{"XFAIL: *\nRUN: true\nREDEFINE: %{a} = x", "not defined yet"},
		{"DEFINE: %{pathsep} = x\nRUN: true", "already defined"},
		{"REDEFINE: %{pathsep} = x\nRUN: test %{pathsep} = x", passes},
		{"REQUIRES: moon\nXFAIL: a &&\nRUN: true", "not a condition"},
		{"RUN: not --crash sh -c 'exit 200'", "did not crash"},
		{"RUN: not sh -c 'exit 200' && not --crash env A=1 sh -c 'kill -9 $$'", passes},
		{"RUN: not not sh -c 'kill -9 $$'", "crashed"},
		{"RUN: not not ./missing", "status 1"},
		{"RUN: export A=1 B=2; echo 3 | env -u A C=3 not env -i FileCheck %s\nCHECK: 4", passes},
		{`RUN: export A=1 B=2; env -u A C=3 sh -c 'test $A$B$C = 23'`, passes},
		{"RUN: echo 'test $1 = a' > %t && chmod +x %t && %t a && not %t b", passes},
	} {
		dir := t.TempDir()
		write(t, dir, "a.mir", c.script)
		out := outputOf(dir, "test", "a.mir")
		assert.Contains(t, out, c.want, c.script)
		assert.Equal(t, c.want != passes, strings.HasPrefix(out, "FAIL"), "%s\n%s", c.script, out)
	}
}

func TestTimeoutEndsGrandchildren(t *testing.T) {
	const llcLine = "RUN: mirrun -mtriple=x86_64 -run-pass=llc:machine-cse %S/f.mir"
	for name, c := range map[string]struct {
		test string
		args []string
	}{
		"command":      {"XFAIL: *\nRUN: %S/hang", []string{"test", "a.mir"}},
		"earlier line": {"RUN: sh -c 'sleep 60 >%S/pipe 2>&1 &'\nRUN: sleep 60", []string{"test", "a.mir"}},
		"llc's pass":   {llcLine, []string{"test", "-llc=./hang", "a.mir"}},
		"llc's facts":  {"REQUIRES: asserts\nRUN: true", []string{"test", "-llc=./hang", "a.mir"}},
		"reduce":       {"", []string{"reduce", "-mtriple=x86_64", "-test=./hang", "f.mir"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			pipe := filepath.Join(dir, "pipe")
			require.NoError(t, syscall.Mkfifo(pipe, 0o666))
			write(t, dir, "a.mir", c.test)
			write(t, dir, "f.mir", repeated)
			write(t, dir, "hang", "#!/bin/sh\nsleep 60 >'"+pipe+"' 2>&1 &\nwait\n")
			require.NoError(t, os.Chmod(filepath.Join(dir, "hang"), 0o777))
			reader, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
			require.NoError(t, err)
			defer reader.Close()
			assert.Contains(t, outputOf(dir, append(c.args, "-timeout=500ms")...), "timeout: ")
			reader.SetDeadline(time.Now().Add(30 * time.Second))
			_, err = io.ReadAll(reader) // which ends once no process holds the pipe
			assert.NoError(t, err)
		})
	}
}

func TestUpdateLosesNothing(t *testing.T) {
	const stale = "# RUN: mirrun -mtriple=x86_64 %s | FileCheck %s\n# CHECK: stale\n" + repeated
	update := func(first string) (out, after string) {
		dir := t.TempDir()
		write(t, dir, "a.mir", first+stale)
		write(t, dir, "old", first+stale)
		write(t, dir, "a.mir.in", "")
		write(t, dir, "a.expected", "")
		out = outputOf(dir, "test", "-update", "a.mir")
		text, err := os.ReadFile(filepath.Join(dir, "a.mir"))
		require.NoError(t, err)
		return out, strings.TrimPrefix(string(text), first)
	}

	// The shell opens this file itself, so it sees the user's in every run.
	out, after := update("# RUN: cmp - %S/old < %S/a.mir && cat %s.in $(dirname %s)/old %s >/dev/null && echo %s\n")
	assert.Contains(t, out, "1 updated")
	assert.Contains(t, after, "CHECK-LABEL")

	out, after = update("# RUN: echo '# mine' >> %S/a.mir\n")
	assert.Contains(t, out, "not updated: a.mir was changed meanwhile")
	assert.Equal(t, stale+strings.Repeat("# mine\n", 4), after) // once for each run through the test

	out, after = update("# RUN: echo mine >> %S/a.expected; echo new\n")
	assert.Contains(t, out, "not updated: a.expected was changed meanwhile")
	assert.Equal(t, stale, after)

	for _, name := range []string{"%s", "%S/a.mir"} {
		out, after = update("# RUN: not grep 'CHECK-[L]ABEL' " + name + "\n")
		assert.Contains(t, out, "not updated: line 1")
		assert.Equal(t, stale, after)
	}
}

func TestEachTestStartsInAnEmptyFolder(t *testing.T) {
	const tool = "mirrun -mtriple=x86_64 %S/f.in"
	for _, first := range []string{tool + " -o /dev/null", tool + " -o left", tool + " >left", "chmod 500 .", "rmdir %T", "touch left"} {
		dir, temp := t.TempDir(), t.TempDir()
		t.Setenv("TMPDIR", temp)
		write(t, dir, "f.in", repeated)
		write(t, dir, "a.mir", "RUN: "+first+"\n")
		write(t, dir, "b.mir", "RUN: ls -ld . | grep ^drwx && ls -A | not grep .\n")
		write(t, dir, "c.mir", "RUN: "+tool+" -o /dev/null\n")
		assert.Equal(t, "3 passed\n", outputOf(dir, "test", "-j1", "."), first)
		left, err := os.ReadDir(temp)
		require.NoError(t, err)
		assert.Empty(t, left, first)
	}
}

func TestToolsSeeOnlyExportedVariables(t *testing.T) {
	const check, flag = "FileCheck %s --input-file=%s", "FILECHECK_OPTS=-bad"
	for _, line := range []string{
		flag + " not " + check, "not env " + flag + " " + check, "export " + flag + "; not " + check,
		flag + "; " + check, "export " + flag + "; env -i " + check, "export " + flag + "; unset FILECHECK_OPTS; " + check,
	} {
		dir := t.TempDir()
		write(t, dir, "a.mir", "RUN: "+line+"\nCHECK: RUN\n")
		assert.Equal(t, "1 passed\n", outputOf(dir, "test", "."), line)
	}
}
