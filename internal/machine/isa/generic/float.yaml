# Generic opcodes on floats, in the default environment.
meanings: 1
machine: generic

sets:
  floatunary:
    {FNEG: fneg, FABS: fabs, FCANONICALIZE: canonical, FSQRT: fsqrt, FEXP: fexp, FEXP2: fexp2, FEXP10: fexp10,
     FLOG: flog, FLOG2: flog2, FLOG10: flog10, FSIN: fsin, FCOS: fcos, FTAN: ftan, FASIN: fasin, FACOS: facos, FATAN: fatan,
     FSINH: fsinh, FCOSH: fcosh, FTANH: ftanh}
  floatbinary:
    {FADD: fadd, FSUB: fsub, FMUL: fmul, FDIV: fdiv, FREM: frem, FPOW: fpow, FATAN2: fatan2,
     FMINNUM: fminnum, FMAXNUM: fmaxnum, FMINNUM_IEEE: fmin2008, FMAXNUM_IEEE: fmax2008,
     FMINIMUM: fminimum, FMAXIMUM: fmaximum, FMINIMUMNUM: fminimumnum, FMAXIMUMNUM: fmaximumnum}
  towhole: {INTRINSIC_ROUNDEVEN: 0, FRINT: 0, FNEARBYINT: 0, INTRINSIC_TRUNC: 1, FFLOOR: 2, FCEIL: 3, INTRINSIC_ROUND: 4}

define:
  # Whether the instruction's flags rule out x as an operand or a result.
  "barred(x)": "(nnan ? isnan(x) : 0) | (ninf ? isinf(x) : 0)"
  "fast(operands, r)": promised(nnan | ninf, operands | barred(r), r)

  "canonical(a)": fmul(a, single(0x3f800000, width(a)))
  "unfused(a, b, c)": fadd(fmul(a, b), c)
  "fmin2008(a, b)": "issignaling(a) | issignaling(b) ? fadd(a, b) : fminimumnum(a, b)"
  "fmax2008(a, b)": "issignaling(a) | issignaling(b) ? fadd(a, b) : fmaximumnum(a, b)"
  # LLVM's manuals allow either of two zeros, and differ on a signaling NaN.
  "loosely(a, b, r)": chosen(issignaling(a) | issignaling(b) | fcmp(1, a, b) & (a != b), r)
  "fminnum(a, b)": loosely(a, b, fminimumnum(a, b))
  "fmaxnum(a, b)": loosely(a, b, fmaximumnum(a, b))

  # Whether an integer of w bits holds the whole part of a. The bounds may round, or be infinite.
  "between(a, least, beyond)": >-
    (fcmp(2, a, fsub(least, single(0x3f800000, width(a)))) | fcmp(1, a, least) & ~isinf(least)) & fcmp(4, a, beyond)
  "sholds(a, w)": between(a, stof(signmask(w), width(a)), utof(signmask(w), width(a)))
  "uholds(a, w)": between(a, zext(0, width(a)), fmul(utof(signmask(w), width(a)), single(0x40000000, width(a))))

instructions:
  "G_{|STRICT_}{op:floatunary} d, a": d = fast(barred(a), {op}(a))
  "G_{|STRICT_}{op:floatbinary} d, a, b": d = fast(barred(a) | barred(b), {op}(a, b))
  "G_{op:FMA=fma|STRICT_FMA=fma|FMAD=unfused} d, a, b, c": d = fast(barred(a) | barred(b) | barred(c), {op}(a, b, c))
  "G_{|STRICT_}FLDEXP d, a, n": d = fast(barred(a), fldexp(a, n))
  "G_FPOWI d, a, n": d = fast(barred(a), chosen(1, fpowi(a, n)))
  "G_{mode:towhole} d, a": d = fast(barred(a), fround(a, {mode}))
  "G_FCOPYSIGN d, a, b": d = fast(barred(a) | barred(b), withsign(a, msb(b)))
  "G_FSINCOS s, c, a": s = fast(barred(a), fsin(a)); c = fast(barred(a), fcos(a))
  "G_FMODF part, whole, a": |
    let w = fround(a, 1)
    part = fast(barred(a), withsign(isinf(a) ? 0 : fsub(a, w), msb(a))); whole = fast(barred(a), w)
  "G_FFREXP d, e, a": |
    let n = fexponent(a)
    d = fast(barred(a), fldexp(a, -n))
    e = chosen(isnan(a) | isinf(a), sext(n, width(e)))

  "G_FCMP d, p, a, b": d = boolean(promised(nnan | ninf, barred(a) | barred(b), fcmp(p, a, b)), d)
  # The test has a bit for signaling NaNs, one for quiet ones, and one for each rank.
  "G_IS_FPCLASS d, a, test": >-
    d = boolean(lane(zext(test, 10), 1, issignaling(a) ? 0 : isnan(a) ? 1 : rank(a) + 2), d)

  "G_FP{EXT|TRUNC} d, a": d = fast(barred(a), fconvert(a, width(d)))
  # The mode is numbered as by FLT_ROUNDS: toward zero, nearest, up, down, nearest away.
  "G_INTRINSIC_FPTRUNC_ROUND d, a, mode": >-
    d = fast(barred(a), fconvert_toward(zext(0, width(d)), a, mode == 4 ? 4 : mode ^ 1))
  "G_SITOFP d, a": d = fast(0, stof(a, width(d)))
  "G_UITOFP d, a": d = promised(nneg, msb(a), fast(0, utof(a, width(d))))
  "G_FPTO{s:S=s|U=u}I d, a": d = poison(~{s}holds(a, width(d)), fto{s}(a, width(d)))
  "G_FPTO{s:S=s|U=u}I_SAT d, a": d = fto{s}(a, width(d))
  "G_{mode:LROUND=4|LLROUND=4|INTRINSIC_LRINT=0|INTRINSIC_LLRINT=0} d, a": |
    let r = fround(a, {mode})
    d = chosen(~sholds(r, width(d)), ftos(r, width(d)))

  "G_GET_ROUNDING d": d = 1
  "G_RESET_FP{ENV|MODE}": ""
