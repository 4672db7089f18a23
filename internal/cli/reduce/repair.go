package reduce

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// repair mends what dropping things from f broke. If f never verified, the fault may be
// what is interesting, so it mends only what would not parse.
func repair(f *mir.Function, shouldVerify bool) {
	forgetMissingBlocks(f)
	// Without tables our verifier misses most of what the user's llc would refuse.
	if !shouldVerify || verify.HasTables(f) && verify.Function(f) == nil {
		return
	}
	repairCallFrames(f)
	undefineVirtual(f)
	if f.Properties.Has(mir.TracksLiveness) {
		undefinePhysical(f)
	}
	const maxRounds = 32
	for i := 0; i < maxRounds && undefineBlamed(f); i++ {
	}
}

func forgetMissingBlocks(f *mir.Function) {
	isGone := func(b *mir.Block) bool { return b != nil && b.Function() == nil }
	for _, table := range f.JumpTables.Tables {
		table.Blocks = slices.DeleteFunc(table.Blocks, isGone)
	}
	if slices.ContainsFunc(slices.Concat(f.Frame.SavePoints, f.Frame.RestorePoints), func(p mir.SavePoint) bool { return isGone(p.Block) }) {
		f.Frame.SavePoints, f.Frame.RestorePoints = nil, nil
	}
	for in := range f.Instrs() {
		if in.IsPHI() {
			repairPHI(in)
		} else if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return isGone(o.Block()) }) {
			in.Erase()
		}
	}
}

// repairPHI drops the inputs of edges that are gone. With none left, the value is undefined.
func repairPHI(phi *mir.Instr) {
	for i := len(phi.Operands) - 2; i > 0; i -= 2 {
		if !slices.Contains(phi.Block().Preds(), phi.Operands[i+1].Block()) {
			phi.Operands = slices.Delete(phi.Operands, i, i+2)
		}
	}
	if len(phi.Operands) == 1 {
		phi.Op = undefinedOpcode(phi.Block().Function(), phi.Operands[0].Reg)
	}
}

func undefinedOpcode(f *mir.Function, r mir.Reg) *targets.Opcode {
	if r.IsVirtual() && f.VReg(r).Class == nil {
		return f.Target.Opcode(string(gop.ImplicitDef))
	}
	return f.Target.Pseudo(targets.ImplicitDef)
}

// repairCallFrames keeps only the pseudos that pair up within a block.
func repairCallFrames(f *mir.Function) {
	for b := range f.Blocks() {
		var open *mir.Instr
		b.CallFrameSize = 0
		for in := range b.Instrs() {
			switch {
			case !backend.IsCallFramePseudo(in):
			case in.Op.Has(targets.FrameSetup):
				if open != nil {
					open.Erase()
				}
				open = in
			case open != nil && len(in.Operands) > 0 && open.Operands[0].Imm == in.Operands[0].Imm:
				open = nil
			default:
				in.Erase()
			}
		}
		if open != nil {
			open.Erase()
		}
	}
}

// undefineVirtual marks the uses of registers that have lost their last def. A generic
// register cannot be read as undef, so it gets a def instead.
func undefineVirtual(f *mir.Function) {
	counts := defuse.CountsOf(f)
	for in := range f.Instrs() {
		for i := range in.Operands {
			switch o := &in.Operands[i]; {
			case !o.Reg.IsVirtual() || counts.Of(o.Reg).Def != nil || in.IsDebug():
			case f.VReg(o.Reg).Class != nil:
				undefine(o)
			default:
				f.Entry().InsertBefore(f.Entry().First(), mir.NewInstr(undefinedOpcode(f, o.Reg), mir.Def(o.Reg)))
				counts.Of(o.Reg).Def = f.Entry().First()
			}
		}
	}
}

func undefine(o *mir.Operand) { o.Flags = o.Flags&^mir.Killed | mir.Undef }

// undefinePhysical marks the uses of registers that nothing before them sets.
func undefinePhysical(f *mir.Function) {
	set, foreign := liveness.NewUnits(f.Target), written.Open(f.Dialect)
	// An opaque register may be reserved, or overlap any other.
	isKnown := func(r mir.Reg) bool { return foreign == nil || foreign.HasTables || int(r) < foreign.Known.Registers }
	for b := range f.Blocks() {
		set.Clear()
		for _, in := range b.LiveIns {
			set.Add(in.Reg)
		}
		for in := range b.Instrs() {
			for i := range in.Operands {
				if o := &in.Operands[i]; o.IsUse() && o.Reg.IsPhysical() && !in.IsDebug() && !set.IsLive(o.Reg) && isKnown(o.Reg) && !f.Target.MayBeReserved(o.Reg) {
					undefine(o)
				}
			}
			for _, o := range in.Operands {
				if o.IsDef() && o.Reg.IsPhysical() {
					set.Add(o.Reg)
				}
			}
		}
	}
}

// undefineBlamed marks the uses, and drops the live-ins, that the verifier still points at.
// It reports whether there were any.
func undefineBlamed(f *mir.Function) (changed bool) {
	blamed := map[mir.Pos]bool{}
	for _, d := range verify.Function(f) {
		blamed[d.Pos] = true
	}
	for b := range f.Blocks() {
		n := len(b.LiveIns)
		b.LiveIns = slices.DeleteFunc(b.LiveIns, func(in mir.LiveIn) bool { return blamed[in.Pos] })
		changed = changed || len(b.LiveIns) < n
		for in := range b.Instrs() {
			for i := range in.Operands {
				if o := &in.Operands[i]; blamed[o.Pos] && o.Reads() {
					undefine(o)
					changed = true
				}
			}
		}
	}
	return changed
}
