// Package passes runs passes over machine functions.
//
// A [Pass] is a plain value, so one of your own is used just as those of
// [Builtin] are: put it in a [Pipeline] and run that on a module.
package passes

import (
	"flag"

	"github.com/mirrun/mirrun/mir"
)

// A Pass inspects or transforms one function at a time.
type Pass struct {
	Name        string // as -run-pass spells it
	Description string // one line, for lists of passes

	Requires mir.Properties // a function that lacks one of these is refused
	Sets     mir.Properties // hold once Run has succeeded
	Clears   mir.Properties // may no longer hold once Run has succeeded

	// Run is called on several functions at once, so it must change nothing but
	// the one it is given. It refuses a function by returning an error, which
	// has a position of its own if it comes from [mir.Function.Errorf].
	// If Run is nil, the pass does nothing.
	Run func(*mir.Function, *Context) error

	// Options, if not nil, declares the options of -run-pass='name<key=value;key>' and
	// returns the function that reads them, which then takes the place of Run. It is
	// called for each use of the pass, so each has variables of its own.
	Options func(*flag.FlagSet) func(*mir.Function, *Context) error
}

// Settings are the choices that apply to a whole run. The zero Settings means -O0,
// whereas the command's default is -O2: set OptLevel to 2 to get what it gives.
type Settings struct {
	// OptLevel is the N of -ON, from 0 to 3.
	OptLevel int

	// LLCCompat asks for llc's habits: before the first pass, each function is
	// renumbered and given the defaults that llc fills in on reading, and is not
	// searched for the warnings that llc lacks.
	LLCCompat bool

	// NoVerify turns off the verifier, which otherwise runs on loading and after
	// each pass, and the warnings that rely on it. A pass may then panic on
	// malformed input.
	NoVerify bool

	// NoWarnings drops the warnings of passes, and spares the search, on loading,
	// for code that is valid but surely wrong.
	NoWarnings bool

	// WarningsAreErrors makes an error of every warning that is not dropped.
	WarningsAreErrors bool

	// Remarks asks the built-in passes to explain what they leave undone.
	Remarks bool

	// Stats asks the allocators for a remark on the spills, reloads and copies of each function.
	Stats bool

	// FoldAllUsers has fold-mem put a load into each of its users, on any target.
	FoldAllUsers bool
}

// A Context connects a pass to the run that it is part of. It serves one
// function, and is valid until Run returns.
type Context struct {
	Settings

	function *mir.Function
	findings mir.Diagnostics
}

// Report records a finding and lets the pass go on. If it is an error, no later
// pass runs on the function.
func (c *Context) Report(d *mir.Diagnostic) {
	if d.Severity == mir.Warning && c.NoWarnings {
		return
	}
	if d.Severity == mir.Warning && c.WarningsAreErrors {
		d.Severity = mir.Error
	}
	c.findings = append(c.findings, d)
}

// Warnf reports a warning at pos, or about the whole function if pos is
// [mir.NoPos]. It returns the warning so that a fix can be added.
func (c *Context) Warnf(pos mir.Pos, format string, args ...any) *mir.Diagnostic {
	return c.reportAs(mir.Warning, c.function.Errorf(pos, format, args...))
}

// Remarkf is like Warnf, but explains a decision of the pass.
func (c *Context) Remarkf(pos mir.Pos, format string, args ...any) *mir.Diagnostic {
	return c.reportAs(mir.Remark, c.function.Errorf(pos, format, args...))
}

func (c *Context) reportAs(severity mir.Severity, d *mir.Diagnostic) *mir.Diagnostic {
	d.Severity = severity
	c.Report(d)
	return d
}

// explainer returns what reports the remarks of a built-in pass, or nil if none are wanted.
func (c *Context) explainer() func(mir.Pos, string) {
	if !c.Remarks {
		return nil
	}
	return func(pos mir.Pos, message string) { c.Remarkf(pos, "%s", message) }
}
