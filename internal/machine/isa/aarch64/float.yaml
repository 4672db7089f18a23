# Floating point, scalar and in vectors. FPCR is taken to be 0: rounding is to
# nearest, and nothing is flushed to zero. FPSR is not kept.
meanings: 1
machine: aarch64

sets:
  format: {H: 16, S: 32, D: 64}
  rounding: {N: 0, Z: 1, M: 2, P: 3, A: 4, X: 0, I: 0}
  tointeger: {S: ftos, U: ftou}
  tofloat: {S: stof, U: utof}
  funary: {FABS: fabs, FNEG: fneg, FSQRT: fsqrt, FMOV: same}
  fextreme: {FMAX: fmax, FMIN: fmin, FMAXNM: fmaxnm, FMINNM: fminnm}
  fbinary:
    {FADD: fadd, FSUB: fsub, FMUL: fmul, FDIV: fdiv, FNMUL: fnmul, FMULX: fmulx, FABD: fabd,
     FMAX: fmax, FMIN: fmin, FMAXNM: fmaxnm, FMINNM: fminnm, FRECPS: frecps, FRSQRTS: frsqrts,
     FCMEQ: fcmeq, FCMGE: fcmge, FCMGT: fcmgt, FACGE: facge, FACGT: facgt}
  fpairwise: {FADD: fadd, FMAX: fmax, FMIN: fmin, FMAXNM: fmaxnm, FMINNM: fminnm}
  fused: {FMLA: same, FMLS: fneg}

define:
  "fraction(w)": "w == 16 ? 10 : w == 32 ? 23 : w == 64 ? 52 : 112"
  "power(k, w)": zext((1 << (w - fraction(w) - 2)) - 1 + k, w) << fraction(w)
  # abcdefgh is the sign a, the exponent ~b b…b c d, and the fraction efgh.
  "fimmediate(k, w)": >-
    concat(zext(k >> 7, 1), zext(~k >> 6, 1), repeat(zext(k >> 6, 1), w - fraction(w) - 4),
    zext(k, 6), zext(0, fraction(w) - 4))
  "isquiet(x)": isnan(x) & x[fraction(width(x)) - 1]
  "fnmul(a, b)": fneg(fmul(a, b))
  "fabd(a, b)": fabs(fsub(a, b))
  # Of two zeros, the greater is the one without a sign.
  "fmax(a, b)": "fcmp(8, a, b) ? fadd(a, b) : fcmp(1, a, b) ? a & b : fcmp(2, a, b) ? a : b"
  "fmin(a, b)": "fcmp(8, a, b) ? fadd(a, b) : fcmp(1, a, b) ? a | b : fcmp(4, a, b) ? a : b"
  "number(a, b)": "isquiet(a) ? b : a"
  "fmaxnm(a, b)": fmax(number(a, b), number(b, a))
  "fminnm(a, b)": fmin(number(a, b), number(b, a))
  "zerotimesinfinity(a, b)": isnan(fmul(a, b)) & fcmp(7, a, b)
  "fmulx(a, b)": "zerotimesinfinity(a, b) ? concat(msb(a ^ b), zext(power(1, width(a)), width(a) - 1)) : fmul(a, b)"
  "frecps(a, b)": "zerotimesinfinity(a, b) ? power(1, width(a)) : fma(fneg(a), b, power(1, width(a)))"
  # Halving the greater factor is exact, unless both are so small that they do not matter.
  "frsqrts(a, b)": >-
    zerotimesinfinity(a, b) ? single(0x3fc00000, width(a)) :
    fma(fmul(fcmp(2, fabs(a), fabs(b)) ? a : b, single(0xbf000000, width(a))), fcmp(2, fabs(a), fabs(b)) ? b : a, single(0x3fc00000, width(a)))
  # A whole number that an integer of w bits cannot hold becomes the least that it can.
  "bounded(x, w)": "fcmp(4, fabs(x), power(w - 1, width(x))) ? x : fneg(power(w - 1, width(x)))"
  # Narrowed toward zero, with the lowest bit set if that was not exact.
  "toodd(x)": fconvert_toward(zext(0, 32), x, 1) | fcmp(6, x, fconvert(fconvert_toward(zext(0, 32), x, 1), 64))
  "tobfloat(x)": "isnan(x) ? chosen(1, x[31:16] | 0x40) : (x + 0x7fff + x[16])[31:16]"
  # Part i of the complex number at lane n of b, turned by so many right angles.
  "turned(b, w, n, i, turns)": "(turns + 1 + (i & 1) * 3) & 2 ? fneg(lane(b, w, n ^ (i ^ turns) & 1)) : lane(b, w, n ^ (i ^ turns) & 1)"
  "fcmeq(a, b)": sext(fcmp(1, a, b), width(a))
  "fcmge(a, b)": sext(fcmp(3, a, b), width(a))
  "fcmgt(a, b)": sext(fcmp(2, a, b), width(a))
  "facge(a, b)": fcmge(fabs(a), fabs(b))
  "facgt(a, b)": fcmgt(fabs(a), fabs(b))
  "floatflags(a, b)": flags(fcmp(4, a, b), fcmp(1, a, b), fcmp(11, a, b), fcmp(8, a, b))
  "whole(x, mode)": "mode == 1 ? x : fround(x, mode)"

  # Fixed point is scaled in a format where that is exact.
  "scaledup(x, k)": "width(x) == 16 ? fmul(fconvert(x, 128), power(k, 128)) : fmul(x, power(k, width(x)))"
  "roomy(w)": "w == 16 ? 128 : w"
  "scaleddown(x, k, w)": "w == 16 ? fconvert(fmul(x, power(-k, 128)), 16) : fmul(x, power(-k, w))"

instructions:
  "FMOV{H|S|D}0 d": d = 0
  "FMOV{w:format}i d, k": d = fimmediate(k, {w})
  "FMOV{WH|WS|XH|XD|HW|HX|SW|DX}r d, a": d = a
  "FMOVDXHighr d, a, _": d = a[127:64]
  "FMOVv{n:count}f{w:size}_ns d, k": d = repeat(fimmediate(k, {w}), {n})

  "{op:funary}{H|S|D}r d, a": d = {op}(a)
  "FRINT{r:rounding}{H|S|D}r d, a": d = fround(a, {r})
  "FRINT{w:32|64}{r:X=0|Z=1}{S|D}r d, a": d = bounded(fround(a, {r}), {w})
  "{op:fbinary}{Hrr|Srr|Drr|16|32|64} d, a, b": d = {op}(a, b)
  "F{a:MADD=same|MSUB=fneg}{H|S|D}rrr d, a, b, c": d = fma({a}(a), b, c)
  "FN{a:MADD=fneg|MSUB=same}{H|S|D}rrr d, a, b, c": d = fma({a}(a), b, fneg(c))

  "FCMP{|E}{H|S|D}rr a, b": floatflags(a, b)
  "FCMP{|E}{w:format}ri a": floatflags(a, zext(0, {w}))
  "FCCMP{|E}{H|S|D}rr a, b, k, cc": if holds(cc) { floatflags(a, b) } else { literalflags(k) }
  "{FCSELHrrr|FCSELSrrr|FCSELDrrr|F128CSEL} d, a, b, cc": "d = holds(cc) ? a : b"

  "FCVT{w:format}{H|S|D}r d, a": d = fconvert(a, {w})
  "FCVTXNv1i64 d, a": d = toodd(a)
  "BFCVT d, a": d = tobfloat(a)
  # A double whose last place is 2^32 or more leaves nothing.
  "FJCVTZS d, a": |
    let r = fcmp(4, fabs(a), power(84, 64)) ? ftos(a, 128)[31:0] : 0
    d = r; flags(0, stof(r, 64) == a, 0, 0)
  "FCVT{r:rounding}{to:tointeger}{UW|UX|S|D}{H|S|D}r d, a": d = {to}(whole(a, {r}), width(d))
  "FCVTZ{to:tointeger}{SWHri|SWSri|SWDri|SXHri|SXSri|SXDri|h|s|d} d, a, k": d = {to}(scaledup(a, k), width(d))
  "{to:tofloat}CVTFU{W|X}{w:format}ri d, a": d = {to}(a, {w})
  "{to:tofloat}CVTF{w:format}{S|D}r d, a": d = {to}(a, {w})
  "{to:tofloat}CVTF{SWHri|SWSri|SWDri|SXHri|SXSri|SXDri|h|s|d} d, a, k": d = scaleddown({to}(a, roomy(width(d))), k, width(d))

  "{op:funary}v{n:count}f{w:size} d, a": d = lanes({n}, i, {op}(lane(a, {w}, i)))
  "FRINT{r:rounding}v{n:count}f{w:size} d, a": d = lanes({n}, i, fround(lane(a, {w}, i), {r}))
  "FRINT{bits:32|64}{r:X=0|Z=1}v{n:count}f{w:size} d, a": d = lanes({n}, i, bounded(fround(lane(a, {w}, i), {r}), {bits}))
  "{op:fbinary}v{n:count}f{w:size} d, a, b": d = lanes({n}, i, {op}(lane(a, {w}, i), lane(b, {w}, i)))
  "{op:FMUL=fmul|FMULX=fmulx}v{n:count}i{w:size}_indexed d, a, b, k": d = lanes({n}, i, {op}(lane(a, {w}, i), lane(b, {w}, k)))
  "{op:fused}v{n:count}f{w:size} d, c, a, b": d = lanes({n}, i, fma({op}(lane(a, {w}, i)), lane(b, {w}, i), lane(c, {w}, i)))
  "{op:fused}v{n:count}i{w:size}_indexed d, c, a, b, k": d = lanes({n}, i, fma({op}(lane(a, {w}, i)), lane(b, {w}, k), lane(c, {w}, i)))
  "{op:FMLAL=same|FMLSL=fneg}{half:=0|2=1}v{n:4=2|8=4}f16 d, c, a, b": >-
    d = lanes({n}, i, fma({op}(fconvert(lane(a, 16, {half} * {n} + i), 32)), fconvert(lane(b, 16, {half} * {n} + i), 32), lane(c, 32, i)))
  "{op:FMLAL=same|FMLSL=fneg}{half:=0|2=1}lanev{n:4=2|8=4}f16 d, c, a, b, k": >-
    d = lanes({n}, i, fma({op}(fconvert(lane(a, 16, {half} * {n} + i), 32)), fconvert(lane(b, 16, k), 32), lane(c, 32, i)))
  "FCADDv{n:count}f{w:size} d, a, b, r": d = lanes({n}, i, fadd(lane(a, {w}, i), turned(b, {w}, i & ~1, i, 2 * r + 1)))
  "FCMLAv{n:count}f{w:size} d, c, a, b, r": d = lanes({n}, i, fma(lane(a, {w}, i & ~1 | r & 1), turned(b, {w}, i & ~1, i, r), lane(c, {w}, i)))
  "FCMLAv{n:count}f{w:size}_indexed d, c, a, b, k, r": >-
    d = lanes({n}, i, fma(lane(a, {w}, i & ~1 | r & 1), turned(b, {w}, 2 * k, i, r), lane(c, {w}, i)))
  "FCM{p:EQ=1|GT=2|GE=3|LT=4|LE=5}v{n:count}i{w:size}rz d, a": d = lanes({n}, i, sext(fcmp({p}, lane(a, {w}, i), zext(0, {w})), {w}))
  "{op:fpairwise}Pv{n:count}f{w:size} d, a, b": let x = concat(b, a); d = lanes({n}, i, {op}(lane(x, {w}, 2 * i), lane(x, {w}, 2 * i + 1)))
  "{op:fpairwise}Pv2i{w:size}p d, a": d = {op}(lane(a, {w}, 0), lane(a, {w}, 1))
  # The order matters to a signalling NaN.
  "{op:fextreme}Vv4i{w:size}v d, a": d = {op}({op}(lane(a, {w}, 0), lane(a, {w}, 1)), {op}(lane(a, {w}, 2), lane(a, {w}, 3)))
  "{op:fextreme}Vv8i16v d, a": |
    let x = lanes(4, i, {op}(lane(a, 16, 2 * i), lane(a, 16, 2 * i + 1)))
    d = {op}({op}(x[15:0], x[31:16]), {op}(x[47:32], x[63:48]))

  "FCVT{r:rounding}{to:tointeger}v{n:count}{i|f}{w:size} d, a": d = lanes({n}, i, {to}(whole(lane(a, {w}, i), {r}), {w}))
  "FCVTZ{to:tointeger}v{n:count}i{w:size}_shift d, a, k": d = lanes({n}, i, {to}(scaledup(lane(a, {w}, i), k), {w}))
  "{to:tofloat}CVTFv{n:count}{i|f}{w:size} d, a": d = lanes({n}, i, {to}(lane(a, {w}, i), {w}))
  "{to:tofloat}CVTFv{n:count}i{w:size}_shift d, a, k": d = lanes({n}, i, scaleddown({to}(lane(a, {w}, i), roomy({w})), k, {w}))
  "FCVTLv{n:count}i{w:size} d, a": d = lanes(udiv(64, {w}), i, fconvert(lane(top(a), {w}, i), 2 * {w}))
  "FCVTNv{w:8i16=16|4i32=32} d, low, a": d = concat(lanes(udiv(64, {w}), i, fconvert(lane(a, 2 * {w}, i), {w})), low[63:0])
  "FCVTNv{n:count}i{w:size} d, a": d = lanes({n}, i, fconvert(lane(a, 2 * {w}, i), {w}))
  "FCVTXNv2f32 d, a": d = lanes(2, i, toodd(lane(a, 64, i)))
  "FCVTXNv4f32 d, low, a": d = concat(lanes(2, i, toodd(lane(a, 64, i))), low[63:0])
  "BFCVTN d, a": d = lanes(4, i, tobfloat(lane(a, 32, i)))
  "BFCVTN2 d, low, a": d = concat(lanes(4, i, tobfloat(lane(a, 32, i))), low[63:0])
