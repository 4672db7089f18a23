package ir

// This file cuts a module into statements, so that each is parsed on its own.
// A statement ends with its line, unless a bracket is open or a comma waits
// for more. A label, and the braces of a function, end one at once:
//
//	define void @f() { go: ret void }     define void @f()  |  go:  |  ret void  |  }

import (
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// advance points the parser at the next statement, and reports whether there is one.
func (r *reader) advance() bool {
	if r.ExpectEnd(); r.Err != nil || r.rest.Kind == irlex.EndOfText {
		return false
	}
	start := r.rest.Start
	end := r.skipStatement()
	r.Reset(r.rest.Text[:end], start)
	return r.Err == nil
}

// skipStatement returns where the statement ends. It checks its brackets, and
// notes the globals and metadata that it mentions.
func (r *reader) skipStatement() int {
	l := &r.rest
	if l.Is("}") || l.Kind == irlex.Label {
		l.Next()
		return l.Previous
	}
	open := make([]int, 0, 8)
	inHeader, sawName := l.Is("define"), false // after the name of a function, '{' opens its body and not a type
	for r.Err == nil {
		switch token := l.Token(); {
		case len(open) == 0 && token == "{" && inHeader && sawName:
			end := l.Previous
			l.Next()
			return end
		case l.Kind == irlex.Opener:
			if open = append(open, l.Start); len(open) > irconst.MaxNesting {
				r.Fail(l.Start, "this is nested more than %d levels deep", irconst.MaxNesting)
			}
		case l.Kind == irlex.Closer:
			if len(open) == 0 || strings.IndexByte("([{<", l.Text[open[len(open)-1]]) != strings.Index(")]}>", token) {
				r.Fail(l.Start, "this '%s' closes nothing", token)
			} else {
				open = open[:len(open)-1]
			}
		case l.Kind == irlex.GlobalName || isNodeNumber(token):
			sawName = sawName || l.Kind == irlex.GlobalName
			r.mention(l)
		}
		goesOn := inHeader || l.Is(",") || l.Is("=")
		switch l.Next(); {
		case len(open) > 0 && l.Kind == irlex.EndOfText:
			r.Fail(open[0], "this '%c' is never closed", l.Text[open[0]])
		case len(open) > 0:
		case l.Kind == irlex.EndOfText, l.Kind == irlex.Label, l.Is("}"),
			!goesOn && strings.Contains(l.Text[l.Previous:l.Start], "\n"):
			return l.Previous
		}
	}
	return l.Previous
}

// oneLine returns text without its comments, and with one space for each gap.
func oneLine(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	for l := irlex.At(text, 0); l.Kind != irlex.EndOfText; l.Next() {
		if b.Len() > 0 && l.Previous < l.Start {
			b.WriteByte(' ')
		}
		b.WriteString(l.Token())
	}
	return b.String()
}
