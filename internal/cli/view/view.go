// Package view records a module after each pass, and writes the record as a page
// for a browser or as a graph for Graphviz.
//
// The page is fixed HTML, CSS and JavaScript around one JSON value per function. The
// fields with JSON names in this package are the contract with that script, which puts
// all text in place as text.
package view

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"sort"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// A Record is the history of a module's functions.
type Record struct {
	Title string
	Style mirprint.Style
	Only  string // if not "", the one function to record

	functions []*function
	byName    map[string]*function
	notes     mir.Diagnostics // about no function
	added     int             // stages
}

type function struct {
	Name      string     `json:"name"`
	Stages    []stage    `json:"stages"`
	Listings  []*listing `json:"listings"`
	Registers []register `json:"registers"`

	registerIDs map[string]int
	unallocated []version // the last with virtual registers, and those before it in the same allocation
	bug         *Panic
}

// A stage is a function after one pass. One that changed nothing has the listing of
// the stage before.
type stage struct {
	Name    string   `json:"name"`
	Listing int      `json:"listing"`
	Notes   []note   `json:"notes,omitempty"`
	Verdict *Verdict `json:"verdict,omitempty"`

	number int // among all that were added, with this function or without
}

// A Verdict says whether a pass has kept what a function computes.
type Verdict struct {
	Kind  string   `json:"kind"`  // proved, tested, unknown or differs
	Lines []string `json:"lines"` // the whole verdict, and then its details
}

// Judge gives a function its verdict in the stage that was added after number others.
func (r *Record) Judge(function string, number int, v Verdict) {
	fn := r.byName[function]
	for i := 0; fn != nil && i < len(fn.Stages); i++ {
		if fn.Stages[i].number == number {
			fn.Stages[i].Verdict = &v
		}
	}
}

// Remark adds a note about no one function.
func (r *Record) Remark(d *mir.Diagnostic) { r.notes = append(r.notes, d) }

// Add records m as the pass called name left it, with the findings of that pass.
// m is nil if there is no module to show.
func (r *Record) Add(name string, m *mir.Module, findings mir.Diagnostics) {
	var functions []*mir.Function
	if m != nil {
		functions = slices.Clone(m.Functions)
	}
	slices.SortStableFunc(functions, func(a, b *mir.Function) int { return cmp.Compare(a.Pos, b.Pos) })
	own := make([]mir.Diagnostics, len(functions))
	for _, d := range findings {
		i := sort.Search(len(functions), func(i int) bool { return functions[i].Pos > d.Pos }) - 1
		if i >= 0 && d.Source == m.Source && d.Pos != mir.NoPos && r.wants(functions[i]) {
			own[i] = append(own[i], d)
		} else if d.Severity == mir.Error || i < 0 {
			r.notes = append(r.notes, d)
		}
	}
	for _, f := range functions {
		if r.wants(f) && r.byName[f.Name] == nil {
			r.addFunction(f.Name)
		}
	}
	parallel.Each(len(functions), func(i int) {
		if f := functions[i]; r.wants(f) {
			r.byName[f.Name].add(stage{Name: name, number: r.added}, f, r.Style, own[i])
		}
	})
	r.added++
}

func (r *Record) wants(f *mir.Function) bool { return r.Only == "" || r.Only == f.Name }

func (r *Record) addFunction(name string) {
	if r.byName == nil {
		r.byName = map[string]*function{}
	}
	r.byName[name] = &function{Name: name, registerIDs: map[string]int{}}
	r.functions = append(r.functions, r.byName[name])
}

func (fn *function) add(s stage, f *mir.Function, style mirprint.Style, findings mir.Diagnostics) {
	before := &listing{}
	if n := len(fn.Listings); n > 0 {
		before = fn.Listings[n-1]
	}
	earlier, now := before.places, before
	var l *listing
	crash := attempt(func() {
		fn.renumber(f, s.Name)
		l = fn.list(f, style)
	})
	if crash == nil {
		if now = l; len(fn.Listings) > 0 && !l.compare(before) {
			before.places, now, earlier = l.places, before, places{}
		} else {
			crash = attempt(func() {
				if fn.addLiveness(l, f); findings.Err() == nil {
					fn.addPlaces(l, f, s.Name)
				}
			})
		}
		l.instrs, l.offsets = nil, nil
	}
	if now != before || len(fn.Listings) == 0 {
		fn.Listings = append(fn.Listings, now)
	}
	s.Listing = len(fn.Listings) - 1
	for _, d := range findings {
		s.Notes = append(s.Notes, placedNote(d, now.places, earlier))
	}
	if crash != nil {
		crash.Function, crash.Stage = f.Name, s.Name
		s.Notes = append(s.Notes, newNote(&mir.Diagnostic{Message: crash.Error()}))
		if findings.Err() == nil {
			fn.bug = cmp.Or(fn.bug, crash)
		}
	}
	fn.Stages = append(fn.Stages, s)
}

// A Panic is a failure to print or analyze a function. One that is malformed, or that a
// pass abandoned, may be beyond that, and its error must still be shown.
type Panic struct{ Function, Stage, Reason, Stack string }

func (p *Panic) Error() string {
	return fmt.Sprintf("function '%s' cannot be shown in full after %s: %s", p.Function, p.Stage, p.Reason)
}

// Bug returns the first Panic that no error in its function explains, or nil.
func (r *Record) Bug() (first *Panic) {
	for _, fn := range r.functions {
		first = cmp.Or(first, fn.bug)
	}
	return first
}

func attempt(do func()) (crash *Panic) {
	defer func() {
		if r := recover(); r != nil {
			crash = &Panic{Reason: fmt.Sprint(r), Stack: string(debug.Stack())}
		}
	}()
	do()
	return nil
}
