package interp

// The interpreter is the caller of the outermost function, and the callee of a runtime routine.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
)

// A shape is the type of a parameter or result. The zero shape is void.
type shape struct {
	bits              int
	isFloat, unsigned bool
}

type signature struct {
	params   []shape
	result   shape
	variadic bool
}

// declaration returns the IR function of f, unless that is a mere placeholder.
func (p *Program) declaration(f *function) *irindex.Function {
	ir := irindex.FunctionOf(p.module.IR, f.Name)
	if ir == nil || len(ir.Params()) == 0 && ir.ReturnType() == "void" && !ir.IsVariadic() {
		return nil
	}
	return ir
}

func (p *Program) signatureOf(ir *irindex.Function) (s signature, err error) {
	s.variadic = ir.IsVariadic()
	for _, param := range ir.Params() {
		sh, err := p.shapeOf(param.Type)
		if err != nil {
			return s, err
		} else if slices.ContainsFunc(param.Attributes, func(a string) bool { return strings.HasPrefix(a, "byval") }) {
			return s, fmt.Errorf("a byval parameter is not handled")
		}
		sh.unsigned = slices.Contains(param.Attributes, "zeroext") || sh.bits == 1 && !slices.Contains(param.Attributes, "signext")
		s.params = append(s.params, sh)
	}
	if ir.ReturnType() != "void" {
		s.result, err = p.shapeOf(ir.ReturnType())
	}
	return s, err
}

func (p *Program) shapeOf(text string) (shape, error) {
	t, err := irconst.ParseType(text)
	if err != nil {
		return shape{}, err
	}
	s := shape{bits: p.bitsOf(t), isFloat: t.Kind == irconst.FloatType}
	if s.bits == 0 || s.bits > 64 || s.isFloat && s.bits < 32 {
		return s, fmt.Errorf("the type %s is not handled", text)
	}
	return s, nil
}

// locate says where the words of a call go. If hidden is set, the
// first location is that of a pointer to the result.
func (p *Program) locate(s signature) (locations [][]described.Location, size uint64, results []mir.Reg, hidden bool) {
	var arguments []described.Argument
	results, fits := p.machine.Results(p.machine.WordsIn(s.result.bits))
	if !fits {
		arguments = append(arguments, described.Argument{Words: 1})
	}
	for _, param := range s.params {
		arguments = append(arguments, described.Argument{Words: p.machine.WordsIn(param.bits)})
	}
	locations, bytes := p.machine.Assign(arguments, s.variadic)
	return locations, uint64(bytes), results, !fits
}

// wordOf returns word i of c, counting from the low one.
func (p *Program) wordOf(c cell, i int) cell {
	return cell{bits: c.bits >> (i * p.word) & ones(p.word), undefined: c.undefined >> (i * p.word) & ones(p.word), origin: c.origin}
}

// withWord is the inverse of wordOf, for a value of the given width.
func (p *Program) withWord(c cell, i int, word cell, width int) cell {
	c.bits |= word.bits << (i * p.word) & ones(width)
	if undefined := word.undefined << (i * p.word) & ones(width); undefined != 0 {
		c.undefined, c.origin = c.undefined|undefined, word.origin
	}
	return c
}

func (t *thread) readRegister(r mir.Reg) cell {
	c := t.cells[t.base()+int(r)]
	if c.empty {
		t.failToRead(t.outermost.RegName(r), c)
	}
	return c
}

// reset prepares for a call from outside. Only the globals keep their values.
func (t *thread) reset() {
	t.cells = append(make([]cell, 1, 256), slices.Repeat([]cell{emptied(0)}, t.registers-1)...)
	t.site, t.live = 0, t.stackTop()
}

// start makes the call from outside.
func (t *thread) start(f *function, arguments []Argument) Result {
	t.reset()
	s, declared := t.signatureFor(f, arguments)
	locations, size, results, hidden := t.locate(s)
	var values []uint64
	if hidden {
		t.moveStack(t.live - 8)
		values = append(values, t.live)
	}
	for i, a := range arguments {
		values = append(values, t.argumentBits(a, s.params[i]))
	}
	t.moveStack((t.live - size) &^ uint64(t.machine.Stack.Align-1))
	for i, words := range locations {
		for j, at := range words {
			word := t.wordOf(cell{bits: values[i]}, j)
			if at.Reg != mir.NoReg {
				t.cells[at.Reg] = word
			}
			if at.OnStack {
				t.store(t.live+uint64(at.Offset), t.wordBytes(), 1, word)
			}
		}
	}
	t.enter(f, &callSite{results: results})
	t.run()

	var value cell
	if hidden {
		value = t.withWord(value, 0, t.load(values[0], uint64(s.result.bits+7)/8, 1), s.result.bits)
	} else if !declared && (len(results) == 0 || t.cells[results[0]].empty && !f.returnsValue) {
		s.result, results = shape{}, nil
	}
	for i, r := range results {
		value = t.withWord(value, i, t.readRegister(r), s.result.bits)
	}
	return Result{Value: signed(t.need(value, "the result"), s.result.bits), Steps: t.steps, shape: s.result, program: t.Program, data: t.data.bytes}
}

// signatureFor returns a signature with a parameter for each argument, and whether the IR gave it.
func (t *thread) signatureFor(f *function, arguments []Argument) (signature, bool) {
	s, ir := signature{result: shape{bits: t.word}}, t.declaration(f)
	if ir != nil {
		var err error
		if s, err = t.signatureOf(ir); err != nil {
			panic(fault{f.Unsupportedf(mir.NoPos, "'%s' cannot be called from outside: %v", f.Name, err)})
		} else if len(arguments) < len(s.params) || len(arguments) > len(s.params) && !s.variadic {
			t.fail("'%s' takes %d arguments, but the call gives %d", f.Name, len(s.params), len(arguments))
		}
	}
	for _, a := range arguments[len(s.params):] {
		param := shape{bits: t.word}
		if a.IsFloat && s.variadic {
			param = shape{bits: 64, isFloat: true}
		}
		s.params = append(s.params, param)
	}
	return s, ir != nil
}

func (t *thread) argumentBits(a Argument, param shape) uint64 {
	n := uint64(a.Int)
	switch {
	case a.Global != "":
		address, err := t.globalAddress(mir.IRName{Name: a.Global}, 0)
		if err != nil {
			t.fail("%v", err)
		}
		return address
	case a.IsFloat && param.isFloat:
		return fromFloat(a.Float, param.bits)
	case param.isFloat:
		return fromFloat(float64(a.Int), param.bits)
	case a.IsFloat:
		t.fail("%v is passed for a parameter that is not floating-point", a.Float)
	case n > ones(param.bits) && signed(n, param.bits) != a.Int:
		t.fail("the argument %d does not fit in %d bits", a.Int, param.bits)
	case param.unsigned:
		return n & ones(param.bits)
	}
	return uint64(signed(n, param.bits))
}

func (t *thread) callRoutine(name string, call *callSite) {
	r, ok := routines()[name]
	if !ok {
		t.fail("%s calls '%s', which has no body here and is no runtime routine", t.doer(), name)
	}
	t.routine = name
	s := signature{result: t.sized(r.result)}
	for _, bits := range r.params {
		s.params = append(s.params, t.sized(bits))
	}
	locations, _, results, hidden := t.locate(s)
	if hidden {
		s.params = slices.Insert(s.params, 0, shape{bits: t.word})
	}
	values := make([]cell, len(locations)+maxRoutineParams)
	for i, words := range locations {
		for j, at := range words {
			var word cell
			if at.OnStack {
				word = t.load(t.live+uint64(at.Offset), t.wordBytes(), 1)
			} else {
				word = t.readRegister(at.Reg)
			}
			values[i] = t.withWord(values[i], j, word, s.params[i].bits)
		}
	}
	arguments := values[truth(hidden):]
	value := r.run(t, arguments[0], arguments[1], arguments[2])
	if hidden {
		t.store(t.need(values[0], "an address"), uint64(s.result.bits/8), 1, value)
	}
	cells := t.cells[t.base():]
	for _, r := range slices.Concat(call.results, call.lost) {
		cells[r] = emptied(call.site)
		if i := slices.Index(results, r); i >= 0 && slices.Contains(call.results, r) {
			cells[r] = t.wordOf(value, i)
		}
	}
	t.routine = ""
}

func (p *Program) sized(bits int) shape {
	if bits == oneWord {
		bits = p.word
	}
	return shape{bits: bits}
}
