package regalloc

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// operandOf is the operands of an opcode that name one value, a bit each.
type operandOf struct {
	op       *targets.Opcode
	operands uint64
}

func (a *allocator) slotOf(v *value) *mir.StackObject {
	if v.slot == nil {
		v.slot = a.regs.NewSpillSlot(a.classOf(v.reg))
	}
	return v.slot
}

// mayFold guesses whether fold would succeed.
func (a *allocator) mayFold(v *value, m mention) bool {
	in := a.instrAt(m.gap)
	key := operandOf{op: in.Op}
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Reg == v.reg && (o.IsDef() && o.Sub != 0 || i >= 64) {
			return false
		} else if o.Reg == v.reg {
			key.operands |= 1 << i
		}
	}
	if in.Is(targets.Copy) || a.hooks.Forms == nil {
		return in.Is(targets.Copy)
	}
	may, known := a.foldable[key]
	if !known {
		d, _ := a.draft(v, in, &mir.StackObject{})
		may = d != nil && d.Find() != nil
		a.foldable[key] = may
	}
	return may
}

// fold has in access the slot of v instead of a register, if it can.
func (a *allocator) fold(v *value, in *mir.Instr) bool {
	for _, o := range in.Operands {
		if o.Reg == v.reg && o.Sub != 0 && (o.IsDef() || !a.startsSlot(a.classOf(v.reg), o.Sub)) {
			return false
		}
	}
	if in.Is(targets.Copy) {
		return a.foldCopy(v, in)
	}
	slot := a.slotOf(v)
	d, folded := a.draft(v, in, slot)
	if d == nil {
		return false
	}
	built, err := d.Build()
	if err != nil || d.Find().NoFold || slices.ContainsFunc(built.Operands, func(o mir.Operand) bool { return o.Reg == v.reg }) {
		return false
	}
	for _, i := range folded {
		p := d.Find().Places[i]
		if p.Align > slot.Align || p.Bytes > int(slot.Size) || i < d.Form.Results && (p.Narrower || p.Bytes != int(slot.Size)) {
			return false
		}
		d.Values[i].Mem.Type = mir.Scalar(8 * p.Bytes)
	}
	built, _ = d.Build()
	become(in, built)
	delete(a.untied, in)
	return true
}

// startsSlot reports whether that part of a spilled register is sure to be at the start of its
// slot. LLVM gives every part of a tuple the offset 0, so that counts only if no other part
// beside it has the same.
func (a *allocator) startsSlot(class *targets.Class, index targets.SubIndex) bool {
	claimsStart := func(i targets.SubIndex) bool {
		offset, _ := a.target.SubIndexRange(i)
		return offset == 0
	}
	if !claimsStart(index) || strings.HasPrefix(a.target.DataLayout(), "E") {
		return false
	}
	whole := class.Regs[0]
	for i := range targets.SubIndex(a.target.NumSubIndices()) {
		if other := a.target.SubReg(whole, i); other != mir.NoReg && claimsStart(i) && !a.target.Overlap(other, a.target.SubReg(whole, index)) {
			return false
		}
	}
	return true
}

// draft returns in with the slot for each operand that is v, and which those are.
func (a *allocator) draft(v *value, in *mir.Instr, slot *mir.StackObject) (d *opforms.Draft, folded []int) {
	if d = opforms.Open(a.hooks, in); d == nil || in.Op.Has(targets.Return) {
		return nil, nil
	}
	for i, operand := range d.Values {
		if operand.Kind == backend.Register && operand.Operands[0].Reg == v.reg {
			d.Values[i] = opforms.Value{Kind: backend.Memory, Operands: a.hooks.Forms.Addressing().SlotAddress(slot), Mem: &backend.WholeSlot(mir.Load, slot)[0]}
			folded = append(folded, i)
		}
	}
	if len(folded) == 0 {
		return nil, nil
	} else if len(folded) == 1 && opforms.Partner(d.Form, 0) < 0 && d.Find() == nil {
		if i, j := d.Commute(); folded[0] == i || folded[0] == j {
			folded[0] = i + j - folded[0]
		}
	}
	return d, folded
}

// foldCopy turns a copy from v into a reload, and one to v into a spill.
func (a *allocator) foldCopy(v *value, in *mir.Instr) bool {
	own, other := in.Operands[1], in.Operands[0]
	if other.Reg == v.reg {
		own, other = other, own
	}
	class := a.classOf(v.reg)
	switch {
	case other.Reg == v.reg || len(in.Operands) != 2 || other.Sub != 0 || other.Has(mir.Undef):
		return false
	case own.Sub != 0 && other.Reg.IsVirtual():
		if class = a.classOf(other.Reg); a.target.MatchingSuperClass(a.classOf(v.reg), class, own.Sub) == nil {
			return false
		}
	case own.Sub != 0, other.Reg.IsPhysical() && (!class.Contains(other.Reg) || a.regs.Reserved(other.Reg)):
		return false
	case other.Reg.IsVirtual():
		size, _ := a.target.SpillSize(a.classOf(other.Reg))
		if class = a.classOf(other.Reg); a.target.CommonSubClass(class, a.classOf(v.reg)) == nil || size != int(a.slotOf(v).Size) {
			return false
		}
	}
	transfer, err := a.hooks.Moves.Reload(a.f, other.Reg, class, a.slotOf(v))
	if own.IsDef() {
		transfer, err = a.hooks.Moves.Spill(a.f, other, class, a.slotOf(v))
	}
	if err != nil {
		return false
	}
	if size, _ := a.target.SpillSize(class); own.Sub != 0 {
		transfer.Mem[0].Type = mir.Scalar(8 * size)
	}
	become(in, transfer)
	return true
}
