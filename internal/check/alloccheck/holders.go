// This file turns the proved paths of places.go into operands, and names what each holds.
//
// Between two pairs each function may copy a value several times. All the cells of both
// chains then have that value, and it only remains to say which stands for which:
//
//	%1 = COPY %0    $ecx = COPY $eax    Chains of one length are matched cell by cell.
//	%2 = COPY %1                        These are matched at their ends, and %1 is given
//	                                    a place here only if it has none elsewhere.

package alloccheck

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// markRead records the operand of r, and every def and move that brings it its value.
func (t *tracer) markRead(reader *event, r *read) {
	for _, l := range r.goals {
		if !l.defined {
			continue
		}
		operand := t.operandAt(reader.instr, l.have, false)
		for i := range reader.instr.Operands {
			if r.have == &reader.instr.Operands[i] { // it is a copy if the instruction was unfolded
				operand = r.have
			}
		}
		names, cells := t.chain(l.want, l.point, reader.since), t.chain(l.have, l.point, reader.since)
		t.hold(operand, names, 0, max(len(names)-len(cells), 0), len(cells) == 1)
	}
	t.markPaths(r.goals)
}

func (t *tracer) markPaths(from []*link) {
	for pending := slices.Clone(from); len(pending) > 0; {
		l := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !l.defined || l.refuted || l.marked {
			continue
		} else if l.write != nil {
			t.markWrite(l)
		}
		l.marked, pending = true, append(pending, l.needs...)
		for _, needed := range l.needs {
			needed.sameLength = l.sameLength
		}
	}
}

func (t *tracer) markWrite(l *link) {
	e, next, source := t.events[l.write.at], t.events[l.at], l.write.sourceOf(l.have)
	names, cells := t.chain(l.want, l.point, e.since), t.chain(l.have, l.point, e.since)
	own, end := max(len(names)-len(cells), 0), len(names)-1 // names[own] has been copied as often
	earlier, first := min(max(len(names)-len(cells)+1, 0), end), own
	if isLast := next == nil || next.since != e.since || !t.after.isFree(next.instr); isLast {
		l.sameLength, first = len(names) == len(cells), 0
	}
	to, from := t.operandAt(e.instr, l.have, true), t.operandAt(e.instr, source, false)
	switch {
	case t.cells[source.cell].isValue():
		t.hold(to, names, first, end, l.sameLength)
	case first < own && !t.isVirtual(names[0]): // the copy to a physical register is the one that stays
		t.hold(from, names, 1, earlier, false)
	default:
		t.hold(to, names, first, own, l.sameLength)
		t.hold(from, names, earlier, earlier, l.sameLength)
	}
}

// chain returns the cell of p, and those that its value has come through since a moment.
func (t *tracer) chain(p place, at point, since moment) []cellID {
	for cells := []cellID{p.cell}; ; cells = append(cells, p.cell) {
		w := t.cells[p.cell].lastWrite(p, 1, at)
		if w == nil || w.at < since || len(cells) > maxCopies {
			return cells
		}
		p, at.at = w.sourceOf(p), w.at
	}
}

// operandAt returns the first operand by which in writes or reads a place, or nil.
func (t *tracer) operandAt(in *mir.Instr, p place, writes bool) *mir.Operand {
	for i := range in.Operands {
		o := &in.Operands[i]
		if (isSpillSlot(*o) || o.Reg != mir.NoReg && o.IsDef() == writes) &&
			slices.ContainsFunc(t.after.extent(o), func(part piece) bool { return part.cell == p.cell }) {
			return o
		}
	}
	return nil
}

// hold records that o, if it is not nil, holds the virtual registers from names[first] to
// names[last]. Unless that is sure, it is so only for those at the ends of the chain.
func (t *tracer) hold(o *mir.Operand, names []cellID, first, last int, sure bool) {
	for i := first; i <= last && o != nil; i++ {
		if !t.isVirtual(names[i]) {
			continue
		}
		r := targets.VirtualReg(int(names[i] - t.before.virtual))
		if sure || i == 0 || i == len(names)-1 || t.cells[names[i+1]].isValue() {
			t.places.add(o, r)
			t.placed[r] = true
		} else {
			t.spare.add(o, r)
		}
	}
}

// addSpares gives each register that has no place those that its value passes through.
func (t *tracer) addSpares() {
	for o, regs := range t.spare {
		for _, r := range regs {
			if !t.placed[r] {
				t.places.add(o, r)
			}
		}
	}
}

func (p Places) add(o *mir.Operand, r mir.Reg) {
	if !slices.Contains(p[o], r) {
		p[o] = append(p[o], r)
	}
}

func (t *tracer) isVirtual(id cellID) bool {
	return id >= t.before.virtual && int(id-t.before.virtual) < len(t.before.f.VRegs)
}
