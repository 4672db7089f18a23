package view

// What becomes of a virtual register: the places that an allocator gives it, and the
// numbers that llc does.

import (
	"maps"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/check/alloccheck"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/mir"
)

// A version is a function as some stage left it.
type version struct {
	f    *mir.Function
	regs map[mir.Reg]int // the ID of each virtual register that an instruction names
}

func (fn *function) versionOf(f *mir.Function) version {
	v := version{regs: map[mir.Reg]int{}}
	for _, r := range virtualMentions(f) {
		v.regs[r] = fn.registerID(f, r)
	}
	if len(v.regs) > 0 {
		v.f = f.Clone()
	}
	return v
}

// allocatesInPart reports whether a pass allocates, though it may leave virtual registers.
func allocatesInPart(pass string) bool {
	return strings.Contains(pass, "regalloc") || strings.Contains(pass, "greedy") || strings.Contains(pass, "virtregrewriter")
}

// addPlaces notes in l, which lists f after a pass, where the virtual registers have gone.
// An allocation may take several passes. Each register is traced from the first version
// that has it, so that no step rests on another.
func (fn *function) addPlaces(l *listing, f *mir.Function, pass string) {
	now := fn.versionOf(f)
	if l.Allocated = len(fn.unallocated) > 0 && (now.f == nil || allocatesInPart(pass)); !l.Allocated {
		fn.unallocated = nil
	}
	traced := map[int]bool{}
	for _, before := range fn.unallocated {
		l.addHolds(alloccheck.FindPlaces(before.f, f), func(r mir.Reg) (int, bool) {
			id, named := before.regs[r]
			return id, named && !traced[id]
		})
		for _, id := range before.regs {
			traced[id] = true
		}
	}
	if fn.unallocated = append(fn.unallocated, now); now.f == nil {
		fn.unallocated = nil
		fn.forgetVirtuals()
	}
}

// forgetVirtuals makes any later use of a virtual register's name mean another register.
func (fn *function) forgetVirtuals() {
	maps.DeleteFunc(fn.registerIDs, func(name string, _ int) bool { return name[0] == '%' && !strings.HasPrefix(name, "%stack.") })
}

func (l *listing) addHolds(found alloccheck.Places, idOf func(mir.Reg) (int, bool)) {
	if l.Holds == nil {
		l.Holds = map[int][]int{}
	}
	for line, in := range l.instrs {
		for i := 0; in != nil && i < len(in.Operands); i++ {
			offset, marked := l.offsets[&in.Operands[i]]
			for _, r := range found[&in.Operands[i]] {
				if id, ok := idOf(r); ok && marked {
					l.Holds[line] = append(l.Holds[line], offset, id)
				}
			}
		}
	}
}

// renumber follows the virtual registers to their new names, if the pass is llc's reading of f.
func (fn *function) renumber(f *mir.Function, pass string) {
	if !strings.HasSuffix(pass, ":"+llc.Reading) || len(fn.unallocated) == 0 {
		return
	}
	before := fn.unallocated[len(fn.unallocated)-1]
	old, now := virtualMentions(before.f), virtualMentions(f)
	if slices.EqualFunc(old, now, func(a, b mir.Reg) bool { return before.f.RegName(a) == f.RegName(b) }) {
		return
	}
	fn.forgetVirtuals()
	for i := 0; len(old) == len(now) && i < len(now); i++ {
		id := fn.registerID(f, now[i])
		fn.Registers[id].First = fn.Registers[before.regs[old[i]]].First
	}
}

func virtualMentions(f *mir.Function) (regs []mir.Reg) {
	for in := range f.Instrs() {
		for i := range in.Operands {
			if r := in.Operands[i].Reg; r.IsVirtual() && !in.IsDebug() {
				regs = append(regs, r)
			}
		}
	}
	return regs
}
