package runner

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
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
	open := map[keyword]int{} // for each sequence, the directive whose last line ends in \
	number := 0
	for line := range strings.Lines(text) {
		number++
		k, rest := findKeyword(line)
		if k == end && strings.TrimSpace(rest) == "" {
			break
		} else if k == "" || k == end {
			continue
		}
		rest = strings.TrimRightFunc(withLineNumbers(rest, number), unicode.IsSpace)
		i, continued := open[k.sequence()]
		if !continued {
			i, s = len(s), append(s, directive{k, number, strings.TrimSpace(rest)})
		} else if err := s[i].join(k, rest); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if delete(open, k.sequence()); strings.HasSuffix(s[i].text, `\`) {
			open[k.sequence()] = i
		}
	}
	for _, d := range s {
		if strings.HasSuffix(d.text, `\`) {
			return nil, fmt.Errorf(`line %d: this ends in \, but no %s line follows`, d.line, d.keyword)
		} else if d.keyword == define || d.keyword == redefine {
			if _, err := d.definition(); err != nil {
				return nil, fmt.Errorf("line %d: %w", d.line, err)
			}
		}
	}
	if s.runs() == 0 {
		return nil, errors.New("it has no RUN line")
	}
	return s, nil
}

// sequence is the same for keywords whose lines must not interrupt each other's continuations.
func (k keyword) sequence() keyword {
	if k == define || k == redefine {
		return run
	}
	return k
}

// join continues d with the text of a line. Each kind treats the blanks between in lit's way.
func (d *directive) join(k keyword, text string) error {
	start := strings.TrimSuffix(d.text, `\`)
	switch {
	case k != d.keyword:
		return fmt.Errorf("%s stands where the %s line above must go on", k, d.keyword)
	case len(start)+len(text) > maxCommand:
		return errTooLong()
	case k == run:
		d.text = start + text
	case text == "":
		return fmt.Errorf("this must continue the %s line above, but is empty", k)
	case k == define || k == redefine:
		d.text = strings.TrimSpace(start) + " " + strings.TrimSpace(text)
	default:
		d.text = start + strings.TrimSpace(text)
	}
	return nil
}

func (s script) runs() (n int) {
	for _, d := range s {
		if d.keyword == run {
			n++
		}
	}
	return n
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
	if !strings.Contains(text, "%(line") {
		return text
	}
	return regexp.MustCompile(`%\(line( *[-+] *\d{1,9})?\)`).ReplaceAllStringFunc(text, func(form string) string {
		offset, _ := strconv.Atoi(strings.ReplaceAll(form[len("%(line"):len(form)-1], " ", ""))
		return strconv.Itoa(number + offset)
	})
}

// applies returns a skipError if the test is not for these features, and reports
// whether it is expected to fail.
func (s script) applies(features featureList) (fails bool, err error) {
	var skip error // held back, for a later condition may be malformed
	for _, d := range s {
		if d.keyword != requires && d.keyword != unsupported && d.keyword != xfail {
			continue
		}
		for condition := range strings.SplitSeq(d.text, ",") {
			if condition = strings.TrimSpace(condition); condition == "" {
				continue
			}
			holds, err := features.decide(condition)
			switch {
			case err != nil:
				return false, fmt.Errorf("line %d: %v", d.line, err)
			case d.keyword == requires && !holds:
				skip = cmp.Or(skip, error(skipError("it requires "+condition)))
			case d.keyword == unsupported && holds:
				skip = cmp.Or(skip, error(skipError("it is unsupported with "+condition)))
			}
			fails = fails || d.keyword == xfail && holds
		}
	}
	return fails, skip
}
