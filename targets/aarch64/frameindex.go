package aarch64

import (
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A baseChoice says how to choose between two registers that both reach an object.
type baseChoice uint8

const (
	nearestBase   baseChoice = iota
	encodableBase            // the nearest, but not $fp if no load could encode the offset
	framePointerBase
)

func (a *aapcsFrame) Locate(o *mir.StackObject) (base mir.Reg, offset int64) {
	return a.locate(o, nearestBase)
}

func (a *aapcsFrame) locate(o *mir.StackObject, choice baseChoice) (base mir.Reg, offset int64) {
	fromFP, fromSP := o.Offset+a.saveSize-a.recordOffset, o.Offset+a.size()
	var useFP bool
	switch {
	case !a.framePointer:
	case a.realigns || o.Fixed: // padding of unknown size lies between the saves and the locals
		useFP = o.Fixed || o.Offset >= -a.saveSize
	case fromFP >= 0 || a.allocas && !a.basePointer:
		useFP = true
	default:
		useFP = choice == framePointerBase || fromSP > -fromFP && (choice == nearestBase || fromFP >= -shortReach-1)
	}
	switch {
	case useFP:
		return a.fp, fromFP
	case a.basePointer:
		return a.bp, fromSP
	}
	return a.sp, fromSP
}

// anyReach is the largest offset that is left in an instruction whose range is not known.
// SVE's loads and stores have the narrowest field, from -8 to 7.
const anyReach = 7

func isAddition(in *mir.Instr) bool { return in.Op.Name == "ADDXri" || in.Op.Name == "ADDSXri" }

func (a *aapcsFrame) Resolve(use backend.FrameUse) error {
	in, address := use.Instr, use.Instr.Operands[use.Operand:]
	object := address[0].StackObject()
	hasOffset := len(address) > 1 && address[1].IsImm()
	if (in.Is(targets.StackMap) || in.Is(targets.PatchPoint)) && hasOffset {
		base, offset := a.locate(object, framePointerBase)
		address[0], address[1].Imm = mir.Use(base), address[1].Imm+offset
		return nil
	}
	base, offset := a.locate(object, encodableBase)
	if far := max(offset, -offset); far > 2*maxFrameSize || hasOffset && max(address[1].Imm, -address[1].Imm) > maxFrameSize {
		return a.f.Unsupportedf(in.Pos, "prologepilog does not support an offset beyond 64 GiB on AArch64")
	}
	shape, isAccess := accessOf(in.Op)
	switch {
	case isAddition(in) && use.Operand == 1 && hasOffset:
		return a.resolveAddition(use, base, offset+address[1].Imm<<(address[2].Imm&addendBits))
	case !in.IsInlineAsm() && !a.isAddress(in, use.Operand):
		return a.f.Errorf(address[0].Pos, "%s is not the base of an address here", object).
			WithFix("put its address in a register with ADDXri %s, 0, 0", object)
	case isAccess && hasOffset:
		if offset = a.absorb(in, shape, offset); offset == 0 {
			address[0] = mir.Use(base)
			return nil
		}
	case hasOffset && !in.IsInlineAsm() && (address[1].Imm < 0 || address[1].Imm > anyReach):
		return a.f.Unsupportedf(address[1].Pos, "prologepilog does not support an offset of %d from a frame index in %s", address[1].Imm, in.Op.Name).
			WithFix("put the address in a register with ADDXri %s, 0, 0", object)
	}
	spare, err := use.Borrow(in, a.Class("gpr64"))
	if err != nil {
		return err
	}
	emitter{a, backend.CursorAt(in.Block(), in), 0}.add(spare, base, offset)
	address[0] = mir.Use(spare).With(mir.Killed)
	return nil
}

// isAddress reports whether operand i of in is a base that is not written back.
func (a *aapcsFrame) isAddress(in *mir.Instr, i int) bool {
	class := a.OperandClass(in.Op, i)
	return class != nil && class.Contains(a.sp) && in.Op.Operands[i].TiedTo < 0 && !in.Has(targets.Terminator)
}

// absorb moves as much of offset as fits into the load or store in, and returns the rest.
func (a *aapcsFrame) absorb(in *mir.Instr, shape access, offset int64) (rest int64) {
	immediate := &in.Operands[shape.offset]
	offset += immediate.Imm * shape.scale
	if name, isScaled := strings.CutSuffix(in.Op.Name, "ui"); isScaled && (offset < 0 || offset%shape.scale != 0) {
		if name == "PRFM" {
			in.Op = a.Opcode("PRFUMi")
		} else {
			in.Op = a.Opcode(name[:2] + "U" + name[2:] + "i")
		}
		shape, _ = accessOf(in.Op)
	}
	immediate.Imm = max(shape.min, min(offset/shape.scale, shape.max))
	return offset - immediate.Imm*shape.scale
}

func (a *aapcsFrame) resolveAddition(use backend.FrameUse, base mir.Reg, offset int64) (err error) {
	in := use.Instr
	result, suffix := in.Operands[0].Reg, strings.TrimSuffix(in.Op.Name[len("ADD"):], "Xri")
	partial := result
	for part := range addends(offset) {
		if offset -= part; offset == 0 {
			partial = result
		} else if partial == a.R("xzr") { // a comparison, which keeps no sum
			if partial, err = use.Borrow(in, a.Class("gpr64")); err != nil {
				return err
			}
		}
		in.InsertBefore(a.addition(suffix, partial, base, part).At(in))
		base = partial
	}
	in.Erase()
	return nil
}
