// Package pseudos turns the pseudo-instructions that outlive register allocation into
// real ones. The machine's hooks supply the copies and expand its own pseudos.
//
//	$ecx = COPY $edi                                 $ecx = MOV32rr $edi
//	$edx = COPY $edx                           =>
//	$rax = SUBREG_TO_REG 0, $ecx, sub_32bit          $eax = MOV32rr $ecx, implicit-def $rax
package pseudos

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Expand is the pass postrapseudos. As in LLVM, it does not look inside bundles.
func Expand(f *mir.Function) error {
	hooks := machines.Hooks(f.Target)
	if hooks.Moves == nil || hooks.Pseudos == nil {
		return f.Unsupportedf(mir.NoPos, "expanding pseudo-instructions is not supported on %s", f.Target.Name())
	}
	e := expander{f, hooks}
	for in := range f.Instrs() {
		if in.Op.Has(targets.IsPseudo) && in.Flags&mir.Bundled == 0 {
			if err := e.expand(in); err != nil {
				return err
			}
		}
	}
	return nil
}

type expander struct {
	f     *mir.Function
	hooks backend.Hooks
}

func (e expander) expand(in *mir.Instr) error {
	if next := in.Next(); next != nil && next.Flags&mir.Bundled != 0 && !in.Is(targets.Bundle) && !in.Is(targets.Kill) {
		return e.f.Unsupportedf(in.Pos, "%s cannot be expanded at the head of a bundle", in.Op.Name)
	}
	if expanded, err := e.hooks.Pseudos.Expand(in); expanded || err != nil {
		return err
	}
	switch in.Op.Pseudo {
	case targets.Copy:
		return e.copy(in)
	case targets.SubregToReg:
		return e.subregToReg(in)
	case targets.InsertSubreg, targets.ExtractSubreg:
		return e.f.Errorf(in.Pos, "%s must be gone before registers are allocated", in.Op.Name).WithFix("write it as a COPY")
	}
	return nil
}

func (e expander) copy(in *mir.Instr) error {
	dst, src, implicit := in.Operands[0], in.Operands[1], in.Operands[2:]
	switch {
	case allDefsAreDead(in), src.Has(mir.Undef), src.Reg == dst.Reg && len(implicit) > 0:
		// Nothing moves, but liveness changes here.
		in.Op = e.f.Target.Pseudo(targets.Kill)
		return nil
	case src.Reg == dst.Reg:
		in.Erase()
		return nil
	}
	last, err := e.replaceWithMoves(in, dst, src)
	if err != nil {
		return err
	}
	for _, o := range implicit {
		// Killing a register that overlaps dst would kill what earlier moves wrote.
		if o.Reg.IsPhysical() && e.f.Target.Overlap(o.Reg, dst.Reg) {
			o.Set(mir.Killed, false)
		}
		last.Add(o)
	}
	return nil
}

func (e expander) subregToReg(in *mir.Instr) error {
	whole, src, index := in.Operands[0].Reg, in.Operands[2], &in.Operands[3]
	part := mir.NoReg
	if index.Imm > 0 && index.Imm < int64(e.f.Target.NumSubIndices()) {
		part = e.f.Target.SubReg(whole, targets.SubIndex(index.Imm))
	}
	if allDefsAreDead(in) || part == src.Reg {
		in.Op = e.f.Target.Pseudo(targets.Kill)
		in.RemoveOperand(3)
		in.RemoveOperand(1)
		return nil
	}
	if part == mir.NoReg {
		return e.f.Errorf(index.Pos, "%s has no such part", e.f.RegName(whole))
	}
	last, err := e.replaceWithMoves(in, mir.Def(part), mir.Use(src.Reg).With(src.Flags&mir.Killed))
	if err == nil && !slices.ContainsFunc(last.Operands, func(o mir.Operand) bool { return o.IsDef() && o.Reg == whole }) {
		last.Add(mir.Def(whole).With(mir.Implicit))
	}
	return err
}

// replaceWithMoves returns the last of the moves.
func (e expander) replaceWithMoves(in *mir.Instr, dst, src mir.Operand) (*mir.Instr, error) {
	moves, err := e.hooks.Moves.Copy(in, dst, src)
	if err != nil {
		return nil, err
	}
	for _, move := range moves {
		move.At(in)
	}
	in.Replace(moves...)
	return moves[len(moves)-1], nil
}

func allDefsAreDead(in *mir.Instr) bool {
	return !slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.IsDef() && !o.Has(mir.Dead) })
}
