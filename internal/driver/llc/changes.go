package llc

// Most passes of a pipeline leave a function alone, and the MIR after each costs a run of
// llc. One run with -print-after tells which are worth that.

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

const (
	// Selection names the stage that SelectionDAG leaves, whatever a release calls its pass.
	Selection = "isel"
	// Translation is the first pass of GlobalISel.
	Translation = "irtranslator"
)

// Changing returns a sequence from [Tool.MachinePasses] without the passes that change no
// function. What the selector leaves is one stage, called Selection.
func (s *Sequence) Changing(ctx context.Context) *Sequence {
	if slices.ContainsFunc(s.tool.Flags, func(f string) bool { return FlagName(f) == "print-after" || FlagName(f) == "filter-print-funcs" }) {
		return s
	}
	names := make([]string, len(s.Passes))
	for i, p := range s.Passes {
		names[i] = p.Name
	}
	o := s.run(ctx, len(s.Passes), "-print-after="+strings.Join(names, ","))
	changes := changingPasses(names, o.messages)
	if changes == nil || o.err != nil { // it takes all passes to tell which one fails
		return s
	}
	changes[len(changes)-1] = true

	short, finalizer := *s, slices.Index(names, finalizerPass)
	var flags [][]string
	short.Passes, short.flags = nil, func(n int) []string { return flags[n-1] }
	for i, p := range s.Passes {
		if i == finalizer && s.input.module == nil {
			short.Passes, flags = append(short.Passes, Pass{Name: Selection}), append(flags, []string{"-stop-before=" + finalizerPass})
		}
		isSelector := i < finalizer && s.input.module == nil && strings.HasSuffix(p.Name, "-"+Selection)
		if changes[i] && !isSelector {
			short.Passes, flags = append(short.Passes, p), append(flags, s.flags(i+1))
		}
	}
	return &short
}

// changingPasses tells for each of the passes whether a function's listing after it is new.
// It returns nil if there is no listing. One has the form
//
//	# *** IR Dump After Machine code sinking (machine-sink) ***:
//	# Machine code for function f: IsSSA, TracksLiveness
//	...
//	# End machine code for function f.
func changingPasses(names []string, listings string) (changes []bool) {
	type progress struct {
		next    int // the first pass that has not been seen
		listing string
	}
	title := regexp.MustCompile(`^.*\((\S+)\) \*\*\*:?\n# Machine code for function (.*): `)
	slotIndex := regexp.MustCompile(`(?m)^(\d+B)?\t`)
	functions := map[string]progress{}
	for text := range strings.SplitSeq(listings, "# *** IR Dump After ") {
		match := title.FindStringSubmatch(text)
		if match == nil {
			continue
		} else if changes == nil {
			changes = make([]bool, len(names))
		}
		was := functions[match[2]]
		if i := slices.Index(names[was.next:], match[1]); i >= 0 {
			listing, _, _ := strings.Cut(text[len(match[0]):], "\n# End machine code")
			listing = slotIndex.ReplaceAllString(listing, "")
			changes[was.next+i] = changes[was.next+i] || listing != was.listing
			functions[match[2]] = progress{was.next + i + 1, listing}
		}
	}
	return changes
}
