package runner

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A keyword starts a directive.
type keyword string

const (
	run         keyword = "RUN:"
	redefine    keyword = "REDEFINE:"
	define      keyword = "DEFINE:"
	requires    keyword = "REQUIRES:"
	unsupported keyword = "UNSUPPORTED:"
	xfail       keyword = "XFAIL:"
	end         keyword = "END."
)

// A directive is a line that speaks to the runner, joined with its continuations.
type directive struct {
	keyword keyword
	line    int
	text    string
}

// A script is the directives of a test, in order.
type script []directive

func parseScript(text string) (script, error) {
	var s script
	number, continued, hasRun := 0, false, false
	for line := range strings.Lines(text) {
		number++
		k, rest := findKeyword(line)
		if k == end && strings.TrimSpace(rest) == "" {
			break
		} else if k == "" || k == end {
			continue
		}
		rest, continues := strings.CutSuffix(strings.TrimSpace(withLineNumbers(rest, number)), `\`)
		switch {
		case !continued:
			s = append(s, directive{k, number, rest})
		case s[len(s)-1].keyword == k:
			s[len(s)-1].text += " " + rest
		default:
			return nil, fmt.Errorf("line %d: %s stands where the %s line above must go on", number, k, s[len(s)-1].keyword)
		}
		continued, hasRun = continues, hasRun || k == run
	}
	switch {
	case continued:
		return nil, fmt.Errorf(`line %d: this ends in \, but no %s line follows`, s[len(s)-1].line, s[len(s)-1].keyword)
	case !hasRun:
		return nil, errors.New("it has no RUN line")
	}
	return s, nil
}

// findKeyword returns the first keyword on a line, and what follows it.
func findKeyword(line string) (found keyword, rest string) {
	first := len(line)
	for _, k := range [...]keyword{run, redefine, define, requires, unsupported, xfail, end} {
		if i := strings.Index(line, string(k)); i >= 0 && i < first {
			first, found, rest = i, k, line[i+len(k):]
		}
	}
	return found, rest
}

// withLineNumbers replaces %(line), %(line+N) and %(line-N).
func withLineNumbers(text string, number int) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "%(line")
		offset, rest, closed := strings.Cut(after, ")")
		n, err := strconv.Atoi(strings.ReplaceAll(offset, " ", ""))
		if !found || !closed || err != nil && offset != "" {
			return out.String() + text
		}
		out.WriteString(before + strconv.Itoa(number+n))
		text = rest
	}
}

// applies returns a skipError if the test is not for these features, and reports
// whether it is expected to fail.
func (s script) applies(features func() []string) (fails bool, err error) {
	for _, d := range s {
		if d.keyword != requires && d.keyword != unsupported && d.keyword != xfail {
			continue
		}
		for condition := range strings.SplitSeq(d.text, ",") {
			if condition = strings.TrimSpace(condition); condition == "" {
				continue
			}
			holds, err := evaluate(condition, features())
			switch {
			case err != nil:
				return false, fmt.Errorf("line %d: %v", d.line, err)
			case d.keyword == requires && !holds:
				return false, skipError("it requires " + condition)
			case d.keyword == unsupported && holds:
				return false, skipError("it is unsupported with " + condition)
			}
			fails = fails || d.keyword == xfail && holds
		}
	}
	return fails, nil
}
