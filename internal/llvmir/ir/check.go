package ir

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// check looks for the faults that show only when the whole module is known.
func (r *reader) check() {
	if r.Err != nil {
		return
	}
	r.declareIntrinsics()
	for _, m := range r.mentions {
		if !r.defined[symbolOf(m.token)] {
			r.Fail(m.offset, "'%s' is not defined", m.token)
		}
	}
	if r.Err != nil {
		return
	}
	depths := map[*Type]int{}
	for _, named := range r.Types {
		if named.Body == nil {
			continue
		}
		if depth := r.depthOf(named.Body, irconst.MaxTypeDepth, depths); depth >= endless {
			r.fail(named.Pos, "type '%%%s' holds a type that holds itself", named.Name)
		} else if depth > irconst.MaxTypeDepth {
			r.fail(named.Pos, "type '%%%s' holds types more than %d levels deep", named.Name, irconst.MaxTypeDepth)
		}
	}
	blocks := map[irconst.BlockAddress]bool{}
	for _, f := range r.Functions {
		for _, block := range f.Blocks {
			blocks[irconst.BlockAddress{Function: f.Name, Block: block.Name}] = true
		}
		r.checkFunction(f)
	}
	for _, c := range r.constants {
		r.checkConstant(c, blocks)
	}
}

// declareIntrinsics does as LLVM, where an intrinsic takes its type from its calls.
func (r *reader) declareIntrinsics() {
	for _, f := range r.Functions {
		for instr := range f.Instrs() {
			if instr.Op != Call {
				continue
			}
			callee, ok := instr.Callee().(Const)
			if !ok {
				continue
			}
			ref, _ := callee.Value.(irconst.GlobalRef)
			if !strings.HasPrefix(ref.Name.Text, "llvm.") || r.Lookup(ref.Name) != nil {
				continue
			}
			declared := &Function{Header: Header{Pos: instr.Pos, Name: ref.Name}, Result: instr.Signature.Elem, Variadic: instr.Signature.Variadic}
			for _, t := range instr.Signature.Fields {
				declared.Params = append(declared.Params, &Param{Type: t})
			}
			r.AddFunction(declared)
			r.defined[symbol{'@', ref.Name}] = true
		}
	}
}

// endless is the depth of a type that holds itself.
const endless = 1 << 30

// depthOf returns how many levels of structs and arrays t has. If that is more than
// room, it stops short with some number that is too.
func (r *reader) depthOf(t *Type, room int, depths map[*Type]int) int {
	members := []*Type{t.Elem}
	if t = r.Underlying(t); t.Kind == irconst.StructType {
		members = t.Fields
	} else if t.Kind != irconst.ArrayType {
		return 0
	}
	depth, seen := depths[t]
	if !seen {
		depths[t] = endless
		for i := 0; i < len(members) && depth < room; i++ {
			depth = max(depth, r.depthOf(members[i], room-1, depths))
		}
		depth = min(depth+1, endless)
		depths[t] = depth
	}
	return depth
}

func (r *reader) checkConstant(c placedConstant, blocks map[irconst.BlockAddress]bool) {
	switch v := c.Value.(type) {
	case irconst.BlockAddress:
		if !blocks[v] {
			r.fail(c.pos, "'@%s' has no block '%%%s'", v.Function, v.Block)
		}
	case irconst.Aggregate:
		if c.Type.Kind == irconst.NamedType && !slices.EqualFunc(v.Elements, r.Underlying(c.Type).Fields,
			func(element *irconst.Constant, field *Type) bool { return element.Type.Equal(field) }) {
			r.fail(c.pos, "this constant does not have the fields of %s", c.Type)
		}
	case irconst.ElementPtr:
		var indices []Value
		for _, index := range v.Indices {
			indices = append(indices, Const{index})
		}
		if !r.canIndex(v.Source, indices) {
			r.fail(c.pos, "type %s has no element at these indices", v.Source)
		}
	}
	for _, operand := range c.Operands() {
		r.checkConstant(placedConstant{operand, c.pos}, blocks)
	}
}

func (r *reader) checkFunction(f *Function) {
	predecessors := map[*Block][]*Block{}
	for _, block := range f.Blocks {
		for _, successor := range block.Successors() {
			predecessors[successor] = append(predecessors[successor], block)
			if successor == f.Blocks[0] {
				r.fail(block.Terminator().Pos, "nothing may branch to the first block of a function")
			}
		}
	}
	for _, block := range f.Blocks {
		for i, instr := range block.Instrs {
			if !instr.Op.takes(len(instr.Operands)) {
				r.fail(instr.Pos, "this %s has too many or too few operands", instr.Op)
			} else if rule := r.brokenRule(f, instr); rule != "" {
				r.fail(instr.Pos, "%s %s", instr.Op, rule)
			}
			if instr.Op != Phi {
				continue
			}
			if i > 0 && block.Instrs[i-1].Op != Phi {
				r.fail(instr.Pos, "a phi must come before the other instructions of its block")
			}
			if !sameBlocks(instr.Incoming, predecessors[block]) {
				r.fail(instr.Pos, "a phi needs one value for each branch to its block")
			}
		}
	}
}

// sameBlocks compares two lists, in any order.
func sameBlocks(a, b []*Block) bool {
	count := map[*Block]int{}
	for _, block := range a {
		count[block]++
	}
	for _, block := range b {
		if count[block]--; count[block] < 0 {
			return false
		}
	}
	return len(a) == len(b)
}
