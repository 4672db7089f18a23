package mirfmt

// A test must pass after it is simplified if it did before. Its CHECK lines may match
// anything, and its passes may depend on anything that they can see: the IR, or the
// order in which virtual registers were made. So neither is studied. A change is made
// only if the commands that read the file cannot tell.

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/text/compat"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// A sight is how much of a file its test can see. Each includes those before it.
type sight uint8

const (
	seesNothing sight = iota // the file is no test
	seesReading              // the IR, and the functions as llc holds them once read
	seesWords                // also the keys, lists and numbers that are written
	seesText                 // also lines, columns and spaces
)

// A witness is the part of a test that sees the most.
type witness struct {
	sight  sight
	offset int
	reason string
}

func findWitness(text string, hasExpected bool) (w witness) {
	note := func(s sight, offset int, reason string) {
		if s > w.sight {
			w = witness{s, offset, reason}
		}
	}
	find := func(s sight, pattern, reason string) {
		if at := regexp.MustCompile(pattern).FindStringIndex(text); at != nil {
			note(s, at[0], reason)
		}
	}
	continuation := regexp.MustCompile(`\\[ \t]*\n(?s:.*?)RUN:`)
	for _, at := range regexp.MustCompile(`RUN:(?:.*`+continuation.String()+`)*.*`).FindAllStringIndex(text, -1) {
		line := continuation.ReplaceAllString(text[at[0]+len("RUN:"):at[1]], " ")
		note(seesReading, at[0], "")
		for command := range strings.SplitSeq(strings.NewReplacer("&&", "|", ";", "|", "|&", "2>&1 |", "||", "2>&1 |").Replace(line), "|") {
			s, reason := commandSight(command)
			note(s, at[0], reason)
		}
	}
	if w.sight == seesNothing {
		find(seesWords, `\bCHECK[-\w{}]*:|[#;][ \t]*\w[-\w]*-(NEXT|SAME|NOT|DAG|LABEL):|[#;][ \t]*[A-Z][-A-Z\d_]*:.*(%\w|\bbb\.\d)`, "no RUN line says what the checks are held against")
	}
	find(seesReading, `[#;][ \t]*run:`, "")
	find(seesWords, `\bexpected-(error|warning|remark)|XFAIL:`, "the test expects a fault, which may depend on how the code is written")
	if w.sight != seesNothing {
		find(seesText, `@LINE`, "a check counts its lines")
	}
	if hasExpected {
		note(seesText, 0, "its .expected file may show how it is written")
	}
	return w
}

// commandSight judges one command of a RUN line.
func commandSight(command string) (sight, string) {
	words := strings.Fields(command)
	if !strings.Contains(command, ".mir") && !regexp.MustCompile(`%[/:]?[sSp{]`).MatchString(command) {
		return seesReading, "" // it gets only what other commands print
	}
	fails := words[0] == "not" && len(words) > 1
	if fails {
		words = words[1:]
	}
	crashes := words[0] == "--crash" && len(words) > 1
	if crashes {
		words = words[1:]
	}
	tool, _, _ := strings.Cut(path.Base(words[0]), "-") // as in llc-22
	if tool == "mirrun" && len(words) > 1 && (words[1] == "filecheck" || words[1] == "fmt") {
		tool = words[1]
	}
	switch {
	case tool == "FileCheck" || tool == "filecheck":
		if regexp.MustCompile(`(<|input-file=?)\s*%/?s`).MatchString(command) ||
			strings.Contains(command, "strict-whitespace") && strings.Contains(command, "match-full-lines") {
			return seesText, "FileCheck depends on its spaces"
		}
		return seesReading, ""
	case tool != "llc" && tool != "mirrun":
		return seesText, "'" + words[0] + "' may depend on its text"
	case crashes:
		return seesWords, "the test expects a fault, which may depend on how the code is written"
	case fails || tool == "mirrun" && strings.Contains(command, "2>"):
		return seesText, "the test may check messages, which give lines and columns"
	case tool == "mirrun" && strings.Contains(command, "-expect"):
		return seesText, "the expected output may show how it is written"
	case tool == "mirrun":
		return seesWords, "mirrun's output follows the keys, lists and numbers that are written"
	}
	return seesReading, ""
}

// FormatGuarded is like [Format], but leaves out what could make the file fail as a
// test, with a warning for each omission. hasExpected tells of an .expected file.
func FormatGuarded(name string, src []byte, opts Options, hasExpected bool) (string, mir.Diagnostics, error) {
	usual, err := Format(name, src, opts)
	if !opts.Simplify && !opts.Renumber {
		return usual, nil, err
	}
	w := findWitness(textfile.Clean(string(src)), hasExpected)
	if w.sight == seesNothing {
		return usual, nil, err
	}
	m, err := mirparse.Parse(name, src, mirparse.Options{Target: opts.Target})
	if err != nil {
		return "", nil, err
	}
	var omitted mir.Diagnostics
	omit := func(pos mir.Pos, message string) {
		omitted = append(omitted, &mir.Diagnostic{Source: m.Source, Pos: pos, Severity: mir.Warning, Message: message})
	}
	text := string(src)
	switch w.sight {
	case seesText:
		omit(mir.Pos(w.offset+1), "the file is left as it is: "+w.reason)
	case seesWords:
		if text, err = Format(name, src, Options{Target: opts.Target}); err != nil {
			return "", nil, err
		}
		omit(mir.Pos(w.offset+1), "only the layout may change: "+w.reason)
	default:
		var extents []extent
		if text, extents, err = rewriteUnseen(m, opts); err != nil {
			return "", nil, damaged(name, err)
		}
		if irText(text) != irText(usual) {
			omit(mir.Pos(w.offset+1), "the IR is kept: the passes and checks of a test may depend on it")
		}
		for i, f := range m.Functions {
			switch extents[i] {
			case allButRegisters:
				omit(f.Pos, "'"+f.Name+"' keeps its registers: list, without which llc would number them otherwise")
			case nothing:
				omit(f.Pos, "only the layout of '"+f.Name+"' may change: llc would read it differently")
			}
		}
	}
	if text == usual {
		omitted = nil
	}
	return text, omitted, nil
}

func irText(text string) string {
	file, _ := miryaml.Split(text)
	return text[file.IR.Start:file.IR.End]
}

// rewriteUnseen rewrites each function of m as far as llc still reads the same.
func rewriteUnseen(m *mir.Module, opts Options) (string, []extent, error) {
	want, err := readings(m.Source.Text, opts.Target)
	if err != nil {
		return "", nil, err
	}
	file, _ := miryaml.Split(m.Source.Text)
	for _, f := range m.Functions {
		if opts.Renumber {
			renumber(f)
		}
		if opts.Simplify {
			compat.RemoveDefaults(f)
		}
	}
	extents := make([]extent, len(m.Functions))
	for {
		text := layOut(m.Source.Text[:file.IR.End] + joinFunctions(m, file, opts, extents))
		got, err := readings(text, opts.Target)
		if err != nil {
			return "", nil, err
		}
		settled := true
		for i, f := range m.Functions {
			if got[f.Name] == want[f.Name] {
				continue
			} else if extents[i] == nothing {
				return "", nil, changed(f)
			}
			extents[i]++
			settled = false
		}
		if settled {
			return text, extents, nil
		}
	}
}

// readings describes each function of text, by name, as llc would hold it.
func readings(text string, target targets.Spec) (map[string]string, error) {
	m, err := mirparse.Parse("the result", []byte(text), mirparse.Options{Target: target})
	if err != nil {
		return nil, err
	}
	reader, printed := compat.NewReader(m), map[string]string{}
	for _, f := range m.Functions {
		for b := range f.Blocks() {
			// llc rounds the shares of the successors that it infers down, not to the nearest.
			if n := len(b.Succs()); b.Written == written.NoEdges && n&(n-1) != 0 {
				printed[f.Name] += strconv.Itoa(b.ID()) + " is inferred\n"
			}
		}
		reader.Apply(f)
		printed[f.Name] += mirprint.Function(f, mirprint.Full)
	}
	return printed, nil
}

// withRegisters puts the list of all f's registers into printed, its document.
func withRegisters(printed string, f *mir.Function) string {
	list := regexp.MustCompile(`(?m)^registers:.*\n(?: .*\n)*`)
	printed = list.ReplaceAllLiteralString(printed, "")
	fuller := mirprint.Function(f, mirprint.Simplified)
	at := list.FindStringIndex(fuller)
	if at == nil {
		return printed
	}
	for line := range strings.Lines(fuller[at[1]:]) {
		key, _, _ := strings.Cut(line, ":")
		if key == "" || key[0] == ' ' {
			continue
		}
		if i := strings.Index(printed, "\n"+key+":") + 1; i > 0 {
			return printed[:i] + fuller[at[0]:at[1]] + printed[i:]
		}
	}
	return printed + fuller[at[0]:at[1]]
}
