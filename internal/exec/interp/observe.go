package interp

// What can be seen of a run from outside, and so must be kept by a pass.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// maxObservations bounds those of one run.
const maxObservations = 1 << 14

// A Kind is a sort of observation.
type Kind uint8

// The kinds.
const (
	CallKind   Kind = iota // of an unknown function
	AccessKind             // volatile or atomic
	EffectKind             // of an instruction with no meaning
	FenceKind
	TrapKind
	EndKind
)

// An Observation is one thing that the outside sees a run do.
type Observation struct {
	Kind   Kind
	What   string // equal for the same deed
	Instr  *mir.Instr
	Values []Observed
	Memory []memory.Change // since the last call
	Doubts micro.Marks     // of the course that has led here
	IsTail bool            // a tail call; or an end, whose results are those of one

	thread   *thread
	physical []micro.Cell
}

// A Change is a byte of memory that differs from the input.
type Change = memory.Change

// An Observed value is a register, an operand or some of the stack.
type Observed struct {
	Key   string // by which to find its counterpart; a physical register's is its name
	Name  string
	Text  string // how to show it, or ""
	Bits  int
	Limbs []micro.Cell // a pointer into the frame stands for its object and offset
	Raw   []micro.Cell // if there is such a pointer, the real bits; else nil

	InMemory  bool
	IsVirtual bool
	IsSpent   bool // a fragment has read it since it last wrote it
}

// Unplaced returns o with its real bits.
func (o Observed) Unplaced() Observed {
	if o.Raw != nil {
		o.Limbs, o.Raw = o.Raw, nil
	}
	return o
}

// String returns the value for people.
func (o Observed) String() string {
	if !o.InMemory || len(o.Limbs) <= 1 {
		return cmp.Or(o.Text, Show(o.Limbs, o.Bits))
	}
	var words []string
	for i := range o.Limbs {
		if w := o.Word(i); w.Limbs[0].Undefined != micro.Ones(w.Bits) {
			words = append(words, fmt.Sprintf("+%d: %s", 8*i, w))
		}
	}
	return "{" + strings.Join(words, ", ") + "}"
}

// Word returns the ith 64 bits of o, or those that are left.
func (o Observed) Word(i int) Observed {
	return Observed{Bits: min(o.Bits-64*i, 64), Limbs: o.Limbs[i : i+1]}
}

// String returns a line such as "call of @g: $w0 = 3, mem[0x1000] = 01 02".
func (o Observation) String() string {
	var parts []string
	for _, v := range o.Values {
		if part := v.Name + " = " + v.String(); !slices.Contains(parts, part) { // it may be an operand too
			parts = append(parts, part)
		}
	}
	for i, c := range o.Memory {
		if i == 0 || c.Address != o.Memory[i-1].Address+1 {
			parts = append(parts, fmt.Sprintf("mem[%s] =", o.Place(c.Address)))
		}
		parts[len(parts)-1] += " " + ShowByte(c.Now)
	}
	if len(parts) == 0 {
		return o.What
	}
	return o.What + ": " + strings.Join(parts, ", ")
}

// ShowByte returns two hexadecimal digits, or question marks.
func ShowByte(c micro.Cell) string {
	if c.Undefined != 0 {
		return "??"
	}
	return fmt.Sprintf("%02x", c.Bits)
}

// Place names an address, by its global if it lies in one.
func (o Observation) Place(address uint64) string {
	return cmp.Or(o.thread.offsetInGlobal(address), fmt.Sprintf("%#x", address))
}

// offsetInGlobal returns "" for an address that lies in none.
func (t *thread) offsetInGlobal(address uint64) string {
	if g := t.Nearest(address); g != nil && address-g.Address < max(g.Size, 1) {
		return fmt.Sprintf("%s + %d", g.Name, address-g.Address)
	}
	return ""
}

// inGlobal is offsetInGlobal for a word, where globals lie too high for a number to point there by chance.
func (t *thread) inGlobal(c micro.Cell) string {
	if c.Undefined != 0 || t.Gap == 0 {
		return ""
	}
	return t.offsetInGlobal(c.Bits)
}

// Value returns the one with that key. A physical register need not be among the Values.
func (o Observation) Value(key string) (Observed, bool) {
	if i := slices.IndexFunc(o.Values, func(v Observed) bool { return v.Key == key }); i >= 0 {
		return o.Values[i], true
	}
	t := o.thread
	name, isPhysical := strings.CutPrefix(key, "$")
	r, ok := t.Target.Reg(name)
	if !isPhysical || !ok {
		return Observed{}, false
	}
	place, cells := t.register(r), []micro.Cell{{}}
	place = slices.Clone(place)
	for i, f := range place {
		if at := t.PhysicalIndex(f.Slot); at >= len(o.physical) {
			cells, place[i].Slot = append(cells, t.atStart(t.Physical[at])), micro.Slot(len(cells))
		} else if at >= 0 {
			cells, place[i].Slot = append(cells, o.physical[at]), micro.Slot(len(cells))
		}
	}
	return Observed{Key: key, Name: key, Bits: place.Bits(), Limbs: place.Read(cells)}, true
}

func (t *thread) observe(o Observation) {
	if !t.options.Seeded && t.call.Manner != Bare {
		return
	} else if len(t.result.Observed) >= maxObservations {
		t.stop(Exhausted, "the run does more than %d things that can be observed", maxObservations)
	}
	if o.Kind == CallKind || o.Kind == EndKind {
		o.physical = t.snapshot()
	}
	o.thread, o.Instr, o.Doubts = t, t.Sites[t.site].Instr, o.Doubts|t.result.Doubts
	t.result.Observed = append(t.result.Observed, o)
}

// seen returns a value as the outside sees it.
func (t *thread) seen(key, name string, v micro.Value) Observed {
	o, object := t.escaping(v)
	if o.Key, o.Name, o.Text = key, name, t.showFlags(v); o.Text == "" && len(o.Limbs) == 1 && o.Bits >= t.Word {
		o.Text = cmp.Or(object, t.inGlobal(o.Limbs[0]))
	}
	return o
}

// escaping returns the bits of that, and where in the frame it points, if it does.
func (t *thread) escaping(v micro.Value) (o Observed, object string) {
	o = Observed{Bits: v.Bits(), Limbs: v.Read(t.cells)}
	for i := 0; i < len(o.Limbs) && o.Bits >= t.Word; i++ {
		var c micro.Cell
		if c, object = t.escape(o.Limbs[i]); object != "" && o.Raw == nil {
			o.Raw = slices.Clone(o.Limbs)
		}
		o.Limbs[i] = c
	}
	return o, object
}

// registersSeen knows a virtual register by its position among those of the instruction at hand, and if asked all of them.
func (t *thread) registersSeen(f *mir.Function, registers []micro.Named, byPosition bool) (seen []Observed) {
	for i, r := range registers {
		if name := f.RegName(r.Reg); byPosition || r.Reg.IsVirtual() {
			seen = append(seen, t.seen(t.Sites[t.site].Instr.Op.Name+" "+strconv.Itoa(i), name, r.Value))
			seen[i].IsVirtual = r.Reg.IsVirtual()
		} else {
			seen = append(seen, t.seen(name, name, r.Value))
		}
	}
	return seen
}

// changes returns what has been written outside the frame. Only a tail call shows the room of the function's own arguments.
func (t *thread) changes(isTailCall bool) []memory.Change {
	if t.memory.Inputs == nil {
		return nil
	}
	changes := t.inputs.Changes()
	word := uint64(t.Word / 8)
	for i := 0; i < len(changes); i++ {
		start := changes[i].Address &^ (word - 1)
		if c, _ := t.memory.Load(start, word); t.memory.InStack(c.Bits) && c.Undefined == 0 {
			c, _ = t.escape(c)
			end := i
			for end < len(changes) && changes[end].Address < start+word {
				end++
			}
			changes = slices.Replace(changes, i, end, t.inputs.Rewritten(start, word, c, t.BigEndian)...)
			i += int(word) - 1
		}
	}
	return slices.DeleteFunc(changes, func(c memory.Change) bool {
		return !isTailCall && slices.ContainsFunc(t.outermost.Frame.Fixed, func(o *mir.StackObject) bool {
			return c.Address-t.StackTop-uint64(o.Offset) < memory.AlignUp(o.Size, word)
		})
	})
}

// finalChanges adds those to the module's variables, where these are no inputs.
func (t *thread) finalChanges() []memory.Change {
	if t.options.Alone || t.call.Manner != Bare {
		return t.changes(false)
	}
	return append(t.changes(false), t.memory.ChangedGlobals()...)
}

func (t *thread) observeAccess(verb string, address, size uint64, stored *micro.Cell) {
	if !t.options.Seeded || t.memory.InStack(address) {
		return
	}
	o := Observation{Kind: AccessKind, What: fmt.Sprintf("ordered %s of %d bytes", verb, size), thread: t}
	o.Values = []Observed{{Key: "address", Name: "address", Text: o.Place(address), Bits: 64, Limbs: []micro.Cell{{Bits: address}}}}
	if stored != nil {
		c, text := t.escape(*stored)
		o.Values = append(o.Values, Observed{Key: "value", Name: "value", Text: text, Bits: 8 * int(size), Limbs: []micro.Cell{c}})
	}
	t.observe(o)
}

func (t *thread) observeEnd(results []micro.Named, isTail bool) {
	if t.options.Seeded || t.call.Manner == Bare {
		values := t.registersSeen(t.outermost, results, false)
		t.observe(Observation{Kind: EndKind, What: "end", Values: values, Memory: t.finalChanges(), IsTail: isTail})
	}
}

// observeFragment shows what a last instruction only uses, and each physical register whose last write is not dead.
func (t *thread) observeFragment(used []micro.Named) {
	sites := slices.SortedFunc(slices.Values(t.visited), func(a, b micro.SiteID) int { return cmp.Compare(t.visits[b].last, t.visits[a].last) })
	written := t.LastWrites(func(yield func(*mir.Instr) bool) {
		for _, site := range sites {
			if at := t.Sites[site]; at.Function == t.outermost && !yield(at.Instr) {
				return
			}
		}
	})
	t.grow()
	values := append(t.registersSeen(t.outermost, written, false), t.registersSeen(t.outermost, used, true)...)
	for i, r := range written {
		values[i].IsSpent = t.isSpent(r.Reg, sites)
	}
	t.observe(Observation{Kind: EndKind, What: "end", Values: values, Memory: t.finalChanges()})
}

// isSpent reports whether the first of the sites that names r only reads it.
func (t *thread) isSpent(r mir.Reg, sites []micro.SiteID) (reads bool) {
	for _, site := range sites {
		for _, o := range t.Sites[site].Instr.Operands {
			if names := o.Reg.IsPhysical() && t.Target.Overlap(r, o.Reg); names && o.IsDef() {
				return false
			} else if names {
				reads = true
			}
		}
		if reads {
			break
		}
	}
	return reads
}
