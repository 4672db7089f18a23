// Package reduce shrinks a .mir file for as long as a test still finds it interesting.
//
// Each step has a list of things to drop, such as blocks. It tries all at once, then halves,
// quarters and so on. A candidate is the best text so far, read, edited, repaired and
// printed. The result does not depend on how many candidates are tried at once.
package reduce

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/text/mirfmt"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// A Reducer holds the choices for one reduction.
type Reducer struct {
	Target targets.Spec
	Jobs   int // candidates that are tried at once

	// Test reports whether a candidate is interesting. It is called from several goroutines.
	Test func(ctx context.Context, candidate string) (bool, error)
	// Improved is told of each better text.
	Improved func(step, text string) error

	best     string
	runLines string // they may say what the target is
	verifies bool   // the input did, so every candidate must
	lock     sync.Mutex
	tried    map[[sha256.Size]byte]bool
}

// The ways in which a reduction cannot start.
var (
	ErrNotInteresting = errors.New("the test fails on the input itself")
	ErrNeedsComments  = errors.New("the test passes on the input, but not once that is printed without its comments")
)

// Runs returns how often the test has been run.
func (r *Reducer) Runs() int {
	r.lock.Lock()
	defer r.lock.Unlock()
	return len(r.tried)
}

// Reduce returns the smallest interesting text that it finds before ctx is done.
func (r *Reducer) Reduce(ctx context.Context, m *mir.Module) (string, error) {
	r.best, r.verifies, r.tried = m.Source.Text, verifies(m), map[[sha256.Size]byte]bool{}
	for line := range strings.Lines(m.Source.Text) {
		if strings.HasPrefix(line, "#") && strings.Contains(line, "RUN:") {
			r.runLines += strings.TrimSpace(line) + "\n"
		}
	}
	err := r.start(ctx, r.print(m))
	for before := ""; err == nil && r.best != before; {
		before = r.best
		for _, s := range steps() {
			if err == nil {
				err = r.run(ctx, s)
			}
		}
	}
	if err == nil {
		_, err = r.tryAll(ctx, "numbers", []string{r.format(r.best, true)})
	}
	if ctx.Err() != nil {
		err = nil
	}
	return r.best, err
}

func (r *Reducer) start(ctx context.Context, printed string) error {
	if ok, err := r.test(ctx, printed); ok || err != nil {
		r.best = printed
		return err
	}
	if ok, err := r.test(ctx, r.best); err != nil {
		return err
	} else if ok {
		return ErrNeedsComments
	}
	return ErrNotInteresting
}

func verifies(m *mir.Module) bool {
	return !slices.ContainsFunc(m.Functions, func(f *mir.Function) bool { return verify.Function(f) != nil })
}

// parse returns nil if text does not parse.
func (r *Reducer) parse(text string) *mir.Module {
	m, err := mirparse.Parse("candidate", []byte(text), mirparse.Options{Target: r.Target})
	if err != nil {
		return nil
	}
	return m
}

func (r *Reducer) print(m *mir.Module) string {
	var out strings.Builder
	out.WriteString(r.runLines)
	mirprint.Print(&out, m, mirprint.AsWritten) // a Builder never fails
	return out.String()
}

// format returns "" if it fails.
func (r *Reducer) format(text string, renumber bool) string {
	text, _ = mirfmt.Format("candidate", []byte(text), mirfmt.Options{Target: r.Target, Simplify: true, Renumber: renumber})
	return text
}

func (r *Reducer) run(ctx context.Context, s step) error {
	if s.rewrite != nil {
		if smaller := s.rewrite(r, r.best); len(smaller) < len(r.best) {
			_, err := r.tryAll(ctx, s.name, []string{smaller})
			return err
		}
		return nil
	}
	count := func() int { return len(s.drops(r.parse(r.best))) }
	n := count()
	for size := n; size > 0; size = (size + 1) / 2 * min(size-1, 1) {
		for from := 0; from < n; {
			candidates := make([]string, min(r.Jobs, (n-from+size-1)/size))
			parallel.Each(len(candidates), func(i int) { candidates[i] = r.without(s, from+i*size, size) })
			kept, err := r.tryAll(ctx, s.name, candidates)
			if err != nil {
				return err
			} else if kept < 0 {
				from += len(candidates) * size
			} else if from += kept * size; count() == n {
				from += size
			} else {
				n = count()
			}
		}
	}
	return nil
}

// without returns the best text less some of the things of s, or "" if that is no use.
func (r *Reducer) without(s step, from, size int) string {
	m := r.parse(r.best)
	drops := s.drops(m)
	edited := map[*mir.Function]bool{}
	for _, d := range drops[from:min(from+size, len(drops))] {
		d.do()
		edited[d.function] = true
	}
	for _, f := range m.Functions {
		if edited[f] {
			repair(f, r.verifies)
		}
	}
	if len(m.Functions) == 0 {
		return ""
	}
	return r.print(m)
}

// tryAll tests the candidates at once, keeps the first that is interesting, and returns its
// index or -1.
func (r *Reducer) tryAll(ctx context.Context, step string, candidates []string) (int, error) {
	interesting, errs := make([]bool, len(candidates)), make([]error, len(candidates))
	var tests sync.WaitGroup
	for i, text := range candidates {
		tests.Go(func() {
			if m := r.parse(text); text != "" && text != r.best && m != nil && (!r.verifies || verifies(m)) {
				interesting[i], errs[i] = r.test(ctx, text)
			}
		})
	}
	tests.Wait()
	i := slices.Index(interesting, true)
	if i >= 0 {
		r.best, errs = candidates[i], append(errs, r.Improved(step, candidates[i]))
	}
	return i, cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// test runs the test once for each text. An interesting text that comes back counts as
// not, so that no two steps undo each other for ever.
func (r *Reducer) test(ctx context.Context, text string) (bool, error) {
	key := sha256.Sum256([]byte(text))
	r.lock.Lock()
	seen := r.tried[key]
	r.tried[key] = true
	r.lock.Unlock()
	if seen {
		return false, nil
	}
	ok, err := r.Test(ctx, text)
	return ok, cmp.Or(ctx.Err(), err)
}
