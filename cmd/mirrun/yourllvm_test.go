package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

const sumOfProducts = `target triple = "x86_64-unknown-linux-gnu"
define i32 @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %s = phi i32 [0, %entry], [%t, %loop]
  %q = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %q
  %m = mul i32 %v, %n
  %t = add i32 %s, %m
  %j = add i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %loop, label %out
out:
  ret i32 %t
}
`

// A desk is a folder, and the llc that MIRRUN_LLC names there.
type desk struct {
	*testing.T
	dir, llc string
}

func newDesk(t *testing.T, llc string) desk {
	d := desk{t, t.TempDir(), llc}
	t.Setenv("XDG_CACHE_HOME", t.TempDir()) // hides the developer's dumps
	write(t, d.dir, "f.ll", sumOfProducts)
	return d
}

func (d desk) run(status int, args ...string) (stdout, stderr string) {
	d.Helper()
	var out, errs strings.Builder
	getenv := func(name string) string { return map[string]string{"MIRRUN_LLC": d.llc}[name] }
	require.Equal(d, status, cli.Main(cli.Invocation{Args: args, Stdout: &out, Stderr: &errs, Dir: d.dir, Getenv: getenv}), "%s\n%s%s", args, &out, &errs)
	return out.String(), errs.String()
}

// alone returns what llc makes of input without us.
func (d desk) alone(input string, args ...string) string {
	d.Helper()
	cmd := exec.Command(d.llc, append(args, "-o", "-", "-")...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	require.NoError(d, err)
	return string(out)
}

func groups(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

const (
	column  = `"name":"llc:([^"]*)"`
	changed = `(?m)^\+\+\+ f after (\S+)`
)

func TestViewDrawsAnOlderPipeline(t *testing.T) {
	d := newDesk(t, harness.OlderTool(t, "llc"))
	page, _ := d.run(0, "view", "-O0", "f.ll")
	assert.Subset(t, groups(column, page), []string{"x86-isel", "phi-node-elimination", "regallocfast", "prologepilog"})
	assert.NotContains(t, groups(column, page), "fentry-insert", "it changes nothing")
	assert.NotContains(t, page, `"severity":"error"`)
}

func TestPartOfAPipelineIsShownApart(t *testing.T) {
	d := newDesk(t, harness.Tool(t, "llc"))
	before := d.alone(sumOfProducts, "-stop-before=greedy")
	write(t, d.dir, "f.mir", before)
	out, diffs := d.run(0, "f.mir", "-start-before=greedy", "-stop-after=virtregrewriter", "-print-changed")
	assert.Equal(t, []string{"greedy", "greedy,1", "virtregrewriter"}, groups(changed, diffs))
	assert.Equal(t, d.alone(before, "-x=mir", "-start-before=greedy", "-stop-after=virtregrewriter"), out)
}

func TestListedPassesAreShownApartButShareARun(t *testing.T) {
	d := newDesk(t, harness.OlderTool(t, "llc"))
	before := d.alone(sumOfProducts, "-stop-before=greedy")
	write(t, d.dir, "f.mir", before)
	const list = "-run-pass=llc:fentry-insert,greedy,virtregrewriter" // the last needs what greedy leaves in memory
	out, diffs := d.run(0, "f.mir", list, "-print-changed")
	assert.Equal(t, d.alone(before, "-x=mir", strings.Replace(list, "llc:", "", 1)), out)
	assert.Contains(t, groups(changed, diffs), "virtregrewriter")
	assert.NotContains(t, groups(changed, diffs), "fentry-insert")
	page, _ := d.run(0, "view", "f.mir", list)
	assert.Equal(t, []string{"reading", "fentry-insert", "greedy", "virtregrewriter"}, groups(column, page))
}

func TestLLCCompatWorksBesideAnOlderLLC(t *testing.T) {
	d := newDesk(t, harness.OlderTool(t, "llc"))
	write(t, d.dir, "f.mir", repeated)
	out, _ := d.run(0, "-llc-compat", "-mtriple=x86_64", "f.mir")
	assert.Contains(t, out, "hasEHContTarget")
	out, _ = d.run(0, "-llc-compat", "-stop-after=finalize-isel", "f.ll")
	assert.Equal(t, d.alone(sumOfProducts, "-stop-after=finalize-isel"), out)
}

func TestBrokenOutputIsNotRefusedButWarnedOf(t *testing.T) {
	d := newDesk(t, harness.Tool(t, "llc"))
	write(t, d.dir, "f.mir", repeated)
	args := []string{"-mtriple=x86_64", "-run-pass=llc:phi-node-elimination,llc:regallocfast", "f.mir"} // nothing unties the operands
	out, said := d.run(0, args...)
	assert.Contains(t, out, "ADD32ri")
	assert.Contains(t, said, "f.mir:8:5: warning: llc, after ")
	_, said = d.run(1, append(args, "-verify-machineinstrs")...)
	assert.Contains(t, said, "f.mir:9:5: error: llc, after ")
}

func TestReduceShrinksAnOlderFile(t *testing.T) {
	d := newDesk(t, harness.OlderTool(t, "llc"))
	write(t, d.dir, "f.mir", d.alone(sumOfProducts, "-stop-after=finalize-isel"))
	d.run(1, "-llc=", "f.mir")
	small, _ := d.run(0, "reduce", "-test=grep -q IMUL", "f.mir")
	assert.Less(t, strings.Count(small, "\n"), 16, small)
	assert.Contains(t, d.alone(small, "-x=mir", "-mtriple=x86_64", "-run-pass=none"), "IMUL")
	assert.NotContains(t, small, "hasEHCatchret")

	// Here llc refuses a physical register that has lost its value.
	write(t, d.dir, "f.mir", d.alone(sumOfProducts, "-stop-after=prologepilog"))
	write(t, d.dir, "test.sh", `grep -q IMUL $1 && grep -q 'tracksRegLiveness: true' $1 && `+d.llc+` -run-pass=none -o /dev/null $1`)
	small, _ = d.run(0, "reduce", "-test=sh test.sh", "f.mir")
	assert.Regexp(t, `bb.0:\n.*IMUL.*\n+\.\.\.`, small)
}

func TestFlagsGoToLLC(t *testing.T) {
	d := newDesk(t, harness.Tool(t, "llc"))
	out, _ := d.run(0, "-global-isel-abort", "1", "-global-isel", "f.ll", "-stop-after=irtranslator")
	assert.Contains(t, out, "G_MUL")
	_, said := d.run(0, "f.ll", "-stop-after=finalize-isel", "-print-after=finalize-isel")
	assert.Contains(t, said, "IMUL")
	_, said = d.run(2, "f.ll", "-stop-after=finalize-isel", "-print-chnged")
	assert.Contains(t, said, "did you mean '-print-changed'?")

	write(t, d.dir, "f.mir", repeated)
	_, said = d.run(2, "-mtriple=x86_64", "-global-isel", "f.mir")
	assert.Contains(t, said, "llc has no pass to run")
	_, said = d.run(2, "-llc=", "-global-isel", "-stop-after=irtranslator", "f.ll")
	assert.Contains(t, said, "unknown flag '-global-isel'")
	_, said = d.run(1, "-mtriple=x86_64", "-run-pass=regallocfats", "f.mir")
	assert.Contains(t, said, "did you mean 'regallocfast'?")

	d.llc = "no-such-llc"
	_, said = d.run(2, "f.mir")
	assert.Contains(t, said, "MIRRUN_LLC")
}

func TestComplaintsAreAtTheUsersLine(t *testing.T) {
	d := newDesk(t, harness.OlderTool(t, "llc"))
	const text = `# A comment.
--- |
  ; Another.
  define void @f() { ret void }
...
# A third.
---
name:   f

tracksRegLiveness: true
body: |
  bb.7:
    ; A fourth.
    liveins: $edi
    JMP_1 %bb.3

  bb.3:
    liveins: $edi
    %5:gr32 = COPY $edi
    %1:gr32   =   ADD32ri %5,   1, implicit-def dead $eflags
    %2:gr32   =   ADD32ri %5,   2, implicit-def dead $eflags
    RET 0
...
`
	for _, c := range []struct{ old, new, place string }{
		{"ret void", "rot void", "4:22"},
		{"\n\ntracks", "\nacme: 1\ntracks", "9:1"},
		{"ADD32ri %5,   2", "ADD32rx %5,   2", "21:19"},
		{"2, implicit-def dead $eflags", "2, implicit-def dead $eflags, implicit $acme", "21:72"},
		{"%5,   2", "%5,   %5", "21:33"}, // for the verifier
	} {
		write(t, d.dir, "f.mir", strings.Replace(text, c.old, c.new, 1))
		_, said := d.run(1, "-mtriple=x86_64", "-run-pass=machine-cse", "f.mir")
		assert.Contains(t, said, "f.mir:"+c.place+": error: llc: ")
		assert.NotContains(t, said, "Stack dump")
	}
	page, said := d.run(1, "view", "-diagnostics=json", "-mtriple=x86_64", "-run-pass=machine-cse", "f.mir")
	assert.Contains(t, said, `"file":"f.mir","line":21,"column":33`)
	assert.Contains(t, page, `"where":"f.mir:21:33"`)

	write(t, d.dir, "f.ll", strings.Replace(sumOfProducts, "mul", "mull", 1))
	_, said = d.run(1, "-stop-after=finalize-isel", "f.ll")
	assert.Contains(t, said, "f.ll:10:8: error: llc: ")
}

// newFork returns an llc that has its own name for an opcode, and logs its runs.
func newFork(t *testing.T, version string) string {
	path := filepath.Join(t.TempDir(), "llc")
	script := fmt.Sprintf(`#!/bin/bash
set -o pipefail
echo "$*" >>"$0.log"
[ "$1" = --version ] && exec echo "LLVM version %s"
sed s/ACME_ADD/ADD32ri/ | %s "$@" | sed s/ADD32ri/ACME_ADD/
`, version, harness.Tool(t, "llc"))
	require.NoError(t, os.WriteFile(path, []byte(script), 0o777))
	return path
}

func TestForks(t *testing.T) {
	theirs := "# RUN: mirrun -mtriple=x86_64 %s | grep ACME_ADD\n" + strings.ReplaceAll(repeated, "ADD32ri", "ACME_ADD")
	for _, version := range []string{"23.0.0git", "22.1.0"} {
		t.Run(version, func(t *testing.T) {
			d := newDesk(t, newFork(t, version))
			write(t, d.dir, "f.mir", theirs)
			d.run(1, "-llc=", "f.mir")
			d.run(0, "f.mir", "-expect=f.out", "-update")
			d.run(0, "f.mir", "-expect=f.out")
			d.run(0, "test", "f.mir")
			d.run(1, "test", "-llc=", "f.mir")
			out, _ := d.run(0, "fmt", "f.mir")
			assert.Equal(t, 2, strings.Count(out, "= ACME_ADD"))
			out, _ = d.run(0, "reduce", "-test=grep -q COPY", "f.mir")
			assert.NotContains(t, out, "= ACME_ADD")

			write(t, d.dir, "ours.mir", repeated)
			out, said := d.run(0, "-mtriple=x86_64", "-run-pass=machine-cse", "ours.mir")
			assert.Equal(t, 1, strings.Count(out, "ACME_ADD"), "what llc wrote is never refused")
			assert.Empty(t, said)
		})
	}
}

func TestPlainRunsDoNotStartLLC(t *testing.T) {
	for version, statusOfTypo := range map[string]int{"23.0.0git": 0, "22.1.0": 1} {
		d := newDesk(t, newFork(t, version))
		write(t, d.dir, "f.mir", repeated)
		for range 3 {
			d.run(0, "-mtriple=x86_64", "f.mir")
		}
		log, err := os.ReadFile(d.llc + ".log")
		require.NoError(t, err)
		assert.Equal(t, "--version\n", string(log))

		write(t, d.dir, "f.mir", strings.Replace(repeated, "ADD32ri", "ADD32rx", 1))
		d.run(statusOfTypo, "-mtriple=x86_64", "f.mir")
		write(t, d.dir, "f.mir", "name: f\nbody: |\n  bb.0:\n    NO_SUCH\n")
		d.run(1, "-mtriple=cpu74", "f.mir")
	}
}
