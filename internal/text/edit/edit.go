// Package edit changes a user's file as little as it can.
//
// An edit's positions are in the clean text that the parser reads, with LF line ends
// and no byte order mark. It is applied to the bytes that the user saved.
package edit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/mir"
)

func replace(start, end int, text string) mir.Edit {
	return mir.Edit{Pos: mir.Pos(start + 1), End: mir.Pos(end + 1), Text: text}
}

// Apply returns saved with edits made, and every other byte as it was. New lines end
// as the first line does. Insertions at one place keep their order.
func Apply(saved string, edits []mir.Edit) (string, error) {
	lineEnd := "\n"
	if first, _, _ := strings.Cut(saved, "\n"); strings.HasSuffix(first, "\r") {
		lineEnd = "\r\n"
	}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b mir.Edit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End)) })
	var out []byte
	offset, size := textfile.SavedOffsets(saved), len(textfile.Clean(saved))
	copied, done := 0, mir.Pos(1)
	for _, e := range edits {
		if e.Pos < done || e.End < e.Pos || int(e.End)-1 > size {
			return "", errors.New("edits overlap, or lie outside the file")
		}
		out = join(out, saved[copied:offset(int(e.Pos)-1)])
		out = join(out, strings.ReplaceAll(e.Text, "\n", lineEnd))
		copied, done = offset(int(e.End)-1), e.End
	}
	return string(join(out, saved[copied:])), nil
}

// join appends text to out. Lone CRs at the seam become LFs if they would otherwise
// be read as part of the line end after them.
func join(out []byte, text string) []byte {
	if strings.HasPrefix(strings.TrimLeft(text, "\r"), "\n") {
		for i := len(out) - 1; i >= 0 && out[i] == '\r'; i-- {
			out[i] = '\n'
		}
	}
	return append(out, text...)
}

// Between returns the edits that make new of old, in whole lines.
func Between(old, new string) (edits []mir.Edit) {
	oldLines, newLines := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(new))
	starts := make([]int, len(oldLines)+1)
	for i, line := range oldLines {
		starts[i+1] = starts[i] + len(line)
	}
	for _, e := range diff.Lines(oldLines, newLines) {
		edits = append(edits, replace(starts[e.OldStart], starts[e.OldEnd], strings.Join(newLines[e.NewStart:e.NewEnd], "")))
	}
	return edits
}

// Rewrite returns saved changed to read as text. Lines that stay keep their bytes.
func Rewrite(saved, text string) string {
	result, _ := Apply(saved, Between(textfile.Clean(saved), text)) // these never overlap
	return result
}
