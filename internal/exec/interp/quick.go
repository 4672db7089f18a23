package interp

// The inner loop. It does the common operations where nothing can go wrong, and leaves
// any other to perform, which gives the same results.

import (
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// A quickOp is what the inner loop needs of an op, with its widths as masks.
type quickOp struct {
	code       micro.Code
	steps      uint8
	spare      uint8 // the bits of a cell above the operands
	d, a, b, c micro.Slot
	site       micro.SiteID
	in, out    uint64
	n          int64
}

// never is a code that the inner loop does not do.
const never = micro.Fail

func (t *thread) quickOps(ops []micro.Op) []quickOp {
	quick := make([]quickOp, len(ops))
	for i, o := range ops {
		if o.Ordered && t.options.Seeded || o.Code == micro.Store && t.options.Trace != nil {
			o.Code = never
		}
		quick[i] = quickOp{o.Code, o.Steps, 64 - o.In, o.D, o.A, o.B, o.C, o.Site, micro.Ones(int(o.In)), micro.Ones(int(o.Out)), o.N}
	}
	return quick
}

// hurry runs a frame up to the first operation that needs care.
func (t *thread) hurry(fr *frame) {
	f, cells, pc, left := fr.function, t.cells, fr.pc, t.call.MaxSteps-t.steps
	ops := f.quick
loop:
	for ; ; pc++ {
		o := &ops[pc]
		if left -= int64(o.steps); left < 0 {
			break
		}
		a, b := &cells[o.a], &cells[o.b]
		if (a.Undefined|b.Undefined)&o.in|uint64(a.Marks|b.Marks) != 0 {
			if o.code == micro.Move && a.Marks == 0 {
				cells[o.d] = micro.Cell{Bits: a.Bits & o.in & o.out, Undefined: a.Undefined & o.in & o.out, Origin: a.Origin}
			} else if !t.apply(&f.Ops[pc]) {
				break
			}
			continue
		}
		x, y := a.Bits&o.in, b.Bits&o.in
		switch o.code {
		case micro.Move:
		case micro.Add:
			x += y
		case micro.Sub:
			x -= y
		case micro.Mul:
			x *= y
		case micro.And:
			x &= y
		case micro.Or:
			x |= y
		case micro.Xor:
			x ^= y
		case micro.Shl:
			x <<= y
		case micro.LShr:
			x >>= y
		case micro.SExt:
			x = uint64(int64(x<<(o.spare&63)) >> (o.spare & 63))
		case micro.Eq:
			x = micro.Truth(x == y)
		case micro.Ne:
			x = micro.Truth(x != y)
		case micro.ULT:
			x = micro.Truth(x < y)
		case micro.SLT:
			x = micro.Truth(int64(x<<(o.spare&63)) < int64(y<<(o.spare&63)))
		case micro.Extract:
			x >>= o.n & 63
		case micro.Holds:
			x = micro.Truth(meaning.Condition(o.n).Holds(meaning.Flags(x)))
		case micro.Clobber:
			cells[o.d] = micro.Cell{Bits: t.garbage & o.out, Undefined: o.out, Origin: o.site, Marks: micro.Empty}
			continue
		case micro.Jump:
			pc = o.n - 1
			continue
		case micro.JumpIf:
			if x != 0 {
				pc = o.n - 1
			}
			continue
		case micro.Read:
			continue
		case micro.Step:
			t.visit(o.site, t.call.MaxSteps-left)
			continue
		case micro.Load:
			full := &f.Ops[pc]
			address := full.Address(x, y)
			value, undefined, ok := t.memory.TryLoad(address, int(full.Out))
			if !ok || !full.IsAlignedAt(address) {
				break loop
			}
			cells[o.d] = micro.Cell{Bits: value, Undefined: undefined, Origin: o.site}
			continue
		case micro.Store:
			full, c := &f.Ops[pc], &cells[o.c]
			if address := full.Address(x, y); c.Marks != 0 || !full.IsAlignedAt(address) || !t.memory.TryStore(address, int(full.Out), c.Bits, c.Undefined) {
				break loop
			}
			continue
		default:
			if c := &cells[o.c]; o.code < micro.FAdd && c.Undefined&o.in|uint64(c.Marks) == 0 {
				x = f.Ops[pc].Compute(x, y, c.Bits&o.in)
			} else if t.apply(&f.Ops[pc]) {
				continue
			} else {
				break loop
			}
		}
		cells[o.d] = micro.Cell{Bits: x & o.out}
	}
	fr.pc, t.steps = pc, t.call.MaxSteps-left
}

// apply does o if that only computes and cannot stop the run, and reports whether it has.
func (t *thread) apply(o *micro.Op) bool {
	a, b, c := &t.cells[o.A], &t.cells[o.B], &t.cells[o.C]
	if o.Code >= micro.SDiv || (a.Marks|b.Marks|c.Marks)&micro.Empty != 0 {
		return false
	}
	t.cells[o.D] = o.Apply(*a, *b, *c, t.garbage)
	return true
}

func (t *thread) visit(site micro.SiteID, steps int64) {
	v := &t.visits[site]
	if v.count, v.last = v.count+1, steps; v.count == 1 {
		t.visited = append(t.visited, site)
	}
}
