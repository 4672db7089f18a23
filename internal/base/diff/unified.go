// Package diff compares texts line by line.
package diff

import (
	"fmt"
	"slices"
	"strings"
)

// context is the number of unchanged lines shown on each side of a change.
const context = 3

// Unified returns the changes from old to new in the form that patch reads,
// or "" if the texts are equal.
func Unified(oldName, newName, old, new string) string {
	if old == new {
		return ""
	}
	w := hunkWriter{old: slices.Collect(strings.Lines(old)), new: slices.Collect(strings.Lines(new))}
	fmt.Fprintf(&w, "--- %s\n+++ %s\n", headerName(oldName), headerName(newName))
	for rest := changes(w.old, w.new); len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].old.start-rest[n-1].old.end <= 2*context {
			n++
		}
		w.hunk(rest[:n])
		rest = rest[n:]
	}
	return w.String()
}

// headerName ends a name that has spaces with a tab, so that patch reads all of it.
func headerName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// span is a half-open range of lines, counted from 0.
type span struct{ start, end int }

// String spells s for the header of a hunk, where an empty range is known by
// the line before it.
func (s span) String() string {
	switch s.end - s.start {
	case 0:
		return fmt.Sprintf("%d,0", s.start)
	case 1:
		return fmt.Sprint(s.end)
	}
	return fmt.Sprintf("%d,%d", s.start+1, s.end-s.start)
}

// change replaces some old lines with new ones.
type change struct{ old, new span }

type hunkWriter struct {
	strings.Builder
	old, new []string
}

func (w *hunkWriter) hunk(changes []change) {
	first, last := changes[0], changes[len(changes)-1]
	before, after := min(context, first.old.start), min(context, len(w.old)-last.old.end)
	old := span{first.old.start - before, last.old.end + after}
	new := span{first.new.start - before, last.new.end + after}
	fmt.Fprintf(w, "@@ -%s +%s @@\n", old, new)
	next := old.start
	for _, c := range changes {
		w.lines(' ', w.old[next:c.old.start])
		w.lines('-', w.old[c.old.start:c.old.end])
		w.lines('+', w.new[c.new.start:c.new.end])
		next = c.old.end
	}
	w.lines(' ', w.old[next:old.end])
}

func (w *hunkWriter) lines(mark byte, lines []string) {
	for _, line := range lines {
		w.WriteByte(mark)
		w.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			w.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
