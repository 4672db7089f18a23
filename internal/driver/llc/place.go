package llc

// From llc's idea of a place to the user's. llc counts lines in the text that we printed,
// which has no comments and may have been through our passes. Its verifier has renumbered
// blocks and registers, and may have been through its own.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
)

// placeOfText returns the place in the source of a line and column of what llc was given.
func (s *Sequence) placeOfText(line, column int) mir.Pos {
	in := s.input
	start := 0
	for text := range strings.Lines(in.text) {
		if line--; line <= 0 {
			column = min(max(column, 1), len(text))
			break
		}
		start += len(text)
	}
	at := min(start+column-1, len(in.text))
	if in.text == in.source.Text {
		return mir.Pos(at + 1)
	}
	printed, _ := miryaml.Split(in.text)
	written, _ := miryaml.Split(in.source.Text)
	if printed.HasIR && at < printed.IR.End {
		return in.placeOfLine(at, printed.IR, written.IR)
	}
	i := slices.IndexFunc(printed.Documents, func(d miryaml.Span) bool { return at <= d.End })
	if i < 0 || i >= len(in.module.Functions) {
		return mir.NoPos
	}
	f := in.module.Functions[i]
	pos := s.placeInBody(at, i)
	if j := slices.IndexFunc(written.Documents, func(d miryaml.Span) bool { return int(f.Pos) <= d.End }); pos == mir.NoPos && j >= 0 {
		pos = in.placeOfLine(at, printed.Documents[i], written.Documents[j])
	}
	return cmp.Or(pos, f.Pos)
}

// lineAt returns the line of text that has offset at, without its indentation.
func lineAt(text string, at int) (line string, start int) {
	start = strings.LastIndexByte(text[:at], '\n') + 1
	line, _, _ = strings.Cut(text[start:], "\n")
	trimmed := strings.TrimLeft(line, " ")
	return trimmed, start + len(line) - len(trimmed)
}

// placeInBody reads the printed text again, and pairs its ith function with the module's.
func (s *Sequence) placeInBody(at, i int) mir.Pos {
	spec := s.tool.Target
	spec.Lenient = true
	again, err := mirparse.Parse("", []byte(s.input.text), mirparse.Options{Target: spec})
	if err != nil {
		return mir.NoPos
	}
	line, start := lineAt(s.input.text, at)
	var printed, written mir.Pos // the last pair on the line that is not past at, or else the first
	pair := func(p, w mir.Pos) {
		offset := int(p) - 1
		if w == mir.NoPos || offset < start || offset > start+len(line) {
			return
		}
		isPast := int(printed)-1 > at
		if printed == mir.NoPos || offset <= at && (isPast || p > printed) || isPast && p < printed {
			printed, written = p, w
		}
	}
	zip(slices.Collect(again.Functions[i].Blocks()), slices.Collect(s.input.module.Functions[i].Blocks()), func(p, w *mir.Block) {
		pair(p.Pos, w.Pos)
		zip(p.LiveIns, w.LiveIns, func(p, w mir.LiveIn) { pair(p.Pos, w.Pos) })
		zip(p.Succs(), w.Succs(), func(p, w mir.Edge) { pair(p.Pos, w.Pos) })
		zip(slices.Collect(p.Instrs()), slices.Collect(w.Instrs()), func(p, w *mir.Instr) {
			pair(p.Pos, w.Pos)
			zip(p.Operands, w.Operands, func(p, w mir.Operand) { pair(p.Pos, w.Pos) })
		})
	})
	// Where both spell the same from there on, the column carries over.
	from, to := min(int(printed)-1, at), max(int(printed)-1, at)
	if shift := int(written - printed); printed != mir.NoPos && from+shift >= 0 && strings.HasPrefix(s.input.source.Text[from+shift:], s.input.text[from:to]) {
		return mir.Pos(at + shift + 1)
	}
	return written
}

func zip[T any](a, b []T, do func(a, b T)) {
	for i := range min(len(a), len(b)) {
		do(a[i], b[i])
	}
}

// placeOfLine finds the line at offset at, in a part of the printed text, in that part of
// the source: the same of the lines with its words, or else with its key.
func (in input) placeOfLine(at int, printed, written miryaml.Span) mir.Pos {
	line, start := lineAt(in.text, at)
	words := func(line string) string { return strings.Join(strings.Fields(line), "") }
	key := func(line string) string { return words(strings.SplitAfter(line, ":")[0]) }
	for _, essence := range []func(string) string{words, key} {
		earlier := 0
		for other := range strings.Lines(in.text[min(printed.Start, start):start]) {
			if essence(other) == essence(line) {
				earlier++
			}
		}
		offset := written.Start
		for other := range strings.Lines(in.source.Text[written.Start:written.End]) {
			if essence(other) == essence(line) {
				if earlier--; earlier < 0 {
					found, foundStart := lineAt(in.source.Text, offset)
					if found == line {
						foundStart += max(at-start, 0)
					}
					return mir.Pos(foundStart + 1)
				}
			}
			offset += len(other)
		}
	}
	return mir.NoPos
}

func (in input) placeOfFunction(name string) mir.Pos {
	if in.module == nil {
		header := regexp.MustCompile(`(?m)^define [^@\n]*(@"?` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `"?)\(`)
		if at := header.FindStringSubmatchIndex(in.text); at != nil {
			return mir.Pos(at[2] + 1)
		}
	} else if f := in.module.Function(name); f != nil {
		return f.Pos
	}
	return mir.NoPos
}

// placeOfReport returns the operand, instruction, block or function that r is about. An
// instruction is known by its rank among those of its block that have its opcode.
func (in input) placeOfReport(r report) mir.Pos {
	whole := in.placeOfFunction(r.function)
	if in.module == nil || whole == mir.NoPos {
		return whole
	}
	blocks := slices.Collect(in.module.Function(r.function).Blocks()) // llc numbers them in this order
	listed := listedBlocks(r.listing)
	if r.block < 0 || r.block >= len(blocks) || len(listed) != len(blocks) {
		return whole
	}
	b := blocks[r.block]
	opcode := opcodeOf(r.instr)
	theirs := slices.DeleteFunc(listed[r.block], func(line string) bool { return opcodeOf(line) != opcode })
	ours := slices.DeleteFunc(slices.Collect(b.Instrs()), func(in *mir.Instr) bool { return in.Op.Name != opcode })
	// The listing shows the classes of fewer registers than a report does.
	i := slices.IndexFunc(theirs, func(line string) bool { return bare(line) == bare(r.instr) })
	if len(theirs) == 1 {
		i = 0
	}
	if i < 0 || len(ours) != len(theirs) {
		return cmp.Or(b.Pos, whole)
	} else if operands := ours[i].Operands; r.operand >= 0 && r.operand < len(operands) {
		return cmp.Or(operands[r.operand].Pos, ours[i].Pos, b.Pos, whole)
	}
	return cmp.Or(ours[i].Pos, b.Pos, whole)
}

// listedBlocks returns the indented lines of each block of a listing, by its number.
func listedBlocks(listing string) map[int][]string {
	blocks, current := map[int][]string{}, -1
	for line := range strings.Lines(listing) {
		if _, rest, hasIndex := strings.Cut(line, "\t"); hasIndex {
			line = rest
		}
		if label, ok := strings.CutPrefix(line, "bb."); ok {
			current = number(label[:len(label)-len(strings.TrimLeft(label, "0123456789"))])
			blocks[current] = nil
		} else if current >= 0 && strings.HasPrefix(line, "  ") {
			blocks[current] = append(blocks[current], strings.TrimSpace(line))
		}
	}
	return blocks
}

// opcodeOf returns the first word that has a capital, and is no register.
func opcodeOf(instr string) string {
	for word := range strings.FieldsSeq(instr) {
		if word != strings.ToLower(word) && word[0] != '%' && word[0] != '$' {
			return word
		}
	}
	return ""
}

// bare returns an instruction without classes, types and what follows its operands.
func bare(instr string) string {
	instr, _, _ = strings.Cut(instr, " ::")
	instr, _, _ = strings.Cut(instr, ";")
	words := strings.Fields(instr)
	for i, word := range words {
		if end := strings.IndexAny(word, ":(,"); end >= 0 {
			words[i] = word[:end]
		}
	}
	return strings.Join(words, " ")
}
