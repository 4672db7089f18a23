package lsp

import (
	"cmp"
	"sort"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A document is an open file.
type document struct {
	uri     protocol.DocumentUri
	version protocol.Integer
	spec    targets.Spec // what it is read with

	saved  *lines // as the editor has it
	*lines        // the same with LF line ends and no byte order mark, as all else takes it

	ir        span // empty if there is no module
	functions []*function

	// What check has found.
	surroundings surroundings
	general      []finding       // outside the functions
	target       *targets.Target // the last that was known, or nil
}

// A function is a YAML document, whatever state it is in.
type function struct {
	span
	line     int    // the first
	name     string // "" if it has none yet
	nameLine span

	verdict
}

// setText carries over the verdicts of the functions whose text stays the same.
func (d *document) setText(text string) {
	earlier := make(map[string]*function, len(d.functions))
	for _, f := range d.functions {
		earlier[d.in(f.span)] = f
	}
	d.saved = newLines(text)
	d.lines = d.saved
	if rest, marked := strings.CutPrefix(text, "\ufeff"); marked || strings.Contains(text, "\r") {
		// Not textfile.Clean, for which CR CR LF is one line end. The editor sees two.
		d.lines = newLines(strings.ReplaceAll(strings.ReplaceAll(rest, "\r\n", "\n"), "\r", "\n"))
		if marked {
			d.margin = 1
		}
	}
	d.split()
	for _, f := range d.functions {
		if old := earlier[d.in(f.span)]; old != nil {
			f.verdict = old.movedBy(f.line - old.line)
		}
	}
}

// split finds the module and the functions.
func (d *document) split() {
	file, fault := miryaml.Split(d.text)
	if fault != nil { // the module is ill indented, and ends at the next marker
		end := len(d.text)
		if n := strings.Index(d.text[min(fault.Offset, end):], "\n---"); n >= 0 {
			end = fault.Offset + n + 1
		}
		file, _ = miryaml.Split(strings.Repeat("\n", end) + d.text[end:])
		file.IR = between(0, end)
	}
	d.ir, d.functions = file.IR, nil
	var yaml miryaml.Reader
	for _, s := range file.Documents {
		f := &function{span: s, line: d.lineOf(s.Start)}
		if n, found := d.lineOfKey(f, "name:"); found {
			f.nameLine = between(max(d.starts[n], s.Start), d.starts[n]+len(d.line(n)))
			if root, _ := yaml.Read(d.text, f.nameLine); root != nil && root.Item("name") != nil {
				f.name = root.Item("name").Value
			}
		}
		d.functions = append(d.functions, f)
	}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// lineOfKey finds the least indented line of f that starts with key, without reading
// f's header, which may be half written.
func (d *document) lineOfKey(f *function, key string) (best int, found bool) {
	for n := f.line; n < len(d.starts) && d.starts[n] < f.End; n++ {
		line := d.line(n)
		if indent := indentOf(line); strings.HasPrefix(line[indent:], key) && (!found || indent < indentOf(d.line(best))) {
			if best, found = n, true; indent == 0 {
				break
			}
		}
	}
	return best, found
}

// body returns the lines after f's "body: |", up to the next key or # comment.
func (d *document) body(f *function) span {
	n, found := d.lineOfKey(f, "body:")
	if !found || n+1 == len(d.starts) {
		return between(f.End, f.End)
	}
	start, outer := min(d.starts[n+1], f.End), indentOf(d.line(n))
	for n++; n < len(d.starts) && d.starts[n] < f.End; n++ {
		line := d.line(n)
		text := line[indentOf(line):]
		isKey := strings.HasPrefix(text[token.RegisterNameLen(text):], ":")
		if indentOf(line) <= outer && (isKey || strings.HasPrefix(text, "#")) {
			return between(start, d.starts[n])
		}
	}
	return between(start, f.End)
}

// functionAt returns nil if the offset is in no function.
func (d *document) functionAt(offset int) *function {
	i := sort.Search(len(d.functions), func(i int) bool { return d.functions[i].End >= offset })
	if i < len(d.functions) && touches(d.functions[i].span, offset) {
		return d.functions[i]
	}
	return nil
}

// targetOf returns nil while the target is unknown.
func (d *document) targetOf(f *function) *targets.Target { return cmp.Or(f.subtarget, d.target) }

// textEdits converts edits of l, which has the lines of d.
func (d *document) textEdits(l *lines, edits []mir.Edit) []protocol.TextEdit {
	lineEnd := "\n"
	if len(d.saved.starts) > 1 {
		lineEnd = d.saved.text[len(d.saved.line(0)):d.saved.starts[1]]
	}
	converted := make([]protocol.TextEdit, len(edits))
	for i, e := range edits {
		converted[i] = protocol.TextEdit{Range: l.rangeOf(between(int(e.Pos)-1, int(e.End)-1)), NewText: strings.ReplaceAll(e.Text, "\n", lineEnd)}
	}
	return converted
}

func (d *document) workspaceEdit(edits []protocol.TextEdit) *protocol.WorkspaceEdit {
	return &protocol.WorkspaceEdit{Changes: map[protocol.DocumentUri][]protocol.TextEdit{d.uri: edits}}
}

func replace(s span, text string) mir.Edit {
	return mir.Edit{Pos: mir.Pos(s.Start + 1), End: mir.Pos(s.End + 1), Text: text}
}
