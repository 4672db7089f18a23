package prove

// One side, executed as the interpreter would, on every input at once.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// An execution is all that one side does.
type execution struct {
	*world
	Side
	exposed []exposure // the frame objects that the outside can reach

	events    [][]*event // for each place in a run's sequence, those that may come there
	faults    []stop     // undefined behaviour
	left      []stop     // a call has not come back
	abandoned []stop     // beyond the prover
	reached   map[*mir.Instr][]term
	addresses []term // those that inputs decide

	flow        *flow
	calleeSaved []saved
	waiting     map[int64][]*state
	indices     map[micro.Slot]int
	temps       map[micro.Slot]cell
	objects     []placed
	room        [2]uint64 // the stretch of an unlowered frame in which only the objects count
	frozen      int
	in          *mir.Instr
}

// A stop is a way for runs to end that is no event.
type stop struct {
	when   term
	events int // that have come before it
	reason string
}

// execute starts anew whenever it finds that another frame object is exposed.
func (w *world) execute(side Side) *execution {
	g := newFlow(w.Builder, &side.Function.Function)
	order, calleeSaved := g.order(), findCalleeSaved(side)
	for known := []exposure(nil); ; {
		e := &execution{
			world: w, Side: side, exposed: known, reached: map[*mir.Instr][]term{},
			flow: g, calleeSaved: calleeSaved, waiting: map[int64][]*state{}, indices: map[micro.Slot]int{}, temps: map[micro.Slot]cell{},
		}
		e.waiting[0] = []*state{e.enter()}
		if e.sweep(order); len(e.waiting) > 0 {
			panic("prove: a block comes before one that leads to it")
		} else if len(e.exposed) == len(known) {
			return e
		}
		known = e.exposed
	}
}

// beyond unwinds the runs of a state that the prover cannot follow.
type beyond string

func (e *execution) giveUp(format string, args ...any) {
	name := "the function"
	if e.in != nil {
		name = e.in.Op.Name
	}
	panic(beyond(name + " " + fmt.Sprintf(format, args...)))
}

func (e *execution) abandon(s *state, when term, format string, args ...any) {
	if !when.Is(0) {
		e.abandoned = append(e.abandoned, stop{when, s.events, fmt.Sprintf(format, args...)})
	}
}

// fault notes undefined behaviour. The runs go on, for nothing that they do afterwards counts.
func (e *execution) fault(s *state, condition term) {
	if when := e.And(s.guard, condition); !when.Is(0) {
		e.faults = append(e.faults, stop{when: when, events: s.events})
	}
}

// need returns the bits of a value that decides something.
func (e *execution) need(s *state, c cell) term {
	e.fault(s, c.poisoned)
	e.fault(s, e.NonZero(c.undefined))
	return c.bits
}

func (e *execution) runBlock(s *state, pc int64) {
	defer func() {
		if r := recover(); r != nil {
			reason, ok := r.(beyond)
			if !ok {
				panic(r)
			}
			e.abandon(s, s.guard, "%s", reason)
		}
	}()
	for e.perform(s, &e.Function.Ops[pc]) {
		if pc++; e.flow.starts[pc] {
			e.send(s, pc)
			return
		}
	}
}

// send has s wait at a block. A conditional transfer leaves nothing in temporaries for it.
func (e *execution) send(s *state, pc int64) { e.waiting[pc] = append(e.waiting[pc], s) }

// split returns the runs of s in which a condition holds, or nil, and leaves it the others.
func (e *execution) split(s *state, condition term) *state {
	e.Spend(len(s.cells) / cellsPerUnit)
	taken := s.fork()
	if !e.assume(taken, condition) {
		return nil
	} else if taken.guard == s.guard {
		condition = e.Bool(true)
	}
	e.assume(s, e.Not(condition))
	return taken
}

func (e *execution) branch(s *state, condition term, to int64) {
	if taken := e.split(s, condition); taken != nil {
		e.send(taken, to)
	}
}

// perform does an operation, and reports whether some runs go on to the next.
func (e *execution) perform(s *state, o *micro.Op) bool {
	e.Spend(1)
	f := e.Function
	word := func(slot micro.Slot) cell { return e.cut(e.get(s, slot), int(o.In)) }
	switch e.in = e.Code.Sites[o.Site].Instr; o.Code {
	default:
		e.set(s, o.D, e.result(s, o))
	case micro.Load:
		e.set(s, o.D, e.loadOp(s, o))
	case micro.Store:
		e.storeOp(s, o)
	case micro.CopyBytes, micro.FillBytes:
		e.moveBytes(s, o.Code, word(o.A), word(o.B), word(o.C))
	case micro.StartList:
		e.giveUp("starts a list of arguments")
	case micro.Wide:
		e.wideOp(s, &f.Wides[o.N])
	case micro.Opaque:
		e.opaque(s, &f.Opaques[o.N])
	case micro.Clobber:
		e.set(s, o.D, e.undefined(int(o.Out)))
	case micro.MovedStack:
		e.moveStack(s, word(o.A))
	case micro.Read, micro.Trace:
	case micro.Step:
		if e.reached[e.in] = append(e.reached[e.in], s.guard); !f.Returns {
			s.trail = &trail{e.in, s.trail}
		}
	case micro.Jump:
		e.send(s, o.N)
		return false
	case micro.JumpIf:
		e.branch(s, e.need(s, word(o.A)), o.N)
	case micro.JumpTo:
		address := e.need(s, word(o.A))
		for _, target := range slices.Sorted(maps.Keys(f.Targets[o.N])) {
			e.branch(s, e.Eq(address, e.Const(target, address.Bits)), f.Targets[o.N][target])
		}
		e.fault(s, e.Bool(true))
		return false
	case micro.Call, micro.TailCall:
		e.call(s, word(o.A), f.Calls[o.N], o.Code == micro.TailCall)
		return o.Code == micro.Call
	case micro.Return:
		e.leave(s, f.Exits[o.N])
		return false
	case micro.End:
		e.runOut(s, f.Exits[o.N])
		return false
	case micro.Trap:
		if trapped := e.split(s, e.need(s, word(o.A))); trapped != nil {
			e.observe(trapped, &event{what: "trap"})
		}
	case micro.Forbid:
		e.fault(s, e.need(s, word(o.A)))
	case micro.Fail:
		panic(beyond(f.Failures[o.N].Message))
	}
	return !s.guard.Is(0)
}

// result is apply, and what the operation leaves open.
func (e *execution) result(s *state, o *micro.Op) cell {
	x, y := e.get(s, o.A), e.get(s, o.B)
	r := e.apply(o, x, y, e.get(s, o.C))
	switch o.Code {
	case micro.SDiv, micro.UDiv, micro.SRem, micro.URem:
		e.fault(s, e.Not(e.NonZero(e.need(s, e.cut(y, int(o.In))))))
	case micro.Freeze: // Before is taken to choose as After does the same time round
		if free := e.settled(e.cut(x, r.width())); !free.undefined.Is(0) {
			e.frozen++
			r.bits = e.Or(e.least(free), e.And(free.undefined, e.Resize(e.Apply(fmt.Sprint("frozen ", e.frozen), 64), r.width())))
		}
	case micro.Doubt:
		r.bits = e.Apply(fmt.Sprint("doubted ", o.N, " ", uint64(e.in.Flags&fastMath)), r.width(), r.bits)
	}
	return r
}

const fastMath = mir.NoNaNs | mir.NoInfs | mir.NoSignedZeros | mir.AllowReciprocal | mir.AllowContract | mir.ApproxFunc | mir.AllowReassoc

func (e *execution) wideOp(s *state, w *micro.WideOp) {
	args := make([][]term, len(w.Args))
	undefined, poisoned, from := e.Bool(false), e.Bool(false), provenance(0)
	for i, arg := range w.Args {
		isZero := e.Bool(w.Divides && i == 1)
		for _, limb := range e.read(s, arg) {
			args[i] = append(args[i], limb.bits)
			undefined, poisoned, from = e.Or(undefined, e.NonZero(limb.undefined)), e.Or(poisoned, limb.poisoned), from|limb.from
			if w.Divides && i == 1 {
				isZero = e.And(isZero, e.Not(e.NonZero(e.need(s, limb))))
			}
		}
		e.fault(s, isZero)
	}
	var limbs []cell
	for _, bits := range e.wide(w.Function, w.Result.Bits(), args) {
		limbs = append(limbs, cell{bits, e.Fill(undefined, bits.Bits), poisoned, from})
	}
	e.write(s, w.Result, limbs)
}

// runOut ends a fragment at its last instruction.
func (e *execution) runOut(s *state, used []micro.Named) {
	switch {
	case lower.EndsInCall(e.in) && s.events > 0:
		e.left = append(e.left, stop{when: s.guard, events: s.events})
	case e.Function.Returns:
		e.fault(s, e.Bool(true))
	default:
		values := append(e.registersSeen(s, e.lastWrites(s), false), e.registersSeen(s, used, true)...)
		e.observe(s, &event{what: ending, values: values, showsMemory: true})
	}
}
