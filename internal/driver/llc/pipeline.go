package llc

// llc's own pipeline.
//
// -debug-pass=Arguments lists a pipeline, but with the passes on IR, the analyses, and
// the passes that others require, at none of which llc can give MIR. Two more flags mark
// the rest: -print-after-all puts a printer after each pass that changes machine code,
// and -verify-machineinstrs a verifier after each that the target asked for by name.
//
//	-slotindexes -machineinstr-printer -stack-coloring -machineinstr-printer -machineverifier
//
// Here only stack-coloring counts. Up to finalize-isel there may be no verifier.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

const (
	printerPass   = "machineinstr-printer"
	verifierPass  = "machineverifier"
	finalizerPass = "finalize-isel"
)

// A Span is a part of the pipeline, as flags such as "-stop-after=greedy,1". Either may be "".
type Span struct{ Start, Stop string }

// The last passes may have no name to stop at. A stop that never comes gives the MIR after all.
const endless = "-stop-after=" + finalizerPass + ",1000"

func (s Span) flags() []string {
	return slices.DeleteFunc([]string{s.Start, s.Stop}, func(flag string) bool { return flag == "" })
}

// Pipeline returns span as a single pass. It works on source,
// which is LLVM IR if m is nil, and else what m was read from.
func (t Tool) Pipeline(ctx context.Context, source *mir.Source, m *mir.Module, span Span) *Sequence {
	span.Stop = cmp.Or(span.Stop, endless)
	return &Sequence{
		Passes: []Pass{{Name: "pipeline"}}, tool: t, input: t.newInput(ctx, source, source.Text, m),
		flags: func(int) []string { return span.flags() },
	}
}

// MachinePasses is like [Tool.Pipeline], but has each machine pass of span apart.
// Some passes are listed by a name that llc will not stop at: [Error.UnknownPass] then has it.
func (t Tool) MachinePasses(ctx context.Context, source *mir.Source, m *mir.Module, span Span) (*Sequence, error) {
	s := t.Pipeline(ctx, source, m, span)
	list, err := s.listUpTo(ctx, span.Stop)
	if err == nil && span.Start != "" {
		var skipped []Pass
		skipped, err = s.listUpTo(ctx, strings.Replace(span.Start, "-start-", "-stop-", 1))
		list = list[min(len(skipped), len(list)):]
	}
	switch {
	case err != nil:
		return nil, err
	case span.Stop == "":
		list, span.Stop = append(list, Pass{Name: "end"}), endless
	case len(list) == 0:
		return s, nil
	}
	s.Passes = list
	s.flags = func(n int) []string {
		if n == len(list) {
			return span.flags()
		}
		return Span{span.Start, "-stop-after=" + list[n-1].String()}.flags()
	}
	return s, nil
}

// listUpTo asks for the pipeline of an empty module, which costs no time and cannot crash.
func (s *Sequence) listUpTo(ctx context.Context, stop string) ([]Pass, error) {
	var o outcome
	flags := append(Span{Stop: stop}.flags(), "-debug-pass=Arguments", "-print-after-all", VerifyFlag)
	if _, o.messages, o.err = s.tool.run(ctx, input{}, flags...); o.err != nil {
		return nil, s.failure("pipeline", o)
	}
	return machinePasses(o.messages), nil
}

func machinePasses(listing string) (list []Pass) {
	var names []string
	for line := range strings.Lines(listing) {
		if words, ok := strings.CutPrefix(line, "Pass Arguments:"); ok && strings.Contains(words, printerPass) {
			names = strings.Fields(strings.ReplaceAll(words, " -", " "))
			break
		}
	}
	runs := map[string]int{}
	for i, name := range names {
		follows := func(n int, pass string) bool { return i+n < len(names) && names[i+n] == pass }
		if name != verifierPass && follows(1, printerPass) && (follows(2, verifierPass) || runs[finalizerPass] == 0) {
			list = append(list, Pass{name, runs[name]})
			runs[name]++
		}
	}
	return list
}
