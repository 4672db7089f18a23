package irtranslate

// What the IR promises. Flags and memory operands can say some of it. A reference spells
// out the rest, for a compiler may count on it: poison is the count of leading zeros in 0,
// and undefined behaviour is a division by 0.

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const (
	looseMath = mir.NoSignedZeros | mir.AllowReciprocal | mir.AllowContract | mir.ApproxFunc | mir.AllowReassoc
	fastMath  = looseMath | mir.NoNaNs | mir.NoInfs
)

func flagsOf(attrs ir.Attrs) (flags mir.InstrFlags) {
	for _, attr := range attrs {
		if i := slices.Index(syntax.InstrFlags, attr.Name); i >= 0 {
			flags |= 1 << i
		} else if attr.Name == "fast" {
			flags |= fastMath
		}
	}
	return flags
}

// MathOptions returns the attributes of a function that give flags to all its operations on floats.
func MathOptions() map[string]mir.InstrFlags {
	return map[string]mir.InstrFlags{
		"no-nans-fp-math": mir.NoNaNs, "no-infs-fp-math": mir.NoInfs, "no-signed-zeros-fp-math": mir.NoSignedZeros,
		"approx-func-fp-math": mir.ApproxFunc, "unsafe-fp-math": looseMath,
	}
}

func mathFlags(f *mir.Function) (flags mir.InstrFlags) {
	for name, implied := range MathOptions() {
		if value, _ := f.Attribute(name); value == "true" {
			flags |= implied
		}
	}
	return flags
}

// mark gives flags to the last instruction. A described machine's passes have no use for them.
func (t *translator) mark(flags mir.InstrFlags) {
	if t.Machine == nil && t.Err == nil && flags != 0 {
		last := t.Block.Last()
		if t.Before != nil {
			last = t.Before.Prev()
		}
		last.Flags |= flags
	}
}

// markStep keeps the promise that r, a value plus a constant, does not wrap around. Counting a loop may need it.
func (t *translator) markStep(in *ir.Instr, r mir.Reg) {
	isStep := (in.Op == ir.Add || in.Op == ir.Sub || in.Op == ir.GetElementPtr) && len(in.Operands) == 2 && ir.IntOf(in.Operands[1]) != nil
	if last := t.Block.Last(); t.countsLoops && isStep && last != nil && len(last.Operands) == 3 && last.Operands[0].Reg == r && t.values[in.Operands[0]] != nil && t.values[in.Operands[0]][0] == last.Operands[1].Reg {
		last.Flags |= flagsOf(in.Flags) & (mir.NoSignedWrap | mir.NoUnsignedWrap | mir.InBounds)
	}
}

// markAs gives the last instruction the flags of in.
func (t *translator) markAs(in *ir.Instr) {
	isFloat := func(v ir.Value) bool { return ir.TypeOf(v).Scalar().Kind == irconst.FloatType }
	if t.mark(flagsOf(in.Flags)); isFloat(in) || slices.ContainsFunc(in.Operands, isFloat) {
		t.mark(t.math)
	}
}

func (t *translator) poison(of mir.Type) mir.Reg {
	if !t.strict {
		return t.Value(gop.ImplicitDef, of)
	}
	lane := mir.Scalar(int(of.ElementBits))
	r := t.Value(gop.CtLZZeroUndef, lane, mir.Use(t.Constant(lane, 0)))
	if of.Kind == mir.PointerType {
		r = t.Value(gop.IntToPtr, of.Element(), mir.Use(r))
	}
	return t.splat(r, of)
}

// unless returns r, with poison in each lane where broken is true.
func (t *translator) unless(broken, r mir.Reg) mir.Reg {
	return t.Value(gop.Select, t.typeOf(r), mir.Use(broken), mir.Use(t.poison(t.typeOf(r))), mir.Use(r))
}

// require makes the behaviour undefined unless the condition is true in all its lanes.
func (t *translator) require(condition mir.Reg) {
	t.Value(gop.UDiv, t.typeOf(condition), mir.Use(condition), mir.Use(condition))
}

func (t *translator) requireDefined(r mir.Reg) {
	bits := t.bitsOf(r)
	t.require(t.compare(mir.IntEQ, bits, t.Value(gop.Freeze, t.typeOf(bits), mir.Use(bits))))
}

func (t *translator) requireReturned(site callSite, result []mir.Reg) {
	for i, attrs := range site.arguments {
		if t.strict && attrs.Has("returned") && len(result) == 1 && ir.TypeOf(site.Args()[i]).Equal(site.Type) {
			t.require(t.compare(mir.IntEQ, result[0], t.reg(site.Args()[i])))
		}
	}
}

// forbidArrival is an unreachable. After a call or a trap the code just ends, for that
// may not have come back, and all up to there is then defined.
func (t *translator) forbidArrival() {
	last := t.Block.Last()
	if t.strict && (last == nil || !last.Has(targets.FrameDestroy) && gop.Op(last.Op.Name) != gop.Trap) {
		t.require(t.Constant(mir.Scalar(1), 0))
	}
}

// objectOf returns the variable or stack object that a pointer is plainly made from, and its size.
func (t *translator) objectOf(pointer ir.Value) (object ir.Value, size uint64) {
	const maxSteps = 16 // in dead code, a chain may be a circle
	for range maxSteps {
		switch v := pointer.(type) {
		case *ir.Instr:
			if v.Op == ir.GetElementPtr || v.Op == ir.BitCast {
				pointer = v.Operands[0]
				continue
			}
		case ir.Const:
			switch c := v.Value.(type) {
			case irconst.ElementPtr:
				pointer = ir.Const{Constant: c.Base}
				continue
			case irconst.GlobalRef:
				if g, ok := t.module.Lookup(c.Name).(*ir.Global); ok && g.Init != nil && g.Kind <= ir.ReadOnly {
					return v, t.module.SizeOf(g.ValueType)
				}
			}
		}
		break
	}
	if s, ok := t.slots[pointer]; ok {
		return pointer, s.object.Size
	}
	return nil, 0
}

// requireInside keeps an access from leaping into another object, for the two sides have different neighbours.
func (t *translator) requireInside(pointer ir.Value, address mir.Reg, bytes int) {
	if !t.strict || t.Err != nil {
		return
	} else if object, size := t.objectOf(pointer); object != nil && (object != pointer || uint64(bytes) > size) {
		offset := t.Value(gop.Sub, t.Word(), mir.Use(t.bitsOf(address)), mir.Use(t.bitsOf(t.reg(object))))
		t.require(t.compare(mir.IntULT, offset, t.Constant(t.Word(), t.wrap(max(size+1, uint64(bytes))-uint64(bytes)))))
	}
}

// requireApart is the promise of memcpy.
func (t *translator) requireApart(to, from, size mir.Reg) {
	a, b, n := mir.Use(t.bitsOf(to)), mir.Use(t.bitsOf(from)), t.resize(size, t.Word().Bits(), gop.ZExt)
	distance := t.Value(gop.UMin, t.Word(), mir.Use(t.Value(gop.Sub, t.Word(), a, b)), mir.Use(t.Value(gop.Sub, t.Word(), b, a)))
	same, apart := t.compare(mir.IntEQ, a.Reg, b.Reg), t.compare(mir.IntUGE, distance, n)
	t.require(t.Value(gop.Or, mir.Scalar(1), mir.Use(same), mir.Use(apart)))
}

// floatClasses has the bits of G_IS_FPCLASS for each word of nofpclass.
func floatClasses(words string) (test int64) {
	for word := range strings.FieldsSeq(words) {
		n, _ := strconv.ParseInt(word, 10, 64)
		test |= n | map[string]int64{
			"snan": 1, "qnan": 2, "ninf": 4, "nnorm": 8, "nsub": 16, "nzero": 32, "pzero": 64, "psub": 128, "pnorm": 256, "pinf": 512,
			"nan": 3, "inf": 516, "norm": 264, "sub": 144, "zero": 96, "all": 1023,
		}[word]
	}
	return test
}

// promised returns the registers of a value as they are once its attributes are believed.
func (t *translator) promised(regs []mir.Reg, of *ir.Type, attrs ir.Attrs) []mir.Reg {
	if !t.strict || t.Err != nil {
		return regs
	}
	regs = slices.Clone(regs)
	for i, r := range regs {
		for _, attr := range attrs {
			if broken := t.breach(r, of, attr); broken != mir.NoReg {
				r = t.unless(broken, r)
			}
		}
		if regs[i] = r; attrs.Has("noundef") {
			t.requireDefined(r)
		}
	}
	return regs
}

// breach returns whether r breaks what attr says of it, or NoReg if that is nothing.
func (t *translator) breach(r mir.Reg, of *ir.Type, attr ir.Attr) mir.Reg {
	own, kind := t.typeOf(r), of.Scalar().Kind
	inClass := func(words string) mir.Reg {
		return t.Value(gop.IsFPClass, withElement(own, mir.Scalar(1)), mir.Use(r), mir.Imm(floatClasses(words)))
	}
	switch {
	case attr.Name == "range" && kind == irconst.IntType:
		return t.outside(r, attr.Arg)
	case (attr.Name == "nonnull" || attr.Name == "dereferenceable") && own.IsPointer():
		return t.compare(mir.IntEQ, r, t.Constant(own, 0))
	case attr.Name == "align" && own.IsPointer():
		mask := t.Constant(t.Word(), t.wrap(ir.Attrs{attr}.Align()-1))
		return t.compare(mir.IntNE, t.Value(gop.And, t.Word(), mir.Use(t.bitsOf(r)), mir.Use(mask)), t.Constant(t.Word(), 0))
	case kind != irconst.FloatType:
	case attr.Name == "nofpclass":
		return inClass(attr.Arg)
	case attr.Name == "nnan" || attr.Name == "ninf":
		return inClass(attr.Name[1:])
	case attr.Name == "fast":
		return inClass("nan inf")
	}
	return mir.NoReg
}

// outside returns whether r is in none of the ranges of a list such as "i8 0, i8 4, i8 -2, i8 0".
func (t *translator) outside(r mir.Reg, list string) (outside mir.Reg) {
	own := t.typeOf(r)
	var bounds []mir.Operand
	for written := range strings.SplitSeq(list, ",") {
		fields := strings.Fields(written)
		n, err := irconst.Parse("i" + strconv.Itoa(int(own.ElementBits)) + " " + strings.Join(fields[max(len(fields)-1, 0):], ""))
		if err != nil || ir.IntOf(ir.Const{Constant: n}) == nil {
			t.fail("'%.40s' is not the bound of a range", written)
			return mir.NoReg
		}
		bounds = append(bounds, mir.Use(t.splat(t.scalarConstant(n, own.Element()), own)))
	}
	for ; len(bounds) >= 2; bounds = bounds[2:] {
		beyond := t.compare(mir.IntUGE, t.Value(gop.Sub, own, mir.Use(r), bounds[0]), t.Value(gop.Sub, own, bounds[1], bounds[0]))
		if outside != mir.NoReg {
			beyond = t.Value(gop.And, t.typeOf(beyond), mir.Use(outside), mir.Use(beyond))
		}
		outside = beyond
	}
	return outside
}

// attachedAttrs returns the attributes that say the same as the metadata of a load or call.
func (t *translator) attachedAttrs(in *ir.Instr) (attrs ir.Attrs) {
	for _, a := range in.Attachments {
		text := a.Node
		if id, ok := metadataID(text); ok {
			text, _ = t.index.Metadata(int(id))
		}
		switch text = strings.Trim(text, "!{ }"); a.Kind {
		case "!range", "!nonnull", "!noundef", "!dereferenceable":
			attrs = append(attrs, ir.Attr{Name: a.Kind[1:], Arg: text})
		case "!align", "!nofpclass":
			attrs = append(attrs, ir.Attr{Name: a.Kind[1:], Arg: text[strings.IndexByte(text, ' ')+1:]})
		}
	}
	return attrs
}

func metadataID(node string) (mir.MetadataID, bool) {
	n, err := strconv.Atoi(strings.TrimPrefix(node, "!"))
	return mir.MetadataID(n), err == nil
}

// annotate adds to an access what the metadata of in says of it.
func annotate(access *mir.MemOperand, in *ir.Instr) {
	for kind, name := range syntax.MemNotes[:mir.NoAliasAddrSpace] {
		for _, a := range in.Attachments {
			if id, ok := metadataID(a.Node); ok && a.Kind[1:] == name {
				access.Notes = append(access.Notes, mir.MemNote{Kind: mir.MemNoteKind(kind), Node: id})
			}
		}
	}
	for _, a := range in.Attachments {
		if a.Kind == "!invariant.load" && in.Op == ir.Load {
			access.Flags |= mir.Invariant
		} else if a.Kind == "!nontemporal" {
			access.Flags |= mir.NonTemporal
		}
	}
}

// absolute is llvm.abs, whose second argument rules out the least integer.
func (t *translator) absolute(in *ir.Instr) []mir.Reg {
	r := t.reg(in.Args()[0])
	own := t.typeOf(r)
	result := t.Value(gop.Abs, own, mir.Use(r))
	if t.strict && t.immediate(in.Args()[1]) != 0 {
		bits := int(own.ElementBits)
		least := mir.TypedInt{Bits: bits, Value: new(big.Int).Lsh(big.NewInt(-1), uint(bits-1))}
		result = t.unless(t.compare(mir.IntEQ, r, t.splat(t.Value(gop.Constant, own.Element(), mir.Ref(least)), own)), result)
	}
	return []mir.Reg{result}
}

func (t *translator) assume(in *ir.Instr) []mir.Reg {
	if t.strict {
		t.require(t.reg(in.Args()[0]))
	}
	return nil
}
