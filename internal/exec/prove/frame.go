package prove

// The frame lies where the interpreter puts it, so its addresses are constants, and no input
// points into it. An object whose address the outside comes to know is different: all the
// time, it is kept in the outside's memory, at an address that is the same for both sides.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const (
	maxFrame     = 1 << 24 // bytes below the top of the stack
	maxArguments = 1 << 12 // and above it, which are the caller's
	maxExposed   = 1 << 16 // of an object
)

type placed struct {
	object        *mir.StackObject // nil if the function does not declare it
	address, size uint64
}

func (p placed) has(address uint64) bool { return address-p.address < p.size }

// An exposure says where the outside sees an object.
type exposure struct {
	placed
	alias uint64
}

func (e *execution) address(n uint64) term { return e.Const(n, e.Code.Word) }

func (e *execution) inFrame(address uint64) cell {
	c := e.defined(e.address(address))
	c.from = fromFrame
	return c
}

func (e *execution) isStack(address uint64) bool {
	top := e.Code.StackTop
	return address < top+maxArguments && address >= top-min(maxFrame, top/8)
}

// enter returns the state at the first operation.
func (e *execution) enter() *state {
	code, f := e.Code, e.Function
	s := &state{guard: e.Bool(true), frame: e.inputs(0), outside: e.inputs(0)}
	sp := code.StackTop - code.Pushes()
	if !f.Lowered && (f.Size > 0 || len(f.Calls) > 0 || code.Described != nil) {
		sp = (sp - f.Size) &^ (f.Align - 1)
	}
	if s.live = code.StackTop; code.SP != 0 {
		e.set(s, code.SP, e.cut(e.inFrame(sp), code.Bits(code.SP)))
	}
	e.keepLive(s, sp)
	if code.Link != 0 && f.Returns {
		e.set(s, code.Link, e.returnAddress())
	} else if code.Pushes() > 0 {
		s.frame = e.stored(s.frame, e.address(code.StackTop-code.Pushes()), e.returnAddress())
	}
	if !f.Lowered && code.Gap > 0 && f.Size > f.Below {
		e.room = [2]uint64{sp, sp + f.Size - f.Below}
	}
	for _, o := range f.Objects {
		address := sp + o.Start
		if o.FromCaller {
			address = code.StackTop + o.Start
		}
		e.objects = append(e.objects, placed{o.StackObject, address & micro.Ones(code.Word), o.Bytes})
		e.set(s, o.Slot, e.inFrame(address))
	}
	e.supplyArguments(s)
	return s
}

func (e *execution) returnAddress() cell { return e.defined(e.Apply("return address", e.Code.Word)) }

func (e *execution) stackPointer(s *state) term {
	if e.Code.SP == 0 {
		return e.address(s.live)
	}
	return e.Resize(e.get(s, e.Code.SP).bits, e.Code.Word)
}

func (e *execution) moveStack(s *state, to cell) {
	sp, ok := e.need(s, to).Constant()
	if !ok || !e.isStack(sp) {
		e.giveUp("moves the stack pointer by an amount that is not fixed")
	} else if sp <= e.Code.StackTop {
		e.keepLive(s, sp)
	}
}

// keepLive makes the stack live from its red zone up. What it gains is undefined.
func (e *execution) keepLive(s *state, sp uint64) {
	if e.Function.Lowered {
		sp -= e.Code.Facts.Stack.RedZone
	}
	if sp < s.live {
		s.frame = e.wiped(s.frame, span{e.address(sp), s.live - sp})
	}
	s.live = sp
}

// inside reports whether a byte of the stack may be accessed.
func (e *execution) inside(s *state, address uint64) bool {
	e.Spend(len(e.objects) / cellsPerUnit / cellsPerUnit)
	inRoom := e.room[0] <= address && address < e.room[1]
	return address >= s.live && (!inRoom || slices.ContainsFunc(e.objects, func(o placed) bool { return o.has(address) }))
}

// home returns the memory that has a byte of the stack, and its address there.
func (e *execution) home(s *state, address uint64) (**history, uint64) {
	for _, x := range e.exposed {
		if x.has(address) {
			return &s.outside, address - x.address + x.alias
		}
	}
	return &s.frame, address
}

// isWhole reports whether some bytes may be accessed, and lie together in one memory.
func (e *execution) isWhole(s *state, address, size uint64) bool {
	memory, start := e.home(s, address)
	for i := range size {
		if other, at := e.home(s, address+i); other != memory || at != start+i || !e.inside(s, address+i) {
			return false
		}
	}
	return true
}

// loadStack gives undefined bits for what may not be accessed.
func (e *execution) loadStack(s *state, address, size uint64) cell {
	if e.isWhole(s, address, size) {
		memory, at := e.home(s, address)
		return e.load(*memory, span{e.address(at), size})
	} else if size == 1 {
		return e.undefined(8)
	}
	return e.byBytes(size, func(i uint64) cell { return e.loadStack(s, address+i, 1) })
}

func (e *execution) storeStack(s *state, address uint64, c cell) {
	if !e.isWhole(s, address, uint64(c.width()/8)) {
		e.giveUp("writes outside an object")
	}
	memory, at := e.home(s, address)
	if memory == &s.outside {
		c = e.escape(c)
	}
	*memory = e.stored(*memory, e.address(at), c)
}

// escape returns a value as the outside sees it.
func (e *execution) escape(c cell) cell {
	if c.from&fromFrame == 0 || c.undefined.Is(micro.Ones(c.width())) {
		return c
	} else if c.width() < e.Code.Word {
		e.giveUp("shows some of an address in the frame")
	}
	c.bits, c.from = e.aliased(c.bits), c.from&^fromFrame
	return c
}

func (e *execution) aliased(pointer term) term {
	if pointer.Op != bitvec.Const {
		e.giveUp("shows an address in the frame that is not fixed")
	}
	f := e.Function
	i := slices.IndexFunc(e.objects, func(o placed) bool { return o.object != nil && o.has(pointer.N) })
	if i < 0 || e.objects[i].size >= maxExposed || e.Code.Gap == 0 || f.Lowered && f.Source.Frame.MaxAlign > f.Align {
		e.giveUp("shows an address in the frame whose object is not known")
	}
	o := e.objects[i]
	k := slices.IndexFunc(e.exposed, func(x exposure) bool { return x.placed == o })
	if k < 0 {
		x := exposure{o, o.address}
		if o.address < e.Code.StackTop {
			x.alias = e.Code.StackTop + uint64(len(e.exposed)+1)*2*maxExposed
		}
		if slices.ContainsFunc(e.exposed, func(x exposure) bool { return x.has(o.address) || o.has(x.address) }) {
			e.giveUp("shows objects that share their room")
		}
		k, e.exposed = len(e.exposed), append(slices.Clip(e.exposed), x)
	}
	return e.Const(pointer.N-o.address+e.exposed[k].alias, pointer.Bits)
}

// isOwn reports whether some memory outside the frame dies with the function.
func (e *execution) isOwn(s span) bool {
	address, ok := s.address.Constant()
	within := func(start, size uint64) bool { return ok && address >= start && address+s.size <= start+size }
	return slices.ContainsFunc(e.exposed, func(x exposure) bool { return within(x.alias, x.size) }) ||
		slices.ContainsFunc(e.Function.Source.Frame.Fixed, func(o *mir.StackObject) bool {
			return within(e.Code.StackTop+uint64(o.Offset), memory.AlignUp(o.Size, uint64(e.Code.Word/8)))
		})
}

// A keeping is a register that the function must hand back as it was.
type keeping struct {
	name       string
	now        cell
	unrestored term
}

// keepings lists them, for a function that has to see to that itself.
func (e *execution) keepings(s *state, handed []micro.Named) (list []keeping) {
	code := e.Code
	if !e.Function.Lowered {
		return nil
	}
	keep := func(name string, was, now cell) { list = append(list, keeping{name, now, e.departs(was, now)}) }
	if code.SP != 0 {
		keep("the stack pointer", e.inFrame(code.StackTop-code.Pushes()), e.defined(e.stackPointer(s)))
	}
	if code.Link != 0 {
		keep("the return address", e.returnAddress(), e.get(s, code.Link))
	} else if code.Pushes() > 0 {
		keep("the return address", e.returnAddress(), e.loadStack(s, code.StackTop-code.Pushes(), code.Pushes()))
	}
	for _, k := range e.calleeSaved {
		if e.Spend(1); micro.Holding(handed, k.Slot) {
			continue
		}
		was, now := e.atStart(k.Slot), e.get(s, k.Slot)
		if was.undefined = e.Const(^k.bits, was.width()); k.isTaken && s.epoch > 0 {
			now = e.undefined(was.width())
		}
		keep(e.nameOf(k.Physical), was, now)
	}
	return list
}

// A saved cell has some bits that the function's caller counts on.
type saved struct {
	lower.Physical
	bits    uint64
	isTaken bool // by a call, and the function does nothing about it
}

func findCalleeSaved(side Side) (list []saved) {
	code, f := side.Code, side.Function
	mask := code.EntryMask(f.Source)
	if mask == nil || !f.Lowered {
		return nil
	}
	var masks []*targets.RegMask
	for _, call := range f.Calls {
		if call.Mask == nil || slices.Contains(masks, call.Mask) {
			continue
		}
		masks = append(masks, call.Mask)
		for r := range mir.Reg(code.Target.NumRegs()) {
			if r != mir.NoReg && mask.Preserves(r) && !call.Mask.Preserves(r) {
				code.Register(r)
			}
		}
	}
	for _, p := range code.Physical {
		if bits := code.Preserved(mask, p); bits != 0 && p.Slot != code.SP && p.Slot != code.Link {
			takes := func(inner *targets.RegMask) bool { return bits&^code.Preserved(inner, p) != 0 }
			list = append(list, saved{p, bits, !code.IsKept(p) && !slices.Contains(f.Touched, p.Slot) && slices.ContainsFunc(masks, takes)})
		}
	}
	return list
}
