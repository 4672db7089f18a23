package isel

// A machine that can only branch on a comparison gets its value so:
//
//	%2 = G_ICMP intpred(slt), %0, %1     =>     %yes = LI 1
//	                                            BLT %0, %1, %bb.2
//	                                      bb.1: %no = LI 0
//	                                      bb.2: %2 = PHI %yes, %bb.0, %no, %bb.1

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// costOfBranching is more than any way without a branch.
const costOfBranching = 1024 * costOfByte

// byBranch replaces in, whose tree is comparison, and reports whether it could.
func (s *selector) byBranch(in *mir.Instr, comparison *node) bool {
	head, general := in.Block(), goal{class: s.General()}
	jump := func(to *mir.Block) *cover {
		return s.doing(statement{action: meaning.Jump, value: &node{op: symbol, leaf: mir.Ref(to)}, condition: asCondition(comparison)})
	}
	one, zero := s.computing(number(1), general), s.computing(number(0), general)
	if one == nil || zero == nil || jump(head) == nil {
		return false
	}
	tail := head.SplitBefore(in.Next())
	unless := s.f.NewBlock(head)
	head.RemoveSucc(tail)
	head.AddSucc(mir.Edge{To: tail, Probability: mir.Certain / 2})
	head.AddSucc(mir.Edge{To: unless, Probability: mir.Certain / 2})
	unless.AddSucc(mir.Edge{To: tail, Probability: mir.Certain})
	s.passOn(unless, tail)

	yes, no := s.f.NewVReg(s.General()), s.f.NewVReg(s.General())
	s.emit(one, yes)
	s.emit(jump(tail), mir.NoReg)
	in.Erase()
	unless.Append(in)
	s.emit(zero, no)
	in.Erase()
	tail.InsertBefore(tail.First(), mir.NewInstr(s.Pseudo(targets.Phi), in.Operands[0], mir.Use(yes), mir.Ref(head), mir.Use(no), mir.Ref(unless)).At(in))
	s.f.Properties &^= mir.NoPHIs
	return true
}

// passOn gives the new blocks what is so where they start: the physical registers
// that are live, and the call whose arguments are being passed.
func (s *selector) passOn(unless, tail *mir.Block) {
	var live []mir.Reg
	for _, e := range tail.Succs() {
		for _, l := range e.To.LiveIns {
			live = append(live, l.Reg)
		}
		tail.CallFrameSize = e.To.CallFrameSize
	}
	for later := range tail.Backward() {
		if later.Op.Has(targets.FrameSetup) {
			tail.CallFrameSize = 0
		} else if later.Op.Has(targets.FrameDestroy) {
			tail.CallFrameSize = uint64(later.Operands[0].Imm)
		}
		for _, o := range later.Operands {
			if o.IsDef() {
				live = slices.DeleteFunc(live, func(r mir.Reg) bool { return r == o.Reg })
			}
		}
		for _, o := range later.Operands {
			if o.IsUse() && o.Reg.IsPhysical() && !o.Has(mir.Undef) && !s.Target.Reserved(o.Reg) {
				live = append(live, o.Reg)
			}
		}
	}
	slices.Sort(live)
	for _, r := range slices.Compact(live) {
		tail.LiveIns = append(tail.LiveIns, mir.LiveIn{Reg: r, Lanes: mir.AllLanes})
	}
	unless.LiveIns, unless.CallFrameSize = slices.Clone(tail.LiveIns), tail.CallFrameSize
}
