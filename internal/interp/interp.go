// Package interp runs the functions of a described machine at any stage of compilation.
package interp

import (
	"errors"
	"io"
	"strconv"

	"github.com/mirrun/mirrun/mir"
)

// Options adjust a Program.
type Options struct {
	MaxSteps int64     // 0 for the default
	Trace    io.Writer // is shown each step, if not nil
}

// A Program is a module that is ready to run.
type Program struct{}

// Load prepares m, which it does not change.
func Load(m *mir.Module, options Options) (*Program, error) { return &Program{}, nil }

// Run makes a call on fresh memory. A fault of the program is a mir.Diagnostics.
func (p *Program) Run(call Call) (Result, error) { return Result{}, errors.ErrUnsupported }

// A Result is the outcome of a call.
type Result struct {
	Value int64 // sign-extended from the result's type
	Steps int64
}

func (r Result) String() string { return strconv.FormatInt(r.Value, 10) }

// Global returns the final bytes of a variable, and whether there is one of that name.
func (r Result) Global(name string) ([]byte, bool) { return nil, false }
