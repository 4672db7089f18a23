package bitvec

// Cutting and joining. The low bits of arithmetic come from the low bits of its operands,
// so a cut moves inward as far as it can, and the width at which code computes leaves no trace.

import "slices"

// Extract returns the bits of t from low up. Those past its end are 0.
func (b *Builder) Extract(t *Term, low, width int) *Term {
	switch {
	case low >= t.Bits:
		return b.Const(0, width)
	case low+width > t.Bits:
		return b.Concat(b.Extract(t, low, t.Bits-low), b.Const(0, low+width-t.Bits))
	case width == t.Bits:
		return t
	case (t.zeros|t.ones)>>low&mask(width) == mask(width):
		return b.Const(t.ones>>low, width)
	case low == 0:
		return b.narrow(t, width)
	case t.Op == Concat:
		return b.ofParts(t, low, width)
	}
	return b.top(b.Resize(t, low+width), width)
}

// Resize returns t cut, or extended by zeros.
func (b *Builder) Resize(t *Term, width int) *Term { return b.Extract(t, 0, width) }

// SExt returns t cut, or extended by its sign.
func (b *Builder) SExt(t *Term, width int) *Term {
	if width <= t.Bits {
		return b.Resize(t, width)
	}
	return b.Concat(t, b.Fill(b.Sign(t), width-t.Bits))
}

// Sign returns the top bit of t.
func (b *Builder) Sign(t *Term) *Term { return b.Extract(t, t.Bits-1, 1) }

// Fill returns copies of a bit.
func (b *Builder) Fill(bit *Term, width int) *Term {
	if width == 1 {
		return bit
	}
	return b.node(Fill, width, bit)
}

func (b *Builder) narrow(t *Term, width int) *Term {
	if found := b.narrowed[resized{t, width}]; found != nil {
		return found
	}
	var low *Term
	switch op := t.Op; {
	case op == Concat:
		low = b.ofParts(t, 0, width)
	case op == Extract:
		low = b.Extract(t.Args[0], int(t.N), width)
	case op == Fill:
		low = b.Fill(t.Args[0], width)
	case op == Sum, op == Mul, op == And, op == Xor, op == Ite, op == Shl && t.Args[1].Most() <= mask(width):
		low = b.inward(t, width, func(arg *Term) *Term { return b.Resize(arg, width) })
	default:
		low = b.node(Extract, width, t)
	}
	if b.narrowed[resized{t, width}] = low; b.widened[resized{low, t.Bits}] == nil {
		b.widened[resized{low, t.Bits}] = t
	}
	return low
}

// top returns the upper bits of t.
func (b *Builder) top(t *Term, width int) *Term {
	low := t.Bits - width
	upper := func(arg *Term) *Term { return b.Extract(arg, low, width) }
	switch {
	case t.Op == Concat:
		return b.ofParts(t, low, width)
	case t.Op == Extract:
		return b.intern(Term{Op: Extract, Bits: width, N: t.N + uint64(low), Args: t.Args})
	case t.Op == Fill:
		return b.Fill(t.Args[0], width)
	case width == 1 && (t.Op == And || t.Op == Xor || t.Op == Ite):
		key := resized{t, -1}
		if b.narrowed[key] == nil {
			b.narrowed[key] = b.inward(t, 1, upper)
		}
		return b.narrowed[key]
	case t.Op == Xor && t.Args[len(t.Args)-1].Op == Const:
		flips := t.Args[len(t.Args)-1]
		return b.Xor(upper(b.Xor(t, flips)), upper(flips))
	}
	return b.intern(Term{Op: Extract, Bits: width, N: uint64(low), Args: []*Term{t}})
}

// inward does the operation of t on the same part of each operand.
func (b *Builder) inward(t *Term, width int, part func(*Term) *Term) *Term {
	args := slices.Clone(t.Args)
	for i := int(truth(t.Op == Ite)); i < len(args); i++ {
		args[i] = part(args[i])
	}
	return b.remake(t, width, args)
}

func (b *Builder) ofParts(t *Term, low, width int) *Term {
	var parts []*Term
	for _, part := range t.Args {
		if n := min(part.Bits-low, width); n > 0 {
			parts, width = append(parts, b.Extract(part, low, n)), width-n
		}
		low = max(low-part.Bits, 0)
	}
	return b.Concat(parts...)
}

// Concat returns the parts side by side, the first lowest. They have at most 64 bits in all.
func (b *Builder) Concat(parts ...*Term) *Term {
	var flat []*Term
	width := 0
	for i, part := range parts {
		pieces := parts[i : i+1]
		if width += part.Bits; part.Op == Concat {
			pieces = part.Args
		}
		for _, piece := range pieces {
			for len(flat) > 0 {
				both := b.joined(flat[len(flat)-1], piece)
				if both == nil || both.Op == Concat {
					break
				}
				flat, piece = flat[:len(flat)-1], both
			}
			flat = append(flat, piece)
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return b.node(Concat, width, flat...)
}

// joined returns two neighbours as one, or nil.
func (b *Builder) joined(low, high *Term) *Term {
	width := low.Bits + high.Bits
	switch {
	case low.Op == Const && high.Op == Const:
		return b.Const(low.N|high.N<<low.Bits, width)
	case repeated(low) != nil && repeated(low) == repeated(high):
		return b.Fill(repeated(low), width)
	case high.Op == Extract && int(high.N) >= low.Bits:
		if whole, at := high.Args[0], int(high.N)-low.Bits; (low.Op == Extract || at == 0) && b.Extract(whole, at, low.Bits) == low {
			if width == whole.Bits {
				return whole
			}
			return b.intern(Term{Op: Extract, Bits: width, N: uint64(at), Args: high.Args})
		}
	case isNot(high) && high.Args[0].Op == Extract:
		if both := b.joined(b.Not(low), high.Args[0]); both != nil {
			return b.Not(both)
		}
	}
	return nil
}

// repeated returns the bit of which t is copies, or nil.
func repeated(t *Term) *Term {
	if t.Op == Fill {
		return t.Args[0]
	} else if t.Bits == 1 {
		return t
	}
	return nil
}
