# F, D, Q, Zfh, Zfa and Zfbfmin, and their forms in integer registers. The dynamic rounding
# mode is to nearest, so what sets it has no meaning. The exception flags are not kept.
meanings: 1
machine: riscv

sets:
  format: {H: 16, S: 32, D: 64, Q: 128}
  home: ["", _INX, _IN32X]
  integer: {W: {bits: 32, s: s}, WU: {bits: 32, s: u}, L: {bits: 64, s: s}, LU: {bits: 64, s: u}}
  fused: {FMADD: {a: same, c: same}, FMSUB: {a: same, c: fneg}, FNMSUB: {a: fneg, c: same}, FNMADD: {a: fneg, c: fneg}}

define:
  "nearest(rm)": (rm == 0) | (rm == 7)
  "whole(a, rm)": "fround(a, rm == 7 ? 0 : rm)"
  "converted(a, w, rm)": "nearest(rm) ? fconvert(a, w) : fconvert_toward(zext(0, w), a, rm)"
  "chopped(a, rm)": "rm == 1 ? a : whole(a, rm)"
  "stointeger(a, w, rm)": "isnan(a) ? ~signmask(w) : ftos(chopped(a, rm), w)"
  "utointeger(a, w, rm)": "isnan(a) ? -1 : ftou(chopped(a, rm), w)"
  # What is added to a float before its lower half is dropped.
  "halfbias(a, rm)": >-
    nearest(rm) ? zext(0x7fff, 32) + a[16] : rm == 4 ? 0x8000 : rm == 1 ? 0 : msb(a) == (rm == 2) ? zext(0xffff, 32) : 0
  # The upper halves of the constants of FLI, as floats. 8 to 22 go from 0.25 to 3 in steps of a quarter of the fraction.
  "literal(k)": >-
    ult(k, 8) ? lane(concat(zext(0x3e003d803c003b80, 64), zext(0x380037800000bf80, 64)), 16, k) :
    ult(k, 24) ? (k == 23 ? 0x4080 : 0x3e80 + (k - 8) * 0x20) :
    lane(concat(zext(0x7fc07f8047804700, 64), zext(0x4380430041804100, 64)), 16, k - 24)

instructions:
  "{op:FADD=fadd|FSUB=fsub|FMUL=fmul|FDIV=fdiv}_{format}{home} d, a, b, rm": "d = nearest(rm) ? {op}(a, b) : {op}_toward(a, b, rm)"
  "FSQRT_{format}{home} d, a, rm": "d = nearest(rm) ? fsqrt(a) : fsqrt_toward(a, rm)"
  "{x:fused}_{format}{home} d, a, b, c, rm": "d = nearest(rm) ? fma({x.a}(a), b, {x.c}(c)) : fma_toward({x.a}(a), b, {x.c}(c), rm)"
  "{op:FMIN=fminimumnum|FMAX=fmaximumnum|FMINM=fminimum|FMAXM=fmaximum}_{format}{home} d, a, b": d = {op}(a, b)
  "FSGNJ_{format}{home} d, a, b": d = fabs(a) | b & signmask(width(a))
  "FSGNJN_{format}{home} d, a, b": d = fabs(a) | ~b & signmask(width(a))
  "FSGNJX_{format}{home} d, a, b": d = a ^ b & signmask(width(a))
  "{|PseudoQuiet}F{p:EQ=1|LT=4|LE=5|LTQ=4|LEQ=5}_{format}{home} d, a, b": d = fcmp({p}, a, b)
  "FCLASS_{format}{home} d, a": &class "d = zext(1, 10) << (issignaling(a) ? 8 : isnan(a) ? 9 : rank(a))"
  "G_FCLASS d, a": *class
  "FROUND{|NX}_{format} d, a, rm": d = whole(a, rm)
  "PseudoFROUND_{format}{home} d, a, bound, rm": "d = fcmp(4, fabs(a), bound) ? whole(a, rm) : a"
  "FLI_{w:format} d, k": >-
    d = k == 1 ? zext(1, {w}) << fractionbits({w}) :
    k == 31 ? infinite({w}) | zext(1, {w}) << (fractionbits({w}) - 1) : single(zext(literal(k), 32) << 16, {w})

  # Before LLVM 18, a conversion that is always exact had no rounding mode.
  "FCVT_{w:S_H=32|D_H=64|D_S=64|Q_S=128|Q_D=128}{home} d, a, ...": d = fconvert(a, {w})
  "FCVT_{w:D=64|Q=128}_{s:W=s|WU=u}{home} d, a, ...": d = {s}tof(low(a), {w})
  "FCVT_S_BF16 d, a, ...": d = fconvert(fconvert(concat(a, zext(0, 16)), 64), 32)
  "FCVT_BF16_S d, a, rm": "d = isnan(a) ? 0x7fc0 : (a + halfbias(a, rm)) >> 16"
  "FCVT_{w:format}_{format}{home} d, a, rm": d = converted(a, {w}, rm)
  "FCVT_{w:format}_{i:integer}{home} d, a, rm": >-
    d = nearest(rm) ? {i.s}tof(zext(a, {i.bits}), {w}) : converted({i.s}tof(zext(a, {i.bits}), 128), {w}, rm)
  "FCVT_{i:integer}_{format}{home} d, a, rm": &convert d = xlen({i.s}tointeger(a, {i.bits}, rm))
  "G_FCVT_{i:integer}_RV64 d, a, rm": *convert
  # A double whose last place is 2^32 or more leaves nothing.
  "FCVTMOD_W_D d, a, _": "d = xlen(fcmp(4, fabs(a), single(0x69800000, 64)) ? low(ftos(a, 128)) : 0)"

  "FMV_X_{w:H=16|W=32|D=64|W_FPR64=32} d, a": d = xlen(zext(a, {w}))
  "FMV_{H|W|D}_X d, a": d = a
  "PseudoMV_FPR{16|32}INX d, a": d = a
  "FMVH_X_{D|Q} d, a": d = a >> word
  "{FMVP_D_X|FMVP_Q_X|BuildPairF64Pseudo|BuildPairF64Pseudo_INX} d, a, b": d = concat(b, a)
  "SplitF64Pseudo{|_INX} d, e, a": d = a[31:0]; e = a[63:32]

  "ReadFRM d": d = 0
  "ReadFFLAGS d": d = undefined(5)
  "WriteFFLAGS _": ""
