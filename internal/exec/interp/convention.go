package interp

// The interpreter is the caller of the outermost function, and the callee of a library routine.

import (
	"math/big"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/mir"
)

func (t *thread) start(source *mir.Function, call Call) {
	t.resetRegisters()
	if call.Manner == Bare {
		t.supplyArguments(t.functionOf(source))
		t.callFromOutside(source, nil)
		return
	}
	s, declared := t.signatureFor(source, call)
	arguments := make([][]micro.Cell, len(s.Params))
	for i, p := range s.Params {
		if call.Manner == ByConvention {
			arguments[i] = t.argumentBits(call.Arguments[i], p)
		}
	}
	if call.Manner == AsProgram {
		copy(arguments, t.programArguments())
	}
	f := t.functionOf(source)
	placed, result := t.callWith(source, s, len(s.Params)-t.unnamed(source, s), arguments, func() { t.supplyArguments(f) })
	if v := placed.Result; len(v.Fields) == 0 || !declared && !f.ReturnsValue && (t.Described == nil || result[0].Marks&micro.Empty != 0) {
		return
	} else if r := v.Pieces[0].Reg; result[0].Marks&micro.Empty != 0 {
		t.failToRead(source.RegName(r), result[0])
	}
	if call.Manner == AsProgram && result[0].Undefined == micro.Ones(placed.Result.Fields[0].Bits) { // as from a main that has no return value
		return
	}
	for _, limb := range result {
		t.need(limb, "the result")
	}
	field := placed.Result.Fields[0]
	t.result.value, t.result.isFloat = arith.Number{Bits: field.Bits, Value: micro.Big(result)}, field.Type.Kind == irconst.FloatType
	t.result.Value = micro.Signed(result[0].Bits, min(field.Bits, 64))
	t.result.Status = int(t.result.Value)
}

func (t *thread) unnamed(source *mir.Function, s abi.Signature) int {
	if !s.Variadic {
		return 0
	}
	return len(s.Params) - len(lower.Declaration(t.module, source.Name).Params())
}

// programArguments returns argc, argv and an empty environment.
func (t *thread) programArguments() [][]micro.Cell {
	const name = "a.out\x00"
	word := uint64(t.Word / 8)
	list := t.reserve(2*word+uint64(len(name)), word)
	t.Store(list, int(word), list+2*word)
	t.Store(list+word, int(word), 0)
	for i := range len(name) {
		t.Store(list+2*word+uint64(i), 1, uint64(name[i]))
	}
	return [][]micro.Cell{{{Bits: 1}}, {{Bits: list}}, {{Bits: list + word}}}
}

// reserve takes room on the stack.
func (t *thread) reserve(size, align uint64) uint64 {
	t.setStack((t.stackPointer()-size)&^(max(align, 1)-1), 0)
	return t.stackPointer()
}

// signatureFor returns a signature with a parameter for each argument, and whether the IR gave it.
func (t *thread) signatureFor(f *mir.Function, call Call) (abi.Signature, bool) {
	word := abi.Param{Type: abi.Integer(t.Word)}
	s, ir := abi.Signature{Result: word}, lower.Declaration(t.module, f.Name)
	if ir != nil {
		var err error
		if s, err = abi.SignatureOf(ir); err != nil {
			t.refuseCall(f, err.Error())
		}
		for _, p := range append(s.Params[:len(s.Params):len(s.Params)], s.Result) {
			if p.ByVal != nil {
				t.refuseCall(f, "a byval parameter is not handled")
			} else if p.Type != nil && p.Type.Kind != irconst.IntType && p.Type.Kind != irconst.FloatType && p.Type.Kind != irconst.PointerType {
				t.refuseCall(f, "the type "+p.Type.String()+" is not handled")
			}
		}
	} else if bits := t.returnedBits(f); bits > 0 {
		s.Result.Type = abi.Integer(bits)
	}
	if call.Manner == AsProgram {
		return s, ir != nil
	} else if n := len(call.Arguments); n < len(s.Params) || n > len(s.Params) && !s.Variadic && ir != nil {
		t.stop(Refused, "'%s' takes %d arguments, but the call gives %d", f.Name, len(s.Params), n)
	}
	for _, a := range call.Arguments[len(s.Params):] {
		if s.Params = append(s.Params, word); a.IsFloat && (s.Variadic || t.Described == nil) {
			s.Params[len(s.Params)-1].Type = abi.Float(irconst.Double)
		}
	}
	return s, ir != nil
}

// returnedBits returns the width of the first register that a return of f uses, if that is less than a word.
func (t *thread) returnedBits(f *mir.Function) int {
	for _, exit := range t.functionOf(f).Exits {
		if len(exit) > 0 && exit[0].Value.Bits() < t.Word {
			return exit[0].Value.Bits()
		}
	}
	return 0
}

func (t *thread) refuseCall(f *mir.Function, why string) {
	t.result.End = Refused
	panic(stop{f.Unsupportedf(mir.NoPos, "'%s' cannot be called from outside: %s", f.Name, why)})
}

func (t *thread) argumentBits(a Argument, p abi.Param) []micro.Cell {
	bits, isFloat := int(p.Type.PrimitiveBits()), p.Type.Kind == irconst.FloatType
	if p.Type.Kind == irconst.PointerType {
		bits = t.Word
	}
	n := big.NewInt(a.Int)
	switch {
	case a.Global != "":
		address, err := t.Address(mir.Global{Name: a.Global})
		if err != nil {
			t.stop(Refused, "%v", err)
		}
		n.SetUint64(address)
	case isFloat && !arith.IsFloat(bits):
		t.stop(Refused, "a parameter of type %s is not handled", p.Type)
	case a.IsFloat && isFloat:
		n = arith.FromFloat64(a.Float, bits).Value
	case isFloat:
		n = arith.FromFloat(new(big.Float).SetInt64(a.Int), bits).Value
	case a.IsFloat:
		t.stop(Refused, "%v is passed for a parameter that is not floating-point", a.Float)
	case bits < 64 && uint64(a.Int) > micro.Ones(bits) && micro.Signed(uint64(a.Int), bits) != a.Int:
		t.stop(Refused, "the argument %d does not fit in %d bits", a.Int, bits)
	}
	return micro.Limbs(n, bits)
}

// assign places a call whose first parameters are named.
func (t *thread) assign(f *mir.Function, s abi.Signature, named int) *abi.Call {
	all := s.Params
	s.Params = all[:named]
	call, err := t.conventionOf(f).Assign(s)
	for i := named; i < len(all) && err == nil; i++ {
		var v abi.Value
		v, err = call.Append(all[i])
		call.Arguments = append(call.Arguments[:i], v)
	}
	if err != nil {
		t.refuseCall(f, err.Error())
	}
	return call
}

// callWith calls f by its convention, and returns the result. prepare is called once the arguments are in place.
func (t *thread) callWith(f *mir.Function, s abi.Signature, named int, arguments [][]micro.Cell, prepare func()) (*abi.Call, []micro.Cell) {
	call, before := t.assign(f, s, named), t.stackPointer()
	indirect := make([]uint64, len(arguments)+1)
	values := append(call.Arguments[:len(arguments):len(arguments)], call.Result)
	for i, v := range values {
		if v.Pointer != nil {
			indirect[i] = t.reserve(memory.AlignUp(v.Size, 8), max(v.Align, 8))
		}
	}
	sp := t.reserve(uint64(call.StackSize), max(f.Target.StackAlignment(), uint64(t.Word/8)))
	for i, v := range values {
		base := sp
		if v.Pointer != nil {
			base = indirect[i]
			t.putPiece(*v.Pointer, sp, []micro.Cell{{Bits: base}})
		}
		for k := 0; i < len(arguments) && k < len(v.Pieces); k++ {
			t.putPiece(v.Pieces[k], base, arguments[i])
		}
	}
	if call.CountReg != mir.NoReg {
		t.register(call.CountReg).Write(t.cells, t.Slots, []micro.Cell{{Bits: uint64(call.Count)}})
	}
	var results []micro.Named
	for _, p := range call.Result.Pieces {
		if p.Reg != mir.NoReg {
			results = append(results, micro.Named{Reg: p.Reg, Value: t.register(p.Reg)})
		}
		if t.renamed(p.Reg) != mir.NoReg { // to see whether the function uses this name
			t.cells[t.register(p.Reg)[0].Slot] = micro.Emptied(0, 0)
		}
	}
	prepare()
	t.callFromOutside(f, results)
	for i, p := range call.Result.Pieces {
		if late := t.renamed(p.Reg); late != mir.NoReg && t.register(p.Reg).Read(t.cells)[0].Marks&micro.Empty != 0 {
			call.Result.Pieces[i].Reg = late
		}
	}
	result := t.getPieces(call.Result, indirect[len(arguments)])
	t.setStack(before, 0)
	return call, result
}

// renamed returns the register that has a result in r's stead after some late pass, or NoReg.
func (t *thread) renamed(r mir.Reg) mir.Reg {
	if name, ok := t.Facts.Renamed[t.Target.RegName(r)]; ok {
		late, _ := t.Target.Reg(name)
		return late
	}
	return mir.NoReg
}

// putPiece writes some bits of a scalar. On a described machine, the rest of a word has their sign.
func (t *thread) putPiece(p abi.Piece, base uint64, scalar []micro.Cell) {
	var limbs []micro.Cell
	for at := 0; at < p.Size; at += 64 {
		n, left := min(p.Size-at, 64), max(p.Bits-at, 0)
		c := micro.BitsOf(scalar, p.Start+at, max(min(n, left), 1)).Cut(min(n, left))
		extension, promised := p.Extension, micro.Ones(max(p.Extended-at, 0))
		if t.Described != nil && extension == abi.Any {
			extension, promised = []abi.Extension{abi.Sign, abi.Zero}[micro.Truth(p.Bits == 1)], micro.Ones(64)
		}
		if top := micro.BitsOf(scalar, p.Start+p.Bits-1, 1); extension == abi.Sign {
			c.Bits, c.Undefined = c.Bits|-top.Bits&^micro.Ones(left), c.Undefined|-top.Undefined&^micro.Ones(left)
		} else if extension == abi.Ones {
			c.Bits |= ^micro.Ones(left)
		}
		c.Undefined |= ^promised
		limbs = append(limbs, c.Cut(n))
	}
	if p.Reg != mir.NoReg {
		place := t.register(p.Reg)
		place.ZExt(min(place.Bits(), p.Size)).Write(t.cells, t.Slots, limbs)
	}
	for i := 0; p.InMemory && i < len(limbs); i++ {
		t.put(base+uint64(p.Offset)+8*uint64(i), uint64(min(p.Size-64*i, 64)/8), limbs[i])
	}
}

// getPieces reads a scalar.
func (t *thread) getPieces(v abi.Value, base uint64) []micro.Cell {
	cells, whole := []micro.Cell{{}}, micro.Value(nil)
	for _, p := range v.Pieces {
		var limbs []micro.Cell
		if !p.InMemory {
			limbs = t.register(p.Reg).Read(t.cells)
		}
		for at := 0; p.InMemory && at < p.Size && at < p.At+p.Bits; at += 64 {
			limbs = append(limbs, t.get(base+uint64(p.Offset)+uint64(at/8), uint64(min(p.Size-at, 64)/8)))
		}
		var part micro.Value
		for _, limb := range limbs {
			part, cells = append(part, micro.Field{Slot: micro.Slot(len(cells)), Bits: 64}), append(cells, limb)
		}
		whole = whole.ZExt(max(whole.Bits(), p.Start+p.Bits)).Splice(p.Start, part.Slice(p.At, p.Bits))
	}
	return whole.Read(cells)
}
