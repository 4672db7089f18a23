package interp

import (
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// A thread is one run of a Program.
type thread struct {
	*Program
	memory
	outermost *function
	frames    []frame
	cells     []cell // those of the caller from outside, and then those of each frame
	steps     int64
	site      siteID // being run
	routine   string // the runtime routine that it has called, or ""
	stored    []string
}

// A fault unwinds a thread to Run.
type fault struct{ *mir.Diagnostic }

// run carries on until the outermost function returns.
func (t *thread) run() {
	for len(t.frames) > 0 {
		t.runFrame(&t.frames[len(t.frames)-1])
	}
}

// runFrame carries on until the next call or return.
func (t *thread) runFrame(fr *frame) {
	f, cells := fr.function, t.cells[fr.base:]
	ops, wordMask := f.ops, ones(t.word)
	for pc := fr.pc; ; {
		o := &ops[pc]
		pc++
		t.site = o.site
		if t.steps += int64(o.steps); t.steps > t.options.MaxSteps {
			t.steps--
			t.fail("the limit of %d steps is reached", t.options.MaxSteps)
		}
		a, b, c := &cells[o.a], &cells[o.b], &cells[o.c]
		if a.undefined|b.undefined|c.undefined != 0 {
			t.checkReads(f, cells, o)
		} else if o.code < opSDiv {
			cells[o.d] = cell{bits: o.compute(a.bits, b.bits, c.bits) & ones(int(o.width))}
			continue
		}
		switch o.code {
		case opLoad:
			cells[o.d] = t.load((t.need(*a, "an address")+t.need(*b, "an address"))&wordMask, uint64(o.from/8), uint64(o.n))
		case opStore:
			address := (t.need(*a, "an address") + t.need(*b, "an address")) & wordMask
			if t.store(address, uint64(o.from/8), uint64(o.n), *c); t.options.Trace != nil {
				t.stored = append(t.stored, fmt.Sprintf("mem%d[%#x] = %s", o.from, address, c.show(int(o.from))))
			}
		case opCopyBytes:
			t.copyBytes(*a, *b, *c)
		case opFillBytes:
			t.fillBytes(*a, *b, *c)
		case opUndefine:
			cells[o.d] = cell{undefined: ones(int(o.width)), origin: o.site}
		case opClobber:
			cells[o.d] = emptied(o.site)
		case opMovedStack:
			t.moveStack(t.need(*a, "the stack pointer"))
		case opJump:
			pc = o.n
		case opJumpIf:
			if a.least() != 0 || t.need(*a, "a branch") != 0 {
				pc = o.n
			}
		case opJumpTo:
			pc = t.jumpTarget(f, t.need(*a, "a branch"))
		case opCall:
			fr.pc = pc
			t.call(t.need(*a, "a call"), &f.calls[o.n])
			return
		case opReturn:
			t.leave()
			return
		case opFail:
			panic(fault{f.failures[o.n]})
		case opTrace:
			t.trace(f, cells)
		case opNothing:
		default:
			cells[o.d] = t.apply(o, *a, *b, *c)
		}
	}
}

func (t *thread) jumpTarget(f *function, address uint64) int32 {
	pc, ok := f.edges[edge{t.sites[t.site].in.Block(), t.placeAt(address).block}]
	if !ok {
		t.fail("%s jumps to %#x, which is no successor of its block", t.doer(), address)
	}
	return pc
}

func (t *thread) checkReads(f *function, cells []cell, o *op) {
	for _, s := range [...]slot{o.a, o.b, o.c} {
		if cells[s].empty {
			t.failToRead(f.RegName(t.regIn(s)), cells[s])
		}
	}
}

func (t *thread) failToRead(name string, c cell) {
	if c.origin == 0 {
		t.fail("%s reads %s, which is undefined: nothing has written it", t.doer(), name)
	}
	t.fail("%s reads %s, which was clobbered by %s", t.doer(), name, t.describe(c.origin))
}

// need returns the bits of c, which decide something and so must be defined.
func (t *thread) need(c cell, decides string) uint64 {
	if c.undefined != 0 {
		t.failUndefined(c.origin, decides)
	}
	return c.bits
}

func (t *thread) failUndefined(origin siteID, decides string) {
	if origin == 0 {
		t.fail("an undefined value from the caller decides %s", decides)
	}
	user, verb := t.describe(t.site), "gives an undefined value"
	if in := t.sites[origin].in; len(in.Mem) > 0 || in.Has(targets.MayLoad) {
		verb = "reads undefined memory"
	}
	t.site, t.routine = origin, ""
	t.fail("%s %s, which decides %s in %s", t.doer(), verb, decides, user)
}

// doer names what is being run.
func (t *thread) doer() string {
	switch {
	case t.routine != "":
		return t.routine
	case t.site == 0:
		return "the call"
	}
	return t.sites[t.site].in.Op.Name
}

func (t *thread) describe(id siteID) string {
	s := t.sites[id]
	if line := t.module.Source.Position(s.in.Pos).Line; line > 0 {
		return fmt.Sprintf("%s at line %d", s.in.Op.Name, line)
	}
	return fmt.Sprintf("%s in %s of '%s'", s.in.Op.Name, s.in.Block(), s.f.Name)
}

func (t *thread) fail(format string, args ...any) {
	if s := t.sites[t.site]; s.in != nil {
		panic(fault{s.f.Errorf(s.in.Pos, format, args...)})
	}
	panic(fault{t.outermost.Errorf(mir.NoPos, format, args...)})
}

func (t *thread) trace(f *function, cells []cell) {
	in := t.sites[t.site].in
	var wrote []string
	for i := range in.Operands {
		if o := &in.Operands[i]; o.IsDef() && o.Reg != mir.NoReg && !in.Has(targets.Call) && !cells[t.slotOf(o.Reg)].empty {
			wrote = append(wrote, f.RegName(o.Reg)+" = "+cells[t.slotOf(o.Reg)].show(t.widthOf(f.Function, o.Reg)))
		}
	}
	line := fmt.Sprintf("%s:%d: %s", f.Name, t.module.Source.Position(in.Pos).Line, mirprint.Instr(in))
	if wrote, t.stored = append(wrote, t.stored...), nil; len(wrote) > 0 {
		line += "  ; " + strings.Join(wrote, ", ")
	}
	fmt.Fprintln(t.options.Trace, line)
}

func (c cell) show(width int) string {
	switch undefined := c.undefined & ones(width); {
	case undefined == ones(width):
		return "undefined"
	case undefined != 0:
		return fmt.Sprintf("%#x with %#x undefined", c.least()&ones(width), undefined)
	case width == 1:
		return fmt.Sprint(c.bits & 1)
	}
	return fmt.Sprint(signed(c.bits, width))
}
