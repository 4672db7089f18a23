package view

// Live ranges are measured in half lines: point 2n is before line n acts, and 2n+1
// after. So here %0 is live over [3, 5), and the pressure is 0, 1, 0:
//
//	0  bb.0:
//	1    %0 = MOV 1
//	2    RET %0

import (
	"maps"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/mir"
)

// maxSpansPerLine keeps the page linear in size: each register could have a span in each block.
const maxSpansPerLine = 16

type liveRange struct {
	Register int    `json:"register"`
	Class    string `json:"class,omitempty"` // of a virtual register
	Spans    []int  `json:"spans"`           // the start and end of each, in order
}

// A tracer walks a listing from the last line to the first.
type tracer struct {
	spans    map[mir.Reg][]int // backwards; of odd length while the register is live
	live     map[mir.Reg]bool
	physical []mir.Reg
	units    *liveness.Units
}

func (fn *function) addLiveness(l *listing, f *mir.Function) {
	t := tracer{map[mir.Reg][]int{}, map[mir.Reg]bool{}, widestAllocatable(f), liveness.NewUnits(f.Target)}
	liveOuts, pressure := liveness.VirtualLiveOuts(f), make([]int, len(l.Lines))
	end, b := len(l.Lines), f.LastBlock()
	for _, shown := range slices.Backward(l.Blocks) {
		t.units.Clear()
		t.units.AddLiveOuts(b, liveness.CallerValues{})
		t.followUnits(2 * end)
		for _, r := range liveOuts[b.ID()] {
			t.set(r, true, 2*end)
		}
		for n := end - 1; n >= shown.Line; n-- {
			pressure[n] = len(t.live)
			if in := l.instrs[n]; in != nil && !in.IsDebug() {
				t.stepBack(in, 2*n+1)
			}
		}
		for r := range t.live {
			t.set(r, false, 2*shown.Line)
		}
		end, b = shown.Line, b.Prev()
	}
	total := 0
	for _, r := range slices.Sorted(maps.Keys(t.spans)) {
		live := liveRange{Register: fn.registerID(f, r), Spans: t.spans[r]}
		if r.IsVirtual() && f.VReg(r).Class != nil {
			live.Class = f.VReg(r).Class.Name
		}
		slices.Reverse(live.Spans)
		l.Ranges, total = append(l.Ranges, live), total+len(live.Spans)/2
	}
	if l.Pressure, l.Crowded = pressure, total > maxSpansPerLine*len(l.Lines); l.Crowded {
		l.Ranges = nil
	}
}

// set says whether r is live just before point.
func (t *tracer) set(r mir.Reg, live bool, point int) {
	if t.live[r] == live {
		return
	} else if live {
		t.live[r] = true
	} else {
		delete(t.live, r)
	}
	if spans := t.spans[r]; len(spans) > 0 && spans[len(spans)-1] == point {
		t.spans[r] = spans[:len(spans)-1]
	} else {
		t.spans[r] = append(spans, point)
	}
}

func (t *tracer) stepBack(in *mir.Instr, point int) {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg.IsVirtual() && o.IsDef() {
			t.set(o.Reg, false, point)
		}
	}
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg.IsVirtual() && o.Reads() && !in.IsPHI() {
			t.set(o.Reg, true, point)
		}
	}
	t.units.StepBack(in)
	t.followUnits(point)
}

func (t *tracer) followUnits(point int) {
	for _, r := range t.physical {
		t.set(r, t.units.IsLive(r), point)
	}
}

// widestAllocatable returns the allocatable registers that f names, less those that
// are part of another, so that $eax and $rax count once.
func widestAllocatable(f *mir.Function) (widest []mir.Reg) {
	named := map[mir.Reg]bool{}
	for b := range f.Blocks() {
		for _, in := range b.LiveIns {
			named[in.Reg] = true
		}
		for in := range b.Instrs() {
			for i := range in.Operands {
				if r := in.Operands[i].Reg; r.IsPhysical() {
					named[r] = true
				}
			}
		}
	}
	registers := allocatable.Of(f)
	maps.DeleteFunc(named, func(r mir.Reg, _ bool) bool { return !registers.Allocatable(r) })
	for r := range named {
		if !slices.ContainsFunc(f.Target.SuperRegs(r), func(super mir.Reg) bool { return named[super] }) {
			widest = append(widest, r)
		}
	}
	return widest
}
