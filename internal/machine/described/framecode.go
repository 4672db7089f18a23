package described

// The sequences of frame code. In each, nil stands for an instruction that is lacking.

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// stackStep returns what a push or a pop of r accesses, and how it moves the stack
// pointer: by Sub or by Add.
func (fr *frame) stackStep(op meaning.Op, r mir.Reg) (word *meaning.Expr, step meaning.Statement) {
	sp := &meaning.Expr{Op: meaning.Register, Name: fr.Stack.Pointer}
	step = meaning.Statement{To: sp, Value: meaning.New(op, sp, meaning.Constant(fr.bytesIn(r)))}
	if op == meaning.Sub {
		sp = step.Value
	}
	return &meaning.Expr{Op: meaning.Memory, N: fr.bytesIn(r), Args: []*meaning.Expr{sp}}, step
}

func (fr *frame) push(r mir.Reg) []*mir.Instr {
	word, step := fr.stackStep(meaning.Sub, r)
	if in := fr.doingAll(meaning.Statements{{To: word, Value: operand(0)}, step}, mir.Use(r)); in != nil {
		return []*mir.Instr{in}
	}
	return append(fr.offsetBy(fr.sp, fr.sp, -fr.bytesIn(r)), fr.atTop(mir.Use(r)))
}

func (fr *frame) pop(r mir.Reg) []*mir.Instr {
	word, step := fr.stackStep(meaning.Add, r)
	if in := fr.doingAll(meaning.Statements{{To: operand(0), Value: word}, step}, mir.Def(r)); in != nil {
		return []*mir.Instr{in}
	}
	return append([]*mir.Instr{fr.atTop(mir.Def(r))}, fr.offsetBy(fr.sp, fr.sp, fr.bytesIn(r))...)
}

func (fr *frame) atTop(reg mir.Operand) *mir.Instr {
	return fr.transfer(reg, fr.MinimalClass(reg.Reg), []mir.Operand{mir.Use(fr.sp), mir.Imm(0)}, fr.bitsIn(reg.Reg))
}

// offsetBy returns what sets to to from plus n. An n that fits no instruction is
// built in to itself, or else in the scratch register, or else added in pieces.
func (fr *frame) offsetBy(to, from mir.Reg, n int64) []*mir.Instr {
	switch {
	case n == 0 && to == from:
		return nil
	case n == 0:
		return []*mir.Instr{fr.move(to, mir.Use(from))}
	}
	if in := fr.addNumber(to, from, n); in != nil {
		return []*mir.Instr{in}
	}
	temporary := to
	if to == from && fr.Stack.Scratch != "" {
		temporary = fr.R(fr.Stack.Scratch)
	}
	if sum := fr.binary(meaning.Add, to, mir.Use(temporary), mir.Use(from)); sum != nil && temporary != from {
		if number := fr.number(temporary, n); !slices.Contains(number, nil) {
			return append(number, sum)
		}
	}
	const maxPieces = 1 << 12
	piece := n
	for step := int64(1) << 15; step >= fr.WordBytes() && fr.addNumber(to, to, piece) == nil; step /= 2 {
		piece = step * int64(cmp.Compare(n, 0))
	}
	if fr.addNumber(to, to, piece) == nil || n/piece > maxPieces {
		return []*mir.Instr{nil}
	}
	code := fr.offsetBy(to, from, 0)
	for range n / piece {
		code = append(code, fr.addNumber(to, to, piece))
	}
	if n%piece != 0 {
		code = append(code, fr.addNumber(to, to, n%piece))
	}
	return code
}

func (fr *frame) addNumber(to, from mir.Reg, n int64) *mir.Instr {
	return cmp.Or(fr.binary(meaning.Add, to, mir.Use(from), mir.Imm(n)), fr.binary(meaning.Sub, to, mir.Use(from), mir.Imm(-n)))
}

// number returns what sets r to n: a move of its high bits, and a doubling for each other.
func (fr *frame) number(r mir.Reg, n int64) []*mir.Instr {
	if in := fr.move(r, mir.Imm(n)); in != nil || n == 0 || n == -1 {
		return []*mir.Instr{in}
	}
	code := append(fr.number(r, n>>1), fr.binary(meaning.Add, r, mir.Use(r), mir.Use(r)))
	if n&1 != 0 {
		code = append(code, fr.addNumber(r, r, 1))
	}
	return code
}

// Resolve puts the base register in the place of the frame index, with any opcode of
// the same meaning that takes it and the offset. Failing that, it computes the address first.
func (fr *frame) Resolve(use backend.FrameUse) error {
	in, i := use.Instr, use.Operand
	v := fr.VariantOf(in)
	if v == nil {
		return fr.f.Unsupportedf(in.Pos, "prologepilog does not support a frame index in %s", in.Op.Name)
	}
	base, offset := fr.Locate(in.Operands[i].StackObject())
	hasOffset := AddsOffset(v, i) && in.Operands[i+1].IsImm()
	if hasOffset {
		offset += in.Operands[i+1].Imm
	}
	if (hasOffset || offset == 0) && fr.rebase(in, v, i, base, offset, hasOffset) {
		return fr.err
	}
	if hasOffset && len(v.Does) == 1 && v.Does[0].Value.Op == meaning.Add && v.Operands[0].IsDef && len(v.Operands) == 3 && v.Writes == nil {
		fr.add(backend.CursorAt(in.Block(), in), 0, fr.offsetBy(in.Operands[0].Reg, base, offset))
		in.Erase()
		return fr.err
	}
	address := fr.temporary(use)
	if address == mir.NoReg {
		if address = fr.borrow(in, i); base == fr.sp && address != mir.NoReg {
			offset += fr.WordBytes()
		}
	}
	if address == mir.NoReg || !fr.rebase(in, v, i, address, 0, hasOffset) {
		return fr.f.Unsupportedf(in.Pos, "%s cannot reach %s, at %d bytes from %s, and no register is free for its address",
			in.Op.Name, in.Operands[i].StackObject(), offset, fr.f.RegName(base))
	}
	fr.add(backend.CursorAt(in.Block(), in), 0, fr.offsetBy(address, base, offset))
	return fr.err
}

// AddsOffset reports whether v uses operand i only by adding the next to it.
func AddsOffset(v *Variant, i int) bool {
	sums := 0
	v.Does.WalkReads(func(e *meaning.Expr) {
		if base, ok := baseOf(v, e); ok && base == i {
			sums++
		}
	})
	return sums > 0 && sums == mentions(v, i) && sums == mentions(v, i+1)
}

func (fr *frame) rebase(in *mir.Instr, v *Variant, i int, base mir.Reg, offset int64, hasOffset bool) bool {
	operands := slices.Clone(in.Operands[:len(v.Operands)])
	if operands[i] = mir.Use(base); hasOffset {
		operands[i+1] = mir.Imm(offset)
	}
	for _, twin := range fr.byMeaning[v.Meaning] {
		if len(twin.Operands) == len(operands) && holdings(twin) == holdings(v) && fr.takes(twin, operands) {
			implicit := in.Operands[len(operands):]
			in.Op, in.Operands = fr.Opcode(twin.Name), nil
			in.Add(append(operands, implicit...)...)
			return true
		}
	}
	return false
}

// temporary returns a register that may hold an address just before the instruction.
func (fr *frame) temporary(use backend.FrameUse) mir.Reg {
	isRead := func(r mir.Reg) bool {
		return slices.ContainsFunc(use.Instr.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsUse() })
	}
	if scratch, ok := fr.Reg(fr.Stack.Scratch); ok && !isRead(scratch) {
		return scratch
	}
	if result := &use.Instr.Operands[0]; result.IsDef() && fr.General().Contains(result.Reg) && !isRead(result.Reg) {
		return result.Reg
	}
	free, _ := use.Free(use.Instr, fr.General())
	return free
}

// borrow frees a register for the frame index at operand i, by pushing it before in and
// popping it after. It returns NoReg if in would notice that the stack pointer has moved.
func (fr *frame) borrow(in *mir.Instr, i int) mir.Reg {
	for j, o := range in.Operands {
		if o.Reg == fr.sp || j != i && o.StackObject() != nil {
			return mir.NoReg
		}
	}
	if in.Has(targets.Call|targets.Terminator) || in.Flags&mir.Bundled != 0 || in.Next() != nil && in.Next().Flags&mir.Bundled != 0 {
		return mir.NoReg
	}
	for _, r := range fr.AllocationOrder(fr.General()) {
		if r == fr.sp || r == fr.fp || slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r }) {
			continue
		}
		fr.add(backend.CursorAt(in.Block(), in), 0, fr.push(r))
		fr.add(backend.Cursor{Block: in.Block(), Before: in.Next()}, 0, fr.pop(r))
		return r
	}
	return mir.NoReg
}
