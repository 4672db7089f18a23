package regalloc

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
)

// maxSlotTries bounds the search for a slot to share.
const maxSlotTries = 32

// shareSlots gives one slot to values that are never live together, and removes the
// slots that nothing names.
func (a *allocator) shareSlots() {
	named := map[*mir.StackObject]*mir.StackObject{} // to the slot that stands for it
	for in := range a.f.Instrs() {
		for i := range in.Operands {
			if slot := in.Operands[i].StackObject(); slot != nil {
				named[slot] = slot
			}
		}
	}
	type shared struct {
		slot *mir.StackObject
		busy []segment
	}
	var slots []shared
	dropped := map[*mir.StackObject]bool{}
	for i := range a.values {
		v := &a.values[i]
		if v.slot == nil || named[v.slot] == nil {
			dropped[v.slot] = true
			continue
		}
		busy, recent := fuse(nil, v.segments), slots[max(len(slots)-maxSlotTries, 0):]
		if j := slices.IndexFunc(recent, func(s shared) bool {
			return !a.resumes && s.slot.Size == v.slot.Size && s.slot.Align == v.slot.Align && !overlap(s.busy, busy)
		}); j >= 0 {
			recent[j].busy, named[v.slot], dropped[v.slot] = union(recent[j].busy, busy), recent[j].slot, true
		} else {
			slots = append(slots, shared{v.slot, busy})
		}
	}
	a.renameSlots(named)
	a.f.Frame.Objects = slices.DeleteFunc(a.f.Frame.Objects, func(o *mir.StackObject) bool { return dropped[o] })
}

// overlap counts segments that touch, for one instruction may read a slot and write another.
func overlap(long, short []segment) bool {
	return slices.ContainsFunc(short, func(s segment) bool {
		i := search(long, s.start-1)
		return i < len(long) && long[i].start <= s.end
	})
}

func (a *allocator) renameSlots(to map[*mir.StackObject]*mir.StackObject) {
	for in := range a.f.Instrs() {
		for i := range in.Operands {
			if slot := in.Operands[i].StackObject(); slot != nil {
				in.Operands[i].Value = to[slot]
			}
		}
		for i := range in.Mem {
			if slot, ok := in.Mem[i].Base.(*mir.StackObject); ok && to[slot] != nil {
				in.Mem[i].Base = to[slot]
			}
		}
	}
}
