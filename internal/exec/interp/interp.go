// Package interp runs the functions of a described machine at any stage of compilation.
//
// A function is compiled to micro-operations when it is first called. They work on
// cells, which know which of their bits are undefined and where those came from.
package interp

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
)

// DefaultMaxSteps is how many instructions a call may take unless Options say otherwise.
const DefaultMaxSteps = 100_000_000

// Options adjust a Program.
type Options struct {
	MaxSteps int64     // 0 for the default
	Trace    io.Writer // is shown each step, if not nil
}

// A Program is a module that is ready to run. It is for one goroutine at a time.
type Program struct {
	options Options
	module  *mir.Module
	ir      *irindex.Module
	machine *described.Machine
	image

	word                      int // in bits
	registers                 int // how many cells are physical registers, $noreg included
	sp, link                  mir.Reg
	saved, arguments, results []mir.Reg
	scratch                   []mir.Reg // those that mean nothing to a callee

	functions map[string]*function
	sites     []site // the first is none
}

// A site is an instruction that faults can point at.
type site struct {
	f  *mir.Function
	in *mir.Instr
}

// Load prepares m, which it does not change. Nor may the caller, while the Program is in use.
func Load(m *mir.Module, options Options) (*Program, error) {
	machine := described.Of(m.Target)
	if machine == nil {
		return nil, mir.Diagnostics{{
			Source: m.Source, Unsupported: true, Message: fmt.Sprintf("%s has no description of what its instructions do, so its code cannot be run", m.Target.Name()),
			Fix: "choose a described machine with -mtriple or -target-file",
		}}
	}
	options.MaxSteps = cmp.Or(options.MaxSteps, DefaultMaxSteps)
	p := &Program{
		options: options, module: m, ir: irindex.Open(m.IR), machine: machine,
		word: machine.WordBits, registers: m.Target.NumRegs(), functions: map[string]*function{}, sites: []site{{}},
	}
	p.classifyRegisters()
	for _, f := range m.Functions {
		if f.Entry() != nil {
			p.functions[f.Name] = &function{Function: f}
		}
	}
	if err := p.layOut(); err != nil {
		return nil, mir.Diagnostics{{Source: m.Source, Message: err.Error()}}
	}
	return p, nil
}

func (p *Program) classifyRegisters() {
	m := p.machine
	for _, name := range m.Calls.Arguments {
		p.arguments = append(p.arguments, m.R(name))
	}
	for _, name := range m.Calls.Saved {
		p.saved = append(p.saved, m.R(name))
	}
	p.results, _ = m.Results(len(m.Calls.Results))
	if p.sp = m.R(m.Stack.Pointer); m.Calls.Link != "" {
		p.link = m.R(m.Calls.Link)
	}
	for r := mir.Reg(1); int(r) < p.registers; r++ {
		if r != p.sp && r != p.link && !slices.Contains(p.arguments, r) && !slices.Contains(p.saved, r) && !m.CallMask().Preserves(r) {
			p.scratch = append(p.scratch, r)
		}
	}
}

// Run makes a call on fresh memory, between the module's constructors and its
// destructors. An error is a mir.Diagnostics.
func (p *Program) Run(call Call) (result Result, err error) {
	f := p.functions[call.Function]
	if f == nil {
		return Result{}, mir.Diagnostics{{Source: p.module.Source, Message: fmt.Sprintf("there is no function '%s' with a body", call.Function)}}
	}
	t := &thread{Program: p, memory: p.freshMemory(), outermost: f}
	defer func() {
		if r := recover(); r != nil {
			stop, ok := r.(fault)
			if !ok {
				panic(r)
			}
			result, err = Result{Steps: t.steps}, mir.Diagnostics{stop.Diagnostic}
		}
	}()
	t.runAll(t.listed(constructors))
	result = t.start(f, call.Arguments)
	last := t.listed(destructors)
	slices.Reverse(last)
	t.runAll(last)
	result.Steps = t.steps
	return result, nil
}

// A Result is the outcome of a call.
type Result struct {
	Value int64 // sign-extended from the result's type; the bits, if that is floating-point
	Steps int64

	shape   shape
	program *Program
	data    []byte
}

// String returns the result in decimal, or "void".
func (r Result) String() string {
	switch {
	case r.shape.isFloat:
		return strconv.FormatFloat(toFloat(uint64(r.Value), r.shape.bits), 'g', -1, r.shape.bits)
	case r.shape.bits == 0:
		return "void"
	}
	return strconv.FormatInt(r.Value, 10)
}

// Global returns the final bytes of a variable, and whether there is one of that name.
func (r Result) Global(name string) ([]byte, bool) {
	if r.program == nil {
		return nil, false
	}
	o := r.program.variables[r.program.ir.Global(name)]
	if o == nil || o.err != nil {
		return nil, false
	}
	return r.data[o.address-dataStart:][:o.size:o.size], true
}
