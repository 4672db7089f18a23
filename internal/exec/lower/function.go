package lower

// A function has cells of its own for its virtual registers and the addresses of its
// stack objects. PHIs become moves on the edges that lead to them.

import (
	"maps"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/image"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// maxBits bounds a virtual register.
const maxBits = 1 << 16

// A Function is a machine function that is ready to run.
type Function struct {
	micro.Function
	Frame
	Source     *mir.Function
	VRegs      []micro.Value // nil for one that is too wide
	First, End micro.Slot    // of its own cells

	Touched, Written []micro.Slot // of the physical cells
	Unwritten        []mir.Reg    // the virtual registers that nothing defines
	HasLifetimes     bool         // its objects may share room
	Returns          bool         // it has an instruction that does; else it is a fragment
	ReturnsValue     bool         // and one of those uses a register
}

type edge struct{ from, to *mir.Block }

type compiler struct {
	*Program
	b       *micro.Builder
	f       *Function
	machine *described.Machine // with the features of f
	blocks  []*micro.Block
	starts  map[edge]int64 // the block that each edge leads to; from is nil for the block itself
	edges   []edge         // those with PHIs
	counter micro.Value    // of the hardware loop
	callee  micro.Value    // where a conditional transfer leads

	definitions map[mir.Reg][]*mir.Instr
	labelled    map[mir.Label]*mir.Instr
	callFrame   uint64 // the size of the last that was opened
	instruction
}

// Lower returns the operations of f. What is wrong with an instruction is reported only if it is reached.
func (p *Program) Lower(source *mir.Function) *Function {
	if f := p.functions[source]; f != nil {
		return f
	}
	f := &Function{Source: source}
	c := &compiler{Program: p, f: f, b: micro.NewBuilder(p.Slots, &f.Function, p.Word), machine: described.Of(source.Target), starts: map[edge]int64{}}
	p.functions[source] = f
	c.survey()
	c.allocate()
	c.begin(c.newBlock(), source.Entry().First())
	c.pointAtFrame()
	c.saveArguments()
	for b := range source.Blocks() {
		c.starts[edge{nil, b}] = int64(len(c.blocks))
		c.newBlock()
	}
	c.b.Emit(micro.Op{Code: micro.Jump, N: 1})
	for b := range source.Blocks() {
		c.block(b)
	}
	for _, e := range c.edges {
		c.crossing(e)
	}
	f.Link(p.Slots, c.blocks, p.options.Steps || source.IsOutlined) // whose caller may read its flags
	c.findLost()
	return f
}

func (c *compiler) survey() {
	c.definitions, c.labelled = map[mir.Reg][]*mir.Instr{}, map[mir.Label]*mir.Instr{}
	for in := range c.f.Source.Instrs() {
		if in.Extra != nil {
			c.labelled[in.Extra.PreLabel] = in
		}
		c.f.Returns = c.f.Returns || in.Has(targets.Return)
		c.f.HasLifetimes = c.f.HasLifetimes || in.Is(targets.LifetimeStart)
		for i := range in.Operands {
			if o := &in.Operands[i]; o.IsDef() && o.Reg.IsVirtual() && !in.Is(targets.Bundle) {
				c.definitions[o.Reg] = append(c.definitions[o.Reg], in)
			}
		}
	}
}

// allocate gives each lane of a vector its own cells, so that each is poison alone.
func (c *compiler) allocate() {
	f := c.f
	f.First = micro.Slot(len(c.Initial))
	for i, v := range f.Source.VRegs {
		lanes, bits := max(int(v.Type.Lanes), 1), int(v.Type.ElementBits)
		if !v.Type.IsValid() && v.Class != nil {
			bits = c.classBits(v.Class)
		} else if !v.Type.IsValid() {
			bits = c.Word
		}
		var cells micro.Value
		for lane := 0; lane < lanes && lanes*bits <= maxBits; lane++ {
			cells = append(cells, c.Slots.Register(bits)...)
		}
		if f.VRegs = append(f.VRegs, cells); c.definitions[targets.VirtualReg(i)] == nil {
			f.Unwritten = append(f.Unwritten, targets.VirtualReg(i))
		}
	}
	c.counter, c.callee = c.Slots.Register(64), c.Slots.Register(c.Word)
	c.Initial[c.counter[0].Slot].Marks = 0
	c.layOutFrame()
	f.End = micro.Slot(len(c.Initial))
}

func (c *compiler) newBlock() *micro.Block {
	c.blocks = append(c.blocks, &micro.Block{})
	return c.blocks[len(c.blocks)-1]
}

func (c *compiler) block(b *mir.Block) {
	block := c.blocks[c.starts[edge{nil, b}]]
	for in := range b.Instrs() {
		if !in.IsPHI() && !in.IsDebug() {
			c.lower(block, in)
		}
	}
	last := lastOf(b)
	c.b.Begin(block, c.site*micro.SiteID(micro.Truth(last != nil)))
	if next := b.Next(); next != nil && b.HasSucc(next) {
		c.b.Emit(micro.Op{Code: micro.Jump, N: c.edgeTo(b, next)})
		return
	}
	var used []micro.Named
	if last != nil && !last.Has(targets.Call|targets.Return|targets.Branch|targets.MayStore) && !slices.ContainsFunc(last.Operands, func(o mir.Operand) bool { return o.IsDef() }) {
		c.instruction = instruction{in: last, site: c.site}
		c.attempt(func() { used = c.uses() })
	} else if last == nil {
		c.b.Blame(c.newSite(nil))
	}
	c.b.Emit(micro.Op{Code: micro.End, N: int64(len(c.f.Exits))})
	c.f.Exits = append(c.f.Exits, used)
	c.Sites[len(c.Sites)-1].Block = b
}

func lastOf(b *mir.Block) *mir.Instr {
	for in := range b.Backward() {
		if !in.IsPHI() && !in.IsDebug() {
			return in
		}
	}
	return nil
}

func phis(b *mir.Block) (list []*mir.Instr) {
	for in := b.First(); in != nil && (in.IsPHI() || in.IsDebug()); in = in.Next() {
		if in.IsPHI() {
			list = append(list, in)
		}
	}
	return list
}

// edgeTo returns the number of the block at which to take an edge.
func (c *compiler) edgeTo(from, to *mir.Block) int64 {
	e := edge{from, to}
	if _, ok := c.starts[e]; ok {
		return c.starts[e]
	} else if c.starts[e] = c.starts[edge{nil, to}]; len(phis(to)) > 0 {
		c.starts[e], c.edges = int64(len(c.blocks)), append(c.edges, e)
		c.newBlock()
	}
	return c.starts[e]
}

// successors returns a table for an indirect jump from the instruction at hand.
func (c *compiler) successors() int64 {
	targets := map[uint64]int64{}
	for _, succ := range c.home().Succs() {
		address, err := c.CodeAddress(image.Place{Block: succ.To})
		c.check(err)
		targets[address] = c.edgeTo(c.home(), succ.To)
	}
	c.f.Targets = append(c.f.Targets, targets)
	return int64(len(c.f.Targets) - 1)
}

func (c *compiler) crossing(e edge) {
	list := phis(e.to)
	c.b.Begin(c.blocks[c.starts[e]], 0)
	sites := make([]micro.SiteID, len(list))
	for i, phi := range list {
		sites[i] = c.newSite(phi)
		c.b.Blame(sites[i])
		c.b.Emit(micro.Op{Code: micro.Step})
	}
	for i, phi := range list {
		c.instruction = instruction{in: phi, site: sites[i]}
		c.b.Blame(c.site)
		refusal := c.attempt(func() {
			at := slices.IndexFunc(phi.Operands, func(o mir.Operand) bool { return o.Block() == e.from })
			if at < 2 {
				c.refuse("%s has no value for %s", phi.Op.Name, e.from)
			}
			c.write(0, c.read(at-1))
		})
		if refusal != nil {
			c.fail(refusal)
		}
	}
	c.b.Commit(c.SP)
	for i := 0; i < len(sites) && c.options.Trace; i++ {
		c.b.Blame(sites[i])
		c.b.Emit(micro.Op{Code: micro.Trace})
	}
	c.b.Emit(micro.Op{Code: micro.Jump, N: c.starts[edge{nil, e.to}]})
}

// findLost notes the physical cells that the function uses, and those that each call takes from it.
func (c *compiler) findLost() {
	f, isWritten := c.f, map[micro.Slot]bool{}
	touch := func(s micro.Slot, writes bool) {
		if _, ok := c.physical[s]; ok {
			isWritten[s] = isWritten[s] || writes
		}
	}
	for i := range f.Ops {
		for s := range f.Reads(&f.Ops[i]) {
			touch(s, false)
		}
		for s := range f.Writes(&f.Ops[i]) {
			touch(s, true)
		}
	}
	touch(c.Link, false)
	f.Touched = slices.Sorted(maps.Keys(isWritten))
	f.Written = slices.DeleteFunc(slices.Clone(f.Touched), func(s micro.Slot) bool { return !isWritten[s] })
	unsaved := map[*targets.RegMask][]micro.Slot{nil: nil}
	for _, call := range f.Calls {
		if _, ok := unsaved[call.Mask]; !ok {
			unsaved[call.Mask] = slices.DeleteFunc(slices.Clone(f.Touched), func(s micro.Slot) bool {
				cell := c.Physical[c.physical[s]]
				return c.IsKept(cell) || s != c.Link && c.Preserved(call.Mask, cell) != 0
			})
		}
		for _, s := range unsaved[call.Mask] {
			if s != c.Link && micro.Holding(call.Results, s) {
				continue
			} else if c.Physical[c.physical[s]].Offset < 64 {
				call.Lost = append(call.Lost, s)
			} else {
				call.Spoiled = append(call.Spoiled, s)
			}
		}
	}
}
