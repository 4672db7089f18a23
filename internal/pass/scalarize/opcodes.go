package scalarize

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// replace adds what stands for in, or reports false if in is to stay.
func (s *scalarizer) replace(in *mir.Instr) bool {
	if _, whole := s.Machine.VectorOperation(in); whole {
		return false
	}
	ops, name := in.Operands, gop.Op(in.Op.Name)
	result, t := ops[0], s.typeOf(ops[0])
	switch {
	case in.IsPHI():
		if !s.movesWhole(t) {
			s.beginPHI(in)
		}
		return !s.movesWhole(t)
	case in.Is(targets.Copy) || name == gop.Freeze && s.movesWhole(t):
		if name == gop.Freeze || s.made[ops[1].Reg] == nil || t != s.typeOf(ops[1]) {
			return false
		}
		s.define(result, s.lanes(ops[1])...)
		return true
	case reductionStep(name) != "":
		lanes := s.allLanes(ops[1:])
		sum := lanes[0]
		for _, lane := range lanes[1:] {
			sum = s.Value(reductionStep(name), s.F.VReg(sum).Type, mir.Use(sum), mir.Use(lane))
		}
		if s.F.VReg(sum).Type != t {
			sum = s.Value(gop.AnyExt, t, mir.Use(sum))
		}
		s.define(result, sum)
		return true
	}
	switch name {
	case gop.Load, gop.Store:
		return s.access(in)
	case gop.BuildVector, gop.ConcatVectors:
		s.define(result, s.allLanes(ops[1:])...)
	case gop.UnmergeValues:
		lanes := s.made[ops[len(ops)-1].Reg]
		if lanes == nil || s.F.VReg(lanes[0]).Type != t.Element() {
			return false
		}
		for i, n := 0, len(lanes)/(len(ops)-1); i < len(ops)-1; i++ {
			s.define(ops[i], lanes[i*n:][:n]...)
		}
	case gop.ShuffleVector:
		from, lanes := append([]mir.Reg{s.Value(gop.ImplicitDef, t.Element())}, s.allLanes(ops[1:3])...), []mir.Reg(nil)
		for _, i := range ops[3].Value.(mir.ShuffleMask) {
			lanes = append(lanes, from[i+1])
		}
		s.define(result, lanes...)
	case gop.ExtractVectorElt:
		s.define(result, s.extract(s.lanes(ops[1]), ops[2].Reg))
	case gop.InsertVectorElt:
		s.define(result, s.insert(s.lanes(ops[1]), ops[2].Reg, ops[3].Reg)...)
	case gop.ExtractSubvector:
		s.define(result, s.lanes(ops[1])[ops[2].Imm:][:t.Lanes]...)
	case gop.InsertSubvector:
		lanes := slices.Clone(s.lanes(ops[1]))
		copy(lanes[ops[3].Imm:], s.lanes(ops[2]))
		s.define(result, lanes...)
	case gop.BitCast:
		return false
	default:
		if !s.worksOnEachLane(in) {
			return false
		}
		s.eachLane(in)
	}
	return true
}

func reductionStep(op gop.Op) gop.Op {
	switch op {
	case gop.VecReduceAdd, gop.VecReduceMul, gop.VecReduceAnd, gop.VecReduceOr, gop.VecReduceXor, gop.VecReduceFAdd, gop.VecReduceFMul,
		gop.VecReduceSMin, gop.VecReduceSMax, gop.VecReduceUMin, gop.VecReduceUMax, gop.VecReduceFMinimum, gop.VecReduceFMaximum:
		return gop.Prefix + op[len("G_VECREDUCE_"):]
	case gop.VecReduceSeqFAdd:
		return gop.FAdd
	case gop.VecReduceSeqFMul:
		return gop.FMul
	case gop.VecReduceFMin:
		return gop.FMinNum
	case gop.VecReduceFMax:
		return gop.FMaxNum
	}
	return ""
}

func (s *scalarizer) allLanes(operands []mir.Operand) (lanes []mir.Reg) {
	for _, o := range operands {
		lanes = append(lanes, s.lanes(o)...)
	}
	return lanes
}

// worksOnEachLane reports whether lane i of in's results needs only lane i of its sources.
func (s *scalarizer) worksOnEachLane(in *mir.Instr) bool {
	others := []gop.Op{gop.BuildVectorTrunc, gop.SplatVector, gop.StepVector, gop.VectorCompress, gop.Insert, gop.Extract, gop.MergeValues, gop.VAArg}
	lanes := s.typeOf(in.Operands[0]).Lanes
	return lanes > 0 && in.Op.NumDefs > 0 && in.Mem == nil && !slices.Contains(others, gop.Op(in.Op.Name)) &&
		!slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return s.typeOf(o).IsVector() && s.typeOf(o).Lanes != lanes })
}

func (s *scalarizer) eachLane(in *mir.Instr) {
	results := make([][]mir.Reg, in.Op.NumDefs)
	for lane := range int(s.typeOf(in.Operands[0]).Lanes) {
		operands := slices.Clone(in.Operands)
		for i, o := range operands {
			if i < len(results) {
				operands[i] = mir.Def(s.F.NewGenericVReg(s.typeOf(o).Element()))
				results[i] = append(results[i], operands[i].Reg)
			} else if o.Reg.IsVirtual() {
				lanes := s.lanes(o)
				operands[i] = mir.Use(lanes[lane%len(lanes)])
			}
		}
		s.Add(mir.NewInstr(in.Op, operands...)).Flags = in.Flags
	}
	for i, lanes := range results {
		s.define(in.Operands[i], lanes...)
	}
}

// access splits a load or store, if each lane has an address and no register holds them all.
func (s *scalarizer) access(in *mir.Instr) bool {
	value, address, whole := in.Operands[0], in.Operands[1].Reg, in.Mem[0]
	t := s.typeOf(value)
	if s.movesWhole(t) || t.ElementBits%8 != 0 || whole.Ordering != mir.NotAtomic || whole.Type.Bits() != t.Bits() {
		return false
	}
	var loaded []mir.Reg
	for i := range int(t.Lanes) {
		offset := int64(i * t.Element().Bytes())
		part := gmir.Displaced(whole, offset)
		if part.Notes = nil; value.IsDef() {
			loaded = append(loaded, s.Load(t.Element(), s.Offset(address, offset), part))
		} else {
			s.Store(s.lanes(value)[i], s.Offset(address, offset), part)
		}
	}
	if value.IsDef() {
		s.define(value, loaded...)
	}
	return true
}

// knownLane returns the value of an index, if it is a constant below n.
func (s *scalarizer) knownLane(index mir.Reg, n int) (int, bool) {
	if index.Index() >= len(s.defs) {
		return 0, false
	}
	i, ok := gmir.ConstantIn(s.defs, index)
	return int(i), ok && uint64(i) < uint64(n)
}

// ifLane returns yes if the index is i, and else no.
func (s *scalarizer) ifLane(index mir.Reg, i int, yes, no mir.Reg) mir.Reg {
	is := s.Value(gop.ICmp, mir.Scalar(1), mir.Ref(mir.IntEQ), mir.Use(index), mir.Use(s.Constant(s.F.VReg(index).Type, int64(i))))
	return s.Value(gop.Select, s.F.VReg(yes).Type, mir.Use(is), mir.Use(yes), mir.Use(no))
}

// reachable returns how many of n lanes an index can name.
func (s *scalarizer) reachable(index mir.Reg, n int) int {
	return min(n, 1<<min(s.F.VReg(index).Type.Bits(), 30))
}

func (s *scalarizer) extract(lanes []mir.Reg, index mir.Reg) mir.Reg {
	if i, ok := s.knownLane(index, len(lanes)); ok {
		return lanes[i]
	}
	found := lanes[0]
	for i := 1; i < s.reachable(index, len(lanes)); i++ {
		found = s.ifLane(index, i, lanes[i], found)
	}
	return found
}

func (s *scalarizer) insert(lanes []mir.Reg, value, index mir.Reg) []mir.Reg {
	lanes = slices.Clone(lanes)
	if i, ok := s.knownLane(index, len(lanes)); ok {
		lanes[i] = value
		return lanes
	}
	for i := range s.reachable(index, len(lanes)) {
		lanes[i] = s.ifLane(index, i, value, lanes[i])
	}
	return lanes
}
