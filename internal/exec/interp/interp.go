// Package interp runs machine functions at any stage of compilation.
//
// A function is lowered to micro-operations when it is first called. They work on cells,
// which know which of their bits are undefined and where those came from. The interpreter
// knows no machine: it asks packages lower and abi.
package interp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/mirrun/mirrun/internal/base/spell"
	"github.com/mirrun/mirrun/internal/exec/image"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/mir"
)

// DefaultMaxSteps is how many instructions a call may take unless Options say otherwise.
const DefaultMaxSteps = 100_000_000

// Options adjust a Program.
type Options struct {
	MaxSteps       int64     // 0 for the default
	Trace          io.Writer // is shown each step, if not nil
	Stdout, Stderr io.Writer // the program's; nil drops what it writes
	Meanings       *isa.File // the user's own, or nil
	Count          bool      // Result.Counts is wanted, or a Bare call will be made

	// Seeded has a call's seed supply whatever is read before it is written. An external
	// function or an opcode with no meaning is then an unknown function.
	Seeded bool
	// Alone implies Seeded, and makes a function's surroundings unknown: the module's other
	// functions, and what its variables hold.
	Alone bool
	// Moved puts the stack and the constants of a small machine elsewhere.
	Moved bool
}

// A Program is a module that is ready to run. It is for one goroutine at a time.
type Program struct {
	Code *lower.Program

	options Options
	module  *mir.Module
	thread  *thread
}

// Load prepares m, which it does not change. Nor may the caller, while the Program is in use.
func Load(m *mir.Module, options Options) (*Program, error) {
	options.MaxSteps, options.Seeded = cmp.Or(options.MaxSteps, DefaultMaxSteps), options.Seeded || options.Alone
	options.Stdout, options.Stderr = cmp.Or(options.Stdout, io.Discard), cmp.Or(options.Stderr, io.Discard)
	memory, err := image.New(m, image.Options{Linked: options.Seeded, Open: options.Alone, Moved: options.Moved})
	if err != nil {
		return nil, mir.Diagnostics{{Source: m.Source, Message: err.Error()}}
	}
	code, err := lower.New(m, memory, lower.Options{Meanings: options.Meanings, Steps: options.Count || options.Seeded, Trace: options.Trace != nil, Open: options.Seeded})
	if err != nil {
		return nil, err
	}
	p := &Program{Code: code, options: options, module: m}
	p.thread = newThread(p)
	return p, nil
}

// Run makes a call on fresh memory, between the module's constructors and its
// destructors. An error is a mir.Diagnostics, and comes with what happened before it.
func (p *Program) Run(call Call) (Result, error) {
	f := p.Code.Body(call.Function)
	if f == nil {
		return Result{End: Refused}, mir.Diagnostics{p.noFunction(call.Function)}
	}
	t := p.thread
	call.MaxSteps = cmp.Or(call.MaxSteps, p.options.MaxSteps)
	t.reset(f, call)
	stopped := t.attempt(func() {
		t.runAll(p.Code.Constructors)
		t.start(f, call)
	})
	if exits := t.result.End == Exited && call.Manner == AsProgram; stopped == nil || exits {
		end := t.result.End
		stopped = t.attempt(func() {
			t.runAtExit()
			t.runAll(p.Code.Destructors)
			t.result.End = end
		})
	}
	t.result.Steps = t.steps
	if stopped == nil || t.result.End == Exited && call.Manner == AsProgram {
		return t.result, nil
	}
	return t.result, mir.Diagnostics{stopped}
}

func (p *Program) noFunction(name string) *mir.Diagnostic {
	d := &mir.Diagnostic{Source: p.module.Source, Message: fmt.Sprintf("there is no function '%s' with a body", name)}
	var names []string
	for _, f := range p.module.Functions {
		if f.Name != name {
			names = append(names, f.Name)
		}
	}
	if near, ok := spell.Nearest(name, slices.Values(names)); ok {
		d.Fix = fmt.Sprintf("did you mean '%s'?", near)
	}
	return d
}

// A stop unwinds a thread to Run.
type stop struct{ *mir.Diagnostic }

// attempt returns why do has stopped, or nil.
func (t *thread) attempt(do func()) (why *mir.Diagnostic) {
	defer func() {
		if r := recover(); r != nil {
			err, _ := r.(error)
			stopped, ok := errors.AsType[stop](err)
			if !ok {
				panic(r)
			}
			why = stopped.Diagnostic
		}
	}()
	do()
	return nil
}

// runAll calls functions that take and give nothing.
func (t *thread) runAll(listed func() ([]*mir.Function, error)) {
	if t.options.Alone {
		return
	}
	functions, err := listed()
	if t.site = 0; err != nil {
		t.fail("%v", err)
	}
	for _, f := range functions {
		t.resetRegisters()
		t.callFromOutside(f, nil)
	}
}
