// Package irtranslate turns LLVM IR into generic machine code, for a described machine or
// for one of LLVM's whose convention package abi knows.
//
// A value becomes one virtual register of its own width, or one for each scalar or vector
// in an aggregate. Only where the calling convention demands it is a value cut up:
//
//	define i8 @f(i8 %a) {            %0:_(s16) = COPY $r0
//	  %b = add i8 %a, 1       =>     %1:_(s8) = G_TRUNC %0
//	  ret i8 %b                      %2:_(s8) = G_CONSTANT i8 1
//	}                                %3:_(s8) = G_ADD %1, %2
//	                                 %4:_(s16) = G_ANYEXT %3
//	                                 $r0 = COPY %4
//	                                 RET implicit $r0
//
// Constants and the addresses of stack objects are made anew at each use, so that none
// is live across blocks.
package irtranslate

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Translate returns the machine code of source's functions, with positions in its text.
// It gives source the triple of t, and t's data layout if it has none. An error is a
// [mir.Diagnostics].
func Translate(source *ir.Module, t *targets.Target) (*mir.Module, error) {
	m, all, err := begin(source, t)
	if err != nil {
		return nil, err
	}
	var faults mir.Diagnostics
	for _, function := range source.Functions {
		if len(function.Blocks) == 0 || all.isExhausted() {
			continue
		} else if fault := all.translate(function, newFunction(m, function)); fault != nil {
			faults = append(faults, fault)
		}
	}
	if faults != nil {
		return nil, faults
	}
	return m, nil
}

// A Compiler is the llc that a reference is for.
type Compiler struct {
	Release int            // its major version, or 0 for that of our tables
	ABI     string         // the one that it takes on RISC-V, or "" to leave that to the module
	Math    mir.InstrFlags // what its options allow of every operation on floats
}

// Reference is like Translate, but its code says all that the IR allows the compiler to
// do. A function that cannot be translated is left out, and refused says why.
func Reference(source *ir.Module, t *targets.Target, c Compiler) (m *mir.Module, refused map[string]*mir.Diagnostic, err error) {
	m, all, err := begin(source, t)
	if err != nil {
		return nil, nil, err
	}
	all.strict, all.compiler, refused = described.Of(t) == nil, c, map[string]*mir.Diagnostic{}
	for _, function := range source.Functions {
		if len(function.Blocks) == 0 {
			continue
		} else if fault := all.translate(function, newFunction(m, function)); fault != nil {
			refused[function.Name.Text] = fault
		}
	}
	m.Functions = slices.DeleteFunc(m.Functions, func(f *mir.Function) bool { return refused[f.Name] != nil })
	return m, refused, nil
}

// shared is what the functions of a module have in common.
type shared struct {
	module   *ir.Module
	index    *irindex.Module
	taken    map[irconst.BlockAddress]bool
	strict   bool // the code is a reference
	compiler Compiler

	flattened  map[*ir.Type][]part
	largeWords int
}

func begin(source *ir.Module, t *targets.Target) (*mir.Module, *shared, error) {
	if fault := retarget(source, t); fault != nil {
		return nil, nil, mir.Diagnostics{fault}
	}
	index, _ := irindex.Scan(indent(source.String()))
	m := &mir.Module{Source: source.Source, Target: t, IR: irindex.Hold(index)}
	return m, &shared{module: source, index: index, taken: takenAddresses(source), flattened: map[*ir.Type][]part{}}, nil
}

func retarget(m *ir.Module, t *targets.Target) *mir.Diagnostic {
	if _, err := abi.For(&mir.Module{}, t); err != nil {
		return m.Unsupportedf(mir.NoPos, "irtranslator does not handle this target: %v", err).
			WithFix("choose another with -mtriple, or run LLVM's with -llc=PATH -stop-after=irtranslator")
	}
	m.Triple = t.Triple().String()
	if m.DataLayout == "" {
		m.DataLayout = t.DataLayout()
		m.Layout, _ = irconst.ParseLayout(m.DataLayout) // abi has read it
		return nil
	}
	const fix = "compile for a target that agrees with the machine"
	pos, machine := mir.Pos(strings.Index(m.Source.Text, m.DataLayout)+1), described.Of(t)
	if bits := m.Layout.PointerBits(0); bits != t.PointerBits() {
		return m.Errorf(pos, "the data layout has pointers of %d bits, but those of %s have %d", bits, m.Triple, t.PointerBits()).WithFix(fix)
	}
	if big := strings.Contains("-"+m.DataLayout+"-", "-E-"); big != (machine != nil && machine.BigEndian) {
		order := map[bool]string{false: "little-endian", true: "big-endian"}
		return m.Errorf(pos, "the data layout is %s, but %s is %s", order[big], m.Triple, order[!big]).WithFix(fix)
	}
	return nil
}

// translate fills f, or says why it cannot.
func (s *shared) translate(function *ir.Function, f *mir.Function) (fault *mir.Diagnostic) {
	t := &translator{
		Builder: gmir.Builder{Machine: described.Of(f.Target), F: f, Pos: f.Pos}, shared: s, function: function, math: s.compiler.Math | mathFlags(f),
		values: map[ir.Value][]mir.Reg{}, slots: map[ir.Value]slot{}, blocks: map[*ir.Block]*mir.Block{},
	}
	defer func() {
		if r := recover(); r != nil {
			lack, ok := r.(backend.Lack) // the tables are of an older release
			if !ok {
				panic(r)
			}
			t.refuse("this, for %s", lack)
		}
		fault, _ = t.Err.(*mir.Diagnostic)
	}()
	if t.convention = (inWords{t}); t.Machine == nil {
		rules, _ := abi.For(f.Module, f.Target) // retarget has tried it
		rules.Follow(s.compiler.Release, s.compiler.ABI)
		t.convention = &inPieces{translator: t, abi: rules, instrs: rules.Instrs()}
	} else if jump, _ := t.Machine.LoopJump(); jump != nil {
		t.countsLoops = true
	}
	t.body()
	return nil
}

// indent makes text fit to stand in a YAML block.
func indent(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			out.WriteString("  ")
		}
		out.WriteString(line)
	}
	return out.String()
}

func newFunction(m *mir.Module, source *ir.Function) *mir.Function {
	f := m.NewFunction(source.Name.Text)
	cpu, _ := f.Attribute("target-cpu")
	features, _ := f.Attribute("target-features")
	f.Pos, f.Target = source.Pos, m.Target.Subtarget(cpu, features)
	return f
}

// A translator works on one function. After a refusal it goes on to the end of the
// instruction at hand, with registers that mean nothing.
type translator struct {
	gmir.Builder
	*shared
	function   *ir.Function
	convention convention
	math       mir.InstrFlags // of every operation on floats

	values  map[ir.Value][]mir.Reg // a register for each part
	slots   map[ir.Value]slot      // the values that are addresses in the frame
	blocks  map[*ir.Block]*mir.Block
	origins []*ir.Block // by the ID of a machine block
	phis    []phi

	countsLoops   bool    // the machine has instructions for that
	resultAddress mir.Reg // the hidden or sret pointer, or NoReg
}

func (t *translator) refuse(format string, args ...any) {
	if t.Err == nil {
		t.Err = t.F.Unsupportedf(t.Pos, "irtranslator does not handle "+format, args...)
	}
}

func (t *translator) fail(format string, args ...any) {
	if t.Err == nil {
		t.Err = t.F.Errorf(t.Pos, format, args...)
	}
}

func (t *translator) body() {
	if t.function.Name.IsNumber {
		t.refuse("a function without a name")
	} else if mode, _ := t.F.Attribute("denormal-fp-math"); t.strict && !slices.Contains([]string{"", "ieee", "ieee,ieee"}, mode) {
		t.refuse("the denormal mode '%s'", mode)
	}
	for _, source := range t.function.Blocks {
		b := t.newBlock(t.F.LastBlock(), source)
		b.IRBlock, t.blocks[source] = mir.Some(irName(source.Name)), b
		if t.taken[irconst.BlockAddress{Function: t.function.Name, Block: source.Name}] {
			b.IRAddressTaken = b.IRBlock
		}
	}
	t.Block = t.F.Entry()
	if t.affordSignature() {
		t.convention.receiveArguments()
	}
	for _, source := range t.function.Blocks {
		t.Block = t.blocks[source]
		for _, in := range source.Instrs {
			if t.Err != nil {
				return
			}
			if t.Pos = in.Pos; t.affordInstr(in) {
				t.define(in, t.instr(in))
			}
		}
	}
	if t.Err != nil {
		return
	}
	if t.completePHIs(); t.Machine != nil {
		t.checkNamedRegisters()
	}
	t.F.Renumber()
	t.F.Properties = mir.TracksLiveness | t.F.InferProperties()
}

func irName(name ir.Name) mir.IRName {
	if n, ok := name.Number(); ok {
		return mir.IRName{Number: n}
	}
	return mir.IRName{Name: name.Text}
}

// takenAddresses returns the block addresses that occur anywhere in m.
func takenAddresses(m *ir.Module) map[irconst.BlockAddress]bool {
	taken := map[irconst.BlockAddress]bool{}
	var visit func(...*irconst.Constant)
	visit = func(constants ...*irconst.Constant) {
		for _, c := range constants {
			switch v := c.Value.(type) {
			case irconst.BlockAddress:
				taken[v] = true
			case irconst.Aggregate:
				visit(v.Elements...)
			case irconst.Expr:
				visit(v.Operands...)
			case irconst.ElementPtr:
				visit(v.Base)
				visit(v.Indices...)
			}
		}
	}
	for _, g := range m.Globals {
		if g.Init != nil {
			visit(g.Init)
		}
	}
	for _, f := range m.Functions {
		for _, b := range f.Blocks {
			for _, in := range b.Instrs {
				for _, o := range in.Operands {
					if c, ok := o.(ir.Const); ok {
						visit(c.Constant)
					}
				}
			}
		}
	}
	return taken
}
