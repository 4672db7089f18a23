package interp

// An external function, or an instruction with no meaning, is an unknown function: equal
// inputs give equal results. It may reach all memory but the frame objects that have not escaped.

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// maxReached bounds the bytes of one frame object, or of stack arguments, that a call is shown.
const maxReached = 1 << 12

// A placed object is one of a running function.
type placed struct {
	object  *mir.StackObject
	address uint64
}

func (p placed) distance(address uint64) uint64 {
	if address < p.address {
		return p.address - address
	}
	return max(address-p.address+1, p.object.Size) - p.object.Size
}

func (t *thread) frameObjects(yield func(placed) bool) {
	for _, fr := range t.frames {
		for _, o := range fr.function.Objects {
			if address := t.cells[o.Slot].Bits; o.StackObject != nil && address < t.StackTop && !yield(placed{o.StackObject, address}) {
				return
			}
		}
	}
}

// isInFrames holds too for a frame that its epilogue has given up.
func (t *thread) isInFrames(address uint64) bool {
	f := t.frames[0].function
	return t.memory.InStack(address) || f.Lowered && t.StackTop-1-address < f.Source.Frame.StackSize+t.Pushes()
}

// escape returns a word as the outside sees it. Where a frame object lies is the
// compiler's choice, so a pointer into one stands for the object and an offset.
func (t *thread) escape(c micro.Cell) (seen micro.Cell, text string) {
	address := c.Bits & micro.Ones(t.Word)
	if c.Undefined&micro.Ones(t.Word) != 0 || len(t.frames) == 0 || !t.isInFrames(address) {
		return c, ""
	}
	var found []placed
	for o := range t.frameObjects {
		if address-o.address < o.object.Size {
			found = slices.Insert(found, 0, o)
		} else if address-o.address == o.object.Size {
			found = append(found, o)
		}
	}
	f := t.frames[0].function
	if len(found) == 0 || f.HasLifetimes || f.Lowered && f.Source.Frame.MaxAlign > f.Align {
		t.result.Doubts |= micro.Assumed
	}
	if len(found) == 0 {
		return c, ""
	}
	i, offset := slices.Index(t.escaped, found[0]), address-found[0].address
	if i < 0 {
		i, t.escaped = len(t.escaped), append(t.escaped, found[0])
	}
	if c.Bits = c.Bits - address + t.StackTop + uint64(i+1)<<12 + offset; offset == found[0].object.Size {
		t.result.Doubts |= micro.Assumed // elsewhere, it may be the start of the next
	}
	return c, fmt.Sprintf("%s + %d", found[0].object, offset)
}

// reached returns some memory as the outside sees it.
func (t *thread) reached(key, name string, address, size uint64) Observed {
	if size > maxReached {
		size, t.result.Doubts = maxReached, t.result.Doubts|micro.Assumed
	}
	o, word := Observed{Key: key, Name: name, Bits: 8 * int(size), InMemory: true}, uint64(t.Word/8)
	for at := uint64(0); at < size; at += word {
		c, _ := t.memory.Load(address+at, min(size-at, word))
		if c, _ = t.escape(c); at%8 == 0 {
			o.Limbs = append(o.Limbs, micro.Cell{})
		}
		limb := &o.Limbs[len(o.Limbs)-1]
		limb.Bits, limb.Undefined, limb.Marks = limb.Bits|c.Bits<<(at%8*8), limb.Undefined|c.Undefined<<(at%8*8), limb.Marks|c.Marks&micro.Doubts
	}
	return o
}

// showMemory adds to o all memory that the outside can reach.
func (t *thread) showMemory(o *Observation, isTailCall bool) {
	o.Memory = t.changes(isTailCall)
	for i := 0; i < len(t.escaped) && len(t.frames) > 0; i++ {
		e := t.escaped[i]
		o.Values = append(o.Values, t.reached(fmt.Sprint("object ", i), e.object.String(), e.address, e.object.Size))
	}
}

// renewMemory lets the outside write all that it can reach.
func (t *thread) renewMemory(marks micro.Marks) {
	t.epoch, t.epochMarks = t.epoch+1, marks
	t.inputs.Forget(t.isCallersStack)
	for i, e := range t.escaped {
		for at := uint64(0); at < min(e.object.Size, maxReached) && len(t.frames) > 0; at += 8 {
			t.memory.Store(e.address+at, min(e.object.Size-at, 8), micro.Cell{Bits: t.supplied(objectInput, t.epoch, uint64(i), at), Marks: marks})
		}
	}
}

func (t *thread) callUnknown(address uint64, name string, call *micro.CallSite, isTail bool) {
	o := Observation{Kind: CallKind, What: "call of @" + name, IsTail: isTail}
	switch {
	case !t.options.Seeded && name == "":
		t.fail("%s calls %#x, which is no function", t.doer(), address)
	case !t.options.Seeded:
		t.stop(Refused, "%s calls '%s', which has no body here and is no runtime routine", t.doer(), name)
	case name == "":
		o.What = fmt.Sprintf("call of %#x", address)
	}
	t.showCall(&o, call, isTail)
	t.observe(o)
	t.renewMemory(0)
	if isTail && len(t.frames) == 0 {
		t.tailCall = t.epoch
	}
	for _, cell := range t.Physical {
		if micro.Holding(call.Results, cell.Slot) || !t.IsKept(cell) && (isTail && (call.Mask == nil || t.Preserved(call.Mask, cell) == 0)) {
			t.cells[cell.Slot] = t.suppliedRegister(cell, t.epoch)
		}
	}
	t.setRegisters()
	if declared := t.declared(t.Sites[call.Site].Function, name); declared != nil {
		t.keepPromises(declared.Result)
	}
	for i := 0; t.call.Recording && i < len(call.Results); i++ {
		t.record(t.outermost.RegName(call.Results[i].Reg), call.Results[i].Value)
	}
}

func (t *thread) showCall(o *Observation, call *micro.CallSite, isTail bool) {
	o.Values = append(o.Values, t.registersSeen(t.Sites[call.Site].Function, call.Arguments, false)...)
	sp, size := t.stackPointer(), call.StackBytes
	for object := range t.frameObjects {
		if object.address >= sp {
			size = min(size, object.address-sp)
		}
	}
	if size = min(size, t.StackTop-t.Pushes()-min(sp, t.StackTop-t.Pushes())); size > 0 && !isTail && t.SP != 0 {
		o.Values = append(o.Values, t.reached("stack", "the stack arguments", sp, size))
	}
	t.showMemory(o, isTail)
}

func (t *thread) opaque(op *micro.OpaqueOp) {
	marks := micro.Assumed
	if op.IsExact {
		marks = 0
	}
	o := Observation{Kind: EffectKind, What: op.Name, Doubts: marks}
	f := t.frames[len(t.frames)-1].function
	inputs, changes := len(op.Inputs), op.Stores || op.Call != nil
	o.Values = make([]Observed, inputs)
	for i, input := range op.Inputs {
		if t.checkRead(f, input[0].Slot); changes || op.SideEffects {
			name := "input " + strconv.Itoa(i+1)
			o.Values[i] = t.seen(name, name, input)
		} else {
			o.Values[i], _ = t.escaping(input)
		}
	}
	if op.Call != nil {
		t.showCall(&o, op.Call, false)
	} else if op.Loads || op.Stores {
		t.showMemory(&o, false)
	}
	state := mix(hashOf(op.Name), t.call.Seed)
	if op.Source {
		t.sources++
		state = mix(state, t.sources)
	}
	if op.IsFence {
		o.Kind, t.fences = FenceKind, t.fences+1
	}
	if changes || op.SideEffects {
		t.observe(o)
		state, o.Values, o.Memory = mix(state, uint64(len(t.result.Observed)-t.fences)), o.Values[:inputs], nil
	}
	for _, v := range o.Values {
		for _, c := range v.Limbs {
			state = mix(state, c.Least(), c.Undefined)
		}
	}
	for _, c := range o.Memory {
		state = mix(state, c.Address, c.Now.Least(), c.Now.Undefined)
	}
	if op.Loads {
		state = mix(state, t.epoch)
	}
	give := func(place micro.Value, slots *micro.Slots) {
		limbs := make([]micro.Cell, (place.Bits()+63)/64)
		for i := range limbs {
			state = mix(state)
			if limbs[i] = (micro.Cell{Bits: state, Marks: marks}); t.call.Seed%3 == 2 { // so that branches on it go both ways
				limbs[i].Bits = Draw(state)
			}
		}
		place.Write(t.cells, slots, limbs)
	}
	for _, output := range op.Outputs {
		give(output, nil)
	}
	if changes {
		t.renewMemory(micro.Assumed)
	}
	if op.Call != nil {
		for _, r := range op.Call.Results {
			give(r.Value, t.Slots)
		}
		t.lose(op.Call)
	}
}
