package allocatable

// What every register allocator does before, between and after its own work.

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// CheckAllocatable returns why the allocator called pass cannot take the function.
func (r *Registers) CheckAllocatable(pass string) error {
	f, hooks := r.f, machines.Hooks(r.f.Target)
	if hooks.Moves == nil || hooks.Frame == nil {
		return f.Unsupportedf(mir.NoPos, "%s does not handle the target %s", pass, f.Target.Triple())
	}
	if !r.KnowsConvention {
		return f.Unsupportedf(mir.NoPos, "%s does not handle the calling convention of '%s'", pass, f.Name).
			WithFix("list its calleeSavedRegisters in the header")
	}
	for in := range f.Instrs() {
		for i := range in.Operands {
			switch o := &in.Operands[i]; {
			case !o.Reg.IsVirtual(), in.IsDebug() && f.VReg(o.Reg).Class == nil: // GlobalISel leaves such a register behind
			case f.VReg(o.Reg).Class == nil:
				return f.Errorf(cmp.Or(o.Pos, in.Pos), "%s has no register class, so it cannot be allocated", f.RegName(o.Reg)).
					WithFix("select instructions first")
			case hooks.Scalable != nil && hooks.Scalable.IsScalable(f.VReg(o.Reg).Class):
				return f.Unsupportedf(cmp.Or(o.Pos, in.Pos), "%s does not handle scalable vectors, such as %s of class %s", pass, f.RegName(o.Reg), f.VReg(o.Reg).Class.Name)
			case effects.InBundle(in):
				return f.Unsupportedf(in.Pos, "%s does not handle virtual registers in a bundle", pass)
			}
		}
	}
	return nil
}

// NewSpillSlot adds a slot for a register of class c. It is aligned no more than the
// stack is, if realigning that would need a register that is not reserved.
func (r *Registers) NewSpillSlot(c *targets.Class) *mir.StackObject {
	size, align := r.target.SpillSize(c)
	if stack := r.target.StackAlignment(); uint64(align) > stack && !r.canRealign(uint64(align)) {
		align = int(stack)
	}
	return r.f.Frame.NewObject(mir.SpillSlot, uint64(size), uint64(align))
}

func (r *Registers) canRealign(align uint64) bool {
	frame := &r.f.Frame
	defer func(old uint64) { frame.MaxAlign = old }(frame.MaxAlign)
	frame.MaxAlign = max(frame.MaxAlign, align)
	needed := machines.Hooks(r.target).Frame.Reserved(r.f)
	return len(needed) > 0 && !backend.HasAttribute(r.f, "no-realign-stack") &&
		!slices.ContainsFunc(needed, func(reg mir.Reg) bool { return !r.Reserved(reg) })
}

// RanOut returns the error for an instruction that has no register left for vreg.
func RanOut(in *mir.Instr, vreg mir.Reg) error {
	f := in.Block().Function()
	return f.Errorf(in.Pos, "no register of class %s is left for %s: %s needs more at once than there are",
		f.VReg(vreg).Class.Name, f.RegName(vreg), in.Op.Name)
}

// ForgetVirtual removes the virtual registers from the header of f.
func ForgetVirtual(f *mir.Function) {
	f.VRegs = nil
	for i := range f.LiveIns {
		f.LiveIns[i].Virtual = mir.NoReg
	}
}
