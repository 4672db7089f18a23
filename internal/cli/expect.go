package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/text/edit"
)

func (o *runOptions) checkExpectFlags(inv *Invocation, input string) error {
	switch {
	case o.update && o.expect == "" && input == standardStream:
		return usagef("-update needs -expect FILE, or an input that is a file")
	case o.expect == standardStream:
		return usagef("-expect needs a file, not standard input")
	case o.update && o.expect != "" && inv.sameFile(o.expect, input):
		return usagef("-update would overwrite the input %s, and lose its comments", input).
			WithFix("give -expect a file of its own")
	}
	return nil
}

func (inv *Invocation) sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	infoA, errA := os.Stat(inv.resolve(a))
	infoB, errB := os.Stat(inv.resolve(b))
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// expect holds output against the file called name. If they differ, it either
// updates the file, or prints the patch that would and fails.
func (inv *Invocation) expect(name, output string, update bool) error {
	contents, err := inv.readFile(name)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && update:
		return inv.writeText(name, output)
	case missing:
		return failf("the expectation %s does not exist", name).WithFix("add -update to create it")
	case err != nil:
		return fileError("read", name, err)
	}
	expected := string(contents)
	if textfile.Same(expected, output) {
		return nil
	}
	output = edit.Rewrite(expected, output)
	if update {
		return inv.writeText(name, output)
	}
	// patch takes what follows a tab for a date, so both lines name the same file.
	inv.printDiff(inv.Stdout, diff.Unified(name+"\texpected", name+"\tactual", expected, output))
	return failf("the output differs from %s", name).WithFix("if the output is right, add -update to record it")
}

// updateRunLines corrects the results in the run lines of the file called name.
func (inv *Invocation) updateRunLines(job *driver.Job, name string) error {
	w, err := inv.begin(job, name)
	if err != nil {
		return err
	}
	corrections, source, err := w.Corrections()
	if err != nil || corrections == nil {
		return err
	}
	saved, _, err := inv.readInput(name)
	if err != nil {
		return err
	} else if !textfile.Same(string(saved), source.Text) {
		return failf("not updated: %s was changed meanwhile", name)
	}
	return inv.writeText(name, corrections.Apply(string(saved)))
}
