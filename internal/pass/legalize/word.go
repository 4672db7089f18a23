package legalize

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// A word is a register, or a number that gets one only where it is used.
type word struct {
	reg mir.Reg // or NoReg
	n   int64   // signed
}

func (w word) is(n int64) bool { return w.reg == mir.NoReg && w.n == n }

func (l *legalizer) number(n int64) word {
	spare := 64 - l.Machine.WordBits
	return word{n: n << spare >> spare}
}

func (l *legalizer) unsigned(n int64) uint64 { return uint64(n) & (1<<l.Machine.WordBits - 1) }

// encodes reports whether an instruction moves the number w.
func (l *legalizer) encodes(w word) bool {
	return l.can.moves(w.n) || l.can.moves(int64(l.unsigned(w.n)))
}

// register returns a register that holds w. A number that no instruction moves is a
// negation, or else comes from the constant pool.
func (l *legalizer) register(w word) mir.Reg {
	switch {
	case w.reg != mir.NoReg:
		return w.reg
	case l.encodes(w):
		return l.Constant(l.Word(), w.n)
	case w.n < 0 && l.can.moves(l.number(-w.n).n) && l.can.moves(0):
		return l.emit(gop.Sub, word{}, l.number(-w.n)).reg
	}
	return l.fromPool(l.Word(), fmt.Sprintf("i%d %d", l.Machine.WordBits, w.n))
}

func (l *legalizer) fromPool(t mir.Type, value string) mir.Reg {
	address, access := l.inPool(value)
	return l.Load(t, address, access)
}

// inPool returns where a constant is.
func (l *legalizer) inPool(value string) (mir.Reg, mir.MemOperand) {
	align := uint64(l.Machine.WordBytes())
	if l.pool[value] == nil {
		l.pool[value] = &mir.Constant{ID: l.nextConstant, Value: value, Align: align}
		l.nextConstant++
		l.F.Constants = append(l.F.Constants, l.pool[value])
	}
	address := l.Value(gop.ConstantPool, l.Pointer(), mir.Ref(l.pool[value]))
	return address, mir.MemOperand{Base: mir.ConstantPoolRegion, BaseAlign: align}
}

// as returns w in a register of type t: a word, a pointer, or no type for either.
func (l *legalizer) as(t mir.Type, w word) mir.Reg {
	switch r := l.register(w); {
	case !t.IsValid() || l.F.VReg(r).Type == t:
		return r
	case !l.F.VReg(r).Type.IsValid():
		return l.Value("COPY", t, mir.Use(r))
	case t.IsPointer() && l.F.VReg(r).Type.IsPointer():
		return l.Value(gop.AddrSpaceCast, t, mir.Use(r))
	case t.IsPointer():
		return l.Value(gop.IntToPtr, t, mir.Use(r))
	default:
		return l.Value(gop.PtrToInt, t, mir.Use(r))
	}
}

func (l *legalizer) use(w word) mir.Operand { return mir.Use(l.as(l.Word(), w)) }

func (l *legalizer) emit(opcode gop.Op, sources ...word) word {
	operands := make([]mir.Operand, len(sources))
	for i, w := range sources {
		operands[i] = l.use(w)
	}
	return word{reg: l.Value(opcode, l.Word(), operands...)}
}

// frozen is for a result that may be poison, which the masks that stand for a select would spread.
func (l *legalizer) frozen(w word) word { return l.emit(gop.Freeze, w) }

// simple applies an operation that every machine needs: Add, Sub, And, Or or Xor.
func (l *legalizer) simple(op meaning.Op, a, b word) word {
	if a.reg == mir.NoReg && op.Commutes() {
		a, b = b, a
	}
	switch {
	case a.reg == mir.NoReg && b.reg == mir.NoReg:
		return l.number(map[meaning.Op]int64{meaning.Add: a.n + b.n, meaning.Sub: a.n - b.n, meaning.And: a.n & b.n, meaning.Or: a.n | b.n, meaning.Xor: a.n ^ b.n}[op])
	case op == meaning.And && b.is(0), op == meaning.Or && b.is(-1):
		return b
	case op == meaning.And && b.is(-1), op != meaning.And && b.is(0):
		return a
	}
	return l.emit(described.OpcodeOf(op), a, b)
}

// shiftBy shifts by 0 to one less than a word, with the largest steps that there are.
func (l *legalizer) shiftBy(op meaning.Op, a word, n int64) word {
	if a.reg == mir.NoReg {
		return l.number(map[meaning.Op]int64{meaning.Shl: a.n << n, meaning.LShr: int64(l.unsigned(a.n) >> n), meaning.AShr: a.n >> n}[op])
	}
	for n > 0 {
		switch step := l.can.largestShift(op, n); {
		case step > 0:
			a, n = l.emit(described.OpcodeOf(op), a, l.number(step)), n-step
		case op == meaning.Shl:
			a, n = l.emit(gop.Add, a, a), n-1
		default:
			return l.routine(op, l.whole(a), l.whole(l.number(n))).words[0]
		}
	}
	return a
}

// rotateWord reports false unless one instruction does it, in either direction.
func (l *legalizer) rotateWord(a, amount word, left bool) (word, bool) {
	last := l.number(int64(l.Machine.WordBits - 1))
	for _, op := range map[bool][]meaning.Op{true: {meaning.RotL, meaning.RotR}, false: {meaning.RotR, meaning.RotL}}[left] {
		if amount.reg != mir.NoReg && !l.can.operations[op] {
			continue
		}
		n := amount
		if left != (op == meaning.RotL) {
			n = l.simple(meaning.Sub, word{}, n)
		}
		if n.reg == mir.NoReg {
			n = l.simple(meaning.And, n, last)
		}
		if n.is(0) {
			return a, true
		} else if n.reg != mir.NoReg || l.can.largestShift(op, n.n) == n.n {
			return l.emit(described.OpcodeOf(op), a, n), true
		}
	}
	return word{}, false
}

func (l *legalizer) signExtendWord(a word, bits int) word {
	if a.reg != mir.NoReg && l.can.extensions[int64(bits)] {
		return word{reg: l.Value(gop.SExtInReg, l.Word(), l.use(a), mir.Imm(int64(bits)))}
	}
	spare := int64(l.Machine.WordBits - bits)
	if l.can.largestShift(meaning.AShr, spare) == spare {
		return l.shiftBy(meaning.AShr, l.shiftBy(meaning.Shl, a, spare), spare)
	}
	sign := l.number(1 << (bits - 1))
	return l.simple(meaning.Sub, l.simple(meaning.Xor, l.simple(meaning.And, a, l.number(1<<bits-1)), sign), sign)
}

// test gives 0 or 1. Instruction selection finds a way to every predicate.
func (l *legalizer) test(p mir.Predicate, a, b word) word {
	if p == mir.IntULT && b.is(0) {
		return word{}
	}
	return word{reg: l.Value(gop.ICmp, l.Word(), mir.Ref(p), l.use(a), l.use(b))}
}

// chooseWord gives a if condition, which is 0 or 1, holds, and else b.
func (l *legalizer) chooseWord(condition, a, b word) word {
	switch {
	case a == b || condition.is(1):
		return a
	case condition.is(0):
		return b
	case l.can.operations[meaning.Select]:
		return l.emit(gop.Select, condition, a, b)
	}
	unless := l.simple(meaning.Add, condition, l.number(-1))
	return l.simple(meaning.Or, l.simple(meaning.And, a, l.simple(meaning.Xor, unless, l.number(-1))), l.simple(meaning.And, b, unless))
}
