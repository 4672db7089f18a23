// This file undoes the other ways in which an allocator may write an instruction, so
// that its operands line up with those of before:
//
//	ADD32mr %stack.0, 1, $noreg, 0, $noreg, $esi     =>   %stack.0 = ADD32rr %stack.0, $esi
//	$xmm0 = MULSDrm $xmm0, $rip, 1, $noreg, %const.0 =>   $xmm0 = MULSDrr $xmm0, that constant
//	$eax = LEA64_32r $rdi, 1, $rsi, 0, $noreg        =>   $eax = ADD32rr $edi, $esi

package alloccheck

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// formsOf returns the forms of the operation that in does.
func (s *side) formsOf(in *mir.Instr) []*backend.Form {
	if s.forms == nil {
		return nil
	}
	return s.forms.FormsOf(in.Op)
}

// unfold returns in as the form to, with spill slots in the place of registers, or nil.
// The two must be among forms.
func (s *side) unfold(in *mir.Instr, forms []*backend.Form, to *backend.Form) *mir.Instr {
	for _, from := range forms {
		if from.Op.ID == in.Op.ID && !from.NoFold && len(in.Operands) >= len(in.Op.Operands) {
			if plain := s.unfoldFrom(in, from, to); plain != nil {
				return plain
			}
		}
	}
	return nil
}

func (s *side) unfoldFrom(in *mir.Instr, from, to *backend.Form) *mir.Instr {
	operands := make([]mir.Operand, len(to.Op.Operands))
	for i, p := range from.Places {
		have, goal := in.Operands[p.Start:p.Start+p.Len], to.Places[i]
		switch at := slices.IndexFunc(have, isSpillSlot); {
		case at < 0 && p.Kind == goal.Kind && p.Len == goal.Len:
			copy(operands[goal.Start:], have)
		case at >= 0 && p.Kind == backend.Memory && goal.Kind == backend.Register && have[at].StackObject().Align >= p.Align &&
			opforms.SameOperands(have, s.forms.Addressing().SlotAddress(have[at].StackObject())):
			operands[goal.Start] = have[at]
		case at < 0 && p.Kind == backend.Memory && goal.Kind == backend.Register && i >= from.Results && s.isAfter:
			if operands[goal.Start] = s.foldedConstant(in, p); operands[goal.Start].Value == nil {
				return nil
			}
		default:
			return nil
		}
	}
	return &mir.Instr{Op: to.Op, Pos: in.Pos, Operands: append(operands, in.Operands[len(in.Op.Operands):]...)}
}

// withoutSlots returns in, unfolded if it names a spill slot. It returns nil if that fails.
func (s *side) withoutSlots(in *mir.Instr) *mir.Instr {
	if spillOperand(in) < 0 {
		return in
	}
	forms := s.formsOf(in)
	for _, to := range forms {
		if plain := s.unfold(in, forms, to); plain != nil && fills(plain, to) {
			return plain
		}
	}
	return nil
}

// fills reports whether the operands of plain are of the kinds that form has, none in memory.
func fills(plain *mir.Instr, form *backend.Form) bool {
	return !slices.ContainsFunc(form.Places, func(p backend.Place) bool {
		o := plain.Operands[p.Start]
		return p.Kind == backend.Memory || (p.Kind == backend.Register) != (o.IsReg() || isSpillSlot(o)) ||
			p.Len > 1 && slices.ContainsFunc(plain.Operands[p.Start+1:p.Start+p.Len], func(o mir.Operand) bool { return !o.IsReg() || o.Reg != mir.NoReg })
	})
}

// inFormOf returns after with the opcode of before, or nil if it is no memory form of that.
func (c *checker) inFormOf(before, after *mir.Instr) *mir.Instr {
	if forms := c.before.formsOf(before); forms != nil && (spillOperand(after) >= 0 || after.Op.ID != before.Op.ID) && spillOperand(before) < 0 {
		if own := opforms.FormOf(c.before.forms, before); own != nil {
			return c.after.unfold(after, forms, own)
		}
	}
	if before.Op.ID == after.Op.ID {
		return after
	}
	// A reload stands here only if it sets a reserved register.
	if parts := c.after.spillParts(after); before.Is(targets.Copy) && len(parts) == 1 && !parts[0].IsStore && parts[0].Offset == 0 {
		if def := after.Operands[parts[0].Operand]; def.Reg.IsPhysical() && int(c.layouts.of(def.Reg).bits) == 8*parts[0].Bytes {
			return &mir.Instr{Op: before.Op, Pos: after.Pos, Operands: []mir.Operand{def, after.Operands[spillOperand(after)]}}
		}
	}
	return nil
}

// retied returns before with the registers for which the machine's untied form of it is
// after, or nil if there are none. It only guesses them; the proof is of what it returns.
func (c *checker) retied(before, after *mir.Instr) *mir.Instr {
	if c.hooks.Rewrites == nil || before.Op.NumDefs != 1 || after.Op.NumDefs != 1 {
		return nil
	}
	t, explicit := c.after.f.Target, after.Operands[:after.NumExplicit()]
	guess := &mir.Instr{Op: before.Op, Pos: after.Pos, Operands: slices.Clone(before.Operands)}
	for i := guess.NumExplicit(); i < len(guess.Operands); i++ {
		guess.Operands[i].Set(mir.Dead, guess.Operands[i].IsDef()) // if one is read, the proof fails
	}
	var search func(i int) bool
	search = func(i int) bool {
		if i == before.NumExplicit() {
			untied := c.hooks.Rewrites.Untied(guess)
			return untied != nil && untied.Op.ID == after.Op.ID && opforms.SameOperands(untied.Operands[:untied.NumExplicit()], explicit)
		}
		o, class := &guess.Operands[i], t.OperandClass(before.Op, i)
		if !before.Operands[i].Reg.IsVirtual() || class == nil {
			return search(i + 1)
		}
		for _, have := range explicit {
			if !have.Reg.IsPhysical() || have.IsDef() != o.IsDef() {
				continue
			}
			for _, r := range append([]mir.Reg{have.Reg}, t.SubRegs(have.Reg)...) {
				if o.Reg, o.Sub, o.Pos = r, 0, have.Pos; class.Contains(r) && search(i+1) {
					return true
				}
			}
		}
		return false
	}
	if !c.hooks.Rewrites.CanUntie(guess) || !search(0) {
		return nil
	}
	// It no longer writes the implicit results.
	for i := guess.NumExplicit(); i < len(guess.Operands); i++ {
		if guess.Operands[i].IsDef() {
			guess.Operands[i].Reg = mir.NoReg
		}
	}
	guess.Operands = append(guess.Operands, after.Operands[len(explicit):]...)
	return guess
}

// A transfer moves the low bytes of a register or a spill slot to another.
type transfer struct {
	to, from *mir.Operand
	bytes    int
}

// asTransfer recognizes a move of the machine's own. Its memory forms look like spills and
// reloads, so it cannot be matched as other instructions are.
func (s *side) asTransfer(in *mir.Instr) (transfer, bool) {
	forms := s.formsOf(in)
	if len(forms) == 0 || len(forms[0].Places) != 2 || forms[0].Results != 1 || len(in.Op.ImplicitDefs)+len(in.Op.ImplicitUses) > 0 {
		return transfer{}, false
	}
	plain, bytes := s.withoutSlots(in), 0
	if plain == nil {
		return transfer{}, false
	}
	var own *backend.Form
	for _, form := range forms {
		switch result, source := form.Places[0], form.Places[1]; {
		case result.Kind == backend.Register && source.Kind == backend.Register:
			if form.Op.ID == plain.Op.ID && len(plain.Operands) >= len(form.Op.Operands) && fills(plain, form) {
				own = form
			}
		case result.Kind != backend.Immediate && source.Kind != backend.Immediate && result.Kind != source.Kind:
			bytes = max(bytes, s.plainBytes(form))
		}
	}
	if own == nil || own.Places[0].Class == nil || 8*bytes != s.f.Target.ClassBits(own.Places[0].Class) {
		return transfer{}, false
	}
	return transfer{&plain.Operands[own.Places[0].Start], &plain.Operands[own.Places[1].Start], bytes}, true
}

// plainBytes returns how much form moves if it is a plain load or store, or else 0.
func (s *side) plainBytes(form *backend.Form) int {
	sample := &mir.Instr{Op: form.Op, Operands: make([]mir.Operand, len(form.Op.Operands))}
	for i, p := range form.Places {
		if p.Kind == backend.Memory {
			copy(sample.Operands[p.Start:], s.forms.Addressing().SlotAddress(&mir.StackObject{}))
		} else if p.Class != nil && len(p.Class.Regs) > 0 {
			sample.Operands[p.Start] = mir.Use(p.Class.Regs[0])
			sample.Operands[p.Start].Set(mir.Define, i < form.Results)
		}
	}
	if access, ok := s.forms.PlainAccess(sample); ok && !form.NoFold {
		return access.Bytes
	}
	return 0
}
