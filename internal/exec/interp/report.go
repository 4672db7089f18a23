package interp

// What a run tells its user: why it stops, and each step if asked.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

func (t *thread) errorf(format string, args ...any) *mir.Diagnostic {
	switch s := t.Sites[t.site]; {
	case s.Instr != nil:
		return s.Function.Errorf(s.Instr.Pos, format, args...)
	case s.Block != nil:
		return s.Function.Errorf(s.Block.Pos, format, args...)
	}
	return t.outermost.Errorf(mir.NoPos, format, args...)
}

func (t *thread) stop(end End, format string, args ...any) {
	t.result.End = end
	panic(stop{t.errorf(format, args...)})
}

func (t *thread) fail(format string, args ...any) { t.stop(Misbehaved, format, args...) }

// lapse is like fail, for what hardware would let pass.
func (t *thread) lapse(format string, args ...any) {
	if !t.call.Tolerant {
		t.fail(format, args...)
	} else if t.result.Lapse == nil {
		t.result.Lapse = t.errorf(format, args...)
	}
}

func (t *thread) unrestored(what, format string, args ...any) {
	if t.result.Unrestored = append(t.result.Unrestored, what); len(t.frames) > 1 || !t.call.Listing {
		t.stop(Unrestored, format, args...)
	}
}

func (t *thread) checkReads(f *function, o *micro.Op) {
	if o.Code != micro.Insert { // which keeps what it does not replace
		t.checkRead(f, o.A)
	}
	t.checkRead(f, o.B)
	t.checkRead(f, o.C)
}

func (t *thread) checkRead(f *function, s micro.Slot) {
	if c := t.cells[s]; c.Marks&micro.Empty != 0 {
		t.failToRead(t.nameOf(f, s), c)
	}
}

func (t *thread) failToRead(name string, c micro.Cell) {
	if c.Origin == 0 {
		t.lapse("%s reads %s, which is undefined: nothing has written it", t.doer(), name)
	} else {
		t.lapse("%s reads %s, which was clobbered by %s", t.doer(), name, t.describe(c.Origin))
	}
}

// nameOf returns the register that a slot is of, as the instruction at hand names it.
func (t *thread) nameOf(f *function, s micro.Slot) string {
	holds := func(v micro.Value) bool { return micro.Holding([]micro.Named{{Value: v}}, s) }
	cell, isPhysical := t.PhysicalIn(s)
	if !isPhysical {
		return f.Source.RegName(targets.VirtualReg(max(slices.IndexFunc(f.VRegs, holds), 0)))
	}
	if in := t.Sites[t.site].Instr; in != nil {
		for _, o := range in.Operands {
			if o.IsUse() && o.Reg.IsPhysical() && t.Target.Overlap(o.Reg, cell.Root) {
				return f.Source.RegName(o.Reg)
			}
		}
	}
	return f.Source.RegName(cell.Root)
}

// need returns the bits of c, which decide something and so must be defined.
func (t *thread) need(c micro.Cell, decides string) uint64 {
	if t.result.Doubts |= c.Marks & micro.Doubts; c.Undefined == 0 {
		return c.Bits
	} else if c.Origin == 0 {
		t.lapse("an undefined value from the caller decides %s", decides)
		return c.Bits
	}
	site, routine, user, verb := t.site, t.routine, t.describe(t.site), "gives an undefined value"
	if in := t.Sites[c.Origin].Instr; c.Marks&micro.Poisoned != 0 {
		verb = "gives poison"
	} else if !in.Has(targets.Call) && (len(in.Mem) > 0 || in.Has(targets.MayLoad)) {
		verb = "reads undefined memory"
	}
	if site != 0 {
		decides += " in " + user
	}
	t.site, t.routine = c.Origin, ""
	t.lapse("%s %s, which decides %s%s", t.doer(), verb, decides, partly(c))
	t.site, t.routine = site, routine
	return c.Bits
}

func partly(c micro.Cell) string {
	if c.Least() == 0 && c.Undefined&(c.Undefined+1) == 0 {
		return ""
	}
	return fmt.Sprintf("; the value is %#x with %#x undefined", c.Least(), c.Undefined)
}

// doer names what is being run.
func (t *thread) doer() string {
	switch {
	case t.routine != "":
		return t.routine
	case t.Sites[t.site].Instr == nil:
		return "the call"
	}
	return t.Sites[t.site].Instr.Op.Name
}

func (t *thread) describe(id micro.SiteID) string {
	s := t.Sites[id]
	if s.Instr == nil {
		return "the caller"
	} else if line := t.module.Source.Position(s.Instr.Pos).Line; line > 0 {
		return fmt.Sprintf("%s at line %d", s.Instr.Op.Name, line)
	}
	return fmt.Sprintf("%s in %s of '%s'", s.Instr.Op.Name, s.Instr.Block(), s.Function.Name)
}

// cellsOf returns the cells of any register of f.
func (t *thread) cellsOf(f *function, r mir.Reg) micro.Value {
	if r.IsVirtual() {
		return f.VRegs[r.Index()]
	}
	return t.Existing(r)
}

// Backtrace says where each call in progress was when the run stopped, the innermost first.
// For that one, it gives the registers that the instruction reads.
func (r Result) Backtrace() (lines []string) {
	const most = 8
	t := r.thread
	for i := 0; t != nil && i < len(t.frames); i++ {
		fr := &t.frames[len(t.frames)-1-i]
		if i == most {
			return append(lines, fmt.Sprintf("and %d calls more", len(t.frames)-most))
		}
		site := fr.function.Ops[max(fr.pc-1, 0)].Site
		place := fmt.Sprintf("'%s', by %s", fr.function.Source.Name, t.describe(site))
		if i > 0 {
			lines = append(lines, "called from "+place)
		} else if values := t.operandValues(fr.function, t.Sites[site].Instr); values != nil {
			lines = append(lines, fmt.Sprintf("stopped in %s, with %s", place, strings.Join(values, ", ")))
		} else {
			lines = append(lines, "stopped in "+place)
		}
	}
	return lines
}

func (t *thread) operandValues(f *function, in *mir.Instr) (values []string) {
	for i := 0; in != nil && i < len(in.Operands); i++ {
		if o := &in.Operands[i]; o.IsUse() && !o.Has(mir.Undef) && !(o.Has(mir.Implicit) && o.Reg.IsPhysical() && t.Target.Reserved(o.Reg)) {
			if text := t.held(f, o.Reg); text != "" && !slices.Contains(values, text) {
				values = append(values, text)
			}
		}
	}
	return values
}

// held returns a register's name and value, or "" if it holds none.
func (t *thread) held(f *function, r mir.Reg) string {
	v := t.cellsOf(f, r)
	if r == mir.NoReg || len(v) == 0 || v.Read(t.cells)[0].Marks&micro.Empty != 0 {
		return ""
	}
	return f.Source.RegName(r) + " = " + t.showRegister(f, r, v)
}

func (t *thread) trace(f *function) {
	in := t.Sites[t.site].Instr
	var wrote []string
	for i := range in.Operands {
		o := &in.Operands[i]
		if !o.IsDef() || in.Has(targets.Call) || in.Is(targets.Bundle) {
			continue
		} else if text := t.held(f, o.Reg); text != "" {
			wrote = append(wrote, text)
		}
	}
	line := fmt.Sprintf("%s:%d: %s", f.Source.Name, t.module.Source.Position(in.Pos).Line, mirprint.Instr(in))
	if wrote, t.stored = append(wrote, t.stored...), nil; len(wrote) > 0 {
		line += "  ; " + strings.Join(wrote, ", ")
	}
	fmt.Fprintln(t.options.Trace, line)
}

func (t *thread) showRegister(f *function, r mir.Reg, v micro.Value) string {
	var parts []string
	if flags := t.showFlags(v); flags != "" {
		return flags
	} else if !r.IsVirtual() || !f.Source.VReg(r).Type.IsVector() {
		return Show(v.Read(t.cells), v.Bits())
	}
	for _, lane := range v.Lanes(int(f.Source.VReg(r).Type.ElementBits)) {
		parts = append(parts, Show(lane.Read(t.cells), lane.Bits()))
	}
	return "<" + strings.Join(parts, ", ") + ">"
}

// showFlags returns "" if v holds none.
func (t *thread) showFlags(v micro.Value) string {
	var parts []string
	for _, name := range t.FlagsIn(v) {
		parts = append(parts, name+"="+strings.Replace(Show(t.Flag(name).Read(t.cells), 1), "undefined", "?", 1))
	}
	if parts == nil {
		return ""
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// Show returns a value for people: in decimal, if it is all defined and has at most 64 bits.
func Show(limbs []micro.Cell, bits int) string {
	least, undefined, poisoned := slices.Clone(limbs), slices.Clone(limbs), true
	for i, c := range limbs {
		least[i].Bits, undefined[i].Bits, poisoned = c.Least(), c.Undefined, poisoned && c.Marks&micro.Poisoned != 0
	}
	switch mask := micro.Big(undefined); {
	case poisoned:
		return "poison"
	case mask.Cmp(micro.Big(micro.Number(-1, bits).Read(nil))) == 0:
		return "undefined"
	case mask.Sign() != 0:
		return fmt.Sprintf("%#x with %#x undefined", micro.Big(least), mask)
	case bits > 64:
		return fmt.Sprintf("%#x", micro.Big(least))
	case bits == 1:
		return fmt.Sprint(limbs[0].Bits)
	}
	return fmt.Sprint(micro.Signed(limbs[0].Bits, bits))
}
