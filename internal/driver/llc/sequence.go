package llc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// A Pass is one run of a pass. Instance counts the earlier runs of it in a pipeline.
type Pass struct {
	Name     string
	Instance int
}

// String returns p as -stop-after spells it.
func (p Pass) String() string {
	if p.Instance == 0 {
		return p.Name
	}
	return fmt.Sprint(p.Name, ",", p.Instance)
}

// A Sequence is passes that llc runs on one input. Some rely on what the one before leaves
// in memory, so the MIR after each comes from a run of its own, from the start.
// Its methods may be called from several goroutines.
type Sequence struct {
	Passes []Pass

	tool  Tool
	input input
	flags func(n int) []string // that ask for the first n passes, where n > 0
}

// List returns the sequence of the passes with the given names, on m as it is now.
func (t Tool) List(ctx context.Context, m *mir.Module, names []string) *Sequence {
	var text strings.Builder
	mirprint.Print(&text, m, mirprint.AsWritten) // a Builder never fails
	s := &Sequence{tool: t.For(m.Target), input: t.newInput(ctx, m.Source, text.String(), m)}
	for _, name := range names {
		s.Passes = append(s.Passes, Pass{Name: name})
	}
	s.flags = func(n int) []string { return []string{"-run-pass=" + strings.Join(names[:n], ",")} }
	return s
}

// Joined returns s as a single pass, for those who want only its result.
func (s *Sequence) Joined() *Sequence {
	joined := *s
	joined.Passes = []Pass{{Name: joinNames(s.Passes)}}
	joined.flags = func(int) []string { return s.flags(len(s.Passes)) }
	return &joined
}

func joinNames(list []Pass) string {
	names := make([]string, len(list))
	for i, p := range list {
		names[i] = p.String()
	}
	return strings.Join(names, ",")
}

// Reading names the stage of a MIR input that llc has read and printed, and so renumbered.
const Reading = "reading"

// A Stage is the MIR after some passes.
type Stage struct {
	Name     string // of the last
	Module   *mir.Module
	Changed  bool   // it differs from the stage before, if there is one
	Doubted  bool   // our reader or verifier objected to it
	Messages string // what llc wrote to standard error
}

// An outcome is a stage that has not been read yet.
type outcome struct {
	output   []byte
	messages string
	err      error
}

func (s *Sequence) run(ctx context.Context, n int, more ...string) (o outcome) {
	flags := []string{"-run-pass=none"}
	if n > 0 {
		flags = s.flags(n)
	}
	o.output, o.messages, o.err = s.tool.run(ctx, s.input, slices.Concat(flags, more)...)
	return o
}

func (s *Sequence) name(n int) string {
	if n == 0 {
		return Reading
	}
	return s.Passes[n-1].String()
}

func (s *Sequence) read(n int, o outcome) (stage Stage, err error) {
	stage = Stage{Name: s.name(n), Changed: true, Messages: o.messages}
	if o.err != nil {
		return stage, s.failure(stage.Name, o)
	}
	stage.Module, stage.Doubted, err = s.tool.read(stage.Name, o.output)
	return stage, err
}

// After returns the MIR after the first n passes. Only an input of MIR has a stage 0.
func (s *Sequence) After(ctx context.Context, n int) (Stage, error) { return s.read(n, s.run(ctx, n)) }

// Each shows the stages from that after first passes on, in order, and runs llc on all
// cores. It leaves out those where llc cannot stop, and returns the last. If that fails,
// it returns the name and error of the first stage from which all do.
func (s *Sequence) Each(ctx context.Context, first int, show func(Stage)) (Stage, error) {
	outcomes := make([]chan outcome, len(s.Passes)+1)
	start := func(n int) {
		if n < len(outcomes) {
			outcomes[n] = make(chan outcome, 1)
			go func() { outcomes[n] <- s.run(ctx, n) }()
		}
	}
	ahead := runtime.GOMAXPROCS(0)
	for i := range ahead {
		start(first + i)
	}
	var last, failed Stage
	var lastOutput []byte
	var failure error
	for n := first; n < len(outcomes); n++ {
		o := <-outcomes[n]
		start(n + ahead)
		if o.err == nil && last.Module != nil && bytes.Equal(o.output, lastOutput) {
			last.Name, last.Changed, last.Messages = s.name(n), false, o.messages
		} else if stage, err := s.read(n, o); err == nil {
			last, lastOutput = stage, o.output
		} else {
			if failure == nil || lacksPass(failure) && !lacksPass(err) {
				failed, failure = stage, err
			}
			continue
		}
		failure = nil
		show(last)
	}
	if failure != nil {
		return failed, failure
	}
	return last, nil
}

func lacksPass(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.UnknownPass != ""
}

// Faults returns what llc's verifier finds on the way through s.
func (s *Sequence) Faults(ctx context.Context) mir.Diagnostics {
	return s.verifierReports(s.run(ctx, len(s.Passes), VerifyFlag).messages)
}
