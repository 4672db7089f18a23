// Package filecheck checks text against CHECK directives, with the verdicts of
// LLVM's FileCheck. [Parse] reads the directives; [Script.Check] applies them.
package filecheck

import (
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// Options are FileCheck's flags.
type Options struct {
	Prefixes        []string // nil for CHECK
	CommentPrefixes []string // nil for COM and RUN
	ImplicitNot     []string // patterns that may appear only where a directive matches them
	Defines         []string // NAME=VALUE, or #FORMAT,NAME=EXPRESSION

	MatchFullLines      bool
	StrictWhitespace    bool
	IgnoreCase          bool
	ScopeVariables      bool // a label forgets the variables whose names lack a $
	AllowUnusedPrefixes bool
	AllowDAGOverlap     bool
}

// A Script is a parsed check file. It may check several inputs at once.
type Script struct {
	options Options
	steps   []step
	defined variables // by Options.Defines
}

// A step is a directive that matches in order, with the DAGs and NOTs before it.
type step struct {
	before []*directive
	*directive
}

type kind uint8

const (
	plain kind = iota
	next
	same
	not
	dag
	label
	empty
	endOfInput // follows the last DAGs and NOTs
)

type directive struct {
	kind   kind
	name   string // as written, such as CHECK-NEXT
	count  int
	text   string // the pattern, which is at offset in doc
	doc    *document
	offset int
	pieces []piece

	backtracks bool   // a regexp has a back-reference
	hopeless   string // why the pattern can never match, or ""
}

// A document is a file and the form of it in which matching is done.
type document struct {
	name, original string
	text           string // unless spacing is strict, each run of blanks is one space
	strict         bool
}

// newDocument forgives CRLF and no more: to FileCheck, any other CR and a byte order
// mark are text.
func newDocument(name, text string, strict bool) *document {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	d := &document{name: name, original: text, text: text, strict: strict}
	if strict {
		return d
	}
	squeezed := make([]byte, 0, len(text))
	for i := range len(text) {
		if !isBlank(text[i]) {
			squeezed = append(squeezed, text[i])
		} else if i == 0 || !isBlank(text[i-1]) {
			squeezed = append(squeezed, ' ')
		}
	}
	d.text = string(squeezed)
	return d
}

// diagnostic points at the place in the file that became d.text[offset].
func (d *document) diagnostic(offset int, severity mir.Severity, message string) *mir.Diagnostic {
	at := offset
	if !d.strict {
		for at = 0; offset > 0 && at < len(d.original); offset-- {
			at = max(at+1, len(d.original)-len(trimLeft(d.original[at:])))
		}
	}
	source := &mir.Source{Name: d.name, Text: d.original}
	return &mir.Diagnostic{Source: source, Pos: mir.Pos(at + 1), Severity: severity, Message: message}
}

const blanks = " \t"

func trimLeft(s string) string { return strings.TrimLeft(s, blanks) }
func trim(s string) string     { return strings.Trim(s, blanks) }

func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }
func isWordByte(c byte) bool { return isNameByte(c) || c == '-' }

// span returns the length of the longest prefix of s whose bytes are all in.
func span(s string, in func(byte) bool) (n int) {
	for n < len(s) && in(s[n]) {
		n++
	}
	return n
}

// lower is like [strings.ToLower] for ASCII alone, and so keeps every offset.
func lower(s string) string {
	folded := []byte(s)
	for i, c := range folded {
		if isLetter(c) {
			folded[i] |= 0x20
		}
	}
	return string(folded)
}
