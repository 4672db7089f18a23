package regalloc

// What is best decided while most registers still have one def, before ties become copies.

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (a *allocator) prepare() {
	for slot, in := range a.instrs {
		gap := point(slot) * perInstr
		switch {
		case in == nil:
		case in.Is(targets.Copy):
			a.useReservedDirectly(in)
		case in.Is(targets.SubregToReg): // the def of the part has set the rest
			a.becomeCopy(in, mir.Operand{Reg: in.Operands[0].Reg, Sub: targets.SubIndex(in.Operands[3].Imm), Flags: mir.Define | mir.Undef}, in.Operands[2])
		case in.Is(targets.ExtractSubreg):
			part := in.Operands[1]
			part.Sub = a.target.Compose(part.Sub, targets.SubIndex(in.Operands[2].Imm))
			a.becomeCopy(in, in.Operands[0], part)
		case in.Is(targets.InsertSubreg):
			a.defineInPlace(in, gap)
		default:
			a.arrangeTie(in, gap)
		}
	}
}

func (a *allocator) becomeCopy(in *mir.Instr, to, from mir.Operand) {
	if to.Reg.IsPhysical() && to.Sub != 0 {
		return
	}
	become(in, mir.NewInstr(a.target.Pseudo(targets.Copy), to, from))
}

// onlyDef returns the def of r and its gap, if it has just one.
func (a *allocator) onlyDef(r mir.Reg) (*mir.Instr, point) {
	if r.IsVirtual() && a.value(r).defs == 1 {
		for _, m := range a.value(r).mentions {
			if m.writes {
				return a.instrAt(m.gap), m.gap
			}
		}
	}
	return nil, 0
}

// nearby is how many instructions the searches in this file look at.
const nearby = 32

// useReservedDirectly lets the users of a copy of a reserved register read the original.
func (a *allocator) useReservedDirectly(copy *mir.Instr) {
	to, from := copy.Operands[0], copy.Operands[1].Reg
	if !to.Reg.IsVirtual() || to.Sub != 0 || !from.IsPhysical() || !a.regs.Reserved(from) || a.value(to.Reg).defs != 1 {
		return
	}
	v := a.value(to.Reg)
	if s := v.segments[0]; !a.target.IsConstant(from) {
		if len(v.segments) > 1 || s.end-s.start > nearby*perInstr || s.end == a.blockAt(s.start).end {
			return
		}
		for gap := s.start.gap() + perInstr; gap < s.end.gap(); gap += perInstr {
			if slices.ContainsFunc(a.instrAt(gap).Operands, func(o mir.Operand) bool {
				return o.IsDef() && a.target.Overlap(o.Reg, from) || o.RegMask() != nil
			}) {
				return
			}
		}
	}
	left := false
	for _, m := range v.mentions {
		in := a.instrAt(m.gap)
		for i := range in.Operands {
			o, class := &in.Operands[i], a.target.OperandClass(in.Op, i)
			if o.Reg != to.Reg || o.IsDef() {
				continue
			}
			if _, tied := o.TiedDef(); tied || o.Sub != 0 || class == nil || !class.Contains(from) {
				left = true
			} else {
				o.Reg = from
			}
		}
	}
	if !left {
		copy.Erase()
	}
}

// defineInPlace has the instruction that makes the inserted part write it into the whole:
//
//	%1 = SETCC                              %2 = COPY %0
//	%2 = INSERT_SUBREG %0, %1, low    =>    %2.low = SETCC
func (a *allocator) defineInPlace(in *mir.Instr, gap point) {
	result, whole, part, index := in.Operands[0].Reg, in.Operands[1], in.Operands[2], targets.SubIndex(in.Operands[3].Imm)
	def, defGap := a.onlyDef(part.Reg)
	origin, originGap := a.onlyDef(whole.Reg)
	if def == nil || origin == nil || whole.Has(mir.Undef) || part.Sub != 0 || len(a.value(part.Reg).mentions) != 2 || a.value(result).defs != 1 ||
		def.Block() != in.Block() || defGap > gap || origin.Block() == in.Block() && originGap >= defGap ||
		def.Op.Pseudo != targets.NotPseudo || def.Operands[0].Reg != part.Reg || def.Operands[0].Sub != 0 || def.Operands[0].Has(mir.EarlyClobber) {
		return
	}
	class := a.target.MatchingSuperClass(a.classOf(result), a.classOf(part.Reg), index)
	// A wider def may clear the rest of its register.
	if _, tied := def.TiedUse(0); tied || class == nil || a.target.ClassBits(a.classOf(part.Reg)) > 16 || a.target.ClassBits(class) > 64 {
		return
	}
	a.f.VReg(result).Class = class
	def.InsertBefore(mir.NewInstr(a.target.Pseudo(targets.Copy), mir.Def(result), whole).At(in))
	def.Operands[0].Reg, def.Operands[0].Sub = result, index
	in.Erase()
}

// arrangeTie commutes a two-address instruction if it is better to overwrite the other
// source, and frees it from its tie if the machine can do without.
func (a *allocator) arrangeTie(in *mir.Instr, gap point) {
	if len(in.Op.Operands) < 2 || in.Op.Operands[1].TiedTo != 0 || in.Operands[0].Reg == in.Operands[1].Reg ||
		!in.Operands[0].Reg.IsVirtual() || !in.Operands[1].Reg.IsVirtual() {
		return
	}
	if other := a.commuted(in); other != nil && other.Operands[1].Reg.IsVirtual() {
		goal := a.destination(in.Operands[0].Reg)
		merit := func(o *mir.Operand) (n int) {
			if o.Reg == in.Operands[0].Reg {
				return 4
			} else if covers(a.value(o.Reg).segments, gap+atWork) {
				return 0
			} else if a.comesFrom(o.Reg, goal, 6) {
				return 3
			} else if def, _ := a.onlyDef(o.Reg); def != nil && def.Is(targets.Copy) {
				return 1 // it may be what is left of a register that lives on
			}
			return 2
		}
		if merit(&other.Operands[1]) > merit(&in.Operands[1]) {
			become(in, other)
		}
	}
	if a.hooks.Rewrites != nil && a.hooks.Rewrites.CanUntie(in) {
		in.Untie(1)
		a.untied[in] = true
	}
}

// commuted returns in with its operands 1 and 2 exchanged, or nil.
func (a *allocator) commuted(in *mir.Instr) *mir.Instr {
	if !in.Op.Has(targets.Commutable) {
		return nil
	}
	var other *mir.Instr
	if i, j, ok := a.target.CommutableOperands(in.Op); ok && i == 1 && j == 2 {
		operands := slices.Clone(in.Operands)
		operands[1], operands[2] = operands[2], operands[1]
		other = &mir.Instr{Op: in.Op}
		other.Add(operands...)
	} else if a.hooks.Rewrites != nil {
		other = a.hooks.Rewrites.Commuted(in)
	}
	if other != nil {
		other.Mem = in.Mem
	}
	return other
}

// carriers returns the sources that the result of in may share a register with.
func carriers(in *mir.Instr) []mir.Operand {
	switch {
	case in.Is(targets.Copy):
		return in.Operands[1:2]
	case in.Is(targets.SubregToReg):
		return in.Operands[2:3]
	case len(in.Op.Operands) < 2 || in.Op.Operands[1].TiedTo != 0:
		return nil
	case in.Op.Has(targets.Commutable) && len(in.Op.Operands) > 2:
		return in.Operands[1:3]
	}
	return in.Operands[1:2]
}

// destination follows r through copies and ties to a physical register, or to one that a
// PHI became. It returns NoReg if it finds none.
func (a *allocator) destination(r mir.Reg) mir.Reg {
	for range 6 {
		next := mir.NoReg
		for _, m := range a.value(r).mentions[:min(len(a.value(r).mentions), nearby)] {
			if in := a.instrAt(m.gap); m.reads && slices.ContainsFunc(carriers(in), func(o mir.Operand) bool { return o.Reg == r }) {
				if next = in.Operands[0].Reg; next.IsVirtual() && a.value(next).defs > 1 {
					return next
				}
			}
		}
		if r = next; !r.IsVirtual() {
			return r
		}
	}
	return mir.NoReg
}

func (a *allocator) comesFrom(r, origin mir.Reg, depth int) bool {
	if origin == mir.NoReg || a.target.Overlap(r, origin) {
		return origin != mir.NoReg
	}
	def, _ := a.onlyDef(r)
	return def != nil && depth > 0 && slices.ContainsFunc(carriers(def), func(o mir.Operand) bool { return a.comesFrom(o.Reg, origin, depth-1) })
}
