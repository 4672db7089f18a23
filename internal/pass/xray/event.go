package xray

// The room of an event's sled holds a call of the runtime, so patching only takes
// away the jump over it.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (e *expander) eventSled(pseudo *mir.Instr) (backend.Sled, error) {
	if e.hooks.Events == nil {
		return backend.Sled{}, e.f.Unsupportedf(pseudo.Pos, "xray-expand does not handle %s on %s, where LLVM has no sled for it", pseudo.Op.Name, e.f.Target.Triple().Arch)
	}
	trampoline, count := mir.ExternalSymbol("__xray_CustomEvent"), 2
	if pseudo.Is(targets.PatchableTypedEventCall) {
		trampoline, count = "__xray_TypedEvent", 3
	}
	if pseudo.NumExplicit() != count {
		return backend.Sled{}, e.f.Errorf(pseudo.Pos, "%s takes %d registers", pseudo.Op.Name, count)
	}
	regs := e.hooks.Events.EventRegs()
	arguments := make([]backend.EventArgument, count)
	for i, o := range pseudo.Operands[:count] {
		var wholes []mir.Reg
		if o.Reg.IsPhysical() {
			wholes = append([]mir.Reg{o.Reg}, e.f.Target.SuperRegs(o.Reg)...)
		}
		whole := slices.IndexFunc(wholes, regs.From.Contains)
		if whole < 0 {
			return backend.Sled{}, e.f.Errorf(o.Pos, "an argument of %s must be in a physical register of the class %s", pseudo.Op.Name, regs.From.Name)
		}
		arguments[i] = backend.EventArgument{From: wholes[whole], To: regs.To[i]}
	}
	e.warnOfLostArgument(pseudo, arguments, regs.StackPointer)
	return e.hooks.Events.EventSled(trampoline, arguments), nil
}

// warnOfLostArgument reports the faults that the sled shares with llc's. It moves the
// arguments one by one, and so may overwrite one before its turn.
func (e *expander) warnOfLostArgument(pseudo *mir.Instr, arguments []backend.EventArgument, sp mir.Reg) {
	overwritten := []mir.Reg{sp}
	for i, a := range arguments {
		if slices.Contains(overwritten, a.From) {
			d := e.f.Errorf(pseudo.Operands[i].Pos, "the event's handler will get a wrong argument %d: like llc's, the sled overwrites %s before it reads it", i+1, e.f.RegName(a.From))
			d.Severity = mir.Warning
			e.warn(d.WithFix("copy this argument to %s before the pseudo, or to a register that takes no argument", e.f.RegName(a.To)))
			return
		}
		if a.From != a.To {
			overwritten = append(overwritten, a.To)
		}
	}
}
