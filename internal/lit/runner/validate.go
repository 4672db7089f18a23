package runner

// Judging the passes that a RUN line runs, beside running it.

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/internal/exec/validate"
	"github.com/mirrun/mirrun/internal/lit/expected"
	"github.com/mirrun/mirrun/mir"
)

// A Validator judges the passes of a command line of mirrun's, or of llc's. It writes its
// verdicts to c.Stdout, and its error fails the test.
type Validator func(c Command, isLLC bool) (Tally, error)

// A Tally is what validation has come to.
type Tally struct {
	Functions [validate.Differs + 1]int // with each verdict
	Lines     int                       // commands whose passes could not be taken apart
}

// Add counts those of other too.
func (t *Tally) Add(other Tally) {
	t.Lines += other.Lines
	for kind, n := range other.Functions {
		t.Functions[kind] += n
	}
}

// String returns a line such as "functions: 3 proved, 1 unknown".
func (t Tally) String() string {
	var parts []string
	for kind, n := range t.Functions {
		if n > 0 || kind == 0 {
			parts = append(parts, fmt.Sprint(n, " ", validate.Kind(kind)))
		}
	}
	if t.Lines > 0 {
		return fmt.Sprintf("functions: %s; commands that could not be validated: %d", strings.Join(parts, ", "), t.Lines)
	}
	return "functions: " + strings.Join(parts, ", ")
}

// validates reports whether c is a command that is meant to run passes to their end.
func (a *attempt) validates(c call) bool {
	isError := func(f expected.Finding) bool { return f.Severity == mir.Error }
	runsPasses := c.args[0] == "llc" || c.args[0] == "mirrun"
	return a.Validate != nil && runsPasses && c.hope == success && !a.recording && !slices.ContainsFunc(a.annotations, isError)
}

// validated carries out c. The validator comes first, for c may replace its own input.
func (a *attempt) validated(c call) process.Outcome {
	var input bytes.Buffer
	var verdicts strings.Builder
	command := c.command(c.args[1:])
	stdin := command.Stdin
	command.Stdin, command.Stdout, command.Stderr = io.TeeReader(stdin, &input), &verdicts, &verdicts
	tally, err := a.Validate(command, c.args[0] == "llc")
	if input.Len() > 0 {
		c.stdin = io.MultiReader(&input, stdin)
	}
	outcome := a.start(c)
	if outcome.Status != 0 {
		return outcome
	}
	io.WriteString(&a.log, verdicts.String())
	a.lock.Lock()
	a.tally.Add(tally)
	a.lock.Unlock()
	if err != nil {
		a.stop(err)
	}
	return outcome
}
