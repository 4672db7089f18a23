package described

import (
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// LoopJump returns the instruction that counts a register down and jumps unless it
// reaches 0, and that register.
func (m *Machine) LoopJump() (*Variant, string) {
	for _, v := range m.Variants {
		if len(v.Writes) != 1 || len(v.Operands) != 1 || !v.Selectable {
			continue
		}
		counter, one := &meaning.Expr{Op: meaning.Register, Name: v.Writes[0]}, meaning.Constant(1)
		less := meaning.New(meaning.Sub, counter, one)
		for _, goesOn := range []*meaning.Expr{meaning.New(meaning.Ne, counter, one), meaning.New(meaning.Ne, less, meaning.Constant(0)), less} {
			does := meaning.Statements{{To: counter, Value: less}, {Action: meaning.Jump, Value: meaning.OperandAt(0), Condition: goesOn}}
			if v.Meaning == machinedesc.MeaningOf(does, nil) {
				return v, counter.Name
			}
		}
	}
	return nil, ""
}
