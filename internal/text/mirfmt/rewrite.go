package mirfmt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// rewrite changes the functions of m as opts asks, and returns the file with each
// printed anew among its comments.
func rewrite(m *mir.Module, opts Options) string {
	text := m.Source.Text
	file, _ := miryaml.Split(text)
	keepsNames := !opts.Simplify || commentsUseIRNames(text)
	keptBodies := map[string]bool{}
	for _, f := range m.Functions {
		if opts.Renumber {
			renumber(f)
		}
		if keptBodies[f.Name] = keepsNames || needsIRBody(f); !keptBodies[f.Name] {
			forgetIRNames(f)
		}
		if opts.Simplify {
			forgetDefaults(f)
		}
	}
	functions := joinFunctions(m, file, opts, make([]extent, len(m.Functions)))
	if opts.Simplify && file.HasIR {
		return pruneIR(m, file.IR, functions, keptBodies, opts.Target)
	}
	return text[:file.IR.End] + functions
}

// An extent is how much of a function is printed anew.
type extent uint8

const (
	everything extent = iota
	allButRegisters
	nothing
)

// joinFunctions returns all of the file that follows its IR module.
func joinFunctions(m *mir.Module, file miryaml.File, opts Options, extents []extent) string {
	var out strings.Builder
	text, done := m.Source.Text, file.IR.End
	for i, doc := range file.Documents {
		if between := text[done:doc.Start]; opts.Simplify && i > 0 && strings.HasSuffix(between, "---") {
			out.WriteString(strings.TrimPrefix(between, "...\n")) // the next marker says as much
		} else {
			out.WriteString(between)
		}
		if done = doc.End; extents[i] == nothing {
			out.WriteString(text[doc.Start:doc.End])
			continue
		}
		if doc.Start > 0 && text[doc.Start-1] != '\n' {
			out.WriteString("\n")
		}
		out.WriteString(reprint(m.Functions[i], doc, opts.style(), extents[i]))
	}
	return out.String() + text[done:]
}

func renumber(f *mir.Function) {
	f.Renumber()
	next := 0
	for i := range f.VRegs {
		if f.VRegs[i].Name == "" {
			f.VRegs[i].Number = next
			next++
		}
	}
}

// A note is a comment or a blank line of the input.
type note struct {
	offset   int
	text     string
	trailing bool // it follows code on its line
}

// reprint returns f's document, with the notes of doc where they were.
func reprint(f *mir.Function, doc miryaml.Span, style mirprint.Style, e extent) string {
	source := f.Module.Source.Text
	printed := strings.TrimSuffix(strings.TrimPrefix(mirprint.Function(f, style), "---\n"), "...\n")
	printed = withResultTypes(printed, f)
	if e == allButRegisters {
		printed = withRegisters(printed, f)
	}
	var oldReader, newReader miryaml.Reader
	oldRoot, _ := oldReader.Read(source, doc)
	newRoot, _ := newReader.Read(printed, miryaml.Span{End: len(printed)})
	notes := findNotes(source, doc, oldRoot.Item("body"), oldReader.Comments, style == mirprint.Minimal)
	origins := map[int]int{} // from the start of a printed line to the offset of what it shows
	matchHeaders(printed, newRoot, oldRoot, origins)
	bodyStart := len(printed)
	if body := newRoot.Item("body"); body != nil {
		bodyStart = body.Offset
		matchBody(f, body, origins)
	}

	var out strings.Builder
	offset := 0
	for line := range strings.Lines(printed) {
		origin, known := origins[offset]
		inBody := offset >= bodyStart
		offset += len(line)
		if line = trimEnd(line); line == "" {
			continue
		}
		for ; known && len(notes) > 0 && notes[0].offset < lineStart(source, origin); notes = notes[1:] {
			out.WriteString(notes[0].alone(inBody))
		}
		out.WriteString(line)
		for ; known && len(notes) > 0 && notes[0].trailing && lineStart(source, notes[0].offset) == lineStart(source, origin); notes = notes[1:] {
			if !strings.Contains(line, notes[0].text) { // the printer writes some comments itself
				out.WriteString(" " + notes[0].afterCode())
			}
		}
		out.WriteString("\n")
	}
	inBody := bodyStart < len(printed)
	for _, n := range notes {
		inBody = inBody && !strings.HasPrefix(n.text, "#")
		out.WriteString(n.alone(inBody))
	}
	return out.String()
}

// withResultTypes gives every generic result in printed its type. llc prints none for
// the second result of G_UDIVREM and its like, and then refuses to read it.
func withResultTypes(printed string, f *mir.Function) string {
	types := map[string]mir.Type{}
	for _, v := range f.VRegs {
		if v.Type.IsValid() {
			types[cmp.Or(v.Name, strconv.Itoa(v.Number))] = v.Type
		}
	}
	if len(types) == 0 {
		return printed
	}
	var out strings.Builder
	for line := range strings.Lines(printed) {
		done := 0
		if results, _, found := strings.Cut(line, " = G_"); found {
			tokens := slices.Collect(token.From(results, 0))
			for i, t := range tokens {
				// A bare result is a register, a colon and a bank, and then a comma or nothing.
				if t.Kind != token.VirtReg || i+3 > len(tokens) || i+3 < len(tokens) && tokens[i+3].Text != "," {
					continue
				}
				if typ, ok := types[t.Text[1:]]; ok {
					out.WriteString(line[done:tokens[i+2].End()] + "(" + typ.String() + ")")
					done = tokens[i+2].End()
				}
			}
		}
		out.WriteString(line[done:])
	}
	return out.String()
}

// afterCode returns n as the end of a line. llc reads no /* comment */ after another.
func (n note) afterCode() string {
	if n.text[0] == '/' {
		return "; " + n.text
	}
	return n.text
}

// alone returns n as a line, with the mark that a comment has there.
func (n note) alone(inBody bool) string {
	switch {
	case n.text == "":
		return "\n"
	case inBody && n.text[0] == '#':
		return "  ;" + n.text[1:] + "\n"
	case inBody:
		return "  " + n.text + "\n"
	}
	return "#" + strings.TrimLeft(n.text[:1], "#;") + n.text[1:] + "\n"
}

// findNotes returns the notes of doc in order. If tight, it leaves out the blank
// line that llc puts before the first instruction of a block.
func findNotes(source string, doc miryaml.Span, body *miryaml.Node, comments []miryaml.Span, tight bool) (notes []note) {
	for _, c := range comments {
		before := source[max(lineStart(source, c.Start), doc.Start):c.Start]
		notes = append(notes, note{c.Start, source[c.Start:c.End], strings.TrimSpace(before) != ""})
	}
	offset, afterList, inComment := doc.Start, false, false
	for line := range strings.Lines(source[doc.Start:doc.End]) {
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "":
			if offset == lineStart(source, offset) && !(tight && afterList) {
				notes = append(notes, note{offset: offset})
			}
		case body == nil || offset < body.Offset || offset >= body.End:
		case inComment:
			notes, inComment = append(notes, note{offset, "; " + trimmed, false}), !strings.Contains(line, "*/")
		default:
			code, comment := cutComment(trimmed)
			for t := range token.From(code, 0) {
				if t.Kind == token.Aside {
					notes = append(notes, note{offset, t.Text, true})
				}
			}
			if inComment = strings.HasPrefix(comment, "/*"); inComment {
				comment = "; " + comment
			}
			if comment != "" {
				notes = append(notes, note{offset, comment, code != ""})
			}
			afterList = strings.HasPrefix(code, "liveins") || strings.HasPrefix(code, "successors")
		}
		offset += len(line)
	}
	slices.SortStableFunc(notes, func(a, b note) int { return a.offset - b.offset })
	return notes
}

// matchHeaders finds the entry of old that each line of the collection new shows.
func matchHeaders(printed string, new, old *miryaml.Node, origins map[int]int) {
	sibling := old.First
	for item := range new.Items() {
		model := sibling
		if new.Kind == miryaml.Map {
			model = old.Item(item.Key)
		} else if sibling != nil {
			sibling = sibling.Next
		}
		if model == nil || new.Flow {
			continue
		}
		if new.Kind == miryaml.Map {
			origins[lineStart(printed, item.KeyOffset)] = model.KeyOffset
		} else {
			origins[lineStart(printed, item.Offset)] = model.Offset
		}
		matchHeaders(printed, item, model, origins)
	}
}

// matchBody finds the position of what each line of f's printed body shows.
func matchBody(f *mir.Function, body *miryaml.Node, origins map[int]int) {
	var block *mir.Block
	var next *mir.Instr
	offset := body.Offset
	for line := range strings.Lines(body.Value) {
		pos := mir.NoPos
		switch code := strings.TrimSpace(line); {
		case code == "" || code == "}":
		case strings.HasPrefix(code, "bb."):
			if block == nil {
				block = f.Entry()
			} else {
				block = block.Next()
			}
			pos, next = block.Pos, block.First()
		case strings.HasPrefix(code, "successors:"):
			if len(block.Succs()) > 0 {
				pos = block.Succs()[0].Pos
			}
		case strings.HasPrefix(code, "liveins:"):
			pos = block.LiveIns[0].Pos
		default:
			pos, next = next.Pos, next.Next()
		}
		if pos != mir.NoPos {
			origins[offset] = int(pos) - 1
		}
		offset += len(line)
	}
}
