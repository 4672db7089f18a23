package legalize

import (
	"cmp"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// lower adds what stands for a generic instruction, and reports whether it knows it.
func (l *legalizer) lower(in *mir.Instr) bool {
	if l.moveHeld(in) || l.effect(in) || l.withOverflow(in) {
		return true
	}
	if in.Op.NumDefs != 1 {
		return false
	}
	for _, family := range [...]func(*mir.Instr) (integer, bool){l.arithmetic, l.conversion, l.address, l.derived, l.float} {
		if v, ok := family(in); ok {
			if l.Err == nil {
				l.result(0, v)
			}
			return true
		}
	}
	return false
}

func (l *legalizer) arithmetic(in *mir.Instr) (integer, bool) {
	switch op, _ := described.OperationOf(gop.Op(in.Op.Name)); op {
	case meaning.Add, meaning.Sub:
		return l.sum(op, l.source(1), l.source(2)), true
	case meaning.And, meaning.Or, meaning.Xor:
		return l.bitwise(op, l.source(1), l.source(2)), true
	case meaning.Shl, meaning.LShr, meaning.AShr:
		v := l.shift(op, l.source(1), l.source(2))
		if _, isNumber := l.known(l.source(2)); !isNumber && len(v.words) == 1 && l.can.operations[op] {
			v.words = []word{l.frozen(v.words[0])}
		}
		return v, true
	case meaning.Mul:
		return l.multiply(l.source(1), l.source(2)), true
	case meaning.SDiv, meaning.UDiv, meaning.SRem, meaning.URem:
		return l.divide(op, l.source(1), l.source(2)), true
	case meaning.Select:
		return l.choose(l.source(1), l.source(2), l.source(3)), true
	}
	if gop.Op(in.Op.Name) == gop.ICmp {
		return l.resize(l.compare(in.Operands[1].Value.(mir.Predicate), l.source(2), l.source(3)), l.resultBits(0), zeros), true
	}
	return integer{}, false
}

func (l *legalizer) conversion(in *mir.Instr) (integer, bool) {
	switch bits := l.resultBits(0); gop.Op(in.Op.Name) {
	case gop.Constant:
		return l.bigConstant(bits, in.Operands[1].Value.(mir.TypedInt).Value), true
	case gop.ImplicitDef:
		return l.constant(bits, 0), true
	case gop.Freeze, gop.BitCast, gop.Trunc, gop.AnyExt, gop.AddrSpaceCast, gop.AssertZExt, gop.AssertSExt, gop.AssertAlign:
		return l.resize(l.source(1), bits, anything), true
	case gop.ZExt, gop.PtrToInt, gop.IntToPtr:
		return l.resize(l.source(1), bits, zeros), true
	case gop.SExt:
		return l.resize(l.source(1), bits, signs), true
	case gop.SExtInReg:
		return l.resize(l.resize(l.source(1), int(in.Operands[2].Imm), anything), bits, signs), true
	case gop.Extract:
		return l.slice(l.source(1), int(in.Operands[2].Imm), bits), true
	case gop.MergeValues:
		parts := make([]integer, len(in.Operands)-1)
		for i := range parts {
			parts[i] = l.source(i + 1)
		}
		return l.merge(parts), true
	}
	return integer{}, false
}

func (l *legalizer) address(in *mir.Instr) (integer, bool) {
	pointer := func(r mir.Reg) (integer, bool) { return l.whole(word{reg: r}), true }
	switch name := gop.Op(in.Op.Name); name {
	case gop.GlobalValue:
		g, named := in.Operands[1].Value.(mir.Global)
		if space := described.SpaceNumber(l.F.Module, g); named && !l.can.reaches(l.Machine.Space(space)) {
			as := &irconst.Type{Kind: irconst.PointerType, AddrSpace: space}
			address := l.fromPool(l.Pointer(), string(syntax.AppendIRName([]byte(as.String()+" @"), mir.IRName(g))))
			return pointer(l.offset(word{reg: address}, l.number(in.Operands[1].Imm)))
		}
		fallthrough
	case gop.FrameIndex, gop.ConstantPool, gop.BlockAddr:
		return pointer(l.Value(name, l.F.VReg(in.Operands[0].Reg).Type, in.Operands[1]))
	case gop.PtrAdd:
		return pointer(l.offset(l.source(1).words[0], l.resize(l.source(2), l.Machine.WordBits, signs).words[0]))
	case gop.PtrMask:
		return l.bitwise(meaning.And, l.source(1), l.resize(l.source(2), l.Machine.WordBits, zeros)), true
	case gop.Load, gop.ZExtLoad, gop.SExtLoad:
		with := map[gop.Op]filling{gop.ZExtLoad: zeros, gop.SExtLoad: signs}[name]
		return l.resize(l.load(l.source(1).words[0], l.accessOf(in), cmp.Or(with, l.wantedFilling(in))), l.resultBits(0), with), true
	case gop.VAArg:
		return l.nextArgument(l.source(1).words[0], l.resultBits(0)), true
	case gop.DynStackAlloc:
		return l.allocate(l.source(1), in.Operands[2].Imm), true
	case gop.StackSave:
		return pointer(l.Read(l.stackPointer(), l.Pointer()))
	}
	return integer{}, false
}

// accessOf returns the memory operand of a load or store, with a size if it had none.
func (l *legalizer) accessOf(in *mir.Instr) mir.MemOperand {
	access := in.Mem[0]
	if !access.Type.IsValid() || access.Type.IsVector() {
		access.Type = mir.Scalar(cmp.Or(access.Type.Bits(), l.resultBits(0)))
	}
	return access
}

// wantedFilling guesses from the next instruction how a loaded value will be extended.
func (l *legalizer) wantedFilling(load *mir.Instr) filling {
	if next := load.Next(); next != nil && gop.Op(next.Op.Name) == gop.SExt && next.Operands[1].Reg == load.Operands[0].Reg {
		return signs
	}
	return anything
}

// trapStatus is what a shell reports of a program that aborted.
const trapStatus = 134

// effect lowers an instruction that does not define just one value.
func (l *legalizer) effect(in *mir.Instr) bool {
	wordOf := func(i int) integer { return l.resize(l.source(i), l.Machine.WordBits, zeros) }
	switch name := gop.Op(in.Op.Name); name {
	case gop.Store:
		l.store(l.source(0), l.source(1).words[0], l.accessOf(in))
	case gop.Br:
		l.Do(name, in.Operands...)
	case gop.BrCond:
		l.Do(name, l.use(l.condition(l.source(0))), in.Operands[1])
	case gop.BrIndirect:
		l.Do(name, mir.Use(l.as(l.Pointer(), l.source(0).words[0])))
	case gop.UnmergeValues:
		last := len(in.Operands) - 1
		for i, o := range in.Operands[:last] {
			l.values[o.Reg.Index()] = l.slice(l.source(last), i*l.resultBits(i), l.resultBits(i))
		}
	case gop.MemCpy, gop.MemCpyInline, gop.MemMove, gop.MemSet:
		l.call(strings.ToLower(strings.TrimSuffix(string(name[len(gop.Prefix):]), "_INLINE")), 0, wordOf(0), wordOf(1), wordOf(2))
	case gop.Trap, gop.UBSanTrap:
		l.call("_exit", 0, l.whole(l.number(trapStatus)))
	case gop.VAStart:
		l.startArguments(l.source(0).words[0])
	case gop.StackRestore:
		l.Copy(l.stackPointer(), l.register(l.source(0).words[0]))
	case gop.Intrinsic, gop.IntrinsicWSideEffects:
		return l.loopIntrinsic(in)
	default:
		return false
	}
	return true
}
