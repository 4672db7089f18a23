package legalize

import (
	"iter"
	"math/bits"
	"strconv"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/mir"
)

// A piece is a part of an access that one instruction can make.
type piece struct {
	address mir.Reg
	access  mir.MemOperand
	shift   int // where its bits are in the value
}

// pieces cuts an access into aligned parts of at most a word.
func (l *legalizer) pieces(address word, whole mir.MemOperand) iter.Seq[piece] {
	size := int64(whole.Type.Bytes())
	if whole.Ordering != mir.NotAtomic && size > min(l.Machine.WordBytes(), int64(whole.Align())) {
		l.refuse("an atomic access that takes several instructions")
	}
	return func(yield func(piece) bool) {
		for offset := int64(0); offset < size; {
			p := piece{address: l.addressFor(whole, address, l.number(offset)), access: whole, shift: int(8 * offset)}
			p.access.Offset += offset
			n := min(l.Machine.WordBytes(), int64(p.access.Align()), 1<<(bits.Len64(uint64(size-offset))-1))
			if l.Machine.BigEndian {
				p.shift = int(8 * (size - offset - n))
			}
			if n != size || whole.Type.Bits()%8 != 0 {
				p.access.Type, p.access.Notes = mir.Scalar(int(8*n)), nil
			}
			if offset += n; !yield(p) {
				return
			}
		}
	}
}

func (l *legalizer) offset(base, by word) mir.Reg { return l.addressFor(mir.MemOperand{}, base, by) }

// addressFor is like offset, but gives a pointer into the address space of the access.
func (l *legalizer) addressFor(access mir.MemOperand, base, by word) mir.Reg {
	t := l.PointerTo(access.AddrSpace)
	if by.is(0) {
		return l.as(t, base)
	}
	return l.Value(gop.PtrAdd, t, mir.Use(l.as(t, base)), l.use(by))
}

func (l *legalizer) load(address word, access mir.MemOperand, with filling) integer {
	total := 8 * access.Type.Bytes()
	v := l.constant(total, 0)
	for p := range l.pieces(address, access) {
		if p.access.Type.Bits() == total {
			v = l.loadPiece(p, with)
		} else {
			v = l.bitwise(meaning.Or, v, l.shifted(meaning.Shl, l.resize(l.loadPiece(p, zeros), total, zeros), p.shift))
		}
	}
	return l.resize(v, access.Type.Bits(), anything)
}

func (l *legalizer) loadPiece(p piece, with filling) integer {
	size := int64(p.access.Type.Bytes())
	if size == l.Machine.WordBytes() {
		return l.whole(word{reg: l.Load(p.access.Type, p.address, p.access)})
	}
	signed := l.can.loads[load{size, true}] && (with == signs || !l.can.loads[load{size, false}])
	if !l.can.loads[load{size, signed}] {
		return l.loadWithinWord(p)
	}
	r := l.F.NewGenericVReg(l.Word())
	l.Do(map[bool]gop.Op{false: gop.ZExtLoad, true: gop.SExtLoad}[signed], mir.Def(r), mir.Use(p.address)).Mem = []mir.MemOperand{p.access}
	return integer{bits: int(8 * size), words: []word{{reg: r}}, above: fillingFor(signed)}
}

// loadWithinWord loads the word around p, and shifts p's bytes to its low end.
func (l *legalizer) loadWithinWord(p piece) integer {
	size, address, within := l.Machine.WordBytes(), word{reg: p.address}, word{}
	if int64(p.access.Align()) < size {
		within, address = l.simple(meaning.And, address, l.number(size-1)), l.simple(meaning.And, address, l.number(-size))
	}
	if l.Machine.BigEndian {
		within = l.simple(meaning.Xor, within, l.number(size-int64(p.access.Type.Bytes())))
	}
	around := mir.MemOperand{Flags: p.access.Flags &^ mir.Dereferenceable, Ordering: p.access.Ordering, AddrSpace: p.access.AddrSpace, BaseAlign: uint64(size)}
	loaded := l.whole(word{reg: l.Load(l.Word(), l.addressFor(around, address, word{}), around)})
	return l.resize(l.shift(meaning.LShr, loaded, l.whole(l.shiftBy(meaning.Shl, within, 3))), p.access.Type.Bits(), anything)
}

func (l *legalizer) store(v integer, address word, access mir.MemOperand) {
	v = l.resize(l.resize(v, access.Type.Bits(), anything), 8*access.Type.Bytes(), zeros)
	for p := range l.pieces(address, access) {
		part := l.slice(v, p.shift, p.access.Type.Bits())
		t := l.Word()
		if p.access.Type.IsPointer() {
			t = p.access.Type
		}
		l.Do(gop.Store, mir.Use(l.as(t, part.words[0])), mir.Use(p.address)).Mem = []mir.MemOperand{p.access}
	}
}

func (l *legalizer) wordAccess(flags mir.MemFlags) mir.MemOperand {
	return mir.MemOperand{Flags: flags, Type: l.Word(), BaseAlign: uint64(l.Machine.WordBytes())}
}

// nextArgument takes a value from the va_list at list, which points at the next word.
func (l *legalizer) nextArgument(list word, bits int) integer {
	v, next := integer{bits: bits}, l.load(list, l.wordAccess(mir.Load), anything).words[0]
	for range l.Machine.WordsIn(bits) {
		v.words = append(v.words, l.load(next, l.wordAccess(mir.Load), anything).words[0])
		next = word{reg: l.offset(next, l.number(l.Machine.WordBytes()))}
	}
	l.store(l.whole(next), list, l.wordAccess(mir.Store))
	return v
}

func (l *legalizer) startArguments(list word) {
	setting := l.F.TargetInfo.Item(gmir.VarArgsKey)
	if setting == nil {
		l.refuse("a function whose machineFunctionInfo has no " + gmir.VarArgsKey)
		return
	}
	offset, err := strconv.ParseInt(setting.Value, 10, 32)
	if err != nil {
		l.Err = l.F.Errorf(setting.Pos, "%s must be a number", gmir.VarArgsKey)
	}
	size := uint64(l.Machine.WordBytes())
	first := l.F.Frame.NewFixedObject(mir.DefaultObject, offset, size, size)
	l.store(l.whole(word{reg: l.Value(gop.FrameIndex, l.Pointer(), mir.Ref(first))}), list, l.wordAccess(mir.Store))
}

func (l *legalizer) stackPointer() mir.Reg { return l.Machine.R(l.Machine.Stack.Pointer) }

func (l *legalizer) allocate(size integer, align int64) integer {
	top := word{reg: l.Read(l.stackPointer(), l.Word())}
	top = l.simple(meaning.Sub, top, l.resize(size, l.Machine.WordBits, zeros).words[0])
	top = l.simple(meaning.And, top, l.number(-max(align, l.Machine.Stack.Align)))
	l.Copy(l.stackPointer(), l.register(top))
	if !backend.HasVariableSizedObjects(l.F) {
		l.F.Frame.NewObject(mir.VariableSized, 0, 1)
	}
	return l.whole(word{reg: l.as(l.Pointer(), top)})
}
