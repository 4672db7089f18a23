package driver

// A large file goes from text to text a function at a time. That bounds the model by the
// largest function, and keeps each in the cache from reading to printing.

import (
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/exec/runcheck"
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
	if len(in.Text) < streamSize || j.ReadsIR(in.Name) || j.Span.Given() || j.LLC != "" || j.Extra != nil || j.LLCCompat ||
		j.Target.Lenient || j.OnStage != nil || j.OnChange != nil || slices.ContainsFunc(j.Passes, isIRPass) {
		return nil
	}
	steps, err := j.plan(j.Passes)
	if err != nil || len(steps) != 1 {
		return nil
	}
	var lock sync.Mutex
	texts, findings := map[int]string{}, map[int]mir.Diagnostics{}
	m, err := mirparse.Each(in.Name, in.Text, mirparse.Options{Target: j.Target}, func(i int, f *mir.Function) {
		alone := *f.Module
		alone.Functions = []*mir.Function{f}
		if found, err := (passes.Pipeline{Passes: steps[0].ours, Settings: j.Settings}).Run(&alone); err == nil {
			text := mirprint.Function(f, j.Style)
			lock.Lock()
			defer lock.Unlock()
			texts[i], findings[i] = text, found
		}
	})
	if err != nil || len(texts) != len(m.Functions) || j.slips(m.Target) != nil {
		return nil
	} else if lines, err := runcheck.Find(m.Source, m.Target); lines != nil || err != nil {
		return nil
	}
	order := slices.Sorted(maps.Keys(texts))
	var all mir.Diagnostics
	for _, i := range order {
		all = append(all, findings[i]...)
	}
	all.Sort()
	j.Report(all...)
	return func(w io.Writer) error {
		err := mirprint.IR(w, m, j.Style)
		for i := 0; i < len(order) && err == nil; i++ {
			_, err = io.WriteString(w, texts[order[i]])
		}
		return err
	}
}
