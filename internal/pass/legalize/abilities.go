package legalize

import (
	"cmp"
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// abilities is what a machine's instructions can compute in ordinary registers, or in
// those of one float or vector.
type abilities struct {
	operations map[meaning.Op]bool                // on any registers
	shifts     map[meaning.Op][]machinedesc.Range // by an amount that is not in a register
	extensions map[int64]bool                     // by bits
	loads      map[load]bool
	stores     map[int64]bool // by bytes
	constants  []machinedesc.Range

	typed map[meaning.Type]*abilities
}

type load struct {
	bytes  int64
	signed bool
}

// known maps a *described.Machine to its abilities.
var known sync.Map

func abilitiesOf(m *described.Machine) abilities {
	if can, ok := known.Load(m); ok {
		return can.(abilities)
	}
	typed := map[meaning.Type]*abilities{}
	in := func(t meaning.Type) *abilities {
		if typed[t] == nil {
			typed[t] = &abilities{
				operations: map[meaning.Op]bool{}, shifts: map[meaning.Op][]machinedesc.Range{}, extensions: map[int64]bool{},
				loads: map[load]bool{}, stores: map[int64]bool{}, typed: typed,
			}
		}
		return typed[t]
	}
	for _, v := range m.Variants {
		switch s := m.MainEffect(v); {
		case s == nil || s.Action != meaning.Assign:
		case s.To.Op == meaning.Memory && s.Value.Op == meaning.Operand:
			for _, t := range m.TypesIn(&v.Operands[s.Value.N]) {
				in(t).stores[s.To.N] = true
			}
		case s.To.Op == meaning.Operand && s.Value.Type.IsWord():
			result := &v.Operands[s.To.N]
			if m.IsGeneral(result) {
				in(meaning.Type{}).learn(m, v, s.Value)
			}
			for _, t := range m.TypesIn(result) {
				if !t.IsWord() {
					in(t).learn(m, v, s.Value)
				}
			}
		}
	}
	can := *in(meaning.Type{})
	known.Store(m, can)
	return can
}

// in returns what can be done with a result, or a stored value, in t's class.
func (can *abilities) in(t meaning.Type) *abilities { return cmp.Or(can.typed[t], &abilities{}) }

func (can *abilities) learn(m *described.Machine, v *described.Variant, e *meaning.Expr) {
	isRegister := func(e *meaning.Expr) bool { return e.Op == meaning.Operand && m.IsGeneral(&v.Operands[e.N]) }
	isImmediate := func(e *meaning.Expr) bool {
		return e.Op == meaning.Operand && v.Operands[e.N].Kind == machinedesc.ImmediateOperand
	}
	switch isShift := slices.Contains([]meaning.Op{meaning.Shl, meaning.LShr, meaning.AShr, meaning.RotL, meaning.RotR}, e.Op); {
	case isImmediate(e):
		can.constants = append(can.constants, v.Operands[e.N].Range)
	case e.Op == meaning.Memory:
		can.loads[load{e.N, false}] = true
	case e.Op == meaning.SignExtend && e.Args[0].Op == meaning.Memory && e.Args[0].N*8 == e.N:
		can.loads[load{e.Args[0].N, true}] = true
	case e.Op == meaning.SignExtend && isRegister(e.Args[0]):
		can.extensions[e.N] = true
	case e.Op == meaning.Select && isRegister(e.Args[1]) && isRegister(e.Args[2]):
		can.operations[e.Op] = true
	case isShift && isRegister(e.Args[0]) && e.Args[1].Op == meaning.Number:
		can.shifts[e.Op] = append(can.shifts[e.Op], machinedesc.Range{Min: e.Args[1].N, Max: e.Args[1].N})
	case isShift && isRegister(e.Args[0]) && isImmediate(e.Args[1]):
		can.shifts[e.Op] = append(can.shifts[e.Op], v.Operands[e.Args[1].N].Range)
	case len(e.Args) == 2 && isRegister(e.Args[0]) && isRegister(e.Args[1]) && e.Args[0].N != e.Args[1].N:
		can.operations[e.Op] = true
	}
}

// largestShift returns the most bits, up to n, that one instruction shifts by, or 0.
func (can *abilities) largestShift(op meaning.Op, n int64) (largest int64) {
	if can.operations[op] {
		return n
	}
	for _, r := range can.shifts[op] {
		if r.Min <= n {
			largest = max(largest, min(r.Max, n))
		}
	}
	return largest
}

func (can *abilities) moves(n int64) bool {
	return slices.ContainsFunc(can.constants, func(r machinedesc.Range) bool { return r.Has(n) })
}

// reaches reports whether any address in s can be an immediate.
func (can *abilities) reaches(s machinedesc.Space) bool {
	return slices.ContainsFunc(can.constants, func(r machinedesc.Range) bool { return r.Reaches(s) })
}
