package runner

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mirrun/mirrun/internal/lit/checkgen"
)

// A recording is the MIR that a RUN line gave to FileCheck.
type recording struct {
	checkgen.Output
	command string
	ours    bool // mirrun may have printed it; what the user's llc prints is for that llc to judge
}

// record takes the input of a FileCheck that holds MIR against the test, and runs any other.
func (a *attempt) record(c Command) int {
	var prefixes []string
	checksTest, inputFile := false, ""
	for i, arg := range c.Args {
		_, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(c.Args) {
			value = c.Args[i+1]
		}
		switch {
		case isFlag(arg, "check-prefix") || isFlag(arg, "check-prefixes"):
			prefixes = append(prefixes, strings.Split(value, ",")...)
		case isFlag(arg, "input-file") && value != "-":
			inputFile = value
		default:
			checksTest = checksTest || resolve(c.Dir, arg) == a.drafts.standIn(a.path)
		}
	}
	var input []byte
	var err error
	if inputFile != "" {
		input, err = os.ReadFile(resolve(c.Dir, inputFile))
	} else {
		input, err = io.ReadAll(io.LimitReader(c.Stdin, maxOutput))
		c.Stdin = strings.NewReader(string(input))
	}
	if err != nil {
		return a.Tools.Mirrun(c)
	}
	a.lock.Lock()
	obstacle := a.obstacle(string(input), checksTest)
	a.lock.Unlock()
	if obstacle != "" {
		status := a.Tools.Mirrun(c)
		a.lock.Lock()
		defer a.lock.Unlock()
		if a.passedOver = cmp.Or(a.passedOver, obstacle); status == refused {
			a.unrecorded = obstacle
		}
		return status
	}
	a.lock.Lock()
	defer a.lock.Unlock()
	a.recordings = append(a.recordings, recording{checkgen.Output{Prefixes: prefixes, Text: a.drafts.restoreName(string(input))}, a.command, a.LLC == "" || a.ranMirrun})
	return 0
}

// recordExpectation returns the arguments with which c writes to a draft of the file that
// its -expect names.
func (a *attempt) recordExpectation(c Command) []string {
	for i, arg := range c.Args {
		if !isFlag(arg, "expect") {
			continue
		}
		_, name, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(c.Args) {
			name = c.Args[i+1]
		}
		path := resolve(c.Dir, name)
		if name == "" || name == "-" {
			break
		} else if !isWithin(a.temp, path) {
			if err := a.drafts.open(path); err != nil {
				a.stop(err)
				break
			}
		}
		return append(a.drafts.redirect(c.Dir, c.Args), "-update")
	}
	return c.Args
}

func (t *test) forChecks(text string) checkgen.Test {
	return checkgen.Test{Text: text, IR: filepath.Ext(t.path) == ".ll"}
}

// obstacle says why no checks can be written from the input of a FileCheck, or "" if they can.
func (a *attempt) obstacle(input string, checksTest bool) string {
	test := a.forChecks(a.text)
	switch {
	case !checksTest:
		return "they are not in the test itself"
	case test.Refusal() != nil:
		return test.Refusal().Error()
	case test.Accepts(input):
		return ""
	case checkgen.HasMIR(input):
		return "FileCheck gets other text before the MIR"
	}
	for _, stage := range regexp.MustCompile(`[^|]\|&?\s*([\w.-]+)`).FindAllStringSubmatch(a.command, -1) {
		if tool := stage[1]; tool != "FileCheck" && tool != "llc" && tool != "mirrun" && tool != "not" {
			return "what " + tool + " leaves is not whole MIR"
		}
	}
	switch {
	case strings.TrimSpace(input) == "":
		return "FileCheck gets no input, as when llc lacks -o -"
	case regexp.MustCompile(`(?m)^\t\.(text|file|section)\b`).MatchString(input):
		return "FileCheck gets assembly, where -stop-after or -run-pass would give MIR"
	}
	return "FileCheck gets no MIR"
}
