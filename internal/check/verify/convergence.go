package verify

// Convergence tokens. Three instructions make a token, and a convergent instruction
// names the threads that it runs with by reading one:
//
//	%0:sgpr_64 = CONVERGENCECTRL_ANCHOR
//	%2:sgpr_64 = SI_CALL %1, 0, implicit %0
//
// The stretches from each token to its uses must nest, and a token gets into a loop
// only through a CONVERGENCECTRL_LOOP in the header. Cycles with several entries are
// not looked at.

import (
	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const (
	entryToken  = "CONVERGENCECTRL_ENTRY"
	anchorToken = "CONVERGENCECTRL_ANCHOR"
	loopToken   = "CONVERGENCECTRL_LOOP"
)

func makesToken(in *mir.Instr) bool {
	return in.Op.Has(targets.Convergent) && (in.Op.Name == entryToken || in.Op.Name == anchorToken || in.Op.Name == loopToken)
}

func isConvergent(in *mir.Instr) bool {
	return in.Flags&mir.NoConvergent == 0 && hasProperty(in, targets.Convergent, inlineasm.Convergent)
}

// An openToken is the top of a stack of the tokens that may still be used.
type openToken struct {
	def   *mir.Instr
	outer *openToken
	depth int
}

type convergence struct {
	*verifier
	defs  []int              // by register index: how many it has
	reads map[*mir.Instr]int // the operand that is a token
}

func (v *verifier) checkConvergence() {
	if !v.hasTokens || len(v.errors) > 0 {
		return
	}
	c := convergence{v, make([]int, len(v.vregs)), map[*mir.Instr]int{}}
	for in := range v.f.Instrs() {
		for i := range in.Operands {
			if o := &in.Operands[i]; o.IsDef() && o.Reg.IsVirtual() {
				c.defs[o.Reg.Index()]++
			}
		}
	}
	for b := range v.f.Blocks() {
		isFirst := true
		for in := range b.Instrs() {
			v.report(c.tokenFault(in, isFirst))
			isFirst = isFirst && !isConvergent(in)
		}
	}
	if len(v.errors) == 0 {
		c.checkRegions()
	}
}

// tokenFault checks in alone. isFirst says that nothing before it in its block is convergent.
func (c convergence) tokenFault(in *mir.Instr, isFirst bool) *mir.Diagnostic {
	readsToken := false
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case !o.IsUse() || !o.Reg.IsVirtual() || c.defs[o.Reg.Index()] != 1 || !makesToken(c.vregs[o.Reg.Index()].def):
		case !isConvergent(in):
			return c.f.Errorf(at(in, o), "%s is a convergence token, but %s is not convergent", c.name(o.Reg), in.Op.Name)
		case readsToken:
			return c.f.Errorf(at(in, o), "%s is a second convergence token, and an instruction takes only one", c.name(o.Reg))
		default:
			readsToken, c.reads[in] = true, i
		}
	}
	switch name := in.Op.Name; {
	case !makesToken(in) && isConvergent(in) && !readsToken:
		return c.f.Errorf(in.Pos, "%s is convergent, so it needs a token in a function that has them", name).
			WithFix("add the token as an implicit operand")
	case !makesToken(in):
	case readsToken && name != loopToken:
		return c.f.Errorf(in.Pos, "%s takes no convergence token", name)
	case !readsToken && name == loopToken:
		return c.f.Errorf(in.Pos, "%s needs a convergence token", name)
	case name == entryToken && in.Block() != c.f.Entry():
		return c.f.Errorf(in.Pos, "%s belongs in the first block", name)
	case name != anchorToken && !isFirst:
		return c.f.Errorf(in.Pos, "%s must be the first convergent instruction of its block", name)
	case !in.Operands[0].Reg.IsVirtual() || c.defs[in.Operands[0].Reg.Index()] != 1:
		return c.f.Errorf(in.Pos, "a convergence token needs a virtual register that nothing else defines")
	}
	return nil
}

func (c convergence) checkRegions() {
	loops := cfg.NewLoops(c.dominators())
	onEntry := map[*mir.Block]*openToken{}
	for _, b := range c.order().ReversePostorder() {
		open := onEntry[b]
		for in := range b.Instrs() {
			if i, ok := c.reads[in]; ok {
				o := &in.Operands[i]
				if found := open.find(c.vregs[o.Reg.Index()].def); found == nil {
					c.errorf(at(in, o), "the token %s is not open here: it is not made on every path, or an older token was used since", c.name(o.Reg))
				} else {
					open = found
					c.report(c.loopFault(loops, in, o, found.def.Block()))
				}
			}
			if makesToken(in) {
				open = &openToken{in, open, open.size() + 1}
			}
		}
		for _, e := range b.Succs() {
			if other, isSeen := onEntry[e.To]; isSeen {
				onEntry[e.To] = open.shared(other)
			} else {
				onEntry[e.To] = open
			}
		}
	}
}

// loopFault checks the use o of a token that is made in the block from.
func (c convergence) loopFault(loops *cfg.Loops, in *mir.Instr, o *mir.Operand, from *mir.Block) *mir.Diagnostic {
	// The token dominates its use, so it is in a loop around the use if the header dominates it.
	for l := loops.Innermost(in.Block()); l != nil && !c.dominators().Dominates(l.Header, from); l = l.Parent {
		if in.Op.Name != loopToken || in.Block() != l.Header {
			return c.f.Errorf(at(in, o), "the token %s is made outside the loop at %s", c.name(o.Reg), l.Header).
				WithFix("pass it through a %s at the start of %s", loopToken, l.Header)
		}
	}
	return nil
}

func (t *openToken) size() int {
	if t == nil {
		return 0
	}
	return t.depth
}

// find returns the stack from def's token down, or nil.
func (t *openToken) find(def *mir.Instr) *openToken {
	for t != nil && t.def != def {
		t = t.outer
	}
	return t
}

// shared returns the stack of the tokens that are in both t and u.
func (t *openToken) shared(u *openToken) *openToken {
	for t != u {
		if t.size() < u.size() {
			t, u = u, t
		}
		t = t.outer
	}
	return t
}
