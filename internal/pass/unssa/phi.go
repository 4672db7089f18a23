// Package unssa takes a function out of SSA form: it replaces PHIs, and the ties
// between different registers, with copies.
package unssa

// Each PHI gets a new register. Its predecessors copy to that, and its own block
// copies from it, so no PHI overwrites what another has yet to read:
//
//	bb.0:                             bb.0:
//	                                    %3 = COPY %0
//	bb.1:                        =>   bb.1:
//	  %1 = PHI %0, %bb.0, %2, %bb.1     %1 = COPY %3
//	  %2 = INC %1                       %2 = INC %1
//	                                    %3 = COPY %2

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

type phiEliminator struct {
	f         *mir.Function
	counts    defuse.Counts      // as they were in SSA form
	carriers  map[string]mir.Reg // by the operands of the PHIs that may share them
	undefined []*mir.Instr       // IMPLICIT_DEFs that a PHI read
	visited   []*mir.Instr       // by block: the PHI that last put a copy there
}

// EliminatePHIs replaces the PHIs of f with copies. It splits no edge.
func EliminatePHIs(f *mir.Function) error {
	if f.Properties.Has(mir.NoPHIs) {
		return nil
	}
	e := phiEliminator{f: f, counts: defuse.CountsOf(f), carriers: map[string]mir.Reg{}, visited: make([]*mir.Instr, f.NumBlockIDs())}
	for in := range f.Instrs() {
		if in.IsPHI() && (f.VReg(in.Operands[0].Reg).Class == nil || in.Is(targets.GenericPhi)) {
			return f.Unsupportedf(in.Pos, "phi-node-elimination does not handle generic registers").WithFix("select instructions first")
		}
	}
	for b := range f.Blocks() {
		if err := e.block(b); err != nil {
			return err
		}
	}
	e.dropUnreadUndefined()
	return nil
}

func (e *phiEliminator) block(b *mir.Block) error {
	if b.First() == nil || !b.First().IsPHI() {
		return nil
	}
	// Only where every edge is critical can another block have the same PHI.
	mayShare := len(b.Preds()) > 1 && !slices.ContainsFunc(b.Preds(), func(p *mir.Block) bool { return len(p.Succs()) < 2 })
	last := b.Last()
	if code := skipPHIsAndLabels(b.First()); code != nil {
		last = code.Prev()
	}
	for phi := b.First(); phi != nil && phi.IsPHI(); phi = b.First() {
		if err := e.lower(phi, last, mayShare); err != nil {
			return err
		}
		phi.Erase()
	}
	return nil
}

// lower puts the copies for phi into its predecessors, and after last.
func (e *phiEliminator) lower(phi, last *mir.Instr, mayShare bool) error {
	result := phi.Operands[0].Reg
	defined := false
	for i := 1; i < len(phi.Operands); i += 2 {
		defined = defined || !e.isUndefined(&phi.Operands[i])
	}
	if !defined {
		e.counts.Of(result).Def = implicitDef(e.f, result).At(phi)
		last.InsertAfter(e.counts.Of(result).Def)
		return nil
	}
	key := ""
	if mayShare {
		key = operandKey(phi)
	}
	carrier, shared := e.carriers[key]
	if !shared {
		carrier = e.f.NewVReg(e.f.VReg(result).Class)
	}
	if mayShare {
		e.carriers[key] = carrier
	}
	last.InsertAfter(newCopy(e.f, mir.Def(result), mir.Use(carrier)).At(phi))
	for i := len(phi.Operands) - 2; i > 0 && !shared; i -= 2 {
		source, pred := &phi.Operands[i], phi.Operands[i+1].Block()
		if e.visited[pred.ID()] == phi {
			continue
		}
		e.visited[pred.ID()] = phi
		def := e.counts.Of(source.Reg).Def
		if def != nil && def.Block() == pred && def.Has(targets.Terminator) {
			return e.f.Unsupportedf(source.Pos, "phi-node-elimination does not handle %s, which a terminator defines", e.f.RegName(source.Reg))
		}
		in := newCopy(e.f, mir.Def(carrier), mir.Operand{Reg: source.Reg, Sub: source.Sub})
		if in.Pos = phi.Pos; e.isUndefined(source) {
			in = implicitDef(e.f, carrier).At(phi)
			if def != nil && def.Is(targets.ImplicitDef) {
				e.undefined = append(e.undefined, def)
			}
		}
		pred.InsertBefore(copyPoint(pred, phi.Block(), source.Reg), in)
	}
	return nil
}

func operandKey(phi *mir.Instr) string {
	var key []byte
	for i := 1; i < len(phi.Operands); i += 2 {
		key = fmt.Append(key, phi.Operands[i].Reg, phi.Operands[i].Sub, phi.Operands[i+1].Block().ID(), ";")
	}
	return string(key)
}

func (e *phiEliminator) isUndefined(o *mir.Operand) bool {
	def := e.counts.Of(o.Reg).Def
	return o.Has(mir.Undef) || def == nil || def.Is(targets.ImplicitDef)
}

// copyPoint returns the instruction of pred before which r is copied for succ. An
// edge that is taken from inside a call or inline assembly needs it before that.
func copyPoint(pred, succ *mir.Block, r mir.Reg) *mir.Instr {
	if !succ.IsLandingPad && !succ.IsInlineAsmBrTarget {
		return pred.FirstTerminator()
	}
	for in := range pred.Backward() {
		if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.IsDef() && o.Reg == r }) {
			return skipPHIsAndLabels(in.Next())
		}
		if succ.IsLandingPad && in.Has(targets.Call) || in.Is(targets.InlineAsmBr) {
			return in
		}
	}
	return skipPHIsAndLabels(pred.First())
}

func skipPHIsAndLabels(in *mir.Instr) *mir.Instr {
	for in != nil && (in.IsPHI() || in.IsLabel() || in.Is(targets.CFIInstruction)) {
		in = in.Next()
	}
	return in
}

func (e *phiEliminator) dropUnreadUndefined() {
	if e.undefined == nil {
		return
	}
	counts := defuse.CountsOf(e.f)
	for _, def := range e.undefined {
		if def.Block() != nil && counts.Of(def.Operands[0].Reg).Uses == 0 {
			def.Erase()
		}
	}
}

func newCopy(f *mir.Function, to, from mir.Operand) *mir.Instr {
	return mir.NewInstr(f.Target.Pseudo(targets.Copy), to, from)
}

func implicitDef(f *mir.Function, r mir.Reg) *mir.Instr {
	return mir.NewInstr(f.Target.Pseudo(targets.ImplicitDef), mir.Def(r))
}
