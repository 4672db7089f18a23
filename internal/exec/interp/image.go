package interp

// From low addresses to high, memory holds: nothing, the constants, the variables, and
// the stack. Code has addresses of its own, which are handed out as they are asked for.

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

// dataStart leaves room for a null pointer and its small offsets to be caught.
const dataStart = 64

const (
	maxSegment    = 128 << 20 // bounds the globals, and the stack, however much memory the machine has
	maxAliasDepth = 1000
)

// An image is what memory holds at the start.
type image struct {
	sizes       *irconst.Sizes
	initial     segment
	constantEnd uint64
	variables   map[*irindex.Global]*object
	aliases     map[*irindex.Global]uint64 // the addresses that are worked out
	pool        map[*mir.Constant]*object

	places    []place // by address, in words, less one
	addresses map[place]uint64
}

// An object is a variable or an entry of a constant pool.
type object struct {
	name                 string
	address, size, align uint64
	isConstant           bool
	value                *irconst.Constant // nil if another module defines it
	err                  error             // reported when its address is used
}

// A place is a function, by name, or else a block.
type place struct {
	name  string
	block *mir.Block
}

func alignUp(n, align uint64) uint64 { return (n + align - 1) / align * align }

func (p *Program) wordBytes() uint64 { return uint64(p.word / 8) }

func (p *Program) layOut() error {
	text := p.module.Target.DataLayout()
	if p.ir != nil {
		text = cmp.Or(p.ir.DataLayout, text)
	}
	layout, err := irconst.ParseLayout(text)
	if err != nil {
		return err
	}
	p.sizes, p.aliases = layout.Sizes(irconst.Bodies(p.ir)), map[*irindex.Global]uint64{}
	p.variables, p.pool, p.addresses = map[*irindex.Global]*object{}, map[*mir.Constant]*object{}, map[place]uint64{}
	objects := p.collectObjects()
	end := uint64(dataStart)
	for _, constants := range []bool{true, false} {
		p.constantEnd = end
		for _, o := range objects {
			if o.isConstant != constants || o.err != nil {
				continue
			}
			o.address = alignUp(end, max(o.align, p.wordBytes()))
			if end = alignUp(o.address+max(o.size, 1), p.wordBytes()); max(o.size, end) > p.stackTop() {
				return fmt.Errorf("%s does not fit in the %d bytes of memory that %s has", o.name, p.machine.Memory, p.module.Target.Name())
			} else if end > maxSegment {
				return fmt.Errorf("with %s, the globals pass the limit of %d MiB", o.name, maxSegment>>20)
			}
		}
	}
	p.initial = newSegment(dataStart, end)
	for _, o := range objects {
		if o.value != nil && o.err == nil {
			o.err = p.initialize(o.address, o.value)
		}
		if o.address != 0 && (o.value == nil || o.err != nil) {
			p.initial.forget(o.address, o.address+o.size)
		}
	}
	return nil
}

func (p *Program) collectObjects() (objects []*object) {
	add := func(o *object, t *irconst.Type) *object {
		if o.value != nil {
			t = o.value.Type
		}
		if o.err == nil {
			o.size, o.align = p.sizes.Size(t), cmp.Or(o.align, p.sizes.PreferredAlign(t))
		}
		objects = append(objects, o)
		return o
	}
	for i := 0; p.ir != nil && i < len(p.ir.Globals); i++ {
		if g := p.ir.Globals[i]; g.Kind == irindex.Variable {
			o := &object{name: "@" + cmp.Or(g.Name, strconv.Itoa(g.Number)), align: g.Align(), isConstant: g.IsConstant()}
			var t *irconst.Type
			if text := g.Initializer(); text != "" {
				o.value, o.err = irconst.Parse(text)
			} else {
				t, o.err = irconst.ParseType(g.ValueType())
			}
			p.variables[g] = add(o, t)
		}
	}
	for _, f := range p.module.Functions {
		for _, c := range f.Constants {
			o := &object{name: "%const." + strconv.Itoa(c.ID), align: c.Align, isConstant: true}
			o.value, o.err = irconst.Parse(c.Value)
			p.pool[c] = add(o, nil)
		}
	}
	return objects
}

func (o *object) locate() (uint64, error) {
	if o.err != nil {
		return 0, fmt.Errorf("the value of %s cannot be worked out: %w", o.name, o.err)
	}
	return o.address, nil
}

func (p *Program) codeAddress(at place) (uint64, error) {
	if p.addresses[at] == 0 {
		address := uint64(len(p.places)+1) * p.wordBytes()
		if address > ones(p.word) {
			return 0, fmt.Errorf("more addresses of code are taken than %d bits tell apart", p.word)
		}
		p.places, p.addresses[at] = append(p.places, at), address
	}
	return p.addresses[at], nil
}

// placeAt returns the zero place if no code has the address.
func (p *Program) placeAt(address uint64) place {
	if i := address/p.wordBytes() - 1; address%p.wordBytes() == 0 && i < uint64(len(p.places)) {
		return p.places[i]
	}
	return place{}
}

// globalAddress follows aliases, of which it has already come through depth.
func (p *Program) globalAddress(name mir.IRName, depth int) (uint64, error) {
	g := p.ir.Global(name.Name)
	if name.Name == "" {
		g = p.ir.NumberedGlobal(name.Number)
	}
	switch {
	case g == nil && p.functions[name.Name] == nil:
		return 0, fmt.Errorf("there is no global @%s", cmp.Or(name.Name, strconv.Itoa(name.Number)))
	case g == nil || g.Kind == irindex.Func:
		return p.codeAddress(place{name: cmp.Or(name.Name, strconv.Itoa(name.Number))})
	case g.Kind == irindex.Variable:
		return p.variables[g].locate()
	case g.Kind == irindex.IFunc || depth > len(p.ir.Globals):
		return 0, fmt.Errorf("@%s stands for no fixed address", g.Name)
	case depth > maxAliasDepth:
		return 0, fmt.Errorf("@%s is reached through more than %d aliases", g.Name, maxAliasDepth)
	}
	if address, ok := p.aliases[g]; ok {
		return address, nil
	}
	aliasee, err := irconst.Parse(g.Initializer())
	if err != nil {
		return 0, err
	}
	address, err := p.evaluate(aliasee, depth+1)
	if err == nil {
		p.aliases[g] = address
	}
	return address, err
}

func (p *Program) blockAddress(function, block mir.IRName) (uint64, error) {
	if f := p.functions[function.Name]; f != nil {
		for _, named := range []func(*mir.Block) mir.Optional[mir.IRName]{
			func(b *mir.Block) mir.Optional[mir.IRName] { return b.IRAddressTaken },
			func(b *mir.Block) mir.Optional[mir.IRName] { return b.IRBlock },
		} {
			for b := range f.Blocks() {
				if named(b) == mir.Some(block) {
					return p.codeAddress(place{block: b})
				}
			}
		}
	}
	return 0, fmt.Errorf("no block of '%s' stands for %%ir-block.%s", function.Name, cmp.Or(block.Name, strconv.Itoa(block.Number)))
}

func irName(name irconst.Name) mir.IRName {
	if n, ok := name.Number(); ok {
		return mir.IRName{Number: n}
	}
	return mir.IRName{Name: name.Text}
}

func lowBits(n *big.Int) uint64 {
	return new(big.Int).And(n, new(big.Int).SetUint64(ones(64))).Uint64()
}
