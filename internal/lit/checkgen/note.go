package checkgen

import (
	"errors"
	"slices"
	"strings"
)

const ourNote = " NOTE: Generated checks; renew them with mirrun test -update.\n"

// A note is what a test's NOTE line says of how its checks were made.
type note struct {
	present    bool
	byLLVM     bool // LLVM's updater of MIR tests keeps the file
	fixedStack bool // its UTC_ARGS ask for checks of the fixed stack objects
}

func readNote(test string) (n note) {
	for line := range strings.Lines(test) {
		text := strings.TrimLeft(line, "#;")
		if text == line || !strings.HasPrefix(text, " NOTE:") {
			continue
		}
		n.present = n.present || text == ourNote || strings.Contains(text, "_test_checks.py")
		if strings.Contains(text, "update_mir_test_checks.py") {
			_, args, _ := strings.Cut(text, "UTC_ARGS:")
			n.byLLVM, n.fixedStack = true, slices.Contains(strings.Fields(args), "--print-fixed-stack")
			break
		}
	}
	return n
}

// missing returns the line that the test lacks, if any.
func (n note) missing(comment string) string {
	if n.present {
		return ""
	}
	return comment + ourNote
}

// Refusal returns an error if the test asks that its checks be left alone.
func (t Test) Refusal() error {
	if first, _, _ := strings.Cut(t.Text, "\n"); strings.Contains(first, "NOTE: Do not autogenerate") {
		return errors.New("its first line forbids generated checks")
	}
	return nil
}

var (
	placeholder   = lazy(`(?m)^[;#] [\w-]+: \{\{\.\*\}\}$`)
	functionCheck = lazy(`(?m)^[ \t]+; *[\w-]+-LABEL:`)
)

// Blank reports whether the test is a generated one whose functions have no checks yet.
// The check that holds the place of an unused prefix lets it pass all the same.
func (t Test) Blank() bool {
	return readNote(t.Text).byLLVM && placeholder().MatchString(t.Text) && !functionCheck().MatchString(t.Text)
}

// Accepts reports whether the test's checks can be written from an output. Other text
// before the MIR is likely what hand-written checks are about, so it is passed over only
// in a test that LLVM's updater keeps.
func (t Test) Accepts(output string) bool {
	return HasMIR(output) && (!isMixed(output) || readNote(t.Text).byLLVM)
}
