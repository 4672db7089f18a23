package interp

import (
	"math/big"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// A thread is the state of a run. The next run uses its storage again.
type thread struct {
	*lower.Program
	options Options
	module  *mir.Module
	memory  memory.Memory
	cells   []micro.Cell
	calls
	library
	world

	outermost *mir.Function
	call      Call
	result    Result
	steps     int64
	site      micro.SiteID // being run
	stored    []string     // for the trace

	visits  []visit // by site
	visited []micro.SiteID
}

type visit struct{ count, last int64 }

func newThread(p *Program) *thread {
	t := &thread{Program: p.Code, options: p.options, module: p.module, memory: memory.Memory{Layout: &p.Code.Layout}}
	t.functions = map[uint64]*function{}
	return t
}

func (t *thread) reset(f *mir.Function, call Call) {
	for _, site := range t.visited {
		t.visits[site] = visit{}
	}
	t.outermost, t.call, t.result, t.steps, t.site, t.visited = f, call, Result{thread: t}, 0, 0, t.visited[:0]
	t.memory.Reset()
	t.resetWorld()
	t.resetLibrary()
	t.resetRegisters()
}

// run carries on until only depth frames are left.
func (t *thread) run(depth int) {
	for len(t.frames) > depth {
		t.resume(&t.frames[len(t.frames)-1])
	}
}

// resume runs a frame until it calls or returns.
func (t *thread) resume(fr *frame) {
	for {
		t.hurry(fr)
		o := &fr.function.Ops[fr.pc]
		if t.site, fr.pc = o.Site, fr.pc+1; !t.perform(fr, o) {
			return
		}
	}
}

// perform does any operation, and reports whether the frame goes on.
func (t *thread) perform(fr *frame, o *micro.Op) bool {
	f, cells := fr.function, t.cells
	a, b, c := cells[o.A], cells[o.B], cells[o.C]
	if (a.Marks|b.Marks|c.Marks)&micro.Empty != 0 {
		t.checkReads(f, o)
	}
	if t.steps > t.call.MaxSteps {
		t.stop(Exhausted, "the limit of %d steps is reached", t.call.MaxSteps)
	}
	word := func(c micro.Cell, decides string) uint64 { return t.need(c.Cut(int(o.In)), decides) }
	switch o.Code {
	case micro.SDiv, micro.UDiv, micro.SRem, micro.URem:
		if word(b, "a divisor") == 0 {
			t.fail("%s divides by zero", t.doer())
		}
		fallthrough
	default:
		cells[o.D] = o.Apply(a, b, c, t.garbage)
	case micro.Load:
		cells[o.D] = t.load(o, o.Address(word(a, "an address"), word(b, "an address")))
	case micro.Store:
		t.store(o, o.Address(word(a, "an address"), word(b, "an address")), c.Cut(int(o.Out)))
	case micro.CopyBytes:
		if size := word(c, "a size"); size > 0 {
			t.Copy(word(a, "an address"), word(b, "an address"), size)
		}
	case micro.FillBytes:
		if size := word(c, "a size"); size > 0 {
			t.fill(word(a, "an address"), b, size)
		}
	case micro.StartList:
		list := f.Named.StartList(b.Bits, c.Bits)
		list.Write(t, word(a, "an address"))
	case micro.Wide:
		t.wide(f, &f.Wides[o.N])
	case micro.Opaque:
		t.opaque(&f.Opaques[o.N])
	case micro.Clobber:
		cells[o.D] = micro.Emptied(o.Site, t.garbage).Cut(int(o.Out))
	case micro.MovedStack:
		t.moveStack(word(a, "the stack pointer"), f.redZone)
	case micro.Read:
	case micro.Step:
		t.visit(o.Site, t.steps)
	case micro.Trace:
		t.trace(f)
	case micro.Jump, micro.JumpIf:
		if o.Code == micro.Jump || word(a, "a branch") != 0 {
			fr.pc = o.N
		}
	case micro.JumpTo:
		var ok bool
		if fr.pc, ok = f.Targets[o.N][word(a, "a branch")]; !ok {
			t.fail("%s jumps to %#x, which is no successor of its block", t.doer(), a.Bits)
		}
	case micro.Call, micro.TailCall:
		t.callAddress(word(a, "a call"), f.Calls[o.N], o.Code == micro.TailCall)
		return false
	case micro.Return:
		t.leave(f.Exits[o.N])
		return false
	case micro.End:
		t.runOut(f, f.Exits[o.N])
		return false
	case micro.Trap:
		if word(a, "a trap") != 0 {
			t.observe(Observation{Kind: TrapKind, What: "trap"})
			t.stop(Trapped, "the program traps")
		}
	case micro.Forbid:
		if word(a, "whether it overflows") != 0 {
			t.fail("%s has no defined outcome with these operands", t.doer())
		}
	case micro.Fail:
		t.result.End = Refused
		panic(stop{f.Failures[o.N]})
	}
	return true
}

func (t *thread) wide(f *function, w *micro.WideOp) {
	args := make([]arith.Number, len(w.Args))
	var all micro.Cell // what is special about any of them
	for i, arg := range w.Args {
		limbs := t.read(f, arg)
		for _, limb := range limbs {
			if all.Marks |= limb.Marks; limb.Undefined != 0 {
				all.Undefined, all.Origin = micro.Ones(64), limb.Origin
			}
			if w.Divides && i == 1 {
				t.need(limb, "a divisor")
			}
		}
		args[i] = arith.Number{Bits: arg.Bits(), Value: micro.Big(limbs)}
	}
	if w.Divides && args[1].Value.Sign() == 0 {
		t.fail("%s divides by zero", t.doer())
	}
	result := arith.Number{Bits: w.Result.Bits(), Value: w.Function.Apply(w.Result.Bits(), args)}
	if w.IsFloat && result.Float() == nil {
		all.Marks |= micro.Chosen
	}
	w.Result.Write(t.cells, nil, marked(result.Value, result.Bits, all))
}

// marked returns a number in cells that are special as like is.
func marked(n *big.Int, bits int, like micro.Cell) []micro.Cell {
	limbs := micro.Limbs(n, bits)
	for i := range limbs {
		limbs[i].Undefined, limbs[i].Origin, limbs[i].Marks = like.Undefined, like.Origin, like.Marks&^micro.Empty
	}
	return limbs
}

// read returns a value whose cells must hold something.
func (t *thread) read(f *function, v micro.Value) []micro.Cell {
	for _, field := range v {
		t.checkRead(f, field.Slot)
	}
	return v.Read(t.cells)
}
