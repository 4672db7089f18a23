package legalize

import (
	"cmp"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// lower adds what stands for a generic instruction, and reports whether it knows it.
func (l *legalizer) lower(in *mir.Instr) bool {
	if l.effect(in) || l.withOverflow(in) {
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
	switch op, _ := gmir.Operation(in.Op.Name); op {
	case meaning.Add, meaning.Sub:
		return l.sum(op, l.source(1), l.source(2)), true
	case meaning.And, meaning.Or, meaning.Xor:
		return l.bitwise(op, l.source(1), l.source(2)), true
	case meaning.Shl, meaning.LShr, meaning.AShr:
		return l.shift(op, l.source(1), l.source(2)), true
	case meaning.Mul:
		return l.multiply(l.source(1), l.source(2)), true
	case meaning.SDiv, meaning.UDiv, meaning.SRem, meaning.URem:
		return l.divide(op, l.source(1), l.source(2)), true
	case meaning.Select:
		return l.choose(l.source(1), l.source(2), l.source(3)), true
	}
	if in.Op.Name == "G_ICMP" {
		return l.resize(l.compare(in.Operands[1].Value.(mir.Predicate), l.source(2), l.source(3)), l.resultBits(0), zeros), true
	}
	return integer{}, false
}

func (l *legalizer) conversion(in *mir.Instr) (integer, bool) {
	switch bits := l.resultBits(0); in.Op.Name {
	case "G_CONSTANT":
		return l.bigConstant(bits, in.Operands[1].Value.(mir.TypedInt).Value), true
	case "G_IMPLICIT_DEF":
		return l.constant(bits, 0), true
	case "G_FREEZE", "G_BITCAST", "G_TRUNC", "G_ANYEXT", "G_ADDRSPACE_CAST", "G_ASSERT_ZEXT", "G_ASSERT_SEXT", "G_ASSERT_ALIGN":
		return l.resize(l.source(1), bits, anything), true
	case "G_ZEXT", "G_PTRTOINT", "G_INTTOPTR":
		return l.resize(l.source(1), bits, zeros), true
	case "G_SEXT":
		return l.resize(l.source(1), bits, signs), true
	case "G_SEXT_INREG":
		return l.resize(l.resize(l.source(1), int(in.Operands[2].Imm), anything), bits, signs), true
	case "G_EXTRACT":
		return l.slice(l.source(1), int(in.Operands[2].Imm), bits), true
	case "G_MERGE_VALUES":
		v := l.constant(bits, 0)
		for i := range in.Operands[1:] {
			part := l.source(i + 1)
			v = l.bitwise(meaning.Or, v, l.shifted(meaning.Shl, l.resize(part, bits, zeros), i*part.bits))
		}
		return v, true
	}
	return integer{}, false
}

func (l *legalizer) address(in *mir.Instr) (integer, bool) {
	pointer := func(r mir.Reg) (integer, bool) { return l.whole(word{reg: r}), true }
	switch name := in.Op.Name; name {
	case "G_GLOBAL_VALUE":
		if g, named := in.Operands[1].Value.(mir.Global); named && !l.can.takesGlobal {
			address := l.fromPool(l.Pointer(), string(syntax.AppendIRName([]byte("ptr @"), mir.IRName(g))))
			return pointer(l.offset(word{reg: address}, l.number(in.Operands[1].Imm)))
		}
		fallthrough
	case "G_FRAME_INDEX", "G_CONSTANT_POOL", "G_BLOCK_ADDR":
		return pointer(l.Value(name, l.Pointer(), in.Operands[1]))
	case "G_PTR_ADD":
		return pointer(l.offset(l.source(1).words[0], l.resize(l.source(2), l.Machine.WordBits, signs).words[0]))
	case "G_PTRMASK":
		return l.bitwise(meaning.And, l.source(1), l.resize(l.source(2), l.Machine.WordBits, zeros)), true
	case "G_LOAD", "G_ZEXTLOAD", "G_SEXTLOAD":
		with := map[string]filling{"G_ZEXTLOAD": zeros, "G_SEXTLOAD": signs}[name]
		return l.resize(l.load(l.source(1).words[0], l.accessOf(in), cmp.Or(with, l.wantedFilling(in))), l.resultBits(0), with), true
	case "G_VAARG":
		return l.nextArgument(l.source(1).words[0], l.resultBits(0)), true
	case "G_DYN_STACKALLOC":
		return l.allocate(l.source(1), in.Operands[2].Imm), true
	case "G_STACKSAVE":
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
	if next := load.Next(); next != nil && next.Op.Name == "G_SEXT" && next.Operands[1].Reg == load.Operands[0].Reg {
		return signs
	}
	return anything
}

// trapStatus is what a shell reports of a program that aborted.
const trapStatus = 134

// effect lowers an instruction that does not define just one value.
func (l *legalizer) effect(in *mir.Instr) bool {
	wordOf := func(i int) integer { return l.resize(l.source(i), l.Machine.WordBits, zeros) }
	switch name := in.Op.Name; name {
	case "G_STORE":
		l.store(l.source(0), l.source(1).words[0], l.accessOf(in))
	case "G_BR":
		l.Do(name, in.Operands...)
	case "G_BRCOND":
		l.Do(name, l.use(l.condition(l.source(0))), in.Operands[1])
	case "G_BRINDIRECT":
		l.Do(name, mir.Use(l.as(l.Pointer(), l.source(0).words[0])))
	case "G_UNMERGE_VALUES":
		last := len(in.Operands) - 1
		for i, o := range in.Operands[:last] {
			l.values[o.Reg.Index()] = l.slice(l.source(last), i*l.resultBits(i), l.resultBits(i))
		}
	case "G_MEMCPY", "G_MEMCPY_INLINE", "G_MEMMOVE", "G_MEMSET":
		l.call(strings.ToLower(strings.TrimSuffix(name[len("G_"):], "_INLINE")), 0, wordOf(0), wordOf(1), wordOf(2))
	case "G_TRAP", "G_UBSANTRAP":
		l.call("_exit", 0, l.whole(l.number(trapStatus)))
	case "G_VASTART":
		l.startArguments(l.source(0).words[0])
	case "G_STACKRESTORE":
		l.Copy(l.stackPointer(), l.register(l.source(0).words[0]))
	case "G_INTRINSIC", "G_INTRINSIC_W_SIDE_EFFECTS":
		return l.loopIntrinsic(in)
	default:
		return false
	}
	return true
}
