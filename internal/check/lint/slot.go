package lint

import (
	"cmp"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// slotUse is what a function does with a spill slot.
type slotUse struct {
	firstReload *mir.Instr
	written     bool // or its address is taken
}

func (l *linter) checkSlotAccess(in *mir.Instr) {
	if in.IsDebug() {
		return
	}
	for i := range in.Mem {
		m := &in.Mem[i]
		if slot, ok := m.Base.(*mir.StackObject); ok {
			l.noteUse(slot, in, m.Flags&mir.Store != 0)
			if m.Type.IsValid() && !m.Type.Scalable {
				l.checkWidth(slot, cmp.Or(m.Pos, in.Pos), m.Offset, m.Type.Bytes())
			}
		}
	}
	for i := range in.Operands {
		if slot := in.Operands[i].StackObject(); slot != nil {
			l.noteUse(slot, in, in.Op.Has(targets.MayStore) || !in.Op.Has(targets.MayLoad))
			if len(in.Mem) == 0 {
				l.checkWidth(slot, in.Pos, 0, l.movedBytes(in.Op))
			}
		}
	}
}

// movedBytes returns the size of the register that op loads or stores whole, or 0.
func (l *linter) movedBytes(op *targets.Opcode) int {
	form, ok := l.target.RegisterForm(op)
	if !ok || !form.Register.Has(targets.MoveReg) {
		return 0
	}
	if class := l.target.OperandClass(form.Register, form.Operand); class != nil {
		return l.target.ClassBits(class) / 8
	}
	return 0
}

func (l *linter) checkWidth(slot *mir.StackObject, pos mir.Pos, offset int64, bytes int) {
	// A fixed object may stand for all the arguments from there on.
	if slot.Size == 0 || slot.StackID != mir.DefaultStack || slot.Fixed && slot.Kind != mir.SpillSlot {
		return
	}
	// At -O0, llc gives an access into the middle of a local the size of the whole.
	if offset > 0 && uint64(bytes) == slot.Size && slot.Kind != mir.SpillSlot {
		return
	}
	if offset >= 0 && uint64(offset)+uint64(bytes) > slot.Size {
		l.warnf(pos, "this accesses %d bytes at offset %d of %s, whose size is %d", bytes, offset, slot, slot.Size).
			WithFix("enlarge the slot, or narrow the access")
	}
}

func (l *linter) noteUse(slot *mir.StackObject, in *mir.Instr, writes bool) {
	if slot.Kind != mir.SpillSlot || slot.Fixed || slot.CalleeSaved != mir.NoReg {
		return
	}
	if l.slots == nil {
		l.slots = map[*mir.StackObject]slotUse{}
	}
	if use := l.slots[slot]; !use.written {
		l.slots[slot] = slotUse{cmp.Or(use.firstReload, in), writes}
	}
}

func (l *linter) checkSlotsWritten() {
	if l.slots == nil {
		return
	}
	// An allocator reloads an undefined value without having spilled it, and nothing says from where.
	for in := range l.f.Instrs() {
		if in.Is(targets.ImplicitDef) {
			return
		}
	}
	for _, slot := range l.f.Frame.Objects {
		if use, used := l.slots[slot]; used && !use.written {
			l.warnf(use.firstReload.Pos, "this reloads from %s, which is never written", slot).
				WithFix("spill a value there first")
		}
	}
}
