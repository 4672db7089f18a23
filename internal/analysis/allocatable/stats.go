package allocatable

import (
	"fmt"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Stats counts what allocation left in a function. An access that is folded into
// another instruction counts too.
type Stats struct{ Spills, Reloads, Copies int }

// Count returns the Stats of f.
func Count(f *mir.Function) (s Stats) {
	for in := range f.Instrs() {
		if in.Is(targets.Copy) {
			s.Copies++
		}
		for _, m := range in.Mem {
			if slot, ok := m.Base.(*mir.StackObject); ok && slot.Kind == mir.SpillSlot && m.Flags&mir.Store != 0 {
				s.Spills++
			} else if ok && slot.Kind == mir.SpillSlot {
				s.Reloads++
			}
		}
	}
	return s
}

func (s Stats) String() string {
	return fmt.Sprintf("spills: %d, reloads: %d, copies: %d", s.Spills, s.Reloads, s.Copies)
}
