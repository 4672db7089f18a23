// Package checkgen writes the FileCheck lines of a test from the MIR that its RUN
// lines print, in the form that LLVM's update_mir_test_checks.py gives them.
//
//	bb.0:                      bb.0:
//	  %0:gr32 = COPY $edi        ; CHECK-LABEL: name: f
//	  RET 0, %0                  ; CHECK: [[COPY:%[0-9]+]]:gr32 = COPY $edi
//	                             ; CHECK-NEXT: RET 0, [[COPY]]
//	                             %0:gr32 = COPY $edi
//	                             RET 0, %0
//
// It works on text and knows no target, so any llc's output will do.
package checkgen

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Test is a file whose checks are to be written.
type Test struct {
	Text string
	IR   bool // it is a .ll file
}

// An Output is the result of one RUN line.
type Output struct {
	Prefixes []string // its FileCheck prefixes, in order; CHECK if there are none
	Text     string   // the MIR that it printed
}

func (o Output) prefixes() []string {
	if len(o.Prefixes) == 0 {
		return []string{"CHECK"}
	}
	return slices.Clone(o.Prefixes)
}

// A Style says how far the checks follow LLVM's updater.
type Style uint8

const (
	// Exact is what that updater writes, byte for byte, even if FileCheck then fails.
	Exact Style = iota
	// Careful departs from it as far as a pass needs. It escapes what FileCheck or lit
	// would misread, follows the order of the output, finds every function, and removes
	// old checks wherever they stand.
	Careful
)

// A Rewrite is a test with new checks.
type Rewrite struct {
	Text    string
	Note    string   // the line to put first, unless the test has one
	Remarks []string // what its author should know, such as a function left unchecked
}

// Update replaces the check lines of the outputs' prefixes. Functions that a pass adds
// get none. To leave out any other is an error, unless LLVM's updater keeps the test
// and would do the same.
func Update(test Test, outputs []Output, style Style) (Rewrite, error) {
	g := generator{Test: test, style: style, note: readNote(test.Text), definition: definition()}
	if err := test.Refusal(); err != nil {
		return Rewrite{}, err
	} else if newerCheck().MatchString(test.Text) {
		g.definition = newerDefinition()
	}
	for _, output := range outputs {
		for _, prefix := range output.prefixes() {
			if !slices.Contains(g.prefixes, prefix) {
				g.prefixes = append(g.prefixes, prefix)
			}
		}
	}
	g.special = specialText(g.prefixes)
	for i, output := range outputs {
		r, err := g.readRun(output)
		if err != nil {
			return Rewrite{}, fmt.Errorf("the output of RUN line %d: %w", i+1, err)
		}
		g.runs = append(g.runs, r)
	}
	preferShared(g.runs)
	write := g.exact
	if style == Careful {
		write = g.careful
	}
	text, err := write()
	if err != nil {
		return Rewrite{}, err
	}
	return Rewrite{text, g.note.missing(test.comment()), g.remarks}, nil
}

func (t Test) comment() string {
	if t.IR {
		return ";"
	}
	return "#"
}

type generator struct {
	Test
	style      Style
	note       note
	definition *regexp.Regexp // finds a line's results and opcode
	special    *regexp.Regexp // finds what the careful style escapes
	runs       []*run
	prefixes   []string // those of all runs
	remarks    []string
}

func (g *generator) exact() (string, error) {
	text, places := scan(g.Text, g.prefixes, g.note.byLLVM)
	var blocks []*block
	checked := map[string][]string{} // by function, the prefixes that it has checks for
	for _, p := range places {
		for _, b := range shareGreedily(g.runs, p.function) {
			if b.place = p; len(b.body(Exact)) > 0 {
				blocks, checked[p.function] = append(blocks, b), append(checked[p.function], b.prefix)
			}
		}
	}
	present, err := findPlaces(Test{text, g.IR})
	if !g.note.byLLVM && (err != nil || len(blocks) == 0) {
		return "", cmp.Or(err, errors.New("LLVM's form has no place for checks"))
	}
	var missed []string
	for _, r := range g.runs {
		for _, f := range r.functions {
			if _, ok := present[f.name]; ok && !slices.ContainsFunc(checked[f.name], r.lists) {
				missed = append(missed, f.name)
			}
		}
	}
	if len(missed) > 0 && !g.note.byLLVM {
		return "", fmt.Errorf("LLVM's form has no checks for %s", list(missed))
	} else if len(missed) > 0 {
		g.remarks = append(g.remarks, "as with LLVM's updater, a RUN line has no checks for "+list(missed)+
			": give it a prefix of its own, and put each function between --- and ...")
	}
	g.remarkOnAdded(present)
	return g.insert(text, blocks), nil
}

func (g *generator) careful() (string, error) {
	text := strip(g.Text, g.prefixes)
	if slices.ContainsFunc(g.runs, func(r *run) bool { return r.mixed }) {
		text, _ = scan(g.Text, g.prefixes, g.note.byLLVM) // checks outside the functions are for the other text
	}
	places, err := findPlaces(Test{text, g.IR})
	if err != nil {
		return "", fmt.Errorf("the test, without its checks: %w", err)
	}
	if g.note.byLLVM {
		g.remarks = append(g.remarks, "the checks differ from those of LLVM's updater, which would fail")
	}
	if len(places) > 0 {
		g.remarkOnAdded(places)
	}
	for _, r := range g.runs {
		r.keep(func(name string) bool { return len(places) == 0 || places[name] != place{} })
	}
	blocks, err := share(g.runs)
	if err != nil {
		return "", err
	} else if blocks, err = arrange(blocks, places, place{offset: len(text), leader: g.comment()}); err != nil {
		return "", err
	}
	text = g.insert(text, blocks)
	for _, prefix := range g.prefixes { // FileCheck refuses a prefix that has no check
		if !slices.ContainsFunc(blocks, func(b *block) bool { return b.prefix == prefix }) {
			text = endLine(text) + g.comment() + " " + prefix + ": {{.*}}\n"
		}
	}
	return text, nil
}

func (g *generator) remarkOnAdded(present map[string]place) {
	var added []string
	for _, r := range g.runs {
		for _, f := range r.functions {
			if _, ok := present[f.name]; !ok && present != nil && len(f.body) > 0 {
				added = append(added, f.name)
			}
		}
	}
	if len(added) > 0 {
		g.remarks = append(g.remarks, "there are no checks for "+list(added)+", which only the output has")
	}
}

// list names the first few functions.
func list(names []string) string {
	const most = 3
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > most {
		return fmt.Sprint(strings.Join(names[:most], ", "), " and ", len(names)-most, " more")
	}
	return strings.Join(names, ", ")
}

// arrange gives each block a place, and returns the blocks in the order of the file.
// FileCheck reads checks in the order of the output, so no block goes above one that is
// printed before it.
func arrange(blocks []*block, places map[string]place, fallback place) ([]*block, error) {
	var ordered []*block
	done := map[*block]bool{} // false while a block is being visited
	var visit func(*block) bool
	visit = func(b *block) bool {
		if finished, seen := done[b]; seen {
			return finished
		}
		done[b] = false
		b.place = cmp.Or(places[b.functions[0].name], fallback)
		for _, earlier := range b.after {
			if !visit(earlier) {
				return false
			}
			if earlier.place.offset > b.place.offset {
				b.place.offset, b.place.leader = earlier.place.offset, earlier.place.leader
			}
		}
		done[b] = true
		ordered = append(ordered, b)
		return true
	}
	for _, b := range blocks {
		if !visit(b) {
			return nil, errors.New("RUN lines that share a prefix print their functions in different orders; give each a prefix of its own")
		}
	}
	slices.SortStableFunc(ordered, func(a, b *block) int { return cmp.Compare(a.place.offset, b.place.offset) })
	return ordered, nil
}

func (g *generator) insert(text string, blocks []*block) string {
	var out strings.Builder
	text, copied, leader := endLine(text), 0, ""
	for i, b := range blocks {
		offset := b.place.offset
		if offset > 0 && text[offset-1] != '\n' { // the end of a file that had no last newline
			offset++
		}
		out.WriteString(text[copied:offset])
		if i > 0 && offset == copied {
			out.WriteString(leader + "\n")
		}
		body := b.body(g.style)
		copied, leader = offset, cmp.Or(b.place.leader, strings.Repeat(" ", margin(body))+";")
		for _, check := range g.checks(b, body) {
			out.WriteString(leader + " " + check + "\n")
		}
	}
	return out.String() + text[copied:]
}

func endLine(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }
