package upgrade

// RUN and CHECK lines. A pattern is upgraded as the code is, with FileCheck's variables
// and regular expressions hidden. Other comments are left alone.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/renamed"
	"github.com/mirrun/mirrun/internal/text/token"
)

// hidden fills the place of a variable or a regular expression.
const hidden = "___"

// nextLine lets a pattern go on in the next line, so that the test needs no new one.
const nextLine = "{{[[:space:]]+}}"

func (u *upgrader) directives() {
	prefixes := map[string]bool{"CHECK": true}
	for _, match := range u.pattern(`-check-prefix(?:es)?[= ]+["']?([\w,-]+)`).FindAllStringSubmatch(u.text, -1) {
		for prefix := range strings.SplitSeq(match[1], ",") {
			prefixes[prefix] = true
		}
	}
	directive := u.pattern(`(?m)[#;][#; \t]*([A-Za-z][\w-]*?)(-NEXT|-SAME|-NOT|-DAG|-LABEL|-COUNT-\d+)?:[ \t]*(.*?)[ \t]*$`)
	for _, at := range directive.FindAllStringSubmatchIndex(u.text, -1) {
		switch prefix := u.text[at[2]:at[3]]; {
		case prefix == "RUN":
			for _, word := range u.pattern(`\w[\w-]*`).FindAllStringIndex(u.text[at[6]:at[7]], -1) {
				if start := at[6] + word[0]; strings.Contains("=, ", u.text[start-1:start]) {
					u.rename(renamed.Pass, start, u.text[start:at[6]+word[1]])
				}
			}
		case prefixes[prefix]:
			u.check(at[2], u.text[at[3]:at[6]], at[6], at[7])
		}
	}
}

// check upgrades the pattern from start to end, of the directive that is at the offset
// directive and has the given suffix.
func (u *upgrader) check(directive int, suffix string, start, end int) {
	var tokens []token.Token
	for t := range token.From(hide(u.text[start:end]), 0) {
		if t.Start += start; t.Kind == token.Comment || t.Text == "{" {
			break
		}
		tokens = append(tokens, t)
	}
	// {{$}} and the updater's {{  $}} end a line, and stand for no operand.
	if n := len(tokens) - 1; n >= 0 && u.pattern(`^\{\{ *\$\}\}$`).MatchString(u.text[tokens[n].Start:tokens[n].End()]) {
		tokens = tokens[:n]
	}
	switch {
	case len(tokens) == 0:
	case isPointKey(tokens[0].Text):
		u.pointCheck(directive, suffix, tokens[0], end)
	case len(tokens) > 1 && tokens[0].Kind == token.Word && tokens[1].Text == ":" && u.keyCheck(tokens[0], end):
	case slices.ContainsFunc(tokens, func(t token.Token) bool { return t.Text == "address-taken" }):
		if tokens[0].Kind == token.Label {
			u.warnf(start, "this pattern was left as it is, and llc now writes ir-block-address-taken or machine-block-address-taken").WithFix(updateFix)
		}
	default:
		u.line(tokens, true)
	}
}

// hide turns each [[variable]] of pattern into a virtual register, and each {{regular
// expression}} into a string, of the same length.
func hide(pattern string) string {
	masked := []byte(pattern)
	for i := 0; i+1 < len(pattern); i++ {
		closer, first, last := "]]", byte('%'), byte('_')
		if pattern[i:i+2] == "{{" {
			closer, first, last = "}}", '`', '`'
		} else if pattern[i:i+2] != "[[" {
			continue
		}
		n := strings.Index(pattern[i:], closer)
		if n < 0 {
			break
		}
		end := i + n + len(closer)
		for end < len(pattern) && pattern[end] == closer[0] {
			end++
		}
		copy(masked[i:end], strings.Repeat("_", end-i))
		masked[i], masked[end-1], i = first, last, end-1
	}
	return string(masked)
}

// keyCheck renames the key of a pattern for the header, and reports whether it did.
func (u *upgrader) keyCheck(key token.Token, end int) bool {
	c, ok := u.renamed.Lookup(renamed.HeaderKey, key.Text)
	if ok {
		u.respell(key, c.Now)
	}
	if c.Now == "stackSizeZPR" && u.pattern(`^: *\d+$`).MatchString(u.text[key.End():end]) {
		u.insert(end, nextLine+"stackSizePPR: 0")
	}
	return ok
}

// pointCheck upgrades a pattern for savePoint or restorePoint. llc no longer writes an
// empty one, so a line that only steps over it is made a comment of FileCheck's.
func (u *upgrader) pointCheck(directive int, suffix string, key token.Token, end int) {
	switch value := strings.TrimLeft(u.text[key.End():end], ": \t"); {
	case value == "''" && strings.HasPrefix(suffix, "-NEXT"):
		u.insert(directive, "COM: ")
	case value == "''":
		u.warnf(key.Start, "this pattern was left as it is, and llc no longer writes an empty %s", key.Text).WithFix(updateFix)
	case strings.HasPrefix(value, "'"):
		u.replace(key.End(), end-len(value), ":"+nextLine+"- point: ")
		u.insert(end, nextLine+"registers: []")
	}
}

const updateFix = "correct it, or let 'mirrun test -update' write it anew"

// unfollowed warns of a pattern that cannot safely follow the code. In the code itself
// the parser or the verifier will find the fault.
func (u *upgrader) unfollowed(in *instruction) {
	if in.inCheck {
		u.warnf(in.opcode.Start, "%s has other operands in LLVM 22, which this pattern may not match", in.opcode.Text).WithFix(updateFix)
	}
}
