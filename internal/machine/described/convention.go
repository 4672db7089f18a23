package described

// An argument is cut into words, the low one first. The words go in the argument
// registers and then on the stack, where the first is at the caller's stack pointer. A
// variadic function finds them all on the stack. A result that needs more registers than
// there are is stored through a pointer, which goes before the arguments.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// An Argument is the shape of what a call passes.
type Argument struct {
	Words    int
	InMemory bool // an aggregate that is copied to the stack
}

// A Location is where one word of an argument is passed. The callee reads it from the
// stack if OnStack is set. The caller puts it in each place that is given.
type Location struct {
	Reg     mir.Reg // or NoReg
	OnStack bool
	Offset  int64 // from the stack pointer just before the call
}

// Assign returns the location of each word of each argument, and the bytes of stack
// that they take.
func (m *Machine) Assign(arguments []Argument, variadic bool) (locations [][]Location, size int64) {
	free := m.Calls.Arguments
	if variadic && !m.Calls.HomeSlots {
		free = nil
	}
	for _, a := range arguments {
		words := make([]Location, a.Words)
		for i := range words {
			if len(free) > 0 && !a.InMemory {
				words[i].Reg, free = m.R(free[0]), free[1:]
			}
			words[i].OnStack, words[i].Offset = variadic || words[i].Reg == mir.NoReg, size
			if words[i].OnStack || m.Calls.HomeSlots {
				size += m.WordBytes()
			}
		}
		locations = append(locations, words)
	}
	return locations, size
}

// WordsIn returns how many words hold that many bits.
func (m *Machine) WordsIn(bits int) int { return (bits + m.WordBits - 1) / m.WordBits }

// Results returns the registers for a result of some words, and false if it goes
// through a pointer.
func (m *Machine) Results(words int) ([]mir.Reg, bool) {
	if words > len(m.Calls.Results) {
		return nil, false
	}
	return m.regs(m.Calls.Results[:words]), true
}

// VectorResult returns the register in which a vector that is wider than a word is
// returned: the first of its class that calls may change. It is NoReg if there is none.
// Such a vector is also passed whole, as it lies in memory.
func (m *Machine) VectorResult(t meaning.Type) mir.Reg {
	if c := m.classes[t]; c != nil && t.IsVector() && t.Bits() > m.WordBits {
		for _, r := range c.Registers {
			if !slices.Contains(m.Calls.Saved, r) && !slices.Contains(m.Description.Reserved, r) {
				return m.R(r)
			}
		}
	}
	return mir.NoReg
}

// ResultOffset returns where word i is in a result that goes through a pointer. That
// is one integer in the machine's byte order.
func (m *Machine) ResultOffset(i, words int) int64 {
	if m.BigEndian {
		i = words - 1 - i
	}
	return int64(i) * m.WordBytes()
}

// CallMask returns the mask that a call has.
func (m *Machine) CallMask() *targets.RegMask { return m.RegMask(machinedesc.CallMask) }

// CalleeSaved is the same for every convention of the IR.
func (m *Machine) CalleeSaved(f *mir.Function) ([]mir.Reg, bool) {
	return m.regs(m.Calls.Saved), !backend.HasAttribute(f, "interrupt")
}

func (m *Machine) regs(names []string) []mir.Reg {
	regs := make([]mir.Reg, len(names))
	for i, name := range names {
		regs[i] = m.R(name)
	}
	return regs
}
