package verify

import (
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A vreg is what one pass over the body tells of a virtual register.
type vreg struct {
	def          *mir.Instr // the first, or nil
	block        *mir.Block // of the first mention
	crosses      bool       // it is mentioned in several blocks, or read before it is defined
	endsEarly    bool       // some mention is killed or dead
	blamed       bool       // for its declaration
	blamedForSSA bool
}

func (v *verifier) surveyVRegs() {
	v.vregs = vregTables.Take(len(v.f.VRegs))
	for in := range v.f.Instrs() {
		v.hasCallSeq = v.hasCallSeq || in.Op.Has(targets.FrameSetup|targets.FrameDestroy)
		v.hasTokens = v.hasTokens || makesToken(in)
		for i := 0; i < len(in.Operands) && len(v.vregs) > 0; i++ {
			if o := &in.Operands[i]; o.Reg.IsVirtual() {
				v.noteMention(in, o)
			}
		}
	}
}

func (v *verifier) noteMention(in *mir.Instr, o *mir.Operand) {
	r := &v.vregs[o.Reg.Index()]
	if r.block == nil {
		r.block = in.Block()
	}
	r.crosses = r.crosses || r.block != in.Block() || in.IsPHI() || o.Reads() && (r.def == nil || r.def == in || r.endsEarly)
	r.endsEarly = r.endsEarly || o.Has(mir.Killed|mir.Dead)
	if !o.IsDef() {
		return
	}
	if v.has(mir.IsSSA) && !r.blamedForSSA && (r.def != nil || o.Sub != 0) {
		r.blamedForSSA = true
		d := v.errorf(at(in, o), "only a part of %s is defined, in a function that is in SSA form", v.name(o.Reg))
		if r.def != nil {
			d.Message = v.name(o.Reg) + " is defined again, in a function that is in SSA form"
		}
		d.WithFix("use a new register, or write isSSA: false")
	}
	if r.def == nil {
		r.def = in
	}
}

// checkProperties holds the body to those claims of the header that concern it whole.
func (v *verifier) checkProperties() {
	if v.has(mir.NoVRegs) && len(v.f.VRegs) > 0 {
		v.errorf(v.f.VRegs[0].Pos, "%s is a virtual register, but the header says noVRegs: true", v.name(targets.VirtualReg(0)))
	}
}

// checkStackProtector requires the protector's slot to lie between the locals and
// the return address, once offsets have been assigned.
func (v *verifier) checkStackProtector() {
	guard := v.f.Frame.StackProtector
	if guard == nil || v.f.Frame.StackSize == 0 || v.rules == nil {
		return
	}
	for _, o := range v.f.Frame.Objects {
		if o == guard || o.Kind != mir.DefaultObject || o.StackID != guard.StackID || o.Size == 0 {
			continue
		}
		if o.Offset < guard.Offset+int64(guard.Size) && guard.Offset < o.Offset+int64(o.Size) {
			v.errorf(o.Pos, "%s overlaps the stack protector %s", o, guard)
		} else if o.Offset >= guard.Offset {
			v.errorf(o.Pos, "%s lies above the stack protector %s, which cannot guard it", o, guard)
		}
	}
}

func (v *verifier) checkDebugNumbers() {
	ir := irindex.FunctionOf(v.f.Module.IR, v.f.Name)
	if ir == nil {
		return
	}
	if _, hasDebugInfo := ir.Subprogram(); !hasDebugInfo {
		return
	}
	seen := map[uint64]bool{}
	for in := range v.f.Instrs() {
		if x := in.Extra; x != nil && x.DebugNumber != 0 && in.Flags&mir.Bundled == 0 {
			if seen[x.DebugNumber] {
				v.errorf(in.Pos, "an earlier instruction already has debug-instr-number %d", x.DebugNumber)
			}
			seen[x.DebugNumber] = true
		}
	}
}
