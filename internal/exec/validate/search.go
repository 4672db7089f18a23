package validate

// The search for an input that tells the sides apart. Some inputs are just a seed. The
// others are variants of one that has reached new code.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/mir"
)

// maxWork bounds the simple operations that all the runs of a search take together.
const maxWork = 1 << 23

// A verdict of tested needs an input that keeps all promises for every so many that are excused.
const excusedPerKept = 8

// maxCorpus bounds the inputs that are varied.
const maxCorpus = 64

type search struct {
	*pair
	varier
	corpus   []sample
	changed  []*mir.Instr
	reached  map[*mir.Instr]bool // by runs that agreed
	explored map[*mir.Instr]bool // by any
	ordinary map[*mir.Function]map[*mir.Block]bool

	tried, agreed, cutOff int
	kept, excused         int // inputs that agreed and kept all promises, and those that did neither
	spent                 int64
	observes              bool

	witness                 *interp.Inputs
	doubt, excuse, obstacle string // the first of each
}

func newSearch(p *pair) *search {
	return &search{
		pair: p, varier: newVarier(p),
		changed: changed(p.before.source, p.after.source), reached: map[*mir.Instr]bool{}, explored: map[*mir.Instr]bool{},
		ordinary: map[*mir.Function]map[*mir.Block]bool{},
	}
}

// test goes on until so many inputs have been tried. After a doubt, it looks only a little further.
func (s *search) test(inputs int) {
	for s.tried < inputs && s.witness == nil && s.spent < maxWork && (s.doubt == "" || s.tried < usualInputs/4) {
		in := interp.Inputs{Seed: uint64(s.tried)}
		if len(s.corpus) > 0 && s.tried > 2*interp.Patterns && s.IntN(3) > 0 {
			in = s.vary(s.corpus[max(s.IntN(len(s.corpus)), s.IntN(len(s.corpus)))], in.Seed)
		}
		s.consider(in)
	}
}

func (s *search) consider(in interp.Inputs) {
	t := s.try(in)
	if s.tried, s.spent = s.tried+1, s.spent+s.work(t); t.before.Steps > s.patience {
		const run = 8
		if s.cutOff++; s.cutOff%run == 0 && (s.cutOff > run*s.agreed || s.tried > usualInputs) {
			s.patience = max(s.patience, min(4*s.patience, maxSteps))
		}
	}
	promising := s.explore(t)
	switch t.outcome {
	case agreed:
		s.agreed, s.observes = s.agreed+1, s.observes || s.shows(t.before)
		if s.kept < usualInputs && s.promises.brokenBy(t.before, t.after) == "" {
			s.kept++
			promising = promising || s.kept&(s.kept-1) == 0
		}
	case undefined, hindered:
		if s.obstacle == "" || t.outcome == hindered {
			s.obstacle = t.why
		}
	case excused:
		s.excused++
		if promising = s.excused <= interp.Patterns; s.excuse == "" {
			s.excuse = t.why
		}
	case doubted:
		if s.doubt == "" {
			s.doubt = t.why
		}
	case differed:
		s.witness = &in
		return
	}
	if promising && len(s.corpus) < maxCorpus {
		s.corpus = append(s.corpus, s.sample(in))
	}
}

// explore notes the instructions that a trial has run, and reports whether one is new.
func (s *search) explore(t trial) (isNew bool) {
	seen := s.explored
	if t.outcome == agreed {
		seen = s.reached
	}
	for _, r := range []interp.Result{t.before, t.after} {
		for in := range r.Counts {
			if !seen[in] {
				isNew, seen[in] = isNew || !s.reached[in], true
			}
		}
	}
	return isNew
}

func (s *search) unreached() []*mir.Instr {
	s.changed = slices.DeleteFunc(s.changed, func(in *mir.Instr) bool { return in == nil || s.reached[in] })
	return slices.Clone(s.changed)
}

// sample spells out what either side reads of an input.
func (p *pair) sample(in interp.Inputs) sample {
	in.Recording, in.MaxSteps, in.Tolerant = true, p.patience, true
	found := sample{Inputs: interp.Inputs{Seed: in.Seed}}
	for _, s := range []*side{p.before, p.after} {
		r, _ := s.run(in)
		read := r.Read()
		for _, v := range read.Registers {
			if !slices.ContainsFunc(found.Registers, func(w interp.Setting) bool { return w.Register == v.Register && w.After == v.After }) {
				found.Registers = append(found.Registers, v)
			}
		}
		for _, v := range read.Memory {
			if !slices.ContainsFunc(found.Memory, func(w interp.Stretch) bool {
				return w.After == v.After && v.Address-w.Address < uint64(len(w.Bytes)) && v.Address-w.Address+uint64(len(v.Bytes)) <= uint64(len(w.Bytes))
			}) {
				found.Memory = append(found.Memory, v)
			}
		}
		for _, a := range r.Accesses[:min(len(r.Accesses), maxCompared)] {
			found.addresses = append(found.addresses, a.Address)
		}
	}
	// Where registers overlap, the narrower is set last, so that varying it tells.
	slices.SortStableFunc(found.Registers, func(a, b interp.Setting) int { return b.Bits - a.Bits })
	return found
}
