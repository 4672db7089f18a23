package interp

// An activation's cells are: 0, the physical registers, the virtual ones, and then the
// constants, addresses and temporaries in the order in which the compiler wanted them.
// PHIs become moves on the edges that lead to them.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
)

// A function is compiled once ops is set.
type function struct {
	*mir.Function
	ops      []op
	cells    []cell // as an activation starts
	calls    []callSite
	failures []*mir.Diagnostic
	edges    map[edge]int32 // the op at which each starts

	lowered               bool // it makes its own frame
	returnsValue          bool // a return reads a result register
	frameSize, frameAlign uint64
	addresses             []stackAddress
}

type edge struct{ from, to *mir.Block }

// A stackAddress is a cell that is set on entry.
type stackAddress struct {
	slot       slot
	offset     uint64
	fromCaller bool // it counts from the stack pointer before the call, not from the frame
}

type compiler struct {
	*Program
	f       *function
	m       *described.Machine // with the features of f
	numbers map[uint64]slot
	objects map[*mir.StackObject]slot
	jumps   map[int]edge // by op
	counter slot         // of the hardware loop

	// These are of the instruction at hand.
	in      *mir.Instr
	site    siteID
	refusal *mir.Diagnostic
	temps   []slot
	used    int // of temps
}

func (p *Program) compile(f *function) {
	c := &compiler{Program: p, f: f, m: described.Of(f.Target), numbers: map[uint64]slot{0: 0}, objects: map[*mir.StackObject]slot{}, jumps: map[int]edge{}}
	f.cells = slices.Repeat([]cell{emptied(0)}, p.registers+len(f.VRegs))
	f.cells[0], f.edges = cell{}, map[edge]int32{}
	c.counter = c.newCell(cell{undefined: ones(64)})
	c.layOutFrame()
	starts := make([]int32, f.NumBlockIDs())
	for b := range f.Blocks() {
		starts[b.ID()] = int32(len(f.ops))
		for in := range b.Instrs() {
			if !in.IsPHI() && !in.IsDebug() {
				c.instruction(in)
			}
		}
		if next := b.Next(); next == nil || !b.HasSucc(next) {
			pos := b.Pos
			if b.Last() != nil {
				pos = b.Last().Pos
			}
			c.failWith(f.Errorf(pos, "control runs off the end of %s", b))
		} else if len(phis(next)) > 0 {
			c.jump(opJump, 0, edge{b, next})
		}
	}
	link := func(e edge) int32 {
		if _, ok := f.edges[e]; !ok {
			f.edges[e] = c.crossing(e, starts[e.to.ID()])
		}
		return f.edges[e]
	}
	for b := range f.Blocks() {
		for _, succ := range b.Succs() {
			link(edge{b, succ.To})
		}
	}
	for i, e := range c.jumps {
		target := link(e)
		f.ops[i].n = target
	}
}

func (c *compiler) layOutFrame() {
	f := c.f
	f.lowered = f.Frame.CalleeSavedInfoValid || f.Frame.StackSize > 0
	for in := range f.Instrs() {
		f.lowered = f.lowered || in.Flags&mir.FrameSetup != 0
	}
	f.frameAlign = max(uint64(c.m.Stack.Align), c.wordBytes())
	for _, o := range f.Frame.Objects {
		if f.lowered {
			c.objects[o] = c.stackAddress(uint64(o.Offset), true)
			continue
		}
		f.frameAlign, f.frameSize = max(f.frameAlign, o.Align), alignUp(f.frameSize, max(o.Align, 1))
		c.objects[o] = c.stackAddress(f.frameSize, false)
		f.frameSize = min(f.frameSize+min(o.Size, c.stackTop()), c.stackTop())
	}
	var below int64
	for _, o := range f.Frame.Fixed {
		c.objects[o], below = c.stackAddress(uint64(o.Offset), true), max(below, -o.Offset)
	}
	f.frameSize += uint64(below)
}

func (c *compiler) stackAddress(offset uint64, fromCaller bool) slot {
	s := c.newCell(cell{})
	c.f.addresses = append(c.f.addresses, stackAddress{s, offset, fromCaller})
	return s
}

func phis(b *mir.Block) (list []*mir.Instr) {
	for in := b.First(); in != nil && (in.IsPHI() || in.IsDebug()); in = in.Next() {
		if in.IsPHI() {
			list = append(list, in)
		}
	}
	return list
}

// crossing returns the op at which to take e, whose destination starts at the op start.
func (c *compiler) crossing(e edge, start int32) int32 {
	list, first := phis(e.to), int32(len(c.f.ops))
	if len(list) == 0 {
		return start
	}
	c.used, c.refusal = 0, nil
	values := make([]slot, len(list))
	for i, phi := range list {
		c.at(phi)
		if at := slices.IndexFunc(phi.Operands, func(o mir.Operand) bool { return o.Block() == e.from }); at > 0 {
			values[i] = c.op(opMove, c.width(0), c.read(at-1))
		} else {
			c.refuse("%s has no value for %s", phi.Op.Name, e.from)
		}
	}
	if c.refusal != nil {
		c.failWith(c.refusal)
	}
	for i, phi := range list {
		c.at(phi)
		c.emit(op{code: opMove, steps: 1, width: uint8(c.width(0)), d: c.written(0), a: values[i]})
		c.traceStep()
	}
	c.emit(op{code: opJump, n: start})
	return first
}

func (c *compiler) at(in *mir.Instr) {
	c.in, c.site = in, siteID(len(c.sites))
	c.sites = append(c.sites, site{c.f.Function, in})
}

// instruction compiles in. What is wrong with it is reported only if it is reached.
func (c *compiler) instruction(in *mir.Instr) {
	c.at(in)
	c.used, c.refusal = 0, nil
	first := len(c.f.ops)
	c.translate()
	if c.refusal != nil {
		for i := first; i < len(c.f.ops); i++ {
			delete(c.jumps, i)
		}
		c.f.ops = c.f.ops[:first]
		c.failWith(c.refusal)
	} else if len(c.f.ops) == first {
		c.emit(op{code: opNothing})
	}
	c.f.ops[first].steps = 1
}

func (c *compiler) refuse(format string, args ...any) {
	if c.refusal == nil {
		c.refusal = c.f.Unsupportedf(c.in.Pos, format, args...)
	}
}

func (c *compiler) failWith(d *mir.Diagnostic) {
	c.emit(op{code: opFail, n: int32(len(c.f.failures))})
	c.f.failures = append(c.f.failures, d)
}

func (c *compiler) emit(o op) {
	o.site = c.site
	c.f.ops = append(c.f.ops, o)
}

func (c *compiler) jump(code opcode, condition slot, e edge) {
	c.jumps[len(c.f.ops)] = e
	c.emit(op{code: code, a: condition})
}

func (c *compiler) traceStep() {
	if c.options.Trace != nil {
		c.emit(op{code: opTrace})
	}
}

func (c *compiler) newCell(initial cell) slot {
	c.f.cells = append(c.f.cells, initial)
	return slot(len(c.f.cells) - 1)
}

func (c *compiler) temp() slot {
	if c.used++; c.used > len(c.temps) {
		c.temps = append(c.temps, c.newCell(cell{}))
	}
	return c.temps[c.used-1]
}

func (c *compiler) number(n uint64, width int) slot {
	n &= ones(width)
	if _, ok := c.numbers[n]; !ok {
		c.numbers[n] = c.newCell(cell{bits: n})
	}
	return c.numbers[n]
}

// value emits o with a temporary for its result.
func (c *compiler) value(o op) slot {
	o.d = c.temp()
	c.emit(o)
	return o.d
}

func (c *compiler) op(code opcode, width int, operands ...slot) slot {
	var s [3]slot
	copy(s[:], operands)
	return c.value(op{code: code, width: uint8(width), from: uint8(width), a: s[0], b: s[1], c: s[2]})
}

func (c *compiler) convert(code opcode, from, to int, a slot) slot {
	return c.value(op{code: code, width: uint8(to), from: uint8(from), a: a})
}

// assign sets d to a value that is not wanted again. If the last op made it, that op is redirected.
func (c *compiler) assign(d, value slot, width int) {
	if n := len(c.f.ops); n > 0 && slices.Contains(c.temps[:c.used], value) {
		if last := &c.f.ops[n-1]; last.site == c.site && last.d == value && int(last.width) <= width {
			last.d = d
			return
		}
	}
	c.emit(op{code: opMove, width: uint8(width), d: d, a: value})
}
