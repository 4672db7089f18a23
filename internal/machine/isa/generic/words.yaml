# The words that all meanings share. A machine may give truth its own definition.
meanings: 1
machine: generic

define:
  # Whether a condition in a register counts as true, and how a true one is written to d.
  # Which bits of a wide condition count is for each machine to say.
  "truth(c)": "vector | (width(c) == 1) ? c[0] : ule(c, 1) ? c[0] : perhaps(c[0], c)"
  "boolean(c, d)": "vector ? sext(c, width(d)) : c"
  # x, which is poison if the instruction has the flag and breaks its promise.
  "promised(flag, broken, x)": "flag ? poison(broken, x) : x"

  "same(x)": x
  "msb(x)": x[width(x) - 1]
  "signmask(w)": zext(1, w) << (w - 1)
  "smin(a, b)": "slt(a, b) ? a : b"
  "smax(a, b)": "sgt(a, b) ? a : b"
  "umin(a, b)": "ult(a, b) ? a : b"
  "umax(a, b)": "ugt(a, b) ? a : b"
  "abs(a)": "msb(a) ? -a : a"

  "exponentbits(w)": "w == 16 ? 5 : w == 32 ? 8 : w == 64 ? 11 : 15"
  "fractionbits(w)": "w == 80 ? 63 : w - 1 - exponentbits(w)"
  "single(bits, w)": "w == 32 ? zext(bits, 32) : fconvert(zext(bits, 32), w)"
  "infinite(w)": single(0x7f800000, w)
  "fabs(x)": x & ~signmask(width(x))
  "fneg(x)": x ^ signmask(width(x))
  "withsign(x, negative)": "negative ? x | signmask(width(x)) : fabs(x)"
  "isnan(x)": fcmp(8, x, x)
  "isinf(x)": fabs(x) == infinite(width(x))
  "iszero(x)": fabs(x) == 0
  "issignaling(x)": isnan(x) & ~x[fractionbits(width(x)) - 1]
  "istiny(x)": x[width(x) - 2:width(x) - 1 - exponentbits(width(x))] == 0
  # From 0 for minus infinity, through the normals, subnormals and zeros, to 7 for plus infinity.
  "rank(x)": "(iszero(x) ? zext(4, 4) : istiny(x) ? zext(5, 4) : isinf(x) ? zext(7, 4) : zext(6, 4)) ^ (msb(x) ? zext(7, 4) : 0)"

  # The minimum and maximum of IEEE 754-2019, in which -0 is less than +0.
  "fminimum(a, b)": "fcmp(8, a, b) ? fadd(a, b) : fcmp(1, a, b) ? a | b : fcmp(4, a, b) ? a : b"
  "fmaximum(a, b)": "fcmp(8, a, b) ? fadd(a, b) : fcmp(1, a, b) ? a & b : fcmp(2, a, b) ? a : b"
  "unlessnan(a, b)": "isnan(a) ? b : a"
  "fminimumnum(a, b)": fminimum(unlessnan(a, b), unlessnan(b, a))
  "fmaximumnum(a, b)": fmaximum(unlessnan(a, b), unlessnan(b, a))
