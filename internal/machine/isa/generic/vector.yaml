# The generic opcodes on vectors that are more than one operation on each lane.
meanings: 1
machine: generic

sets:
  reduction: {ADD: add, MUL: mul, AND: and, OR: or, XOR: xor, SMIN: smin, SMAX: smax, UMIN: umin, UMAX: umax}
  floatreduction: {FMIN: fminnum, FMAX: fmaxnum, FMINIMUM: fminimum, FMAXIMUM: fmaximum}

define:
  "lanecount(v)": udiv(width(v), lanewidth(v))
  "nth(v, i)": lane(v, lanewidth(v), i)
  "anybarred(v)": fold(lanecount(v), i, found, zext(0, 1), found | barred(nth(v, i)))
  # Any order is right. This one adds neighbours first, as machines do.
  "treesum(v, from, n)": "n == 1 ? nth(v, from) : fadd(treesum(v, from, n >> 1), treesum(v, from + (n >> 1), n - (n >> 1)))"

instructions:
  "G_SPLAT_VECTOR d, a": d = a
  "G_VECREDUCE_{op:reduction} d, v": d = anyext(fold(lanecount(v) - 1, i, r, nth(v, 0), {op}(r, nth(v, i + 1))), width(d))
  "G_VECREDUCE_{op:floatreduction} d, v": d = fast(anybarred(v), fold(lanecount(v) - 1, i, r, nth(v, 0), {op}(r, nth(v, i + 1))))
  "G_VECREDUCE_FADD d, v": d = fast(anybarred(v), chosen(1, treesum(v, 0, lanecount(v))))
  "G_VECREDUCE_FMUL d, v": d = fast(anybarred(v), chosen(1, fold(lanecount(v) - 1, i, r, nth(v, 0), fmul(r, nth(v, i + 1)))))
  "G_VECREDUCE_SEQ_{op:FADD=fadd|FMUL=fmul} d, first, v": >-
    d = fast(barred(first) | anybarred(v), fold(lanecount(v), i, r, first, {op}(r, nth(v, i))))
  # From the last lane down, each that the mask selects pushes the others up.
  "G_VECTOR_COMPRESS d, v, mask, rest": |
    let w = lanewidth(v); let last = lanecount(v) - 1
    let packed = fold(last + 1, i, r, zext(0, width(v)), truth(nth(mask, last - i)) ? r << w | nth(v, last - i) : r)
    let left = fold(last + 1, i, r, zext(-1, width(v)), truth(nth(mask, i)) ? r << w : r)
    d = packed | rest & left
