// Package llc hands work to a build of LLVM.
//
// A [Tool] makes a [Sequence] of passes, either a list or llc's own pipeline, which gives
// the MIR after any of them. What llc complains of is placed in the user's file.
package llc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// Flags that both llc and mirrun have.
const (
	VerifyFlag   = "-verify-machineinstrs"
	CallSiteFlag = "-emit-call-site-info"
)

// A Tool is an llc, with the choices that apply to each of its runs.
type Tool struct {
	Path     string
	Target   targets.Spec
	OptLevel int
	Flags    []string // the user's own, as typed
}

// For returns t with the triple, processor and features of target.
func (t Tool) For(target *targets.Target) Tool {
	t.Target.Triple, t.Target.Arch = target.Triple().String(), ""
	t.Target.CPU, t.Target.Features = target.CPU(), target.Features()
	return t
}

// Reads reports whether llc accepts the text that m was read from.
func (t Tool) Reads(ctx context.Context, m *mir.Module) bool {
	in := t.newInput(ctx, m.Source, m.Source.Text, m)
	_, _, err := t.For(m.Target).run(ctx, in, "-run-pass=none")
	return err == nil
}

// Verifies reports whether our verifier accepts m.
func Verifies(m *mir.Module) bool {
	_, err := passes.Pipeline{Settings: passes.Settings{NoWarnings: true}}.Run(m)
	return err == nil
}

// An input is a text for llc, and where it came from.
type input struct {
	text   string
	flags  []string // that llc needs to read it
	source *mir.Source
	module *mir.Module // nil for LLVM IR
}

func (t Tool) newInput(ctx context.Context, source *mir.Source, text string, m *mir.Module) input {
	in := input{text: text, source: source, module: m}
	if m != nil {
		in.flags = []string{"-x", "mir"}
	}
	if m != nil && strings.Contains(text, "fwdArgRegs:") {
		in.flags = append(in.flags, CallSiteFlag)
	}
	if ReleaseOf(ctx, t.Path).Major == 14 && usesOpaquePointers(text) {
		in.flags = append(in.flags, "-opaque-pointers")
	}
	return in
}

// usesOpaquePointers reports whether text has the type ptr, outside comments and strings.
func usesOpaquePointers(text string) bool {
	words := regexp.MustCompile(`(?m)"[^"\n]*"|;.*|^#.*|[-\w.%@$!]*ptr[-\w.:]*`)
	return slices.Contains(words.FindAllString(text, -1), "ptr")
}

// run returns what llc writes to standard output and standard error.
func (t Tool) run(ctx context.Context, in input, flags ...string) (output []byte, messages string, err error) {
	args := slices.Clone(t.Flags)
	for _, f := range slices.Concat(in.flags, flags) {
		// Older releases refuse a flag that comes twice.
		if !slices.ContainsFunc(t.Flags, func(given string) bool { return FlagName(given) == FlagName(f) && f[0] == '-' }) {
			args = append(args, f)
		}
	}
	args = append(args, fmt.Sprint("-O", t.OptLevel), "-o", "-", "-")
	for _, f := range [...]struct{ name, value string }{
		{"-mtriple=", t.Target.Triple}, {"-march=", t.Target.Arch}, {"-mcpu=", t.Target.CPU}, {"-mattr=", t.Target.Features},
	} {
		if f.value != "" {
			args = append(args, f.name+f.value)
		}
	}
	var stdout bytes.Buffer
	var stderr strings.Builder
	cmd := exec.Command(t.Path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(in.text), &stdout, &stderr
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	err = process.Run(ctx, cmd)
	return stdout.Bytes(), stderr.String(), err
}

// FlagName returns a flag without its dashes and value.
func FlagName(flag string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	return name
}

// read reads what llc wrote in step, without tables if they refuse it. It also reports
// whether anything of ours objected.
func (t Tool) read(step string, output []byte) (m *mir.Module, doubted bool, err error) {
	name := "<output of llc's " + step + ">"
	m, err = mirparse.Parse(name, output, mirparse.Options{Target: t.Target})
	withoutTables := t.Target
	withoutTables.Lenient, withoutTables.File = true, ""
	if doubted = err != nil || !Verifies(m); doubted && t.Target != withoutTables {
		m, err = mirparse.Parse(name, output, mirparse.Options{Target: withoutTables})
	}
	return m, doubted, err
}
