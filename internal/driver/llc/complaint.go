package llc

// What llc says when it fails, as diagnostics.

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// An Error is a run of llc that failed.
type Error struct {
	Step     string
	Cause    error
	Messages string // what llc said

	Findings    mir.Diagnostics // those of the messages that are about the input
	UnknownFlag string          // without its dashes, if llc lacks one
	UnknownPass string
}

func (e *Error) Error() string { return fmt.Sprintf("llc failed in %s: %v", e.Step, e.Cause) }

// Unwrap returns the findings, if there are any.
func (e *Error) Unwrap() error { return e.Findings.Err() }

func (s *Sequence) failure(step string, o outcome) *Error {
	return &Error{
		Step: step, Cause: o.err, Messages: o.messages,
		Findings:    append(s.readerErrors(o.messages), s.verifierReports(o.messages)...),
		UnknownFlag: FlagName(find(`Unknown command line argument '([^']+)'`, o.messages)),
		UnknownPass: cmp.Or(find(`run-pass (\S+) is not registered`, o.messages), find(`"(\S+)" pass is not registered`, o.messages)),
	}
}

// find returns the first group of the first match, or "".
func find(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// number returns -1 if text is none.
func number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return n
}

// readerErrors takes the forms
//
//	error: <stdin>:8:15: MESSAGE         in a body or the IR module
//	error: YAML:3:1: MESSAGE             in a header
//	error: <stdin>: MESSAGE              about a function as a whole
//	llc: <stdin>:1:19: error: MESSAGE    in a file of IR
func (s *Sequence) readerErrors(messages string) (findings mir.Diagnostics) {
	form := regexp.MustCompile(`(?m)^.*?error: (?:.*: )??(?:<stdin>|YAML):(?:(\d+):(\d+):)? (?:error: )?(.*)`)
	for _, match := range form.FindAllStringSubmatch(messages, -1) {
		d := &mir.Diagnostic{Source: s.input.source, Message: "llc: " + match[3]}
		if match[1] != "" {
			d.Pos = s.placeOfText(number(match[1]), number(match[2]))
		} else {
			d.Pos = s.input.placeOfFunction(find(`function '([^']*)'`, match[3]))
		}
		findings = append(findings, d)
	}
	return findings
}

// A report is one finding of llc's verifier.
type report struct {
	function string
	block    int    // or -1
	instr    string // as the listing has it
	operand  int    // or -1
	listing  string // the function, as llc had it
}

// verifierReports takes the form
//
//	# After PASS
//	# Machine code for function f: ...
//	*** Bad machine code: MESSAGE ***
//	- function:    f
//	- basic block: %bb.0  (0x36ca2440)
//	- instruction: $eax = COPY $esi
//	- operand 1:   $esi
//
// where the first two, with the listing, come once for all reports on a function.
func (s *Sequence) verifierReports(messages string) (findings mir.Diagnostics) {
	const maxReports = 100
	form := regexp.MustCompile(`\*\*\* Bad machine code: (.*) \*\*\*\n((?:- .*\n?)*)`)
	var listing, speaker string
	end := 0
	for _, at := range form.FindAllStringSubmatchIndex(messages, maxReports) {
		before, details := messages[end:at[0]], messages[at[4]:at[5]]
		if i := strings.LastIndex(before, "# Machine code for function"); i >= 0 {
			listing, speaker = before[i:], "llc"
			if pass := find(`(?m)^# After (.*)`, before[:i]); pass != "" {
				speaker = "llc, after " + pass
			}
		}
		end = at[1]
		r := report{
			function: find(`- function: +(.*)`, details), block: number(find(`- basic block: %bb\.(\d+)`, details)),
			instr: find(`- instruction: (?:\d+B\t)?(.*)`, details), operand: number(find(`- operand (\d+):`, details)), listing: listing,
		}
		d := &mir.Diagnostic{Source: s.input.source, Pos: s.input.placeOfReport(r), Message: cmp.Or(speaker, "llc") + ": " + messages[at[2]:at[3]]}
		if r.instr != "" {
			d.Fix = fmt.Sprintf("llc has it in bb.%d of %s, as: %s", r.block, r.function, r.instr)
		}
		findings = append(findings, d)
	}
	return findings
}
