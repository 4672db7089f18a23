package interp

// All activations share the cells of the physical registers. A function that is not lowered
// has its callee-saved ones put back for it; one that is must do so itself.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// maxKept bounds a recursion that takes little of the machine's stack.
const maxKept = 1 << 22

type calls struct {
	frames    []frame
	kept      []micro.Cell // what the frames will put back
	entered   int          // how many frames there have been
	functions map[uint64]*function
	lowered   map[*mir.Function]*function
}

type function struct {
	*lower.Function
	quick   []quickOp // one for each of Ops
	active  int       // how many frames it has
	redZone uint64
	liveIns []micro.Slot
	outside micro.CallSite // for a call from outside

	arguments []micro.Named // nil until they are asked for

	saves    map[*targets.RegMask][]save
	physical int // how many such cells there were when saves was made
}

// A save is some bits of a cell that a function may change and must not leave changed.
type save struct {
	slot micro.Slot
	bits uint64
}

// A frame is an activation of a function.
type frame struct {
	function      *function
	call          *micro.CallSite
	saves         []save
	kept          int // where its part of calls.kept starts: the saves, and its function's cells if that is active already
	pc            int64
	sp            uint64 // just before the call
	bottom        uint64 // the stack pointer once room is made
	returnAddress uint64
	serial        int
	continues     bool // the frame before it, for which it returns
}

func (t *thread) functionOf(source *mir.Function) *function {
	if t.lowered == nil {
		t.lowered = map[*mir.Function]*function{}
	}
	f := t.lowered[source]
	if f != nil {
		return f
	}
	f = &function{Function: t.Lower(source)}
	if t.lowered[source], f.quick = f, t.quickOps(f.Ops); f.Lowered {
		f.redZone = t.Facts.Stack.RedZone
	}
	for _, in := range source.Entry().LiveIns {
		for _, field := range t.Register(in.Reg) {
			f.liveIns = append(f.liveIns, field.Slot)
		}
	}
	f.outside.Mask = t.EntryMask(source)
	t.grow()
	return f
}

// grow adds the cells that have been made since it was last called.
func (t *thread) grow() {
	old := len(t.cells)
	t.cells = append(t.cells, t.Initial[old:]...)
	for i := len(t.Physical) - 1; i >= 0 && int(t.Physical[i].Slot) >= old; i-- {
		t.cells[t.Physical[i].Slot] = t.atStart(t.Physical[i])
	}
	t.visits = append(t.visits, make([]visit, len(t.Sites)-len(t.visits))...)
}

// register returns the cells of a physical register.
func (t *thread) register(r mir.Reg) micro.Value {
	defer t.grow()
	return t.Register(r)
}

// resetRegisters prepares for a call from outside. Only memory keeps its values.
func (t *thread) resetRegisters() {
	for _, fr := range t.frames {
		fr.function.active = 0
	}
	t.frames, t.kept, t.site = t.frames[:0], t.kept[:0], 0
	t.grow()
	for _, cell := range t.Physical {
		t.cells[cell.Slot] = t.atStart(cell)
	}
	t.setStack(t.StackTop, 0)
}

func (t *thread) stackPointer() uint64 {
	if t.SP == 0 {
		return t.memory.Live()
	}
	return t.cells[t.SP].Bits & micro.Ones(t.Word)
}

func (t *thread) setStack(sp, redZone uint64) {
	if t.moveStack(sp, redZone); t.SP != 0 {
		t.cells[t.SP] = micro.Cell{Bits: sp}
	}
}

// overreaches reports whether sp is no place that a variable-sized object can have led to, before frame lowering.
func (fr *frame) overreaches(sp uint64) bool {
	f := fr.function
	return !f.Lowered && fr.bottom-sp > maxFragmentStack && sp != fr.sp &&
		slices.ContainsFunc(f.Source.Frame.Objects, func(o *mir.StackObject) bool { return o.Kind == mir.VariableSized })
}

// moveStack tells memory of a new stack pointer. That of a fragment may point anywhere.
func (t *thread) moveStack(sp, redZone uint64) {
	rises := sp > t.StackTop && micro.Signed(sp-t.memory.Live(), t.Word) > 0
	switch {
	case t.options.Alone && len(t.frames) == 1 && t.frames[0].overreaches(sp):
		t.fail("a variable-sized object has a size that the stack cannot hold")
	case t.options.Seeded && len(t.frames) == 1 && (sp > t.StackTop || t.StackTop-sp > maxFragmentStack):
	case rises:
		t.fail("the stack pointer rises to %#x, above the top of the stack", sp&micro.Ones(t.Word))
	case sp > t.StackTop || !t.memory.MoveStack(sp-redZone):
		t.stop(Exhausted, "stack overflow, %d calls deep", len(t.frames))
	}
}

// token returns a word that a program is unlikely to come by on its own.
func (t *thread) token(n int) uint64 { return (0xc0dec0d1 + 2*uint64(n)) & micro.Ones(t.Word) }

func (t *thread) callFromOutside(source *mir.Function, results []micro.Named) {
	f, depth := t.functionOf(source), len(t.frames)
	call := f.outside
	call.Results = results
	t.enter(f, &call)
	t.run(depth)
}

func (t *thread) callAddress(address uint64, call *micro.CallSite, isTail bool) {
	f, name := t.functions[address], ""
	if f == nil {
		name = t.PlaceAt(address).Name
		if source := t.Body(name); source != nil && (!t.options.Alone || source.IsOutlined) {
			f = t.functionOf(source)
			t.functions[address] = f
		}
	}
	back := call
	if isTail && f != nil && f.Source.IsOutlined {
		t.carryOn(f)
		return
	} else if isTail {
		t.dropContinuation()
		back = t.pop(call.Arguments)
	}
	if f != nil {
		t.enter(f, back)
		return
	}
	if !t.callRoutine(name, call, back) {
		t.callUnknown(address, name, call, isTail)
	}
	if t.jumping != nil {
		t.finishJump()
	} else if t.lose(back); len(t.frames) == 0 {
		t.observeEnd(nil, true)
	} else if isTail {
		t.moveStack(t.stackPointer(), t.frames[len(t.frames)-1].function.redZone)
	}
}

// carryOn runs the end of the last frame's function, which is outlined and may have its epilogue.
func (t *thread) carryOn(f *function) {
	t.dropContinuation()
	t.receive(f)
	f.active++
	t.frames = append(t.frames, frame{function: f, kept: len(t.kept), sp: t.stackPointer(), continues: true})
}

func (t *thread) dropContinuation() {
	if t.frames[len(t.frames)-1].continues {
		t.drop()
	}
}

func (t *thread) enter(f *function, call *micro.CallSite) {
	if len(t.kept)+len(t.frames) > maxKept {
		t.stop(Exhausted, "stack overflow, %d calls deep", len(t.frames))
	}
	t.entered++
	fr := frame{function: f, call: call, saves: t.savesOf(f, call.Mask), kept: len(t.kept), sp: t.stackPointer(), returnAddress: t.token(1024 + len(t.frames)), serial: t.entered}
	for _, s := range fr.saves {
		if c := &t.cells[s.slot]; c.Marks&micro.Empty != 0 && f.Lowered { // it may save even what the caller never wrote
			*c = micro.Cell{Bits: t.token(int(s.slot)), Undefined: micro.Ones(64)}.Cut(t.Bits(s.slot))
		}
		t.kept = append(t.kept, t.cells[s.slot])
	}
	if f.active++; f.active > 1 {
		t.kept = append(t.kept, t.cells[f.First:f.End]...)
	}
	copy(t.cells[f.First:f.End], t.Initial[f.First:f.End])
	t.receive(f)
	t.makeRoom(&fr)
	if t.frames = append(t.frames, fr); t.options.Seeded || len(t.frames) == 1 {
		t.supplyLocals(f)
	}
}

// receive empties the registers that mean nothing to f. It may read those that it lists as live.
func (t *thread) receive(f *function) {
	if t.Described == nil || t.call.Manner == Bare || t.options.Seeded {
		for _, s := range f.liveIns {
			t.cells[s].Marks &^= micro.Empty
		}
		return
	}
	for _, s := range f.Touched {
		cell, _ := t.PhysicalIn(s)
		isSaved := slices.Contains(t.Described.Calls.Saved, t.Target.RegName(cell.Root))
		isScratch := !t.Described.CallMask().Preserves(cell.Root) && !slices.Contains(t.Described.Calls.Arguments, t.Target.RegName(cell.Root))
		if s != t.SP && s != t.Link && (isSaved && !f.Lowered || isScratch) {
			t.cells[s] = micro.Emptied(0, 0).Cut(t.Word)
		}
	}
}

// makeRoom leaves the return address, and gives the stack objects their addresses.
func (t *thread) makeRoom(fr *frame) {
	f, sp := fr.function, fr.sp-t.Pushes()
	if t.moveStack(fr.sp, 0); !f.Lowered && (f.Size > 0 || len(f.Calls) > 0 || t.Described != nil || t.call.Padding > 0) {
		sp = (sp - f.Size - t.call.Padding) &^ (f.Align - 1)
	}
	t.setStack(sp, f.redZone)
	if fr.bottom = sp; t.Link != 0 && (len(t.frames) > 0 || t.call.Manner != Bare || f.Returns) {
		t.cells[f.LinkSlot] = micro.Cell{Bits: fr.returnAddress}
	} else if t.Pushes() > 0 {
		t.memory.Store(fr.sp-t.Pushes(), t.Pushes(), micro.Cell{Bits: fr.returnAddress})
	}
	guarded := !f.Lowered && t.Gap > 0 && f.Size > f.Below
	if guarded {
		t.memory.Stack().Close(sp, f.Size-f.Below)
	}
	for _, o := range f.Objects {
		address := sp + o.Start
		if o.FromCaller {
			address = fr.sp + o.Start
		} else if guarded {
			t.memory.Stack().Open(address, o.Bytes)
		}
		t.cells[o.Slot] = micro.Cell{Bits: address & micro.Ones(t.Word)}
	}
}

// savesOf returns what a call with this mask expects f to keep, of what f or its callees may change.
func (t *thread) savesOf(f *function, mask *targets.RegMask) []save {
	if f.saves == nil || f.physical != len(t.Physical) {
		f.saves, f.physical = map[*targets.RegMask][]save{nil: nil}, len(t.Physical)
	}
	saves, ok := f.saves[mask]
	if ok {
		return saves
	}
	masks := map[*targets.RegMask]bool{}
	for _, call := range f.Calls {
		masks[call.Mask] = call.Mask != nil
	}
	for _, cell := range t.Physical {
		bits := t.Preserved(mask, cell)
		if bits == 0 || cell.Slot == t.SP || cell.Slot == t.Link {
			continue
		}
		changes := slices.Contains(f.Written, cell.Slot) || t.Described != nil && slices.Contains(f.Touched, cell.Slot)
		for inner, isMask := range masks {
			changes = changes || isMask && t.Preserved(inner, cell) != bits
		}
		if changes {
			saves = append(saves, save{cell.Slot, bits})
		}
	}
	f.saves[mask] = saves
	return saves
}

func (t *thread) leave(results []micro.Named) {
	if t.dropContinuation(); len(t.frames) == 1 {
		t.observeEnd(results, false)
	}
	t.lose(t.pop(results))
}

// pop ends the last frame, which hands on some registers, and returns the call that made it.
func (t *thread) pop(handed []micro.Named) *micro.CallSite {
	fr := &t.frames[len(t.frames)-1]
	if f := fr.function; f.Lowered && !f.Source.IsOutlined {
		t.checkRestored(fr, handed)
	} else if f.LinkSlot != t.Link {
		t.checkReturnAddress(fr, t.cells[f.LinkSlot])
	} else {
		for i, s := range fr.saves {
			if !micro.Holding(handed, s.slot) {
				t.cells[s.slot] = t.kept[fr.kept+i]
			}
		}
	}
	if t.Pushes() > 0 && !t.options.Seeded {
		address, _ := t.memory.Load(fr.sp-t.Pushes(), t.Pushes())
		t.checkReturnAddress(fr, address)
	}
	t.setStack(fr.sp, 0)
	t.drop()
	return fr.call
}

// drop forgets the last frame.
func (t *thread) drop() {
	fr := &t.frames[len(t.frames)-1]
	f := fr.function
	if f.active--; f.active > 0 {
		copy(t.cells[f.First:f.End], t.kept[fr.kept+len(fr.saves):])
	}
	t.kept, t.frames = t.kept[:fr.kept], t.frames[:len(t.frames)-1]
}

// lose takes from the caller what a call does not keep.
func (t *thread) lose(call *micro.CallSite) {
	for _, s := range call.Lost {
		t.cells[s] = micro.Emptied(call.Site, t.garbage).Cut(t.Bits(s))
	}
	for _, s := range call.Spoiled {
		t.cells[s] = micro.Cell{Bits: t.garbage, Undefined: micro.Ones(64), Origin: call.Site}.Cut(t.Bits(s))
	}
	if n := len(t.frames); n > 0 && t.frames[n-1].function.redZone > 0 {
		t.moveStack(t.stackPointer(), t.frames[n-1].function.redZone)
	}
}

func (t *thread) checkRestored(fr *frame, handed []micro.Named) {
	f := fr.function.Source
	if off := t.stackPointer() - (fr.sp - t.Pushes()); t.SP != 0 && off != 0 {
		t.unrestored("the stack pointer", "'%s' returns with the stack pointer not restored: it is off by %d", f.Name, micro.Signed(off, t.Word))
	}
	for i, s := range fr.saves {
		now, was := t.cells[s.slot], t.kept[fr.kept+i]
		if (now.Bits^was.Bits|now.Undefined^was.Undefined)&s.bits != 0 && !micro.Holding(handed, s.slot) && !micro.Holding(fr.call.Results, s.slot) {
			t.result.Doubts |= now.Marks & micro.Doubts
			name := t.nameOf(fr.function, s.slot)
			t.unrestored(name, "'%s' returns with the callee-saved register %s not restored: it holds %s", f.Name, name, Show([]micro.Cell{now}, t.Bits(s.slot)))
		}
	}
	if t.Link != 0 {
		t.checkReturnAddress(fr, t.cells[t.Link])
	}
}

func (t *thread) checkReturnAddress(fr *frame, c micro.Cell) {
	const what = "the return address"
	if name := fr.function.Source.Name; c.Marks&micro.Empty != 0 && c.Origin != 0 {
		t.unrestored(what, "'%s' returns with its return address not restored: it was clobbered by %s", name, t.describe(c.Origin))
	} else if c = c.Cut(t.Word); c.Bits != fr.returnAddress || c.Undefined != 0 {
		t.result.Doubts |= c.Marks & micro.Doubts
		t.unrestored(what, "'%s' returns with its return address not restored", name)
	}
}

// runOut ends a fragment at its last instruction.
func (t *thread) runOut(f *function, used []micro.Named) {
	at := t.Sites[t.site]
	switch {
	case len(t.frames) == 1 && lower.EndsInCall(at.Instr) && t.options.Seeded && len(t.result.Observed) > 0:
		t.result.End = Left
	case len(t.frames) == 1 && t.call.Manner == Bare && !f.Returns:
		t.observeFragment(used)
		t.result.End = RanOut
	case f.Source.Properties&mir.FailedISel != 0:
		t.stop(Refused, "'%s' ends here, where llc has given up translating it", f.Source.Name)
	default:
		t.fail("control runs off the end of %s", at.Block)
	}
	t.drop()
}
