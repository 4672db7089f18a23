package validate

// The two sides of a function, and the modules around them.

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/exec/interp"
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

func sameText(a, b *mir.Function) bool {
	return mirprint.Function(a, mirprint.Full) == mirprint.Function(b, mirprint.Full)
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
	patience      int64             // the steps that Before may take
	renamed       map[string]string // what After calls a register of Before's
	standingDoubt string            // why any mismatch proves nothing, or ""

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
	if result := p.findRenamed(); (before.Properties|after.Properties)&mir.FailedISel != 0 {
		p.standingDoubt = "instruction selection has given up half way"
	} else if result != "" {
		p.standingDoubt = fmt.Sprintf("After does not say which calls leave a result in $%s", result)
	} else if !m.sameVariables {
		p.standingDoubt = "the module's variables have changed"
	} else if name := newVariable(after, irindex.Open(before.Module.IR)); name != "" {
		p.standingDoubt = fmt.Sprintf("what the new variable @%s holds is not known", name)
	}
	return p, nil
}

// findRenamed notes the registers that After knows by their late names. It returns one that a call defines, or "".
func (p *pair) findRenamed() (result string) {
	names := func(f *mir.Function, name string, counts func(*mir.Instr, *mir.Operand) bool) bool {
		r, _ := f.Target.Reg(name)
		for in := range f.Instrs() {
			if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r && counts(in, &o) }) {
				return true
			}
		}
		return false
	}
	p.renamed = map[string]string{}
	for name, late := range p.before.Code.Facts.Renamed {
		if !names(p.after.source, name, func(*mir.Instr, *mir.Operand) bool { return true }) {
			p.renamed["$"+name] = "$" + late
			if names(p.before.source, name, func(in *mir.Instr, o *mir.Operand) bool { return in.Has(targets.Call) && o.IsDef() }) {
				result = min(cmp.Or(result, name), name)
			}
		}
	}
	return result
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
