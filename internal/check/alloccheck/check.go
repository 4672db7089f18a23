// Package alloccheck proves that a register allocation keeps a function's meaning. It
// knows nothing of the allocator: it sees the function before and after. The analysis
// is in prove.go.
package alloccheck

import (
	"cmp"
	"fmt"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// maxFaults bounds the report, and the time spent on proofs that fail.
const maxFaults = 20

type checker struct {
	*shared
	before, after *side
	blocks        blockMap
	now           moment
	nodes         int32
	shortcuts     shortcuts
	readings      []reading
	faults        mir.Diagnostics

	twice   returnsTwice
	mayJump map[moment]*mir.Instr // the calls that may end in longjmp
	succs   map[point][]*node

	events  map[moment]*event // nil unless it is finding places
	results []result
}

// Check returns the faults of after as an allocation of before, or nil. The two may
// come from different modules, and neither is changed.
func Check(before, after *mir.Function) mir.Diagnostics {
	if t := before.Target; t.Name() != after.Target.Name() {
		return mir.Diagnostics{after.Errorf(mir.NoPos, "the function is for %s, but was for %s before allocation", after.Target.Name(), t.Name())}
	}
	// What reads a copy of a reserved register may have become a constant by reading the
	// original. Either view of it makes a proof.
	strict := &shared{}
	faults := strict.check(before, after)
	if faults != nil && strict.couldSeeThrough && (&shared{seeThrough: true}).check(before, after) == nil {
		return nil
	}
	return faults
}

// newChecker returns nil, and the reason, if before cannot be allocated.
func (sh *shared) newChecker(before, after *mir.Function) (*checker, mir.Diagnostics) {
	t := before.Target
	*sh = shared{
		seeThrough: sh.seeThrough, layouts: layouts{t, map[mir.Reg]*layout{}}, hooks: machines.Hooks(t), allocatable: allocatable.Of(before),
		written: map[targets.Unit]bool{}, constants: map[string]cellID{},
	}
	for in := range before.Instrs() {
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Reg.IsVirtual() && before.VReg(o.Reg).Class == nil && !in.IsDebug() {
				return nil, mir.Diagnostics{before.Unsupportedf(o.Pos, "%s has no register class, so it cannot be allocated", before.RegName(o.Reg))}
			} else if o.IsDef() && o.Reg.IsPhysical() && !t.IsConstant(o.Reg) {
				for _, unit := range t.Units(o.Reg) {
					sh.written[unit] = true
				}
			}
		}
	}
	c := &checker{shared: sh, before: newSide(sh, before, false), after: newSide(sh, after, true)}
	c.twice, c.mayJump, c.succs = returnsTwiceIn(before), map[moment]*mir.Instr{}, map[point][]*node{}
	return c, nil
}

func (sh *shared) check(before, after *mir.Function) mir.Diagnostics {
	c, refusal := sh.newChecker(before, after)
	if c == nil {
		return refusal
	}
	if c.pairBlocks() && c.layOut() {
		p := c.newProver()
		c.proveReadings(p)
		c.proveSecondReturns(p)
		c.checkLiveIns()
	}
	c.faults.Sort()
	return c.faults
}

func (c *checker) proveReadings(p *prover) {
	for _, r := range c.readings {
		if len(c.faults) >= maxFaults {
			return
		}
		wrong, refuted := c.firstWrong(p, r.point, r.straight)
		if wrong == nil {
			continue
		} else if r.swapped != nil {
			if still, _ := c.firstWrong(p, r.point, r.swapped); still == nil {
				continue
			}
		}
		c.errorf(cmp.Or(wrong.have.Pos, r.instr.Pos), "%s should read the value of %s from %s, which may hold %s",
			r.instr.Op.Name, c.before.name(wrong.want), c.after.name(wrong.have), c.describe(p.origin(refuted.have, refuted.point), wrong.want))
	}
}

// firstWrong returns the first of the uses that may read another value, and where that shows.
func (c *checker) firstWrong(p *prover, at point, uses []use) (*use, goal) {
	for i, u := range uses {
		for _, claim := range c.claimsOf(u) {
			if refuted, ok := p.prove(goal{claim, at}); !ok {
				return &uses[i], refuted
			}
		}
	}
	return nil, goal{}
}

func (c *checker) claimsOf(u use) []claim {
	want, have := c.before.extent(u.want), c.after.extent(u.have)
	if isSpillSlot(*u.have) {
		have = wholeCell(have[0].cell, anyWidth) // what lies past its end is never written
	}
	return claims(want, have)
}

// describe says what value a cell of after is, or has on entry. It stands where want should.
func (c *checker) describe(origin *cell, want *mir.Operand) string {
	switch {
	case origin.kind == registerCell:
		return fmt.Sprintf("what %s had on entry", c.after.f.RegName(c.asWideAs(origin.reg, want)))
	case origin.kind == variableCell:
		return "the contents of a spill slot that was not written"
	case origin.maker == nil:
		return "another value"
	}
	maker := origin.maker.Op.Name
	if line := c.after.f.Module.Source.Position(origin.maker.Pos).Line; line != 0 {
		maker += fmt.Sprint(" on line ", line)
	}
	if origin.reg != mir.NoReg {
		return fmt.Sprintf("the %s that comes from the %s", c.before.f.RegName(origin.reg), maker)
	} else if origin.kind == constantCell {
		return "the constant of the " + maker
	}
	return "what is left by the " + maker
}

// asWideAs returns the super-register of r that has the width of want, or else r.
func (c *checker) asWideAs(r mir.Reg, want *mir.Operand) mir.Reg {
	var bits int32
	for _, piece := range c.before.extent(want) {
		bits += piece.bits
	}
	for _, super := range c.before.f.Target.SuperRegs(r) {
		if c.layouts.of(super).bits == bits {
			return super
		}
	}
	return r
}

func (c *checker) where(inBefore mir.Pos) mir.Position {
	return c.before.f.Module.Source.Position(inBefore)
}

func (c *checker) errorf(pos mir.Pos, format string, args ...any) {
	c.report(c.after.f.Errorf(pos, format, args...))
}

func (c *checker) report(d *mir.Diagnostic) {
	if len(c.faults) < maxFaults {
		c.faults = append(c.faults, d)
	}
}
