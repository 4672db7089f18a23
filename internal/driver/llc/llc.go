// Package llc hands work to a build of LLVM.
package llc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// A Tool is an llc, with the choices that apply to each of its runs.
type Tool struct {
	Path     string
	Target   targets.Spec
	OptLevel int
}

// RunPasses returns what LLVM's passes of the given names make of m. They share one
// run, for some rely on what the one before leaves in memory.
func (t Tool) RunPasses(ctx context.Context, m *mir.Module, names []string) (*mir.Module, error) {
	var input bytes.Buffer
	if err := mirprint.Print(&input, m, mirprint.AsWritten); err != nil {
		return nil, err
	}
	step := strings.Join(names, ",")
	return t.For(m.Target).Run(ctx, input.Bytes(), step, mirFlags(input.String(), step)...)
}

// For returns t with the triple, processor and features of target.
func (t Tool) For(target *targets.Target) Tool {
	t.Target.Triple, t.Target.Arch = target.Triple().String(), ""
	t.Target.CPU, t.Target.Features = target.CPU(), target.Features()
	return t
}

func mirFlags(text, passes string) []string {
	flags := []string{"-x", "mir", "-run-pass=" + passes}
	if strings.Contains(text, "fwdArgRegs:") {
		flags = append(flags, "-emit-call-site-info")
	}
	return flags
}

// Reads reports whether llc accepts the text that m was read from.
func (t Tool) Reads(ctx context.Context, m *mir.Module) bool {
	_, err := t.For(m.Target).output(ctx, []byte(m.Source.Text), "reading", mirFlags(m.Source.Text, "none"))
	return err == nil
}

// Verifies reports whether our verifier accepts m.
func Verifies(m *mir.Module) bool {
	_, err := passes.Pipeline{Settings: passes.Settings{NoWarnings: true}}.Run(m)
	return err == nil
}

// Run gives llc the input and flags, and reads the MIR that it prints. Messages call
// its work step.
func (t Tool) Run(ctx context.Context, input []byte, step string, flags ...string) (*mir.Module, error) {
	output, err := t.output(ctx, input, step, flags)
	if err != nil {
		return nil, err
	}
	name := "<output of llc's " + step + ">"
	m, err := mirparse.Parse(name, output, mirparse.Options{Target: t.Target})
	if !t.Target.Lenient && (err != nil || !Verifies(m)) {
		t.Target.Lenient = true
		return mirparse.Parse(name, output, mirparse.Options{Target: t.Target})
	}
	return m, err
}

func (t Tool) output(ctx context.Context, input []byte, step string, flags []string) ([]byte, error) {
	flags = slices.Concat(flags, []string{fmt.Sprint("-O", t.OptLevel), "-o", "-", "-"})
	for _, f := range [...]struct{ name, value string }{
		{"-mtriple=", t.Target.Triple}, {"-march=", t.Target.Arch}, {"-mcpu=", t.Target.CPU}, {"-mattr=", t.Target.Features},
	} {
		if f.value != "" {
			flags = append(flags, f.name+f.value)
		}
	}
	var output bytes.Buffer
	var messages strings.Builder
	cmd := exec.Command(t.Path, flags...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &output, &messages
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	if err := process.Run(ctx, cmd); err != nil {
		return nil, &Error{Step: step, Cause: err, Messages: messages.String()}
	}
	return output.Bytes(), nil
}

// An Error is a run of llc that failed.
type Error struct {
	Step     string
	Cause    error
	Messages string // what llc said
}

func (e *Error) Error() string { return fmt.Sprintf("llc failed in %s: %v", e.Step, e.Cause) }
