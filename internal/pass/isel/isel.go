// Package isel selects the instructions of a described machine for legal generic code.
//
// Each generic instruction, with those that only it uses, is a tree. The selector matches
// the meanings of the machine's instructions against the tree and takes the cover with
// the fewest bytes. Ties go by name, so the order of the description never shows.
//
//	%0:_(p0) = COPY $sp
//	%1:_(s16) = G_CONSTANT i16 6
//	%2:_(p0) = G_PTR_ADD %0, %1        =>     %3:gr16 = MOVqr16_core $sp, 6
//	%3:_(s16) = G_LOAD %2
//
// Blocks and instructions are taken from the last, so that a value which all its users
// have absorbed is known to be dead when it is reached.
package isel

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/debugvalue"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

type selector struct {
	*described.Machine
	f        *mir.Function
	patterns *patterns
	sp       mir.Reg

	counts defuse.Counts      // as the function came
	needed []bool             // by virtual register: something that is kept reads it
	epochs map[*mir.Instr]int // equal for instructions between which the stack pointer stays
	at     *mir.Instr
}

// Select replaces the generic instructions of f.
func Select(f *mir.Function) error {
	m := described.Of(f.Target)
	if m == nil {
		return f.Unsupportedf(mir.NoPos, "instruction-select handles only machines that are described in YAML").
			WithFix("run LLVM's with -llc=PATH -run-pass=llc:instruction-select")
	}
	s := &selector{Machine: m, f: f, patterns: patternsOf(m), sp: m.R(m.Stack.Pointer)}
	if err := s.survey(); err != nil {
		return err
	}
	for _, b := range slices.Backward(cfg.DefsFirst(f)) {
		for in := range b.Backward() {
			if s.at = in; !s.instr(in) {
				return s.cannotSelect(in)
			}
		}
	}
	s.assignClasses()
	return nil
}

func (s *selector) cannotSelect(in *mir.Instr) error {
	d := s.f.Unsupportedf(in.Pos, "no instruction of %s does this: %s", s.Description.Name, mirprint.Instr(in))
	if !s.f.Properties.Has(mir.Legalized) {
		d.WithFix("first run legalizer")
	}
	return d
}

func (s *selector) survey() error {
	s.counts, s.needed, s.epochs = defuse.CountsOf(s.f), make([]bool, len(s.f.VRegs)), map[*mir.Instr]int{}
	epoch := 0
	for in := range s.f.Instrs() {
		if in.Prev() == nil {
			epoch++
		}
		s.epochs[in] = epoch
		for _, o := range in.Operands {
			switch {
			case o.IsDef() && o.Reg == s.sp:
				epoch++
			case !o.Reg.IsVirtual() || in.IsDebug():
			case !s.holdsWord(in, o.Reg):
				return s.cannotSelect(in)
			case o.IsUse() && in.IsPHI(): // it may read what is selected before it
				s.needed[o.Reg.Index()] = true
			}
		}
	}
	return nil
}

// holdsWord also allows the one bit that a comparison gives to a branch or a select,
// a lane on its way to a word, and a float or vector in its class.
func (s *selector) holdsWord(in *mir.Instr, r mir.Reg) bool {
	t := s.f.VReg(r).Type
	if holds := s.holds(r); !holds.IsWord() {
		return !t.IsValid() || t.Bits() == holds.Bits()
	} else if s.f.VReg(r).Class != nil && t.Bits() < s.WordBits && (gop.Op(in.Op.Name) == gop.ExtractVectorElt || gop.Op(in.Op.Name) == gop.AnyExt) {
		return true
	}
	isCondition := gop.Op(in.Op.Name) == gop.ICmp && in.Operands[0].Reg == r || gop.Op(in.Op.Name) == gop.BrCond || gop.Op(in.Op.Name) == gop.Select && in.Operands[1].Reg == r
	return !t.IsValid() || !t.IsVector() && t.Bits() == s.WordBits || t == mir.Scalar(1) && isCondition
}

// instr reports whether it could deal with in.
func (s *selector) instr(in *mir.Instr) bool {
	switch name := gop.Op(in.Op.Name); {
	case in.IsDebug():
		debugvalue.Forget(in)
		return true
	case s.isDead(in), name == gop.Br && in.Operands[0].Block() == in.Block().Next():
		in.Erase()
		return true
	case in.Is(targets.Copy) && s.setsStackPointer(in):
		return true
	case in.IsPHI():
		in.Op = s.Pseudo(targets.Phi)
	case name == gop.ImplicitDef:
		in.Op = s.Pseudo(targets.ImplicitDef)
	case isCast(in):
		in.Op = s.Pseudo(targets.Copy)
	case in.Op.Has(targets.Generic):
		return s.generic(in)
	}
	s.keep(in)
	return true
}

func isCast(in *mir.Instr) bool {
	return slices.Contains([]gop.Op{gop.PtrToInt, gop.IntToPtr, gop.AddrSpaceCast, gop.BitCast, gop.Freeze, gop.Trunc, gop.AnyExt}, gop.Op(in.Op.Name))
}

func (s *selector) isDead(in *mir.Instr) bool {
	if in.Op.NumDefs != 1 || !in.Operands[0].Reg.IsVirtual() || s.needed[in.Operands[0].Reg.Index()] {
		return false
	}
	return in.Is(targets.Copy) || in.Op.Has(targets.Generic) && effects.Removable(in) && !slices.ContainsFunc(in.Mem, effects.IsOrdered)
}

func (s *selector) keep(in *mir.Instr) {
	for i := range in.Operands {
		if o := &in.Operands[i]; o.IsUse() && o.Reg.IsVirtual() && o.Reg.Index() < len(s.needed) {
			s.needed[o.Reg.Index()], o.Flags = true, o.Flags&^mir.Killed
		}
	}
}

// setsStackPointer selects a value that is only copied to the stack pointer straight
// into it, if an instruction can do that.
func (s *selector) setsStackPointer(in *mir.Instr) bool {
	if in.Operands[0].Reg != s.sp || !in.Operands[1].Reg.IsVirtual() {
		return false
	}
	value := s.operand(in.Operands[1].Reg, 0)
	c := s.computing(value, goal{exactly: s.sp})
	if c == nil || value.op == opaque {
		return false
	}
	s.emit(c, s.sp)
	in.Erase()
	return true
}

func (s *selector) generic(in *mir.Instr) bool {
	var c *cover
	result := mir.NoReg
	if statement, ok := s.statement(in); ok {
		c = s.doing(statement)
	} else if value := s.root(in); value != nil {
		result = in.Operands[0].Reg
		if c = s.computing(value, goal{class: s.classOf(result)}); c == nil && value.isComparison() {
			return s.byBranch(in, value)
		}
	}
	if c == nil {
		return false
	}
	s.emit(c, result)
	in.Erase()
	return true
}

func (s *selector) classOf(r mir.Reg) *targets.Class { return cmp.Or(s.f.VReg(r).Class, s.General()) }

func (s *selector) assignClasses() {
	for i := range s.f.VRegs {
		v := &s.f.VRegs[i]
		v.Class, v.Bank, v.Type = cmp.Or(v.Class, s.General()), nil, mir.Type{}
	}
}
