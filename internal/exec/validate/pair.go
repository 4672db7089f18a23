package validate

// The two sides of a function, and the modules around them.

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/exec/prove"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

type modules struct {
	before, after map[string]*mir.Function
	outlined      [2][]*mir.Function // the only callees that are run

	sameVariables bool // else their addresses may differ
	sameOutlined  bool
	sameConstants bool
}

func newModules(before, after *mir.Module) *modules {
	m := &modules{before: map[string]*mir.Function{}, after: map[string]*mir.Function{}}
	for i, byName := range []map[string]*mir.Function{m.before, m.after} {
		for _, f := range []*mir.Module{before, after}[i].Functions {
			if byName[f.Name] = f; f.IsOutlined {
				m.outlined[i] = append(m.outlined[i], f)
			}
		}
	}
	m.sameOutlined = !slices.ContainsFunc(m.outlined[0], func(f *mir.Function) bool { return m.after[f.Name] == nil || !sameText(f, m.after[f.Name]) })
	old, now := variablesOf(before), variablesOf(after)
	m.sameVariables = len(now) >= len(old) && slices.EqualFunc(old, now[:len(old)], func(a, b *irindex.Global) bool { return a.Name == b.Name })
	m.sameConstants = m.sameVariables && slices.EqualFunc(old, now[:len(old)], func(a, b *irindex.Global) bool {
		return !a.IsConstant() || a.Initializer() == b.Initializer()
	})
	return m
}

func variablesOf(m *mir.Module) []*irindex.Global {
	ir := irindex.Open(m.IR)
	if ir == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(ir.Globals), func(g *irindex.Global) bool { return g.Kind != irindex.Variable })
}

// sameText prints copies. Printing stores a header's values back, and other comparisons may be reading them.
func sameText(a, b *mir.Function) bool {
	return mirprint.Function(a.Clone(), mirprint.Full) == mirprint.Function(b.Clone(), mirprint.Full)
}

func (m *modules) unchanged(before, after *mir.Function) bool {
	return m.sameOutlined && m.sameConstants && sameText(before, after)
}

// A side is a function that is ready to run.
type side struct {
	prove.Side
	name    string // "Before" or "After"
	program *interp.Program
	source  *mir.Function
	generic bool // it has such an instruction
	instrs  int64
	cost    int64 // of a step, roughly, in simple operations
}

// load leaves out the functions that cannot be run from f, and so their tables.
func load(name string, f *mir.Function, outlined []*mir.Function, o interp.Options) (*side, error) {
	alone := *f.Module
	alone.Functions = append([]*mir.Function{f}, slices.DeleteFunc(slices.Clone(outlined), func(g *mir.Function) bool { return g == f })...)
	program, err := interp.Load(&alone, o)
	if err != nil {
		return nil, err
	}
	s := &side{Side: prove.Side{Code: program.Code, Function: program.Code.Lower(f)}, name: name, program: program, source: f}
	for in := range f.Instrs() {
		s.instrs, s.generic = s.instrs+1, s.generic || in.Op.Has(targets.Generic)
	}
	const wide, opaque = 100, 30
	s.cost = 1 + int64(len(s.Function.Ops)+wide*len(s.Function.Wides)+opaque*len(s.Function.Opaques))/(s.instrs+1)
	return s, nil
}

func (s *side) run(in interp.Inputs) (interp.Result, *mir.Diagnostic) {
	in.Listing = true
	result, err := s.program.Run(interp.Call{Function: s.source.Name, Manner: interp.Bare, Inputs: in})
	if stops, ok := err.(mir.Diagnostics); ok {
		return result, stops[0]
	}
	return result, nil
}

// A pair is the two sides.
type pair struct {
	before, after *side
	promises      promises
	patience      int64    // the steps that Before may take
	renamed       []result // After's names for some of Before's results, in order
	standingDoubt string   // why any mismatch proves nothing, or ""

	moved func() (*pair, error) // the same in another layout; nil where no number meets an address by chance
}

func (m *modules) pair(before, after *mir.Function, o interp.Options) (p *pair, err error) {
	p = &pair{}
	if p.before, err = load("Before", before, m.outlined[0], o); err != nil {
		return nil, err
	} else if p.after, err = load("After", after, m.outlined[1], o); err != nil {
		return nil, err
	}
	p.patience = fewSteps + p.before.instrs
	if p.promises = promisesOf(before, p.before.Code.Word); p.before.Code.Gap == 0 && !o.Moved {
		o.Moved = true
		p.moved = sync.OnceValues(func() (*pair, error) { return m.pair(before, after, o) })
	}
	if fromCall := p.findRenamed(); (before.Properties|after.Properties)&mir.FailedISel != 0 {
		p.standingDoubt = "instruction selection has given up half way"
	} else if fromCall != "" {
		p.standingDoubt = fmt.Sprintf("After does not say which calls leave a result in $%s", fromCall)
	} else if !m.sameVariables {
		p.standingDoubt = "the module's variables have changed"
	} else if name := newVariable(after, irindex.Open(before.Module.IR)); name != "" {
		p.standingDoubt = fmt.Sprintf("what the new variable @%s holds is not known", name)
	}
	return p, nil
}

// A result is a register that one is returned in.
type result struct {
	key  string
	bits int
}

// findRenamed sees whether After has the late names of some registers, and Before the early
// ones. It returns one of those that a call defines, or "".
func (p *pair) findRenamed() (fromCall string) {
	code, t := p.before.Code, p.before.source.Target
	for _, name := range slices.Sorted(maps.Keys(code.Facts.Renamed)) {
		early, _ := t.Reg(name)
		if class := t.MinimalClass(early); !usesClass(p.before.source, class) || usesClass(p.after.source, class) {
			return ""
		}
		p.renamed = append(p.renamed, result{"$" + code.Facts.Renamed[name], code.Register(early).Bits()})
		if slices.ContainsFunc(p.before.Function.Calls, func(c *micro.CallSite) bool { return micro.Holding(c.Results, code.Register(early)[0].Slot) }) {
			fromCall = name
		}
	}
	return fromCall
}

// usesClass reports whether f computes with a register of the class, or one that may be given such.
func usesClass(f *mir.Function, class *targets.Class) bool {
	for in := range f.Instrs() {
		if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool {
			if o.Reg.IsVirtual() {
				own := f.VReg(o.Reg).Class
				return own == nil || slices.ContainsFunc(own.Regs, class.Contains)
			}
			return o.IsUse() && o.Reg != mir.NoReg && class.Contains(o.Reg)
		}) {
			return true
		}
	}
	return false
}

// newVariable returns the name of one that f uses and old lacks, or "".
func newVariable(f *mir.Function, old *irindex.Module) string {
	for in := range f.Instrs() {
		for _, o := range in.Operands {
			if name, ok := o.Value.(mir.Global); ok && old.Global(name.Name) == nil {
				if g := irindex.Open(f.Module.IR).Global(name.Name); g != nil && g.Kind == irindex.Variable && !g.IsConstant() {
					return name.Name
				}
			}
		}
	}
	return ""
}

// describe names an instruction of either side.
func (p *pair) describe(in *mir.Instr) string {
	s := p.after
	if in.Block().Function() == p.before.source {
		s = p.before
	}
	return fmt.Sprintf("%s in %s of %s", in.Op.Name, in.Block(), s.name)
}
