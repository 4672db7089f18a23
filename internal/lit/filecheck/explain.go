package filecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// These bound the search for the nearest line.
const (
	maxLines = 4096
	maxWords = 64
)

// fail reports that d failed, with the values of the variables that it uses.
func (r *run) fail(d *directive, message string) {
	var values []string
	for _, pc := range d.pieces {
		var names []string
		if pc.kind == variablePiece {
			names = append(names, pc.text)
		}
		for _, use := range pc.expr.uses() {
			names = append(names, use.Name)
		}
		for _, name := range names {
			v, ok := r.vars[name]
			shown := fmt.Sprintf("%s = %q", name, v.text)
			if v.number != nil {
				shown = fmt.Sprintf("%s = %v", name, v.number)
			}
			if ok && !slices.Contains(values, shown) {
				values = append(values, shown)
			}
		}
	}
	if len(values) > 0 {
		message += ", with " + strings.Join(values, ", ")
	}
	r.failures++
	r.findings = append(r.findings, d.doc.diagnostic(d.offset, mir.Error, d.name+": "+message))
}

func (r *run) remark(offset int, message string) {
	r.findings = append(r.findings, r.input.diagnostic(offset, mir.Remark, message))
}

func (r *run) reportExcluded(d *directive, found interval) {
	r.fail(d, "the input has what the pattern forbids")
	r.remark(found.start, "it is here")
}

func (r *run) reportMisplaced(d *directive, skipped interval, lines int) {
	if d.kind == same {
		r.fail(d, "the match is on a later line")
	} else {
		r.fail(d, "the match is not on the next line")
	}
	if d.kind != same && lines > 1 {
		r.remark(skipped.start+strings.IndexAny(r.text[skipped.start:], "\r\n")+1, "the next line is this one")
	}
	r.remark(skipped.end, "the match is here")
}

// reportMissing shows the line of region that is most like d's pattern.
func (r *run) reportMissing(d *directive, region interval) {
	if d.hopeless != "" {
		r.fail(d, d.hopeless)
		return
	} else if d.count > 1 {
		r.fail(d, fmt.Sprintf("fewer than %d matches in the input", d.count))
	} else {
		r.fail(d, "no match in the input")
	}
	want := r.expectedWords(d)
	best, bestAt, bestLine, at, seen := 0, 0, "", region.start, 0
	for line := range strings.Lines(r.input.text[region.start:region.end]) {
		if score := commonWords(want, words(line))[0][0]; score > best {
			best, bestAt, bestLine = score, at, line
		}
		at += len(line)
		if seen++; seen == maxLines || d.kind == same || d.kind == next && seen == 2 {
			break
		}
	}
	if best == 0 {
		r.remark(region.start, "the search began here")
		return
	}
	marked, column := markDifferences(want, bestLine)
	r.remark(bestAt+column, "the nearest line: "+marked)
}

// wildcard stands for a regexp in an expected word.
const wildcard = "{{...}}"

func (r *run) expectedWords(d *directive) []string {
	var text strings.Builder
	for _, pc := range d.pieces {
		if pc, _ = r.resolve(pc); pc.kind == literalPiece {
			text.WriteString(pc.text)
		} else {
			text.WriteString(wildcard)
		}
	}
	return words(text.String())
}

func words(line string) (list []string) {
	for word := range strings.FieldsSeq(line) {
		if list = append(list, word); len(list) == maxWords {
			break
		}
	}
	return list
}

func fits(want, got string) bool {
	head, _, wild := strings.Cut(want, wildcard)
	if !wild {
		return want == got
	}
	return strings.HasPrefix(got, head) && strings.HasSuffix(got, want[strings.LastIndex(want, wildcard)+len(wildcard):])
}

// commonWords returns, at [i][j], how many words want[i:] and got[j:] share in order.
func commonWords(want, got []string) [][]int {
	table := make([][]int, len(want)+1)
	table[len(want)] = make([]int, len(got)+1)
	for i := range slices.Backward(want) {
		table[i] = make([]int, len(got)+1)
		for j := range slices.Backward(got) {
			if fits(want[i], got[j]) {
				table[i][j] = table[i+1][j+1] + 1
			} else {
				table[i][j] = max(table[i+1][j], table[i][j+1])
			}
		}
	}
	return table
}

// markDifferences writes line with [-expected-] and {+found+} words, and returns
// the offset of the first difference.
func markDifferences(want []string, line string) (marked string, column int) {
	got := words(line)
	table := commonWords(want, got)
	var out []string
	agreed := 0
	for i, j := 0, 0; i < len(want) || j < len(got); {
		switch {
		case i < len(want) && j < len(got) && fits(want[i], got[j]):
			if len(out) == agreed {
				agreed++
			}
			out, i, j = append(out, got[j]), i+1, j+1
		case j == len(got) || i < len(want) && table[i+1][j] >= table[i][j+1]:
			out, i = append(out, "[-"+want[i]+"-]"), i+1
		default:
			out, j = append(out, "{+"+got[j]+"+}"), j+1
		}
	}
	for _, word := range got[:agreed] {
		column += strings.Index(line[column:], word) + len(word)
	}
	return strings.Join(out, " "), column + span(line[column:], isBlank)
}
