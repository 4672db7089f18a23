// Package scalarize does lane by lane what a described machine cannot do on whole vectors.
// It is the legalizer's first step.
//
//	%2:_(<2 x s32>) = G_MUL %0, %1     =>     %a, %b = G_UNMERGE_VALUES %0
//	                                          %c, %d = G_UNMERGE_VALUES %1
//	                                          %2 = G_BUILD_VECTOR (G_MUL %a, %c), (G_MUL %b, %d)
//
// Later instructions take the lanes from before the G_BUILD_VECTOR, which stays only if
// something needs the whole. What is left builds vectors, takes them apart, moves them,
// or is an operation of the machine's.
package scalarize

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

type scalarizer struct {
	gmir.Builder
	defs   defuse.Counts         // as the function came
	made   map[mir.Reg][]mir.Reg // the lanes that a vector is built of
	taken  map[takenIn][]mir.Reg // those of other vectors
	builds []*mir.Instr
	phis   []phi
}

type takenIn struct {
	vector mir.Reg
	block  *mir.Block
}

// A phi is an old G_PHI, and those for its lanes, which get their operands last.
type phi struct {
	old   *mir.Instr
	lanes []*mir.Instr
}

// Scalarize rewrites f, which is in SSA form. It gives up, and reports false, once it
// has added more than room registers.
func Scalarize(f *mir.Function, m *described.Machine, room int) bool {
	if !slices.ContainsFunc(f.VRegs, func(v mir.VReg) bool { return v.Type.IsVector() }) {
		return true
	}
	s := &scalarizer{Builder: gmir.Builder{Machine: m, F: f}, defs: defuse.CountsOf(f), made: map[mir.Reg][]mir.Reg{}, taken: map[takenIn][]mir.Reg{}}
	most := len(f.VRegs) + room
	for _, b := range cfg.DefsFirst(f) {
		for in := range b.Instrs() {
			if s.Block, s.Before, s.Pos = b, in, in.Pos; s.hasVectors(in) && s.replace(in) {
				in.Erase()
			}
			if len(f.VRegs) > most {
				return false
			}
		}
	}
	s.completePHIs()
	s.dropUnusedBuilds()
	return true
}

func (s *scalarizer) typeOf(o mir.Operand) mir.Type {
	if !o.Reg.IsVirtual() {
		return mir.Type{}
	}
	return s.F.VReg(o.Reg).Type
}

func (s *scalarizer) hasVectors(in *mir.Instr) bool {
	return (in.Op.Has(targets.Generic) || in.Is(targets.Copy) || in.IsPHI()) &&
		slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return s.typeOf(o).IsVector() }) &&
		!slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return s.typeOf(o).Scalable })
}

// movesWhole reports whether one register holds a t.
func (s *scalarizer) movesWhole(t mir.Type) bool {
	ints := meaning.Type{Lanes: int(t.Lanes), LaneBits: int(t.ElementBits)}
	floats := ints
	floats.IsFloat = true
	return t.Bits() <= s.Machine.WordBits || s.Machine.ClassFor(ints) != nil || s.Machine.ClassFor(floats) != nil
}

// lanes returns those of a vector, or a scalar alone. The caller must not change them.
func (s *scalarizer) lanes(o mir.Operand) []mir.Reg {
	t, key := s.typeOf(o), takenIn{o.Reg, s.Block}
	if !t.IsVector() {
		return []mir.Reg{o.Reg}
	} else if lanes := s.made[o.Reg]; lanes != nil {
		return lanes
	} else if s.taken[key] == nil {
		s.taken[key] = s.Unmerge(o.Reg, t.Element(), int(t.Lanes))
	}
	return s.taken[key]
}

// define makes the result o of lanes.
func (s *scalarizer) define(o mir.Operand, lanes ...mir.Reg) {
	if !s.typeOf(o).IsVector() {
		s.Copy(o.Reg, lanes[0])
		return
	}
	build := s.Do(gop.BuildVector, mir.Def(o.Reg))
	for _, lane := range lanes {
		build.Add(mir.Use(lane))
	}
	s.made[o.Reg], s.builds = lanes, append(s.builds, build)
}

func (s *scalarizer) beginPHI(in *mir.Instr) {
	p, t := phi{old: in}, s.typeOf(in.Operands[0])
	lanes := make([]mir.Reg, t.Lanes)
	for i := range lanes {
		lanes[i] = s.F.NewGenericVReg(t.Element())
		p.lanes = append(p.lanes, s.Add(mir.NewInstr(in.Op, mir.Def(lanes[i]))))
	}
	s.made[in.Operands[0].Reg], s.phis = lanes, append(s.phis, p)
}

func (s *scalarizer) completePHIs() {
	bodies := map[*mir.Block]*mir.Instr{} // the first instruction after the PHIs
	for _, p := range s.phis {
		s.Block, s.Pos = p.lanes[0].Block(), p.old.Pos
		if _, known := bodies[s.Block]; !known {
			body := s.Block.First()
			for body != nil && body.IsPHI() {
				body = body.Next()
			}
			bodies[s.Block] = body
		}
		s.Before = bodies[s.Block]
		s.define(p.old.Operands[0], s.made[p.old.Operands[0].Reg]...)
	}
	for _, p := range s.phis {
		for pair := range slices.Chunk(p.old.Operands[1:], 2) {
			s.Block, s.Before, s.Pos = pair[1].Block(), pair[1].Block().FirstTerminator(), p.old.Pos
			for i, lane := range s.lanes(pair[0]) {
				p.lanes[i].Add(mir.Use(lane), pair[1])
			}
		}
	}
}

func (s *scalarizer) dropUnusedBuilds() {
	counts := defuse.CountsOf(s.F)
	for _, build := range s.builds {
		if counts.Of(build.Operands[0].Reg).Uses == 0 {
			build.Erase()
		}
	}
}
