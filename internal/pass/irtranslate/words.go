package irtranslate

// Both sides of a call on a described machine: values are cut into words and joined again
// here, and the description says where the words go.

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
)

type inWords struct{ *translator }

func (t *translator) wordsIn(of *ir.Type) (n int) {
	for _, p := range t.parts(of) {
		n += (p.Bits() + t.Word().Bits() - 1) / t.Word().Bits()
	}
	return n
}

// split returns the words of v, each part's low one first, extended as attrs ask.
func (t inWords) split(v ir.Value, attrs ir.Attrs) (words []mir.Reg) {
	extend := gop.AnyExt
	if attrs.Has("signext") {
		extend = gop.SExt
	} else if attrs.Has("zeroext") {
		extend = gop.ZExt
	}
	for _, r := range t.regs(v) {
		words = append(words, t.wordsOf(r, extend)...)
	}
	return words
}

// wordsOf cuts up a scalar, or the integer that has a vector's bytes.
func (t inWords) wordsOf(r mir.Reg, extend gop.Op) []mir.Reg {
	if t.typeOf(r).IsVector() {
		r = t.bitsOf(r)
	}
	n := t.Machine.WordsIn(t.typeOf(r).Bits())
	if r = t.resize(r, n*t.Machine.WordBits, extend); n == 1 {
		return []mir.Reg{r}
	}
	return t.Unmerge(r, t.Word(), n)
}

// join is the inverse of split. next gives each word in turn, preferably with the type asked for.
func (t inWords) join(of *ir.Type, next func(mir.Type) mir.Reg) (regs []mir.Reg) {
	for _, p := range t.parts(of) {
		regs = append(regs, t.fromWords(p.Type, next))
	}
	return regs
}

// fromWords is the inverse of wordsOf.
func (t inWords) fromWords(as mir.Type, next func(mir.Type) mir.Reg) (r mir.Reg) {
	switch n := t.Machine.WordsIn(as.Bits()); {
	case as.IsPointer():
		if r = next(as); t.typeOf(r) == as {
			return r
		}
	case n == 1:
		r = next(t.Word())
	default:
		words := make([]mir.Operand, n)
		for i := range words {
			words[i] = mir.Use(next(t.Word()))
		}
		r = t.Value(gop.MergeValues, mir.Scalar(n*t.Machine.WordBits), words...)
	}
	return t.fromBits(t.resize(r, as.Bits(), ""), as)
}

// isVector reports whether an argument is one, and so goes on the stack.
func (t inWords) isVector(of *ir.Type) bool {
	return t.module.Underlying(of).Kind == irconst.VectorType
}

// vectorResult returns the register that a value is returned in, if it is a vector that is kept whole; else NoReg.
func (t inWords) vectorResult(of *ir.Type) mir.Reg {
	if of = t.module.Underlying(of); of.Kind != irconst.VectorType {
		return mir.NoReg
	}
	own := t.simpleType(of)
	if own.Kind == mir.PointerType {
		return mir.NoReg
	}
	return t.Machine.VectorResult(meaning.Type{Lanes: int(own.Lanes), LaneBits: int(own.ElementBits), IsFloat: of.Elem.Kind == irconst.FloatType})
}

// A copied is an aggregate that is passed by value, though the IR has a pointer to it.
type copied struct {
	size, align uint64
	words       int
}

func (t inWords) byValue(attrs ir.Attrs) (c copied, ok bool) {
	for _, name := range [...]string{"inalloca", "preallocated", "nest", "swifterror"} {
		if attrs.Has(name) {
			t.refuse("the attribute '%s'", name)
		}
	}
	attr, ok := attrs.Get("byval")
	if !ok || attr.Type == nil {
		return c, false
	}
	c = copied{size: t.sizeOf(attr.Type), align: cmp.Or(attrs.Align(), t.module.AlignOf(attr.Type))}
	if c.size > maxMembers*uint64(t.Machine.WordBytes()) {
		t.refuse("an argument of %d bytes", c.size)
		return c, false
	}
	c.words = t.Machine.WordsIn(8 * int(c.size))
	return c, true
}

func (t inWords) receiveArguments() {
	if slices.ContainsFunc(t.function.Params, func(p *ir.Param) bool { return (p.Attrs.Has("byval") || p.Attrs.Has("sret")) && p.Type.AddrSpace != 0 }) {
		t.refuse("'byval' or 'sret' outside address space 0")
	}
	var shapes []described.Argument
	_, fits := t.Machine.Results(t.wordsIn(t.function.Result))
	if fits = fits || t.vectorResult(t.function.Result) != mir.NoReg; !fits {
		shapes = append(shapes, described.Argument{Words: 1})
	}
	for _, p := range t.function.Params {
		if c, ok := t.byValue(p.Attrs); !t.afford(c.words / smallWords) { // it has locations, but no code
			return
		} else if ok {
			shapes = append(shapes, described.Argument{Words: c.words, InMemory: true})
		} else {
			shapes = append(shapes, described.Argument{Words: t.wordsIn(p.Type), InMemory: t.isVector(p.Type)})
		}
	}
	locations, size := t.Machine.Assign(shapes, t.function.Variadic)
	if t.function.Variadic {
		t.F.TargetInfo.Items = []mir.Setting{{Key: gmir.VarArgsKey, Kind: mir.ScalarSetting, Value: strconv.FormatInt(size, 10)}}
	}
	if !fits {
		t.resultAddress, locations = t.receive(locations[0][0], t.Pointer()), locations[1:]
	}
	for i, p := range t.function.Params {
		if p.Attrs.Has("byval") {
			continue
		}
		words := locations[i]
		if t.vectorResult(p.Type) != mir.NoReg {
			t.define(p, []mir.Reg{t.receive(words[0], t.simpleType(p.Type))})
			continue
		}
		t.define(p, t.join(p.Type, func(as mir.Type) (word mir.Reg) {
			word, words = t.receive(words[0], as), words[1:]
			return word
		}))
		if p.Attrs.Has("sret") && ir.IsVoid(t.function.Result) {
			t.resultAddress = t.reg(p)
		}
	}
	// These come last, for a copy is a call, which overwrites the argument registers.
	for i, p := range t.function.Params {
		if c, ok := t.byValue(p.Attrs); ok {
			t.slots[p] = t.receiveAggregate(c, locations[i])
		}
	}
}

func (t inWords) receive(at described.Location, as mir.Type) mir.Reg {
	if !at.OnStack {
		return t.liveIn(at.Reg, as)
	}
	word := uint64(t.Machine.WordBytes())
	object := t.F.Frame.NewFixedObject(mir.DefaultObject, at.Offset, max(word, uint64(as.Bytes())), word)
	object.Immutable = true
	return t.Load(as, t.addressOf(slot{object, word}), mir.MemOperand{Base: object, BaseAlign: word})
}

func (t inWords) receiveAggregate(c copied, words []described.Location) slot {
	if len(words) == 0 {
		return t.newSlot(0, c.align)
	}
	word := uint64(t.Machine.WordBytes())
	s := slot{t.F.Frame.NewFixedObject(mir.DefaultObject, words[0].Offset, uint64(len(words))*word, word), word}
	if s.object.Aliased = true; c.align > word {
		return t.copyToFrame(t.addressOf(s), mir.MemOperand{Base: s.object, BaseAlign: word}, c.size, c.align)
	}
	return s
}

func (t inWords) leave(value []ir.Value) {
	var words []mir.Reg
	if r := t.vectorResult(t.function.Result); r != mir.NoReg && len(value) > 0 {
		t.ReturnIn([]mir.Reg{r}, []mir.Reg{t.bitsOf(t.reg(value[0]))})
		return
	} else if len(value) > 0 {
		words = t.split(value[0], t.function.Prefix)
	}
	if t.resultAddress != mir.NoReg {
		for i, word := range words {
			t.Store(word, t.Offset(t.resultAddress, t.Machine.ResultOffset(i, len(words))), mir.MemOperand{BaseAlign: uint64(t.Machine.WordBytes())})
		}
		words = []mir.Reg{t.resultAddress}
	}
	t.Return(words)
}

func (t inWords) call(callee mir.Operand, site callSite) []mir.Reg {
	arguments := make([]gmir.Argument, len(site.Args()))
	for i, v := range site.Args() {
		isNamed, body := i < len(site.Signature.Fields), t.module.Callee(site.Instr)
		// For 64 bits, clang's va_arg looks for these at a multiple of 16, and a slot is only a word.
		if !isNamed && t.Machine.WordBits == 64 && ir.TypeOf(v).PrimitiveBits() > 64 && (body == nil || len(body.Blocks) > 0) {
			t.refuse("an unnamed argument of more than 64 bits")
		}
		arguments[i] = t.argument(v, site.arguments[i], isNamed)
	}
	return t.callWith(callee, arguments, site.Signature.Variadic, site.Type)
}

func (t inWords) callWith(callee mir.Operand, arguments []gmir.Argument, variadic bool, result *ir.Type) []mir.Reg {
	if r := t.vectorResult(result); r != mir.NoReg {
		own := t.simpleType(result)
		return []mir.Reg{t.fromBits(t.CallInto(callee, arguments, variadic, []mir.Reg{r}, mir.Scalar(own.Bits()))[0], own)}
	}
	words := t.Call(callee, arguments, variadic, t.wordsIn(result))
	return t.join(result, func(mir.Type) (word mir.Reg) {
		word, words = words[0], words[1:]
		return word
	})
}

func (t inWords) argument(v ir.Value, attrs ir.Attrs, named bool) gmir.Argument {
	c, ok := t.byValue(attrs)
	if !ok && named && t.vectorResult(ir.TypeOf(v)) != mir.NoReg {
		return gmir.Argument{Words: []mir.Reg{t.reg(v)}, InMemory: true}
	} else if !ok {
		return gmir.Argument{Words: t.split(v, attrs), InMemory: t.isVector(ir.TypeOf(v))}
	}
	address, access, word := t.reg(v), memoryAt(v, c.align), uint64(t.Machine.WordBytes())
	if !named || c.align < word || c.size%word != 0 {
		address, access = t.addressOf(t.copyToFrame(address, access, c.size, c.align)), mir.MemOperand{BaseAlign: word}
	}
	if !named { // clang reads an aggregate from a va_list as a pointer to it
		return gmir.Argument{Words: []mir.Reg{address}}
	}
	a := gmir.Argument{InMemory: true}
	if !t.afford(c.words) {
		return a
	}
	for i := range int64(c.words) {
		a.Words = append(a.Words, t.Load(t.Word(), t.Offset(address, i*int64(word)), gmir.Displaced(access, i*int64(word))))
	}
	return a
}

func (t inWords) listBytes() int { return t.Word().Bytes() }

func (t inWords) nextArgument(list mir.Reg, of *ir.Type) (result []mir.Reg) {
	for _, p := range t.parts(of) {
		next := func(as mir.Type) mir.Reg {
			return t.Value(gop.VAArg, as, mir.Use(list), mir.Imm(t.Machine.WordBytes()))
		}
		if p.IsVector() {
			result = append(result, t.fromWords(p.Type, next))
		} else {
			result = append(result, next(p.Type))
		}
	}
	return result
}
