package regalloc

import (
	"container/heap"
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/mir"
)

// A piece is a part of a value's interval that wants one register.
type piece struct {
	*value
	parts    []segment // each within a block
	extent   []segment // the same, joined across blocks
	served   []mention
	register mir.Reg // or NoReg
	weight   float64 // what its register saves, for its length

	cuts      int  // how often it and its forebears were cut by region
	disturbed int  // how often others have weighed moving it for their hints
	waited    bool // it has been put behind all that have not
	isFinal   bool // it is one instruction that must have a register
	priority  int64
}

// queue gives the pieces that span blocks first, the longest of those first, and then the
// others in order. Pieces that must be cut wait until the rest have shown where there is room.
type queue []*piece

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].priority > q[j].priority }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(p any)        { *q = append(*q, p.(*piece)) }
func (q *queue) Pop() any {
	p := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return p
}

func (p *piece) length() (n point) {
	for _, s := range p.extent {
		n += s.end - s.start
	}
	return n
}

// shortLength is added to each length, so that short pieces are weighed by their mentions.
const shortLength = 25 * perInstr

func (a *allocator) newPiece(v *value, parts []segment, served []mention) *piece {
	p := &piece{value: v, parts: parts, extent: parts, served: served}
	if len(parts) > 1 {
		p.extent = fuse(nil, parts)
	}
	for _, m := range served {
		p.weight += a.blockAt(m.gap).frequency * a.costInMemory(v, m)
	}
	if p.weight /= float64(p.length() + shortLength); v.jumps {
		p.weight = math.MaxFloat64
	}
	v.pieces = append(v.pieces, p)
	return p
}

func (a *allocator) isLocal(p *piece) bool {
	b := a.blockAt(p.parts[0].start)
	return p.parts[0].start > b.start && p.parts[len(p.parts)-1].end < b.end
}

func (a *allocator) enqueue(p *piece) {
	switch {
	case p.waited:
		p.priority = int64(p.length())
	case a.isLocal(p) && !p.isFinal:
		p.priority = 2<<32 - int64(p.parts[0].start)
	default:
		p.priority = 2<<32 + int64(p.length())
	}
	heap.Push(&a.queue, p)
}

func (a *allocator) assignAll() {
	for i := range a.values {
		if v := &a.values[i]; len(v.mentions) > 0 {
			if recipe := a.findRecipe(v); recipe != nil {
				v.recipe = recipe.Clone()
			}
			a.enqueue(a.newPiece(v, v.segments, v.mentions))
		}
	}
	for len(a.queue) > 0 && a.err == nil {
		p := heap.Pop(&a.queue).(*piece)
		switch {
		case a.takeFree(p), (p.isFinal || !p.waited && a.mayEvict(p)) && a.evictFor(p):
		case p.isFinal:
			a.fail(allocatable.RanOut(a.instrAt(p.served[0].gap), p.reg))
		case !p.waited:
			p.waited = true
			a.enqueue(p)
		default:
			a.split(p)
		}
	}
}

func (a *allocator) order(p *piece) []mir.Reg { return a.regs.Order(a.classOf(p.reg)) }

func (a *allocator) assign(p *piece, r mir.Reg) {
	p.register = r
	a.occupancy.add(r, p.extent, p)
}

func (a *allocator) unassign(p *piece) {
	a.occupancy.remove(p.register, p.extent, p)
	p.register = mir.NoReg
}

// takeFree gives p the free register that saves most copies, or else the first.
func (a *allocator) takeFree(p *piece) bool {
	hints := a.hints(p, true)
	for i, h := range hints {
		if a.occupancy.isFree(h.register, p.extent, nil) {
			a.assign(p, h.register)
			return true
		} else if i == 0 && (a.evictForHint(p, h) || a.splitAroundHint(p, h)) {
			return true
		}
	}
	for _, r := range a.order(p) {
		if a.occupancy.isFree(r, p.extent, nil) {
			a.assign(p, r)
			return true
		}
	}
	return false
}

// maxVictims is how many pieces one may evict.
const maxVictims = 12

// victims returns the pieces that hold r where p needs it, if may allows each to be evicted.
func (a *allocator) victims(p *piece, r mir.Reg, may func(*piece) bool) (victims []*piece, ok bool) {
	for _, s := range p.extent {
		if !a.occupancy.each(r, s, func(t tenancy) bool {
			if t.piece != nil && !slices.Contains(victims, t.piece) {
				victims = append(victims, t.piece)
				return len(victims) <= maxVictims && may(t.piece)
			}
			return t.piece != nil
		}) {
			return nil, false
		}
	}
	return victims, true
}

// outranks is a strict order, so evictions come to an end.
func (a *allocator) outranks(p, other *piece) bool {
	if p.isFinal && other.isFinal {
		return len(a.order(p)) < len(a.order(other))
	}
	return p.isFinal || !other.isFinal && p.weight > other.weight
}

// evictionEffort is how many pages of occupancy long pieces may evict from, for each instruction.
const evictionEffort = 4

// mayEvict charges p to the function's budget, and reports whether that lasts.
func (a *allocator) mayEvict(p *piece) bool {
	const fewPages = 16
	if pages := int(p.length() / pageSize); pages > fewPages {
		a.evicted += pages
		return a.evicted <= evictionEffort*len(a.instrs)
	}
	return true
}

// evictFor gives p the register whose heaviest holder is lightest, if that is lighter than p.
func (a *allocator) evictFor(p *piece) bool {
	var best []*piece
	register, least := mir.NoReg, math.Inf(1)
	for _, r := range a.order(p) {
		heaviest := 0.0
		victims, ok := a.victims(p, r, func(other *piece) bool {
			heaviest = max(heaviest, other.weight)
			return a.outranks(p, other) && heaviest < least
		})
		if ok {
			best, register, least = victims, r, heaviest
		}
	}
	if register != mir.NoReg {
		a.displace(p, register, best)
	}
	return register != mir.NoReg
}

func (a *allocator) displace(p *piece, r mir.Reg, victims []*piece) {
	for _, victim := range victims {
		a.unassign(victim)
		a.enqueue(victim)
	}
	a.assign(p, r)
}
