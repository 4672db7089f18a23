package verify

// Functions that another release of LLVM, or a fork, may have written.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// HasTables reports whether the target's tables can be trusted to say what f's code is.
func HasTables(f *mir.Function) bool {
	foreign := written.Open(f.Dialect)
	return foreign == nil || foreign.HasTables && unknownPart(f, foreign) == nil
}

// withoutTables applies the rules that hold on any machine, in any release.
func (v *verifier) withoutTables() {
	if !v.has(mir.TracksLiveness) {
		return
	}
	for in := range v.f.Instrs() {
		for i := range in.Operands {
			o := &in.Operands[i]
			if !o.Reg.IsVirtual() || !o.Reads() || o.Has(mir.DebugUse) || in.IsDebug() {
				continue
			}
			if r := &v.vregs[o.Reg.Index()]; r.def == nil && !r.blamed {
				r.blamed = true
				v.errorf(at(in, o), "%s is read, but never defined", v.name(o.Reg)).WithFix("define it, or read it as undef")
			}
		}
	}
}

// ForOurPasses returns what keeps a pass that relies on the target's tables from f, or nil.
func ForOurPasses(f *mir.Function) *mir.Diagnostic {
	foreign := written.Open(f.Dialect)
	if foreign == nil {
		return nil
	}
	d := unknownPart(f, foreign)
	if d == nil && !foreign.HasTables {
		if faults := function(f, true); faults != nil {
			d = f.Unsupportedf(faults[0].Pos, "for LLVM 22, %s", faults[0].Message)
		}
	}
	return d
}

func unknownPart(f *mir.Function, foreign *written.Foreign) *mir.Diagnostic {
	if e, ok := foreign.UnknownValue(); ok {
		return f.Unsupportedf(mir.Pos(e.Pos), "%s: %s is unknown", e.Key, e.Value)
	}
	var d *mir.Diagnostic
	blame := func(pos mir.Pos, what string) {
		if d == nil && what != "" {
			d = f.Unsupportedf(pos, "%s is unknown", what)
		}
	}
	for b := range f.Blocks() {
		blame(b.Pos, foreign.Spellings[int(b.Pos)].Unknown)
		for in := range b.Instrs() {
			if int(in.Op.ID) >= foreign.Known.Opcodes {
				blame(in.Pos, "the instruction "+in.Op.Name)
			}
			blame(in.Pos, foreign.Spellings[int(in.Pos)].Unknown)
			for i := range in.Operands {
				blame(at(in, &in.Operands[i]), unknownOperand(in, i, foreign))
			}
			for _, m := range in.Mem {
				blame(m.Pos, foreign.Spellings[int(m.Pos)].Unknown)
			}
		}
	}
	for b := range f.Blocks() {
		if i := slices.IndexFunc(b.LiveIns, func(in mir.LiveIn) bool { return int(in.Reg) >= foreign.Known.Registers }); i >= 0 {
			blame(b.LiveIns[i].Pos, "the register "+f.RegName(b.LiveIns[i].Reg))
		}
	}
	return d
}

func unknownOperand(in *mir.Instr, i int, foreign *written.Foreign) string {
	f, o := in.Block().Function(), &in.Operands[i]
	s := foreign.Spellings[int(o.Pos)]
	switch {
	case s.Unknown != "":
		return s.Unknown
	case o.Reg.IsPhysical() && int(o.Reg) >= foreign.Known.Registers:
		return "the register " + f.RegName(o.Reg)
	case int(o.Sub) >= foreign.Known.SubIndices:
		return "the sub-register index " + f.Target.SubIndexName(o.Sub)
	case o.Reg.IsVirtual() && f.VReg(o.Reg).Class != nil && f.VReg(o.Reg).Class.ID >= foreign.Known.Classes:
		return "the class " + f.VReg(o.Reg).Class.Name
	case !o.IsImm() || foreign.HasTables || o.Pos == mir.NoPos:
	case syntax.IsSubIndexOperand(in, i) && (s.Text == "" || o.Imm >= int64(foreign.Known.SubIndices)):
		return "the sub-register index of this " + in.Op.Name
	case in.IsInlineAsm() && !namesOurClass(f.Target, in, i, s.Text):
		return "the class that this number stands for"
	}
	return ""
}

// namesOurClass reports whether operand i has no class, or one that its comment bears out.
func namesOurClass(t *targets.Target, in *mir.Instr, i int, spelled string) bool {
	for at, flag := range inlineasm.Groups(in) {
		if id, ok := flag.ClassID(); ok && at == i {
			return t.ClassByID(id) != nil && strings.Contains(spelled, ":"+t.ClassByID(id).SourceName+" ")
		}
	}
	return true
}
