package validate

// The instructions that a pass has changed, which tests must reach.

import (
	"strings"

	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// A listing has a line for each block that control can reach, and each of its instructions.
type listing struct {
	lines  []string
	instrs []*mir.Instr // for a block, its first; nil if it has none
}

func listingOf(f *mir.Function) (l listing) {
	hints := strings.NewReplacer("killed ", "", "renamable ", "", "dead ", "")
	reachable := reachableFrom(f, func(*mir.Block) bool { return true })
	for b := range f.Blocks() {
		if !reachable[b] {
			continue
		}
		label := len(l.lines)
		l.lines, l.instrs = append(l.lines, b.String()), append(l.instrs, nil)
		for in := range b.Instrs() {
			if in.IsDebug() {
				continue
			} else if l.instrs[label] == nil {
				l.instrs[label] = in
			}
			text, _, _ := strings.Cut(mirprint.Instr(in), "debug-location ")
			l.lines, l.instrs = append(l.lines, hints.Replace(text)), append(l.instrs, in)
		}
	}
	return l
}

func reachableFrom(f *mir.Function, enters func(*mir.Block) bool) map[*mir.Block]bool {
	reached := map[*mir.Block]bool{f.Entry(): true}
	for work := []*mir.Block{f.Entry()}; len(work) > 0; work = work[1:] {
		for _, e := range work[0].Succs() {
			if !reached[e.To] && enters(e.To) {
				reached[e.To], work = true, append(work, e.To)
			}
		}
	}
	return reached
}

// changed returns the instructions of each side that the other lacks, After's first.
func changed(before, after *mir.Function) (instrs []*mir.Instr) {
	old, now := listingOf(before), listingOf(after)
	var gone []*mir.Instr
	for _, e := range diff.Lines(old.lines, now.lines) {
		gone, instrs = append(gone, old.instrs[e.OldStart:e.OldEnd]...), append(instrs, now.instrs[e.NewStart:e.NewEnd]...)
	}
	return append(instrs, gone...)
}

// isExceptional reports whether control gets to in only by a way that runs never take.
func (s *search) isExceptional(in *mir.Instr) bool {
	f := in.Block().Function()
	if s.ordinary[f] == nil {
		s.ordinary[f] = reachableFrom(f, func(b *mir.Block) bool { return !b.IsInlineAsmBrTarget && !b.IsEHFuncletEntry })
	}
	return !s.ordinary[f][in.Block()]
}
