package ir

import (
	"slices"

	"github.com/mirrun/mirrun/internal/irconst"
)

// check looks for the faults that show only when the whole module is known.
func (r *reader) check() {
	for _, token := range r.mentions {
		if !r.defined[key(token.Value)] {
			r.fail(posOf(token.Pos), "'%s' is not defined", token.Value)
		}
	}
	if r.err != nil {
		return
	}
	finite := map[Name]bool{}
	for _, named := range r.Types {
		if !r.isFinite(&Type{Kind: irconst.NamedType, Name: named.Name}, finite) {
			r.fail(named.Pos, "type '%%%s' holds a type that holds itself", named.Name)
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

func (r *reader) isFinite(t *Type, finite map[Name]bool) bool {
	switch t.Kind {
	case irconst.ArrayType:
		return r.isFinite(t.Elem, finite)
	case irconst.StructType:
		return !slices.ContainsFunc(t.Fields, func(field *Type) bool { return !r.isFinite(field, finite) })
	case irconst.NamedType:
		if _, seen := finite[t.Name]; !seen {
			finite[t.Name] = false
			body := r.types[t.Name].Body
			finite[t.Name] = body == nil || r.isFinite(body, finite)
		}
		return finite[t.Name]
	}
	return true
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
