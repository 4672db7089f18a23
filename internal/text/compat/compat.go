// Package compat makes the changes to a function that llc makes on reading it, so
// that -llc-compat prints what llc does. None of them alters what the code means.
//
//	bb.7:                          bb.0:
//	  successors: %bb.3              successors: %bb.1(0x80000000)
//	  %9:gr32 = MOV32ri 1     =>     %0:gr32 = MOV32ri 1
//	bb.3:                          bb.1:
package compat

import (
	"cmp"
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// A Reader holds what the functions of one module share.
type Reader struct {
	ir        *irindex.Module
	locations func() locations
}

// NewReader puts the functions of m in the order of its IR module, as llc does, and
// returns a Reader for them.
func NewReader(m *mir.Module) *Reader {
	sortFunctions(m)
	ir := irindex.Open(m.IR)
	return &Reader{ir: ir, locations: sync.OnceValue(func() locations { return indexLocations(ir) })}
}

func sortFunctions(m *mir.Module) {
	ir := irindex.Open(m.IR)
	slices.SortStableFunc(m.Functions, func(a, b *mir.Function) int {
		if x, y := ir.Global(a.Name), ir.Global(b.Name); x != nil && y != nil {
			return cmp.Compare(x.Start, y.Start)
		}
		return 0
	})
}

// Apply changes f as llc would on reading it. It may run on several functions at once.
func (reader *Reader) Apply(f *mir.Function) {
	f.Renumber()
	f.Align = max(f.Align, 1)
	completeFrame(f)
	if readingOf(f).sizesCallFrame && !f.Frame.MaxCallFrameSize.Present {
		f.Frame.MaxCallFrameSize = mir.Some(largestCallFrame(f))
	}
	completeTargetInfo(f)
	for i, table := range f.JumpTables.Tables {
		table.ID = i
	}
	r := rewriter{Reader: reader, f: f}
	r.header()
	for b := range f.Blocks() {
		b.NormalizeProbabilities()
		b.WrittenName = written.Plain
		for in := range b.Instrs() {
			r.instr(in)
		}
	}
}
