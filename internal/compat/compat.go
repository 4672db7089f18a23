// Package compat makes the changes to a function that llc makes on reading it, so
// that -llc-compat prints what llc does. None of them alters what the code means.
//
//	bb.7:                          bb.0:
//	  successors: %bb.3              successors: %bb.1(0x80000000)
//	  %9:gr32 = MOV32ri 1     =>     %0:gr32 = MOV32ri 1
//	bb.3:                          bb.1:
package compat

import (
	"github.com/mirrun/mirrun/mir"
)

// Apply changes f as llc would on reading it.
func Apply(f *mir.Function) {
	f.Renumber()
	f.Align = max(f.Align, 1)
	completeFrame(f)
	completeTargetInfo(f)
	for i, table := range f.JumpTables.Tables {
		table.ID = i
	}
	r := newRewriter(f)
	r.header()
	for b := range f.Blocks() {
		b.NormalizeProbabilities()
		for in := range b.Instrs() {
			r.instr(in)
		}
	}
}
