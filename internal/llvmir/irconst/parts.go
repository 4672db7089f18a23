package irconst

import "math/bits"

// String returns the name as LLVM prints it, without a sigil.
func (n Name) String() string {
	var p printer
	p.name("", n)
	return p.String()
}

// Quote returns text as a string of LLVM IR.
func Quote(text string) string {
	var p printer
	p.quoted(text)
	return p.String()
}

// ValueString returns the value as LLVM prints it, without the type.
func (c *Constant) ValueString() string {
	var p printer
	c.Value.print(&p, c.Type)
	return p.String()
}

// Operands returns the constants that c is made of.
func (c *Constant) Operands() []*Constant {
	switch v := c.Value.(type) {
	case Splat:
		return []*Constant{v.Element}
	case Aggregate:
		return v.Elements
	case Expr:
		return v.Operands
	case ElementPtr:
		return append([]*Constant{v.Base}, v.Indices...)
	}
	return nil
}

// spend takes one from budget for each part of c, and stops once it is negative.
func (c *Constant) spend(budget int) int {
	budget--
	for _, operand := range c.Operands() {
		if budget < 0 {
			break
		}
		budget = operand.spend(budget)
	}
	return budget
}

// Extended returns the x86_fp80 with the same value as f, a float or double.
func (f Float) Extended() Float {
	const doubleBias, extendedBias, doubleTop, extendedTop = 1023, 16383, 0x7FF, 0x7FFF
	double := f.Lo
	if f.Format == Single {
		double = widenSingle(uint32(f.Lo))
	}
	sign, exponent := double>>63<<15, double>>doubleFraction&doubleTop
	fraction := double << (64 - doubleFraction) >> 1
	switch {
	case exponent == doubleTop:
		return Float{X86FP80, sign | extendedTop, 1<<63 | fraction}
	case exponent != 0:
		return Float{X86FP80, sign | (exponent + extendedBias - doubleBias), 1<<63 | fraction}
	case fraction == 0:
		return Float{X86FP80, sign, 0}
	}
	shift := uint64(bits.LeadingZeros64(fraction)) // a subnormal double is normal here
	return Float{X86FP80, sign | (1 + extendedBias - doubleBias - shift), fraction << shift}
}
