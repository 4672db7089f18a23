package irindex

import (
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// LLVM prints each label and each result at the start of a line, and leaves no number
// out. So the first token of each line usually tells all of a function's locals, in a
// fraction of the time. What it tells is true of any valid text; it just may not be all.

// skim enters the locals that start the lines of body.
func (s *locals) skim(body string) {
	l := lex(body)
	if !l.Accept("{") || strings.Contains(body, "/*") {
		return
	}
	if l.Kind != irlex.Label {
		s.add("", blockLocal)
	}
	for quote := -1; l.Kind != irlex.EndOfText; {
		end := irlex.IndexFrom(body, l.Start, '\n')
		switch token, rest := l.Token(), body[min(l.End, end):end]; {
		case l.Kind == irlex.LocalName && strings.HasPrefix(rest, " = "):
			s.addSpelled(token[1:], valueLocal)
		case l.Kind == irlex.Label && irlex.SkipBlank(rest, 0) == len(rest):
			s.addSpelled(token[:len(token)-1], blockLocal)
		}
		if quote < l.Start {
			quote = irlex.IndexFrom(body, l.Start, '"')
		}
		if quote < end && strings.Count(body[quote:end], `"`)%2 != 0 {
			return // the next line may be inside a string
		}
		l.Resume(end)
	}
}

// addSpelled enters a local, unless some number before its own is missing.
func (s *locals) addSpelled(spelling string, kind localKind) {
	if n, isNumber := irlex.Decimal(spelling); isNumber && n == len(s.slots) {
		s.add("", kind)
	} else if name := irlex.Unquote(spelling); !isNumber && name != "" {
		s.add(name, kind)
	}
}
