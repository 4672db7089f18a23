package mir

import (
	"math/big"
	"slices"
)

// Clone returns a copy of f that can be edited without affecting f. Registers, block IDs
// and positions mean the same in both. The copy has f's Module, but is not among its Functions.
func (f *Function) Clone() *Function {
	c, g := cloner{}, new(*f)
	g.first, g.last = twin(c, f.first, nil), twin(c, f.last, nil)
	for b := range f.Blocks() {
		c.fill(g, b)
	}
	g.VRegs = cloneEach(f.VRegs, func(v *VReg) { v.Flags = slices.Clone(v.Flags) })
	g.LiveIns, g.CalleeSaved = slices.Clone(f.LiveIns), slices.Clone(f.CalleeSaved)
	g.Constants = cloneEach(f.Constants, func(k **Constant) { *k = twin(c, *k, nil) })
	g.JumpTables.Tables = cloneEach(f.JumpTables.Tables, c.table)
	g.EntryValues = cloneEach(f.EntryValues, func(v *EntryValue) { v.Variables = cloneEach(v.Variables, c.variable) })
	g.DebugSubstitutions, g.ModuleAsm = slices.Clone(f.DebugSubstitutions), slices.Clone(f.ModuleAsm)
	g.MetadataNodes = cloneEach(f.MetadataNodes, func(n *MetadataNode) {
		n.Elements = cloneEach(n.Elements, func(e *MetadataElement) { c.metadata(&e.Node) })
	})
	c.setting(&g.TargetInfo)
	c.frame(&g.Frame)
	return g
}

// A cloner maps each pointer of the original to that of the copy. Its methods are given
// a shallow copy, and make it deep.
type cloner map[Value]Value

// twin returns the one copy of *p, which deepen completes unless it is nil.
func twin[T any, P interface {
	*T
	Value
}](c cloner, p P, deepen func(P)) P {
	if p == nil {
		return nil
	}
	q, known := c[p].(P)
	if !known {
		q = new(*p)
		if c[p] = q; deepen != nil {
			deepen(q)
		}
	}
	return q
}

func cloneEach[T any](list []T, deepen func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		deepen(&list[i])
	}
	return list
}

// fill completes the copy of old. Doing so at its first mention would recurse along every path.
func (c cloner) fill(g *Function, old *Block) {
	b := twin(c, old, nil)
	b.function, b.first, b.last = g, nil, nil
	c.block(&b.prev)
	c.block(&b.next)
	b.LiveIns, b.preds = slices.Clone(b.LiveIns), cloneEach(b.preds, c.block)
	b.succs = cloneEach(b.succs, func(e *Edge) { c.block(&e.To) })
	for in := range old.Instrs() {
		b.Append(c.instr(in))
	}
}

func (c cloner) instr(old *Instr) *Instr {
	in := old.Clone()
	in.Flags = old.Flags
	for i := range in.Operands {
		in.Operands[i].Value = c.value(in.Operands[i].Value)
	}
	for i := range in.Mem {
		m := &in.Mem[i]
		m.Base, m.Notes = c.value(m.Base), cloneEach(m.Notes, func(n *MemNote) { c.metadata(&n.Node) })
	}
	c.metadata(&in.DebugLoc)
	if x := in.Extra; x != nil {
		c.metadata(&x.HeapAllocMarker, &x.PCSections, &x.MMRA)
		if site := x.CallSite; site != nil {
			x.CallSite = &CallSite{slices.Clone(site.Arguments), slices.Clone(site.CalleeTypeIDs), site.Written}
		}
		if x.CalledGlobal != nil {
			x.CalledGlobal = new(*x.CalledGlobal)
		}
	}
	return in
}

func (c cloner) value(v Value) Value {
	switch v := v.(type) {
	case *Block:
		return twin(c, v, nil)
	case *Constant:
		return twin(c, v, nil)
	case *StackObject:
		c.object(&v)
		return v
	case *JumpTable:
		c.table(&v)
		return v
	case *CFI:
		return twin(c, v, func(d *CFI) { d.Bytes = slices.Clone(d.Bytes) })
	case *DIExpression:
		return twin(c, v, func(e *DIExpression) { e.Terms = slices.Clone(e.Terms) })
	case *DILocation:
		return twin(c, v, func(l *DILocation) { c.metadata(&l.Scope, &l.InlinedAt) })
	case TypedInt:
		return TypedInt{v.Bits, new(big.Int).Set(v.Value)}
	case LiveOut:
		return slices.Clone(v)
	case ShuffleMask:
		return slices.Clone(v)
	}
	return v
}

func (c cloner) block(b **Block) { *b = twin(c, *b, nil) }

func (c cloner) table(t **JumpTable) {
	*t = twin(c, *t, func(t *JumpTable) { t.Blocks = cloneEach(t.Blocks, c.block) })
}

func (c cloner) object(o **StackObject) {
	*o = twin(c, *o, func(o *StackObject) { o.Variables = cloneEach(o.Variables, c.variable) })
}

func (c cloner) variable(v *DebugVariable) { c.metadata(&v.Variable, &v.Expression, &v.Location) }

func (c cloner) metadata(nodes ...*Metadata) {
	for _, node := range nodes {
		*node, _ = c.value(*node).(Metadata)
	}
}

func (c cloner) setting(s *Setting) { s.Items = cloneEach(s.Items, c.setting) }

func (c cloner) frame(fr *Frame) {
	fr.Fixed, fr.Objects = cloneEach(fr.Fixed, c.object), cloneEach(fr.Objects, c.object)
	c.object(&fr.StackProtector)
	c.object(&fr.FunctionContext)
	point := func(p *SavePoint) { p.Block, p.Regs = twin(c, p.Block, nil), slices.Clone(p.Regs) }
	fr.SavePoints, fr.RestorePoints = cloneEach(fr.SavePoints, point), cloneEach(fr.RestorePoints, point)
}
