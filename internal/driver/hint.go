package driver

import (
	"errors"
	"regexp"
	"strings"

	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/targetdata"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// hinted adds a word to the first of the faults in err if their file looks like another
// LLVM's, and has none when it is read as such.
func (j *Job) hinted(err error) error {
	faults, _ := errors.AsType[mir.Diagnostics](err)
	if len(faults) == 0 || faults[0].Source == nil || j.Target.Lenient || j.LLC != "" {
		return err
	}
	source, spec := faults[0].Source, j.Target
	in := Input{Name: source.Name, Text: []byte(source.Text)}
	if m, strictErr := parse(in, spec); strictErr == nil && llc.Verifies(m) {
		return err
	}
	spec.Lenient = true
	if m, lenientErr := parse(in, spec); lenientErr == nil && described.Of(m.Target) == nil && looksForeign(m) && llc.Verifies(m) {
		faults[0].Fix = strings.TrimSpace(faults[0].Fix +
			" (the file looks like another LLVM's: give that llc with -llc=PATH, add -lenient, or run 'mirrun fmt -upgrade')")
	}
	return err
}

// looksForeign reports whether another release's clang made m's IR, or an llc printed its
// first header with other keys than today's.
func looksForeign(m *mir.Module) bool {
	text := m.Source.Text
	if made := regexp.MustCompile(`clang version (\d+\.)`).FindStringSubmatch(text); made != nil && !strings.HasPrefix(targetdata.Release, made[1]) {
		return true
	} else if len(m.Functions) == 0 || !strings.Contains(text, "\nexposesReturnsTwice:") {
		return false
	}
	f := m.Functions[0]
	return !strings.Contains(text, "\nhasEHContTarget:") || written.Open(f.Dialect).Entries(f.Written) != nil
}
