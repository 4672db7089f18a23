package described

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// MainEffect returns the statement that v may be selected for, or nil. Its others only
// set flags: reserved registers, other than the stack pointer, that nothing keeps a value in.
func (m *Machine) MainEffect(v *Variant) (main *meaning.Statement) {
	if !v.Selectable || slices.ContainsFunc(v.Writes, func(r string) bool {
		return r == m.Stack.Pointer || r == m.Calls.Link || !slices.Contains(m.Description.Reserved, r)
	}) {
		return nil
	}
	for i, s := range v.Does {
		if len(v.Does) > 1 && s.To != nil && s.To.Op == meaning.Register {
			continue
		} else if main != nil {
			return nil
		}
		main = &v.Does[i]
	}
	return main
}

// IsGeneral reports whether o takes any register that ordinary values are in.
func (m *Machine) IsGeneral(o *machinedesc.Operand) bool {
	return o.Class != nil && o.Class.Includes(m.Description.Classes[0])
}
