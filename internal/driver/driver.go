// Package driver takes a file, of either language, through a choice of passes: ours,
// the caller's and those of the user's llc.
//
// [Job.Begin] reads the file and does what comes before machine code. [Work.Finish]
// runs the passes on that, and the file's run: lines after each.
package driver

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mirrun/mirrun/internal/base/spell"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// A Language is what an input is written in. The zero Language leaves the choice to its name.
type Language string

const (
	IR  Language = "ir"
	MIR Language = "mir"
)

// A Job says what is to be done with an input.
type Job struct {
	passes.Settings
	Target   targets.Spec
	Language Language
	Passes   []string // as -run-pass spells them
	Span     Span     // instead of Passes

	Allocator string // as llc's -regalloc spells it, or "" for the default

	Extra []passes.Pass // offered beside the built-in ones, and preferred to them
	LLC   string        // the path of llc, or ""

	// LLCFlags are added to each run of llc. OnMessages, if not nil, is told what llc
	// wrote to standard error in one that succeeded.
	LLCFlags   []string
	OnMessages func(string)

	// Meanings, if not nil, come before the built-in ones when code is run.
	Meanings *isa.File

	// Report is told of the findings that do not end the job.
	Report func(...*mir.Diagnostic)

	// OnChange, if not nil, is told what each pass did to each function, in Style.
	OnChange func(passes.Change)
	Style    mirprint.Style

	// OnStage, if not nil, is shown the module after loading and after each pass,
	// with the error that this ended in. Of llc's pipeline it is shown, by Begin, the
	// passes that changed something.
	OnStage func(name string, m *mir.Module, err error)

	// OnWrongResults, if not nil, is told how to correct the input's run: lines.
	OnWrongResults func(source *mir.Source, correct func(saved string) string)

	toTheEnd   bool // llc's pipeline needs no stop
	validating bool // only the passes that change code matter, and run: lines do not
}

// ReadsIR reports whether the input called name is LLVM IR.
func (j *Job) ReadsIR(name string) bool {
	return j.Language == IR || j.Language == "" && filepath.Ext(name) == ".ll"
}

// Check finds the faults in the choice of passes that no input can excuse.
func (j *Job) Check() error {
	if j.Span.Given() && j.Passes != nil {
		return Usagef("-run-pass cannot be combined with %s", cmp.Or(j.Span.Start, j.Span.Stop))
	}
	_, err := j.plan(slices.DeleteFunc(slices.Clone(j.Passes), isIRPass))
	return cmp.Or(err, j.checkAllocator())
}

// A UsageError is a fault in what was asked for, as opposed to one in a file.
type UsageError struct{ Message, Fix string }

func Usagef(format string, args ...any) *UsageError {
	return &UsageError{Message: fmt.Sprintf(format, args...)}
}

func (e *UsageError) Error() string { return e.Message }

func (e *UsageError) WithFix(fix string) *UsageError {
	e.Fix = fix
	return e
}

// Suggest replaces e's fix with the name that word is a slip for, if there is one.
func (e *UsageError) Suggest(prefix, word string, names []string) *UsageError {
	if name, ok := spell.Nearest(word, slices.Values(names)); ok {
		e.Fix = fmt.Sprintf("did you mean '%s%s'?", prefix, name)
	}
	return e
}

// TargetError makes wrong usage of an error in choosing the target, unless a file is at fault.
func TargetError(err error) error {
	_, inSource := errors.AsType[mir.Diagnostics](err)
	if _, inFile := errors.AsType[*machinedesc.Error](err); err != nil && !inSource && !inFile {
		return Usagef("%v", err)
	}
	return err
}
