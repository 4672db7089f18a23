package driver

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/driver/llc"
)

// pipelinePasses returns the passes that take IR to finished code for a described machine.
func (j *Job) pipelinePasses() []string {
	allocator := "regalloc"
	if slices.Contains([]string{"", "default", "fast"}, j.Allocator) {
		allocator = "regallocfast"
	}
	return []string{
		translatorPass, "legalizer", "instruction-select", "phi-node-elimination",
		"twoaddressinstruction", allocator, "prologepilog", "postrapseudos",
	}
}

// checkAllocator leaves it to llc, if there is one, to know its own.
func (j *Job) checkAllocator() error {
	known := []string{"default", "fast", "greedy", "basic", "pbqp", "regalloc"}
	if j.Allocator == "" || j.LLC != "" || slices.Contains(known, j.Allocator) {
		return nil
	}
	return Usagef("unknown register allocator '%s'", j.Allocator).WithFix("choose fast or greedy").Suggest("", j.Allocator, known)
}

// A Span is the part of the pipeline that the flags ask for.
type Span struct{ Start, Stop Boundary }

// A Boundary is the place before or after a pass. The zero Boundary is not given.
type Boundary struct {
	Flag, Pass string
	After      bool
}

func (b Boundary) String() string { return "-" + b.Flag + "=" + b.Pass }

func (s Span) Given() bool { return s != Span{} }

func (s Span) forLLC() (span llc.Span) {
	if s.Start.Pass != "" {
		span.Start = s.Start.String()
	}
	if s.Stop.Pass != "" {
		span.Stop = s.Stop.String()
	}
	return span
}

// passes returns those of s among all. If no start is given, it is after the first skip passes.
func (s Span) passes(all []string, skip int) ([]string, error) {
	from, err := s.Start.index(all, skip)
	if err != nil {
		return nil, err
	}
	to, err := s.Stop.index(all, len(all))
	if err != nil {
		return nil, err
	} else if to < from {
		return nil, Usagef("%s comes before the start, which is at %s", s.Stop, all[min(from, len(all)-1)])
	}
	return all[from:to], nil
}

// index returns how many passes come before b.
func (b Boundary) index(all []string, otherwise int) (int, error) {
	switch i := slices.Index(all, b.Pass); {
	case b.Pass == "":
		return otherwise, nil
	case i < 0:
		return 0, Usagef("%s names no pass of the pipeline", b).WithFix("its passes are " + strings.Join(all, ", "))
	case b.After:
		return i + 1, nil
	default:
		return i, nil
	}
}
