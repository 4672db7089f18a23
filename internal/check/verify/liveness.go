package verify

// Liveness is checked forward through each block, a bundle at a time: reads see
// the state before the bundle, and then its kills, clobbers and defs take effect.
// A physical register must be live, which the block's liveins: alone decide. A virtual
// register that is read before the block defines it leaves a demand on the
// predecessors, which virtual.go follows up once all blocks have been seen.

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/mir"
)

type liveness struct {
	*verifier
	physical *bitset.BitSet // live registers, with all their parts
	pristine *bitset.BitSet // callee-saved and untouched, so live everywhere
	saved    *bitset.BitSet // by the prologue, so surely not pristine
	claimed  *bitset.BitSet // named in machineFunctionInfo, which may reserve them
	trusting bool           // it is not known which are pristine

	states []vregState // by index
	events []event
	block  *mir.Block
	seen   []mir.Reg // the virtual registers of this block that cross blocks
}

func newLiveness(v *verifier) *liveness {
	if !v.has(mir.TracksLiveness) {
		return nil
	}
	size := uint(v.target.NumRegs())
	l := &liveness{
		verifier: v, physical: bitset.New(size), pristine: bitset.New(size), saved: bitset.New(size), claimed: bitset.New(size),
		states: stateTables.Take(len(v.vregs)), events: eventTables.Take(1 + len(v.vregs))[:1],
	}
	l.findPristine()
	l.claim(&v.f.TargetInfo)
	return l
}

func (l *liveness) release() {
	if l != nil {
		stateTables.Give(l.states)
		eventTables.Give(l.events)
	}
}

func (l *liveness) checkBlock(b *mir.Block) {
	if l == nil {
		return
	}
	l.block, l.seen = b, l.seen[:0]
	l.pristine.Copy(l.physical)
	for _, in := range b.LiveIns {
		l.setLive(l.physical, in.Reg, true)
	}
	for head := b.First(); head != nil; {
		end := head.Next()
		for end != nil && end.Flags&mir.Bundled != 0 {
			end = end.Next()
		}
		l.checkBundle(head, end)
		head = end
	}
	l.recordExits()
	l.checkFlagsOut(b)
}

// checkBundle checks the instructions from head up to end.
func (l *liveness) checkBundle(head, end *mir.Instr) {
	var flags mir.RegFlags
	hasMask := false
	for in := head; in != end; in = in.Next() {
		for i, operands := 0, realOperands(in); i < len(operands); i++ {
			o := &operands[i]
			flags |= o.Flags
			switch {
			case !o.Reads():
				hasMask = hasMask || o.RegMask() != nil
			case o.Reg.IsVirtual():
				l.readVirtual(in, i)
			case o.Reg.IsPhysical() && !l.physical.Test(uint(o.Reg)):
				l.readUnlisted(in, o)
			}
		}
	}
	for in := head; in != end && (hasMask || flags&(mir.Killed|mir.Dead) != 0); in = in.Next() {
		l.end(in)
	}
	for in := head; in != end && flags&mir.Define != 0; in = in.Next() {
		l.define(in)
	}
}

// realOperands returns the operands that bear on liveness.
func realOperands(in *mir.Instr) []mir.Operand {
	if in.IsDebug() {
		return nil
	}
	return in.Operands
}

// end applies kills, dead defs and register masks.
func (l *liveness) end(in *mir.Instr) {
	for i := range realOperands(in) {
		o := &in.Operands[i]
		switch ends := o.Has(mir.Dead) || o.Has(mir.Killed) && o.Reads(); {
		case ends && o.Reg.IsVirtual():
			l.endVirtual(in, o)
		case ends && o.Reg.IsPhysical():
			l.setLive(l.physical, o.Reg, false)
		case o.RegMask() != nil:
			for r := range l.physical.EachSet() {
				if !o.RegMask().Preserves(mir.Reg(r)) {
					l.physical.Clear(r)
				}
			}
		}
	}
}

func (l *liveness) define(in *mir.Instr) {
	for i := range realOperands(in) {
		switch o := &in.Operands[i]; {
		case !o.IsDef() || o.Has(mir.Dead):
		case o.Reg.IsVirtual():
			l.state(o.Reg).live = true
		case o.Reg.IsPhysical():
			l.setLive(l.physical, o.Reg, true)
		}
	}
}
