package driver

// A large file goes from text to text a function at a time. That bounds the model by the
// largest function, and keeps each in the cache from reading to printing.

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mirrun/mirrun/internal/exec/runcheck"
	"github.com/mirrun/mirrun/internal/text/preamble"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
)

// A file below this size fits the cache whole.
const streamSize = 256 << 10

// Stream does the work of [Job.Begin] and [Work.Finish], and returns what writes the result.
// It returns nil, and has reported nothing, if the job needs the whole module or meets an
// error. Those two then say what is wrong.
func (j *Job) Stream(in Input) func(io.Writer) error {
	if len(in.Text) < streamSize || j.needsWholeModule(in.Name) {
		return nil
	}
	steps, err := j.plan(j.Passes)
	if err != nil || len(steps) != 1 {
		return nil
	}
	s := stream{pipeline: passes.Pipeline{Passes: steps[0].ours, Settings: j.Settings}, style: j.Style}
	m, err := mirparse.Each(in.Name, in.Text, mirparse.Options{Target: j.Target}, s.take)
	if err != nil || s.failed.Load() || j.slips(m.Target) != nil {
		return nil
	} else if lines, err := runcheck.Find(m.Source, m.Target); lines != nil || err != nil {
		return nil
	}
	slices.SortFunc(s.results, func(a, b streamed) int { return a.index - b.index })
	var findings mir.Diagnostics
	for _, r := range s.results {
		findings = append(findings, r.findings...)
	}
	findings.Sort()
	j.Report(findings...)
	return func(w io.Writer) error {
		err := preamble.Write(w, m, j.Style == mirprint.Full)
		for i := 0; i < len(s.results) && err == nil; i++ {
			_, err = io.WriteString(w, s.results[i].text)
		}
		return err
	}
}

// needsWholeModule reports whether anything but our own passes on machine code takes part.
func (j *Job) needsWholeModule(input string) bool {
	return j.ReadsIR(input) || slices.ContainsFunc(j.Passes, isIRPass) || j.Span.Given() ||
		j.LLC != "" || j.LLCCompat || j.Target.Lenient || j.Extra != nil || j.OnStage != nil || j.OnChange != nil
}

// A stream gathers the results of functions, which come from several goroutines.
type stream struct {
	pipeline passes.Pipeline
	style    mirprint.Style
	failed   atomic.Bool

	lock    sync.Mutex
	results []streamed
}

type streamed struct {
	index    int
	text     string
	findings mir.Diagnostics
}

func (s *stream) take(index int, f *mir.Function) {
	if s.failed.Load() {
		return
	}
	alone := *f.Module
	alone.Functions = []*mir.Function{f}
	findings, err := s.pipeline.Run(&alone)
	if err != nil {
		s.failed.Store(true)
		return
	}
	text := mirprint.Function(f, s.style)
	s.lock.Lock()
	defer s.lock.Unlock()
	s.results = append(s.results, streamed{index, text, findings})
}
