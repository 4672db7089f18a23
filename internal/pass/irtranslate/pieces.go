package irtranslate

// Both sides of a call on one of LLVM's machines. Package abi cuts each value into
// pieces and says where they go. Bits that it promises are extended by the side that
// gives a value, and asserted by the side that takes it. All others are undefined.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

type inPieces struct {
	*translator
	abi    *abi.Convention
	instrs abi.Instrs
	own    *abi.Call // of the function itself
}

func (t *inPieces) param(of *ir.Type, attrs ir.Attrs) abi.Param {
	if t.parts(of); ir.IsVoid(of) || t.Err != nil {
		return abi.Param{}
	}
	spelled := make([]string, len(attrs))
	for i, attr := range attrs {
		spelled[i] = attr.String()
	}
	p, err := abi.ParseParam(of.String(), spelled)
	if t.check(err); (p.SRet || p.ByVal != nil) && of.Kind != irconst.PointerType {
		t.fail("only a pointer can be sret or byval, and not %s", of)
	}
	return p
}

func (t *inPieces) check(err error) {
	if err != nil {
		t.refuse("this signature: %v", err)
	}
}

// assign places a call, or returns nil. prefix has its convention and the attributes of its result.
func (t *inPieces) assign(signature *ir.Type, prefix ir.Attrs, values []ir.Value, attrs []ir.Attrs) *abi.Call {
	s := abi.Signature{Result: t.param(signature.Elem, prefix), Variadic: signature.Variadic, Fast: prefix.Has("fastcc")}
	for _, attr := range prefix {
		if name := attr.Name; name != "ccc" && name != "fastcc" && (strings.HasSuffix(name, "cc") || strings.Contains(name, "_pcs") || strings.Contains(name, "_preservemost")) {
			t.refuse("the calling convention %s", attr)
		}
	}
	var params []abi.Param
	for i, v := range values {
		params = append(params, t.param(ir.TypeOf(v), attrs[i]))
	}
	if s.Params = params[:min(len(signature.Fields), len(params))]; t.Err != nil {
		return nil
	}
	call, err := t.abi.Assign(s)
	for i := len(s.Params); i < len(params) && err == nil; i++ {
		var v abi.Value
		v, err = call.Append(params[i])
		call.Arguments = append(call.Arguments, v)
	}
	if t.check(err); err != nil {
		return nil
	}
	return call
}

// bitsOf returns r as an integer.
func (t *translator) bitsOf(r mir.Reg) mir.Reg {
	have := t.typeOf(r)
	if have.Kind == mir.PointerType {
		have = withElement(have, t.Word())
		r = t.Value(gop.PtrToInt, have, mir.Use(r))
	}
	return t.cast(r, mir.Scalar(have.Bits()))
}

// fromBits is the inverse of bitsOf.
func (t *translator) fromBits(r mir.Reg, want mir.Type) mir.Reg {
	if want.Kind == mir.PointerType {
		return t.Value(gop.IntToPtr, want, mir.Use(t.cast(r, withElement(want, t.Word()))))
	}
	return t.cast(r, want)
}

func (t *translator) extract(r mir.Reg, start, bits int) mir.Reg {
	if start == 0 {
		return t.resize(r, bits, "")
	}
	return t.Value(gop.Extract, mir.Scalar(bits), mir.Use(r), mir.Imm(int64(start)))
}

// byPlace groups the pieces that share a register or slot.
func byPlace(pieces []abi.Piece) (groups [][]abi.Piece) {
	for len(pieces) > 0 {
		n := 1
		for n < len(pieces) && pieces[n].Place == pieces[0].Place {
			n++
		}
		groups, pieces = append(groups, pieces[:n]), pieces[n:]
	}
	return groups
}

// A filling is what goes to a place.
type filling struct {
	abi.Place
	value mir.Reg
}

// cut returns what goes where, of a value with a register for each field.
func (t *inPieces) cut(pieces []abi.Piece, fields []mir.Reg) (fillings []filling) {
	bits := make([]mir.Reg, len(fields))
	for _, group := range byPlace(pieces) {
		place, field := group[0].Place, group[0].Field
		if size := t.typeOf(fields[field]).Bits(); group[0].Bits == size && place.Size == size {
			fillings = append(fillings, filling{place, fields[field]})
			continue
		} else if bits[field] == mir.NoReg {
			bits[field] = t.bitsOf(fields[field])
		}
		var lanes []mir.Operand
		for _, p := range group {
			lane := t.extend(t.extract(bits[field], p.Start, p.Bits), p)
			lanes = append(lanes, mir.Use(t.resize(lane, place.Size/len(group), gop.AnyExt)))
		}
		fillings = append(fillings, filling{place, t.merge(lanes)})
	}
	return fillings
}

func (t *inPieces) extend(r mir.Reg, p abi.Piece) mir.Reg {
	switch p.Extension {
	case abi.Sign:
		return t.resize(r, p.Extended, gop.SExt)
	case abi.Ones:
		wide := mir.Scalar(p.Extended)
		return t.Value(gop.Or, wide, mir.Use(t.resize(r, p.Extended, gop.ZExt)), mir.Use(t.Constant(wide, -1<<p.Bits)))
	}
	return t.resize(r, p.Extended, gop.ZExt)
}

// merge joins integers of one width, the low one first.
func (t *translator) merge(parts []mir.Operand) mir.Reg {
	if len(parts) == 1 {
		return parts[0].Reg
	}
	return t.Value(gop.MergeValues, mir.Scalar(len(parts)*t.typeOf(parts[0].Reg).Bits()), parts...)
}

// A fetcher returns what a place holds, as a type of its size.
type fetcher func(abi.Place, mir.Type) mir.Reg

// gather is the inverse of cut. The pieces of a field are of one width, but for its last.
func (t *inPieces) gather(pieces []abi.Piece, types []part, fetch fetcher) []mir.Reg {
	fields, found := make([]mir.Reg, len(types)), make([][]mir.Operand, len(types))
	for _, group := range byPlace(pieces) {
		place, field := group[0].Place, group[0].Field
		if want := types[field].Type; group[0].Bits == want.Bits() && place.Size == want.Bits() {
			fields[field] = fetch(place, want)
			continue
		}
		whole := fetch(place, mir.Scalar(place.Size))
		for _, p := range group {
			r := t.extract(whole, p.At, p.Extended)
			if opcode := map[abi.Extension]gop.Op{abi.Sign: gop.AssertSExt, abi.Zero: gop.AssertZExt}[p.Extension]; opcode != "" && p.Extended > p.Bits {
				r = t.Value(opcode, t.typeOf(r), mir.Use(r), mir.Imm(int64(p.Bits)))
			}
			if r = t.resize(r, p.Bits, ""); len(found[field]) > 0 {
				r = t.resize(r, t.typeOf(found[field][0].Reg).Bits(), gop.AnyExt)
			}
			found[field] = append(found[field], mir.Use(r))
		}
	}
	for i, parts := range found {
		if parts != nil {
			fields[i] = t.fromBits(t.resize(t.merge(parts), types[i].Bits(), ""), types[i].Type)
		}
	}
	return fields
}

// behind reads places from the memory that a value's pointer leads to.
func (t *inPieces) behind(pointer mir.Reg) fetcher {
	return func(at abi.Place, as mir.Type) mir.Reg {
		return t.Load(as, t.within(pointer, at.Offset), mir.MemOperand{BaseAlign: 1})
	}
}

func (t *inPieces) storeBehind(pointer mir.Reg, fillings []filling) {
	for _, f := range fillings {
		t.Store(f.value, t.within(pointer, f.Offset), mir.MemOperand{BaseAlign: 1})
	}
}

func (t *inPieces) receiveArguments() {
	values, attrs := make([]ir.Value, len(t.function.Params)), make([]ir.Attrs, len(t.function.Params))
	for i, p := range t.function.Params {
		values[i], attrs[i] = p, p.Attrs
	}
	if t.own = t.assign(t.function.Signature(), t.function.Prefix, values, attrs); t.own == nil {
		return
	} else if pointer := t.own.Result.Pointer; pointer != nil {
		t.resultAddress = t.receive(pointer.Place, t.Pointer())
	}
	for i, p := range t.function.Params {
		var regs []mir.Reg
		switch v := t.own.Arguments[i]; {
		case v.OnStack:
			t.slots[p] = t.fixedSlot(v.Offset, max(v.Size, 1))
			t.slots[p].object.Aliased = true
			continue
		case p.Attrs.Has("byval"):
			regs = []mir.Reg{t.receive(v.Pointer.Place, t.Pointer())}
		case v.Pointer != nil:
			regs = t.gather(v.Pieces, t.parts(p.Type), t.behind(t.receive(v.Pointer.Place, t.Pointer())))
		default:
			regs = t.gather(v.Pieces, t.parts(p.Type), t.receive)
		}
		if t.define(p, t.promised(regs, p.Type, p.Attrs.Without("noundef"))); p.Attrs.Has("sret") && t.resultAddress == mir.NoReg {
			t.resultAddress = t.reg(p)
		}
	}
	if t.function.Variadic {
		t.receiveUnnamed()
	}
}

// receiveUnnamed keeps for G_VASTART the registers that may hold arguments.
func (t *inPieces) receiveUnnamed() {
	saved, _ := t.own.SavedRegisters()
	for _, s := range saved {
		t.Block.LiveIns = append(t.Block.LiveIns, mir.LiveIn{Reg: s.Reg, Lanes: mir.AllLanes})
	}
	regs, word := t.own.RegistersBelow(), t.Word().Bytes()
	if regs == nil {
		return
	}
	area := t.fixedSlot(-int64(len(regs)*word), uint64(len(regs)*word))
	area.object.Aliased = true
	for i, r := range regs {
		access := mir.MemOperand{Base: area.object, Offset: int64(i * word), BaseAlign: area.align}
		t.Store(t.liveIn(r, t.Word()), t.Offset(t.addressOf(area), access.Offset), access)
	}
}

// alignAt returns the alignment of what lies offset bytes from the stack pointer at a call.
func (t *inPieces) alignAt(offset int64) uint64 {
	both := uint64(offset) | t.F.Target.StackAlignment()
	return both & -both
}

func (t *inPieces) fixedSlot(offset int64, size uint64) slot {
	return slot{t.F.Frame.NewFixedObject(mir.DefaultObject, offset, size, t.alignAt(offset)), t.alignAt(offset)}
}

func (t *inPieces) receive(at abi.Place, as mir.Type) mir.Reg {
	if !at.InMemory {
		return t.liveIn(at.Reg, as)
	}
	s := t.fixedSlot(at.Offset, uint64(as.Bytes()))
	s.object.Immutable = true
	return t.Load(as, t.addressOf(s), mir.MemOperand{Base: s.object, BaseAlign: s.align})
}

func (t *inPieces) leave(value []ir.Value) {
	var fillings []filling
	if len(value) > 0 {
		fillings = t.cut(t.own.Result.Pieces, t.promised(t.regs(value[0]), t.function.Result, t.function.Prefix))
	}
	if t.own.Result.Pointer != nil {
		t.storeBehind(t.resultAddress, fillings)
		fillings = nil
	}
	if t.own.PointerReg != mir.NoReg && len(fillings) == 0 {
		fillings = []filling{{abi.Place{Reg: t.own.PointerReg}, t.resultAddress}}
	}
	t.handOver(t.instrs.Return(), fillings)
}

// handOver fills the registers among the places, and adds a call or return that uses them.
func (t *inPieces) handOver(in *mir.Instr, fillings []filling) {
	for _, f := range fillings {
		if f.Reg != mir.NoReg {
			t.Copy(f.Reg, f.value)
			in.Add(mir.Use(f.Reg).With(mir.Implicit))
		}
	}
	t.Add(in)
}

func (t *inPieces) call(callee mir.Operand, site callSite) []mir.Reg {
	placed := t.assign(site.Signature, site.result, site.Args(), site.arguments)
	if placed == nil {
		return nil
	}
	fillings, resultSlot := t.outgoing(site, placed), slot{}
	if v := placed.Result; v.Pointer != nil {
		resultSlot = t.newSlot(v.Size, v.Align)
		fillings = slices.Insert(fillings, 0, filling{v.Pointer.Place, t.addressOf(resultSlot)})
	}
	if callee.IsReg() {
		target := t.F.NewVReg(t.instrs.CalleeClass)
		t.Copy(target, callee.Reg)
		callee = mir.Use(target)
	}
	t.F.Frame.HasCalls, t.F.Frame.AdjustsStack = true, true
	t.Add(t.instrs.Open(placed.StackSize))
	t.fillStack(site, placed, fillings)
	call := t.instrs.Call(callee)
	t.handOver(call, fillings)
	fetch := func(at abi.Place, as mir.Type) mir.Reg {
		call.Add(mir.Def(at.Reg).With(mir.Implicit))
		return t.Read(at.Reg, as)
	}
	if t.Add(t.instrs.Close(placed.StackSize)); placed.Result.Pointer != nil {
		fetch = t.behind(t.addressOf(resultSlot))
	}
	result := t.promised(t.gather(placed.Result.Pieces, t.parts(site.Type), fetch), site.Type, site.result)
	t.requireReturned(site, result)
	return result
}

// outgoing returns what goes to the registers and stack slots of a call's arguments.
func (t *inPieces) outgoing(site callSite, placed *abi.Call) (fillings []filling) {
	for i, argument := range site.Args() {
		v, attrs := placed.Arguments[i], site.arguments[i]
		switch {
		case v.OnStack:
		case attrs.Has("byval"):
			copied := t.copyToFrame(t.reg(argument), memoryAt(argument, attrs.Align()), v.Size, v.Align)
			fillings = append(fillings, filling{v.Pointer.Place, t.addressOf(copied)})
		case v.Pointer != nil:
			address := t.addressOf(t.newSlot(v.Size, v.Align))
			t.storeBehind(address, t.cut(v.Pieces, t.regs(argument)))
			fillings = append(fillings, filling{v.Pointer.Place, address})
		default:
			fillings = append(fillings, t.cut(v.Pieces, t.promised(t.regs(argument), ir.TypeOf(argument), attrs))...)
		}
	}
	if placed.CountReg != mir.NoReg {
		fillings = append(fillings, filling{abi.Place{Reg: placed.CountReg}, t.Constant(mir.Scalar(8), int64(placed.Count))})
	}
	return fillings
}

func (t *inPieces) fillStack(site callSite, placed *abi.Call, fillings []filling) {
	if placed.StackSize == 0 {
		return
	}
	stack := t.Read(t.instrs.Stack, t.Pointer())
	at := func(offset int64) (mir.Reg, mir.MemOperand) {
		return t.Offset(stack, offset), mir.MemOperand{Base: mir.StackRegion, Offset: offset, BaseAlign: t.alignAt(0)}
	}
	if t.strict { // or an earlier call's arguments would show between these
		address, access := at(0)
		t.bulk(gop.MemSet, address, t.Value(gop.ImplicitDef, mir.Scalar(8)), t.Constant(t.Word(), placed.StackSize), access)
	}
	for i, v := range placed.Arguments {
		if from := site.Args()[i]; v.OnStack && v.Size > 0 {
			address, access := at(v.Offset)
			t.bulk(gop.MemCpy, address, t.reg(from), t.Constant(t.Word(), int64(v.Size)), access, memoryAt(from, cmp.Or(site.arguments[i].Align(), v.Align)))
		}
	}
	for _, f := range fillings {
		if f.InMemory {
			address, access := at(f.Offset)
			t.Store(f.value, address, access)
		}
	}
}

func (t *inPieces) listBytes() int { return t.abi.ListBytes() }

func (t *inPieces) nextArgument(list mir.Reg, of *ir.Type) []mir.Reg {
	as, word := t.simpleType(of), t.Word().Bytes()
	if t.listBytes() != word || as.Bytes() > 2*word {
		t.refuse("'va_arg' of %s on %s", of, t.F.Target.Triple())
	}
	return []mir.Reg{t.Value(gop.VAArg, as, mir.Use(list), mir.Imm(int64(min(t.module.AlignOf(of), t.alignAt(0)))))}
}
