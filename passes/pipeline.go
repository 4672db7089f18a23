package passes

import (
	"cmp"
	"fmt"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/text/compat"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// A Pipeline is a list of passes and the way to run them.
type Pipeline struct {
	Passes []Pass
	Settings

	// OnChange, if not nil, is told of each pass that changed a function's text
	// in ChangeStyle. It is called on Run's goroutine once all passes are done,
	// in the order of the functions and then of the passes, even if Run fails.
	OnChange    func(Change)
	ChangeStyle mirprint.Style
}

// A Change is what one pass did to one function.
type Change struct {
	Pass, Function string
	Before, After  string
}

// An InternalError is a bug in a pass, as opposed to a fault in its input.
type InternalError struct {
	Pass     string // "" if no pass had begun
	Function string
	Reason   string
	Detail   string // the stack of a panic, or the output that does not verify
}

// Error names the pass, the function and what went wrong.
func (e *InternalError) Error() string {
	if e.Pass == "" {
		return fmt.Sprintf("loading function '%s' failed: %s", e.Function, e.Reason)
	}
	return fmt.Sprintf("pass '%s' failed on function '%s': %s", e.Pass, e.Function, e.Reason)
}

// Run takes every function of m through the passes, on all cores. A function
// stops at the first pass that refuses it, and the others go on.
//
// Run returns everything that was reported, in source order. Its error is an
// [*InternalError] if a pass panicked or broke the function, or else those same
// diagnostics if one of them is an error. After an error, m may be half transformed.
func (p Pipeline) Run(m *mir.Module) (mir.Diagnostics, error) {
	var reader *compat.Reader
	if p.LLCCompat {
		reader = compat.NewReader(m)
	}
	jobs := make([]job, len(m.Functions))
	run := func(i int) {
		jobs[i] = job{pipeline: &p, compat: reader, Context: Context{Settings: p.Settings, function: m.Functions[i]}}
		jobs[i].run()
	}
	parallel.Functions(m.Source, len(jobs), func() func(int) { return run })

	var findings mir.Diagnostics
	var bug *InternalError
	for _, j := range jobs {
		findings = append(findings, j.findings...)
		bug = cmp.Or(bug, j.bug)
		for _, change := range j.changes {
			p.OnChange(change)
		}
	}
	findings.Sort()
	if bug != nil {
		return findings, bug
	}
	return findings, findings.Err()
}
