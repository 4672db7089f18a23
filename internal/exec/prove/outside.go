package prove

// What the outside sees a run do, and what it does in return. As the interpreter has it, the
// Nth call leaves the same in registers and memory on both sides.

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// maxStackArguments bounds the bytes of them that one call has.
const maxStackArguments = 1 << 12

// An event is an interp.Observation.
type event struct {
	what        string // equal for the same deed
	values      []seen
	showsMemory bool
	isTail      bool // a tail call, or the end after one
	keepings    []keeping
	*state
}

const ending = "end"

// A seen value is a register, an operand or some of the stack.
type seen struct {
	key      string // by which to find its counterpart
	register string // its name, if that is the key
	limbs    []cell
}

func (e *execution) observe(s *state, v *event) {
	e.Spend(len(s.cells) / cellsPerUnit)
	if v.state = s.fork(); s.events == len(e.events) {
		e.events = append(e.events, nil)
	}
	e.events[s.events] = append(e.events[s.events], v)
	s.events++
}

// shown is escape, for a value that does not come back. The address of a pooled constant stands for what it holds.
func (e *execution) shown(c cell) cell {
	if c = e.escape(c); c.from&fromPool == 0 || c.width() < e.Code.Word {
		return c
	}
	o := e.constantAt(c.bits.N)
	if c.bits.Op != bitvec.Const || o == nil {
		e.giveUp("shows an address among the constants that is not fixed")
	}
	contents := fnv.New128a()
	contents.Write(e.Code.Constants.Bytes(o.Address, o.Size))
	c.bits = e.Plus(e.Apply(fmt.Sprintf("constant %x", contents.Sum(nil)), c.width()), c.bits.N-o.Address)
	return c
}

func (e *execution) show(s *state, key string, v micro.Value) seen {
	limbs := e.read(s, v)
	for i := range limbs {
		limbs[i] = e.shown(limbs[i])
	}
	return seen{key: key, limbs: limbs}
}

// registersSeen knows a virtual register by its position, and if asked all of them.
func (e *execution) registersSeen(s *state, registers []micro.Named, byPosition bool) (list []seen) {
	for i, r := range registers {
		v := e.show(s, fmt.Sprint("operand ", i), r.Value)
		if !byPosition && r.Reg.IsPhysical() {
			v.register = e.Code.Target.RegName(r.Reg)
			v.key = "$" + v.register
		}
		list = append(list, v)
	}
	return list
}

// counterpart returns the value at an event that has the key of v, or nil. A physical register need not be listed.
func (e *execution) counterpart(at *event, v seen) []cell {
	if i := slices.IndexFunc(at.values, func(own seen) bool { return own.key == v.key }); i >= 0 {
		return at.values[i].limbs
	}
	r, ok := e.Code.Target.Reg(v.register)
	if !ok || r == mir.NoReg {
		return nil
	}
	place := e.Code.Register(r)
	for _, f := range place {
		p, ok := e.Code.PhysicalIn(f.Slot)
		if !ok || at.epoch == 0 || slices.Contains(e.Function.Touched, f.Slot) {
			continue
		} else if at.what != ending || !at.isTail || e.Code.IsKept(p) { // a call may have taken it
			return nil
		}
		e.set(at.state, f.Slot, e.supplied(p, at.epoch))
	}
	limbs := e.read(at.state, place)
	if slices.ContainsFunc(limbs, func(c cell) bool { return c.from != 0 }) {
		return nil
	}
	return limbs
}

func (e *execution) leave(s *state, results []micro.Named) {
	values := e.registersSeen(s, results, false)
	e.observe(s, &event{what: ending, values: values, showsMemory: true, keepings: e.keepings(s, results)})
}

func (e *execution) call(s *state, callee cell, call *micro.CallSite, isTail bool) {
	code := e.Code
	v := &event{what: "call", values: e.arguments(s, call, isTail), showsMemory: true, isTail: isTail}
	var name string
	if address, ok := e.need(s, callee).Constant(); ok {
		name = code.PlaceAt(address).Name
	}
	if body := code.Body(name); body != nil && body.IsOutlined {
		e.giveUp("calls an outlined function")
	} else if code.Gap == 0 && name != "" { // on a small machine, addresses go by who asks first
		v.what += " of " + name
	} else {
		v.values = append(v.values, seen{key: "callee", limbs: []cell{e.shown(callee)}})
	}
	var keepings []keeping
	if isTail {
		keepings = e.keepings(s, call.Arguments)
	}
	e.observe(s, v)
	e.renewMemory(s)
	for _, p := range code.Physical {
		if micro.Holding(call.Results, p.Slot) || e.isRenamed(p) || isTail && !code.IsKept(p) && (call.Mask == nil || code.Preserved(call.Mask, p) == 0) {
			e.set(s, p.Slot, e.supplied(p, s.epoch))
		}
	}
	if declared := e.declared(name); declared != nil {
		e.keepPromises(s, declared.Result)
	}
	if isTail {
		e.observe(s, &event{what: ending, isTail: true, keepings: keepings})
	} else {
		e.lose(s, call)
	}
}

// isRenamed reports whether a call may leave a result in a register without saying so.
func (e *execution) isRenamed(p lower.Physical) bool {
	return slices.Contains(slices.Collect(maps.Values(e.Code.Facts.Renamed)), e.Code.Target.RegName(p.Root))
}

func (e *execution) arguments(s *state, call *micro.CallSite, isTail bool) []seen {
	values := e.registersSeen(s, call.Arguments, false)
	if isTail || e.Code.SP == 0 {
		return values
	}
	sp, top, word := e.stackPointer(s).N, e.Code.StackTop-e.Code.Pushes(), uint64(e.Code.Word/8)
	size := min(call.StackBytes, top-min(sp, top))
	for _, o := range e.objects {
		if o.object != nil && o.address >= sp {
			size = min(size, o.address-sp)
		}
	}
	if size > maxStackArguments {
		e.giveUp("passes more than %d bytes on the stack", maxStackArguments)
	}
	stack := seen{key: "stack"}
	for at := uint64(0); at < size; at += word {
		stack.limbs = append(stack.limbs, e.shown(e.loadStack(s, sp+at, min(size-at, word))))
	}
	return append(values, stack)
}

func (e *execution) renewMemory(s *state) {
	s.epoch++
	s.outside = e.inputs(s.epoch)
}

// lose takes away what a call does not keep, and the red zone.
func (e *execution) lose(s *state, call *micro.CallSite) {
	for _, slot := range slices.Concat(call.Lost, call.Spoiled) {
		e.set(s, slot, e.undefined(e.Code.Bits(slot)))
	}
	if sp := e.stackPointer(s).N; sp > s.live {
		s.frame = e.wiped(s.frame, span{e.address(s.live), sp - s.live})
	}
}

// opaque is an unknown function of its inputs. Those of one that is an event are compared instead.
func (e *execution) opaque(s *state, op *micro.OpaqueOp) {
	v := &event{what: fmt.Sprint("opaque ", len(op.Inputs), " ", op.Name), showsMemory: op.Loads || op.Stores || op.Call != nil}
	if op.Call == nil && v.showsMemory && e.usesStackPointer() {
		e.giveUp("may reach any of the frame")
	}
	var args []term
	for i, input := range op.Inputs {
		if e.Function.Lowered && slices.ContainsFunc(e.read(s, input), func(c cell) bool { return c.from&fromFrame != 0 }) {
			e.giveUp("may reach any of the frame")
		}
		v.values = append(v.values, e.show(s, fmt.Sprint("input ", i), input))
		for _, limb := range v.values[i].limbs {
			args = append(args, e.least(e.settled(limb)), e.settled(limb).undefined)
		}
	}
	name, changes := v.what, op.Stores || op.Call != nil
	if op.Source {
		s.sources++
		name = fmt.Sprint("source ", s.sources, " ", name)
	}
	if op.Call != nil {
		v.values = append(v.values, e.arguments(s, op.Call, false)...)
	}
	if changes || op.SideEffects {
		e.observe(s, v)
		name, args = fmt.Sprint("event ", s.events, " ", name), nil
	} else if op.Loads {
		args = append(args, e.digest(s.outside))
	}
	give := func(key string, place micro.Value) {
		var limbs []cell
		for i, lane := range place.Lanes(64) {
			limbs = append(limbs, e.defined(e.Apply(fmt.Sprint(key, " ", i, " ", name), lane.Bits(), args...)))
		}
		e.write(s, place, limbs)
	}
	for i, output := range op.Outputs {
		give(fmt.Sprint("output ", i), output)
	}
	if changes {
		e.renewMemory(s)
	}
	if op.Call != nil {
		for _, r := range op.Call.Results {
			give(e.Function.Source.RegName(r.Reg), r.Value)
		}
		e.lose(s, op.Call)
	}
}

func (e *execution) usesStackPointer() bool {
	return e.Code.SP != 0 && slices.ContainsFunc(e.in.Operands, func(o mir.Operand) bool {
		return o.IsUse() && o.Reg.IsPhysical() && e.Code.Register(o.Reg)[0].Slot == e.Code.SP
	})
}
