package driver

// A module after each pass, and each function's way through those versions.

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// A History is what a job's passes have made of one input.
type History struct {
	job      *Job
	input    Input
	versions []*version // one for each call of OnStage; nil where that came with an error
	selected bool       // llc has made the first of them from IR
	room     int        // for how many more instructions; negative once it has given up
}

// ErrTooLarge is the error of a history that has passed its limit.
var ErrTooLarge = errors.New("there is too much code to validate")

// Record returns a history that grows as j works on in, until its versions together
// have more instructions than limit.
func (j *Job) Record(in Input, limit int) *History {
	h, show := &History{job: j, input: in, room: limit}, j.OnStage
	j.OnStage = func(name string, m *mir.Module, err error) {
		if h.add(name, m, err); show != nil {
			show(name, m, err)
		}
	}
	return h
}

func (h *History) add(stage string, m *mir.Module, err error) {
	pass, isTheirs := strings.CutPrefix(stage, llvmPrefix)
	v := &version{pass: pass}
	for i := 0; err == nil && h.room >= 0 && i < len(m.Functions); i++ {
		for range m.Functions[i].Instrs() {
			h.room--
		}
	}
	switch n := len(h.versions); {
	case h.room < 0:
		h.versions = nil
		return
	case err != nil:
		h.versions = append(h.versions, nil)
		return
	case n == 0 && stage == inputStage:
		v.pass, v.path = "", h.input.Path
	case n == 0:
		h.selected = isTheirs
	case n == 1 && pass == llc.Reading: // llc renumbers registers, which may be a fragment's inputs
		h.versions[0], v.pass = nil, ""
	}
	if h.job.LLCCompat {
		v.path = ""
	}
	v.module = snapshot(m)
	h.versions = append(h.versions, v)
}

// snapshot returns a copy of m that later passes leave alone.
func snapshot(m *mir.Module) *mir.Module {
	copied := *m
	copied.Functions = slices.Clone(m.Functions)
	for i, f := range m.Functions {
		copied.Functions[i] = f.Clone()
		copied.Functions[i].Module = &copied
	}
	return &copied
}

// A way is the versions in which one function is new.
type way struct {
	function   string
	versions   []*version
	passes     []string // that led to each
	startsAtIR bool
	unchecked  string // why the first version is not the IR's

	ends  Verdict
	steps []Verdict // from each version to the next
}

// ways returns those of the functions that v asks for.
func (h *History) ways(ctx context.Context, v Validation) ([]*way, error) {
	versions := slices.DeleteFunc(slices.Clone(h.versions), func(v *version) bool { return v == nil })
	if h.room < 0 {
		return nil, ErrTooLarge
	} else if len(versions) == 0 {
		return nil, nil
	}
	names, err := v.choose(versions[0].module)
	if err != nil {
		return nil, err
	}
	ways := make([]*way, len(names))
	parallel.Each(len(names), func(i int) { ways[i] = wayOf(names[i], versions) })
	if h.selected {
		m, refused, err := h.job.Reference(ctx, h.input, versions[0].module)
		reference := &version{module: m, pass: "ir"}
		for _, w := range ways {
			if faults, ok := errors.AsType[mir.Diagnostics](err); ok {
				w.unchecked = faults[0].Message
			} else if err != nil {
				w.unchecked = err.Error()
			} else if fault := refused[w.function]; fault != nil {
				w.unchecked = fault.Message
			} else if m.Function(w.function) == nil {
				w.unchecked = "the IR has no such function"
			} else {
				w.startAt(reference)
			}
		}
	}
	for _, w := range ways {
		w.steps = make([]Verdict, len(w.versions)-1)
	}
	return ways, nil
}

func wayOf(name string, versions []*version) *way {
	w, text := &way{function: name}, ""
	for i, v := range versions {
		f := v.module.Function(name)
		if f != nil && (f.Properties&mir.FailedISel != 0 || f.Entry() == nil) && i+1 < len(versions) {
			w.versions, w.passes, text = nil, nil, "" // GlobalISel has given up, and the other selector starts afresh
			continue
		}
		now := "gone"
		if f != nil {
			now = mirprint.Function(f, mirprint.Full)
		}
		if now != text {
			w.versions, w.passes, text = append(w.versions, v), append(w.passes, v.pass), now
		}
	}
	return w
}

// startAt puts the meaning of the IR before what llc has made of it.
func (w *way) startAt(reference *version) {
	if w.startsAtIR = true; w.passes[0] != llc.Translation {
		w.passes[0] = llc.Selection
	}
	w.versions, w.passes = slices.Insert(w.versions, 0, reference), slices.Insert(w.passes, 0, "")
}
