package backend

import (
	"cmp"
	"strconv"

	"github.com/mirrun/mirrun/mir"
)

const (
	defaultProbeInterval = 4096
	maxProbeInterval     = 1 << 30
)

// Probes is what a frame needs to touch the stack as it grows, so that it cannot
// step over a guard page. The zero value is that of a frame without probes.
type Probes struct {
	Interval int64 // the most bytes from one probe to the next
	loops    []ProbeLoop
}

// A Prober is a FrameLowering that can probe the stack. It embeds Probes.
type Prober interface{ ProbeLoops() []ProbeLoop }

// A ProbeLoop is frame code with blocks of its own. They are made once the
// prologue and the epilogues are in place.
type ProbeLoop struct {
	After  *mir.Instr // its block is split here
	Blocks int        // how many go between the two halves
	// Fill gives the new blocks their code and edges. The first half has an edge to the first.
	Fill func(blocks []*mir.Block, exit *mir.Block)
	// FirstHalfIsNew says that llc takes the second half for the old block, with its number.
	FirstHalfIsNew bool
}

// ProbesOf returns the probes that f asks for, at an interval that is a multiple of
// align. setting looks up "probe-stack" and "stack-probe-size".
func ProbesOf(f *mir.Function, setting func(name string) (string, bool), align int64) (Probes, error) {
	switch kind, _ := setting("probe-stack"); kind {
	case "":
		return Probes{}, nil
	case "inline-asm":
	default:
		return Probes{}, f.Unsupportedf(mir.NoPos, "prologepilog does not support probing the stack by a call to %q", kind).
			WithFix(`ask for "probe-stack"="inline-asm"`)
	}
	text, _ := setting("stack-probe-size")
	interval, err := strconv.ParseInt(cmp.Or(text, strconv.Itoa(defaultProbeInterval)), 0, 64)
	if err != nil || interval < 0 || interval > maxProbeInterval {
		return Probes{}, f.Errorf(mir.NoPos, `"stack-probe-size" must be a number of bytes up to 1 GiB, not %q`, text)
	}
	return Probes{Interval: max(interval/align*align, align)}, nil
}

// Probed reports whether the frame has probes.
func (p *Probes) Probed() bool { return p.Interval > 0 }

// AddLoop asks for a loop.
func (p *Probes) AddLoop(loop ProbeLoop) { p.loops = append(p.loops, loop) }

// ProbeLoops returns the loops that were asked for, in that order.
func (p *Probes) ProbeLoops() []ProbeLoop { return p.loops }

// Link gives b an edge to each of succs, and makes all its edges equally likely.
func Link(b *mir.Block, succs ...*mir.Block) {
	for _, succ := range succs {
		b.AddSucc(mir.Edge{To: succ, Probability: mir.Certain})
	}
	b.NormalizeProbabilities()
}
