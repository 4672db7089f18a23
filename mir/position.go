package mir

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Pos is a place in a Source: one more than its byte offset.
type Pos int32

// NoPos is the position of something that was not read from a file.
const NoPos Pos = 0

// A Source is the text of an input file, with LF line ends and no BOM.
type Source struct {
	Name string
	Text string

	once       sync.Once
	lineStarts []int
}

// A Position is a Pos as people count: from 1, with columns in characters.
// Line is 0 if only the file is known.
type Position struct {
	File         string
	Line, Column int
}

// String returns FILE:LINE:COLUMN, or FILE alone.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Position resolves pos. A nil Source gives the zero Position.
func (s *Source) Position(pos Pos) Position {
	if s == nil {
		return Position{}
	}
	if pos == NoPos {
		return Position{File: s.Name}
	}
	offset := min(int(pos)-1, len(s.Text))
	starts := s.lines()
	line := sort.SearchInts(starts, offset+1)
	return Position{s.Name, line, 1 + utf8.RuneCountInString(s.Text[starts[line-1]:offset])}
}

// Line returns line n without its line end, or "" if there is none.
func (s *Source) Line(n int) string {
	if s == nil || n < 1 || n > len(s.lines()) {
		return ""
	}
	line, _, _ := strings.Cut(s.Text[s.lines()[n-1]:], "\n")
	return line
}

func (s *Source) lines() []int {
	s.once.Do(func() {
		s.lineStarts = []int{0}
		offset := 0
		for line := range strings.Lines(s.Text) {
			if offset += len(line); strings.HasSuffix(line, "\n") {
				s.lineStarts = append(s.lineStarts, offset)
			}
		}
	})
	return s.lineStarts
}
