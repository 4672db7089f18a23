// This file handles calls that return twice. longjmp restores the registers, but leaves
// the spill slots as they are. So a slot that carries a value across setjmp must still
// hold it at every later call, unless before has changed that variable too.
//
//	store %0 to %stack.0
//	call setjmp
//	if it returned again: read %0 from %stack.0
//	store %1 to %stack.0                           wrong,
//	call g                                         for g may call longjmp

package alloccheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// returnsTwice holds the calls of a function that may return twice.
type returnsTwice struct {
	named   map[*mir.Instr]bool
	unknown bool // the function says that it has one, but no callee shows which
}

func returnsTwiceIn(f *mir.Function) returnsTwice {
	named := map[*mir.Instr]bool{}
	for in := range f.Instrs() {
		if in.Op.Has(targets.Call) && slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return isSetjmp(f, o.Value) }) {
			named[in] = true
		}
	}
	return returnsTwice{named, f.ExposesReturnsTwice && len(named) == 0}
}

func isSetjmp(f *mir.Function, callee mir.Value) bool {
	var name string
	switch v := callee.(type) {
	case mir.Global:
		name = v.Name
	case mir.ExternalSymbol:
		name = string(v)
	default:
		return false
	}
	_, declared := irindex.FunctionOf(f.Module.IR, name).Attribute("returns_twice")
	return declared || f.ExposesReturnsTwice && slices.Contains([]string{"setjmp", "sigsetjmp", "vfork", "getcontext"}, strings.TrimLeft(name, "_"))
}

// recordCall notes whether a call may return twice, and whether it may call longjmp.
func (c *checker) recordCall(at moment, before, after *mir.Instr) {
	if c.twice.unknown || c.twice.named[before] {
		// A write that changes nothing makes the prover note each claim that passes.
		for _, object := range c.after.f.Frame.Objects {
			if object.Kind == mir.SpillSlot {
				slot := c.after.slot(object, int(object.Size))
				c.copy(at, slot, slot)
			}
		}
	}
	if !c.twice.named[before] && !after.Op.Has(targets.Return) {
		c.mayJump[at] = after
	}
}

// proveSecondReturns judges the claims that the proofs have carried across such calls.
func (c *checker) proveSecondReturns(p *prover) {
	var order []claim
	starts := map[claim][]point{}
	for _, g := range p.crossings {
		if starts[g.claim] == nil {
			order = append(order, g.claim)
		}
		starts[g.claim] = append(starts[g.claim], g.point)
	}
	reported := map[cellID]bool{}
	for _, kept := range order {
		if reported[kept.have.cell] || len(c.faults) >= maxFaults {
			continue
		}
		if call := c.firstJumpWithout(p, kept, starts[kept]); call != nil {
			reported[kept.have.cell] = true
			c.errorf(call.Pos, "if this %s comes back through longjmp, %s no longer holds %s",
				call.Op.Name, c.cells[kept.have.cell].slot, cmp.Or(c.before.variableName(kept.want.cell), "its value"))
		}
	}
}

// firstJumpWithout goes forwards from starts, and returns a call at which the slot of kept
// may hold something else, or nil.
func (c *checker) firstJumpWithout(p *prover, kept claim, starts []point) *mir.Instr {
	type state struct {
		point
		lost bool
	}
	var pending []state
	for _, start := range starts {
		pending = append(pending, state{start, false})
	}
	seen := map[bool][]bool{false: make([]bool, c.now), true: make([]bool, c.now)}
	for len(pending) > 0 {
		s := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if s.at == s.node.end || seen[s.lost][s.at] {
			continue
		}
		seen[s.lost][s.at] = true
		if call := c.mayJump[s.at]; call != nil && s.lost {
			return call
		}
		next := point{s.node, s.at + 1}
		if w := c.cells[kept.want.cell].lastWrite(kept.want, kept.bits, next); w != nil && w.at == s.at {
			continue
		}
		if w := c.cells[kept.have.cell].lastWrite(kept.have, kept.bits, next); w != nil && w.at == s.at && w.source.cell != kept.have.cell {
			_, same := p.prove(goal{kept, next})
			s.lost = !same
		}
		pending = append(pending, state{next, s.lost})
		for _, succ := range c.succs[next] {
			pending = append(pending, state{point{succ, succ.start}, s.lost})
		}
	}
	return nil
}

// variableName returns the name of the virtual register that a cell is, or "".
func (s *side) variableName(id cellID) string {
	if i := int(id - s.virtual); i >= 0 && i < len(s.f.VRegs) {
		return s.f.RegName(targets.VirtualReg(i))
	}
	return ""
}
