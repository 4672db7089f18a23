package legalize

// A float or vector is held in a register of its class while instructions work on it,
// and is in words otherwise. It crosses over where it is needed, by a copy if the machine
// has one, and else through a stack slot:
//
//	%2:_(s32) = G_FADD %0, %1     =>     %a:fpr(s32) = COPY %0
//	                                     %b:fpr(s32) = COPY %1
//	                                     %2:fpr(s32) = G_FADD %a, %b

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// holding is what the legalizer keeps about such values.
type holding struct {
	homes    map[mir.Reg]meaning.Type // for the loads, PHIs and builds whose results are best held
	released map[heldIn]integer
	slots    map[int]*mir.StackObject // by bits
}

type heldIn struct {
	reg   mir.Reg
	block *mir.Block
}

func genericType(t meaning.Type) mir.Type {
	if t.IsVector() {
		return mir.Vector(t.Lanes, mir.Scalar(t.LaneBits))
	}
	return mir.Scalar(t.LaneBits)
}

// findHomes starts from the operands of the instructions that need a class, and goes on through PHIs.
func (l *legalizer) findHomes() {
	l.holding = holding{map[mir.Reg]meaning.Type{}, map[heldIn]integer{}, map[int]*mir.StackObject{}}
	joined, found := map[mir.Reg][]mir.Reg{}, []mir.Reg(nil)
	for in := range l.F.Instrs() {
		for i, o := range in.Operands {
			if !o.Reg.IsVirtual() {
				continue
			} else if first := in.Operands[0].Reg; in.IsPHI() {
				joined[first], joined[o.Reg] = append(joined[first], o.Reg), append(joined[o.Reg], first)
			} else if t := l.typeAt(in, i); !t.IsWord() && l.Machine.ClassFor(t) != nil {
				l.homes[o.Reg], found = t, append(found, o.Reg)
			}
		}
	}
	for i := 0; i < len(found); i++ {
		for _, r := range joined[found[i]] {
			if l.homes[r].IsWord() {
				l.homes[r], found = l.homes[found[i]], append(found, r)
			}
		}
	}
}

// typeAt returns the float or vector that in would like operand i to be held as, or a word.
func (l *legalizer) typeAt(in *mir.Instr, i int) meaning.Type {
	own := l.F.VReg(in.Operands[i].Reg).Type
	op, _ := described.OperationOf(gop.Op(in.Op.Name))
	switch t := floatType(own.Bits()); {
	case own.IsVector():
		if on, ok := l.Machine.VectorOperation(in); ok && on.Bits() == own.Bits() {
			return on
		} else if name := gop.Op(in.Op.Name); own.Bits() > l.Machine.WordBits && (name == gop.Store || name == gop.BitCast && i > 0) {
			return cmp.Or(l.homes[in.Operands[i].Reg], meaning.Type{Lanes: int(own.Lanes), LaneBits: int(own.ElementBits)})
		}
	case op == meaning.FNeg || op == meaning.FAbs:
		if l.Machine.Can(described.Operation{Op: op, Type: t}) {
			return t
		}
	case meaning.FAdd <= op && op <= meaning.FMA, op == meaning.FConvert,
		i > 0 && (op == meaning.FCmp || op == meaning.FToS || op == meaning.FToU), i == 0 && (op == meaning.SToF || op == meaning.UToF):
		return t
	}
	return meaning.Type{}
}

// inClass adds an instruction whose result is in t's class.
func (l *legalizer) inClass(opcode gop.Op, t meaning.Type, as mir.Type, sources ...mir.Operand) mir.Reg {
	r := l.F.NewGenericVReg(as)
	l.F.VReg(r).Class = l.Machine.ClassFor(t)
	l.Do(opcode, append([]mir.Operand{mir.Def(r)}, sources...)...)
	return r
}

// computed adds an instruction that gives a float or vector.
func (l *legalizer) computed(opcode gop.Op, t meaning.Type, sources ...mir.Operand) integer {
	return integer{bits: t.Bits(), held: l.inClass(opcode, t, genericType(t), sources...)}
}

// held returns the values as operands in t's class.
func (l *legalizer) held(t meaning.Type, values ...integer) (operands []mir.Operand) {
	for _, v := range values {
		operands = append(operands, mir.Use(l.hold(v, t)))
	}
	return operands
}

// heldAs returns the type of v's class, or a word if v is in words.
func (l *legalizer) heldAs(v integer) meaning.Type {
	if v.held == mir.NoReg {
		return meaning.Type{}
	}
	return l.Machine.Holds(l.F.VReg(v.held).Class)
}

// recast returns the bits of r, as a register of t's class with another type of the same size.
func (l *legalizer) recast(r mir.Reg, t meaning.Type, as mir.Type) mir.Reg {
	switch from := l.F.VReg(r); {
	case from.Type != as:
		return l.inClass(gop.BitCast, t, as, mir.Use(r))
	case from.Class != l.Machine.ClassFor(t):
		return l.inClass("COPY", t, as, mir.Use(r))
	}
	return r
}

func (l *legalizer) hold(v integer, t meaning.Type) mir.Reg {
	if from := l.heldAs(v); from.Bits() == v.bits && (from == t || l.Machine.Copies(t, from)) {
		return l.recast(v.held, t, genericType(t))
	}
	v = l.inWords(v)
	if n := l.bigValue(v); n != nil {
		if r := l.holdConstant(v, n, t); r != mir.NoReg {
			return r
		}
	}
	switch size := l.Machine.WordBits; {
	case v.bits == size && l.Machine.Copies(t, meaning.Type{}):
		return l.recast(l.as(l.Word(), v.words[0]), t, genericType(t))
	case v.bits < size && l.Machine.Copies(t, meaning.Type{}):
		return l.recast(l.inClass(gop.Trunc, t, mir.Scalar(v.bits), l.use(v.words[0])), t, genericType(t))
	case t.IsVector() && l.packs(meaning.Pack, t):
		return l.pack(l.lanesOf(v, t.Lanes), t).held
	}
	address, access := l.crossingSlot(v.bits, mir.Store)
	l.store(v, address, access)
	address, access = l.crossingSlot(v.bits, mir.Load)
	return l.loadHeld(t, address.reg, access).held
}

// bigValue returns the bits of v, or nil if it is no number.
func (l *legalizer) bigValue(v integer) *big.Int {
	n := new(big.Int)
	for i, w := range v.words {
		if w.reg != mir.NoReg {
			return nil
		}
		n.Or(n, new(big.Int).Lsh(new(big.Int).SetUint64(l.unsigned(w.n)), uint(i*l.Machine.WordBits)))
	}
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(v.bits)))
}

// holdConstant takes an immediate, or packs immediates, or loads from the pool. It returns NoReg if it can do none.
func (l *legalizer) holdConstant(v integer, n *big.Int, t meaning.Type) mir.Reg {
	if v.bits <= l.Machine.WordBits {
		w := l.number(int64(n.Uint64()))
		if can := l.can.in(t); can.moves(w.n) || can.moves(int64(n.Uint64())) || l.encodes(w) && l.Machine.Copies(t, meaning.Type{}) {
			number := mir.TypedInt{Bits: v.bits, Value: big.NewInt(l.fill(v, signs).words[0].n)}
			return l.recast(l.inClass(gop.Constant, t, mir.Scalar(v.bits), mir.Ref(number)), t, genericType(t))
		}
	}
	text := fmt.Sprintf("i%d %v", v.bits, n)
	if t.IsVector() {
		lanes := l.lanesOf(v, t.Lanes)
		if packed, ok := l.packConstant(lanes, t); ok {
			return packed.held
		}
		text = l.spellVector(lanes)
	}
	if !l.can.in(t).loads[load{int64(v.bits / 8), false}] {
		return mir.NoReg
	}
	address, access := l.inPool(text)
	return l.loadHeld(t, address, access).held
}

// inWords returns v as it is, unless it is held.
func (l *legalizer) inWords(v integer) integer {
	if v.held == mir.NoReg {
		return v
	}
	key, t := heldIn{v.held, l.Block}, l.heldAs(v)
	if l.released[key].words == nil {
		l.released[key] = l.release(v.held, t)
		l.firstFresh = len(l.F.VRegs) // its registers keep their names
	}
	if v.bits == t.Bits() {
		return l.released[key]
	}
	truths := l.lanesOf(l.released[key], t.Lanes)
	for i, lane := range truths {
		truths[i] = l.resize(lane, 1, anything)
	}
	return l.fromLanes(truths)
}

func (l *legalizer) release(r mir.Reg, t meaning.Type) integer {
	switch bits := t.Bits(); {
	case bits <= l.Machine.WordBits && l.Machine.Copies(meaning.Type{}, t):
		opcode := gop.AnyExt
		if bits == l.Machine.WordBits {
			opcode = "COPY"
		}
		return integer{bits: bits, words: []word{{reg: l.Value(opcode, l.Word(), mir.Use(l.recast(r, t, mir.Scalar(bits))))}}}
	case t.IsVector() && l.packs(meaning.Lane, t):
		return l.fromLanes(l.lanesOf(integer{bits: bits, held: r}, t.Lanes))
	}
	address, access := l.crossingSlot(t.Bits(), mir.Store)
	l.Store(r, address.reg, access)
	address, access = l.crossingSlot(t.Bits(), mir.Load)
	return l.load(address, access, anything)
}

// crossingSlot returns the one slot that all values of a size go through.
func (l *legalizer) crossingSlot(bits int, flags mir.MemFlags) (word, mir.MemOperand) {
	align := uint64(l.Machine.WordBytes())
	if l.slots[bits] == nil {
		l.slots[bits] = l.F.Frame.NewObject(mir.DefaultObject, max(uint64(bits/8), align), align)
	}
	address := l.Value(gop.FrameIndex, l.Pointer(), mir.Ref(l.slots[bits]))
	return word{reg: address}, mir.MemOperand{Flags: flags, Type: mir.Scalar(bits), Base: l.slots[bits], BaseAlign: align}
}

func (l *legalizer) loadHeld(t meaning.Type, address mir.Reg, access mir.MemOperand) integer {
	v := l.computed(gop.Load, t, mir.Use(address))
	access.Flags, access.Type = access.Flags|mir.Load, genericType(t)
	l.lastAdded().Mem = []mir.MemOperand{access}
	return v
}

func (l *legalizer) lastAdded() *mir.Instr {
	if l.Before == nil {
		return l.Block.Last()
	}
	return l.Before.Prev()
}

// isWhole reports whether one instruction could move a t with the access.
func (l *legalizer) isWhole(access mir.MemOperand, t meaning.Type) bool {
	return access.Type.Bits() == t.Bits() && int64(access.Align()) >= min(int64(t.Bits()/8), l.Machine.WordBytes())
}

// moveHeld lowers an instruction that only moves a value, if that can stay in its class or go straight there.
func (l *legalizer) moveHeld(in *mir.Instr) bool {
	switch gop.Op(in.Op.Name) {
	case gop.BitCast, gop.Freeze:
		if v := l.kept(1); v.held != mir.NoReg {
			l.result(0, v)
			return true
		}
	case gop.Load:
		t, access := l.homes[in.Operands[0].Reg], l.accessOf(in)
		if l.isWhole(access, t) && l.can.in(t).loads[load{int64(t.Bits() / 8), false}] {
			l.result(0, l.loadHeld(t, l.addressFor(access, l.source(1).words[0], word{}), access))
			return true
		}
	case gop.Store:
		v, access := l.kept(0), l.accessOf(in)
		if t := l.homes[in.Operands[0].Reg]; t.IsVector() && v.held == mir.NoReg && l.bigValue(v) != nil && l.isWhole(access, t) {
			v = integer{bits: v.bits, held: l.hold(v, t)}
		}
		if t := l.heldAs(v); v.bits == t.Bits() && l.isWhole(access, t) && l.can.in(t).stores[int64(v.bits/8)] {
			l.Store(v.held, l.addressFor(access, l.source(1).words[0], word{}), access)
			return true
		}
	}
	return false
}

// copyHeld lowers a copy between a generic register and one of the machine's that holds floats or vectors.
func (l *legalizer) copyHeld(in *mir.Instr) bool {
	to, from := in.Operands[0].Reg, in.Operands[1].Reg
	generic, own := to, from
	if !l.isGeneric(to) {
		generic, own = from, to
	}
	if !l.isGeneric(generic) || own == mir.NoReg {
		return false
	}
	t := l.Machine.HoldsIn(l.F, own, l.bitsOf(generic))
	if t.IsWord() {
		return false
	}
	// A copy puts lane 0 lowest, which on a big-endian machine is not how a register has it.
	inOrder := func(v integer) integer {
		if lanes := int(l.F.VReg(generic).Type.Lanes); lanes > 0 && l.Machine.BigEndian {
			return l.merge(l.lanesOf(v, lanes))
		}
		return v
	}
	if bits := mir.Scalar(t.Bits()); generic == from {
		l.Copy(to, l.recast(l.hold(inOrder(l.kept(1)), t), t, bits))
		if to.IsVirtual() {
			l.values[to.Index()] = l.whole(word{reg: to})
		}
	} else {
		l.result(0, inOrder(integer{bits: t.Bits(), held: l.recast(l.inClass("COPY", t, bits, mir.Use(from)), t, genericType(t))}))
	}
	return true
}
