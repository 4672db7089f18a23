meanings: 1
machine: generic

sets:
  plain:
    {ADD: add, SUB: sub, MUL: mul, SDIV: sdiv, UDIV: udiv, SREM: srem, UREM: urem, AND: and, OR: or, XOR: xor, PTRMASK: and,
     SHL: shl, LSHR: lshr, ASHR: ashr, UMULH: umulh, SMULH: smulh, FADD: fadd, FSUB: fsub, FMUL: fmul, FDIV: fdiv, FREM: frem}

define:
  "icmp(p, a, b)": >-
    p == 32 ? a == b : p == 33 ? a != b : p == 34 ? ugt(a, b) : p == 35 ? uge(a, b) : p == 36 ? ult(a, b) : p == 37 ? ule(a, b) :
    p == 38 ? sgt(a, b) : p == 39 ? sge(a, b) : p == 40 ? slt(a, b) : sle(a, b)
  "signbit(a)": a[width(a) - 1]
  "modwidth(n, a)": "(width(a) & (width(a) - 1)) == 0 ? n & (width(a) - 1) : urem(n, width(a))"
  "saturated(overflows, r)": "overflows ? ashr(r, width(r)) ^ (zext(1, width(r)) << (width(r) - 1)) : r"

instructions:
  "G_{op:plain} d, a, b": d = {op}(a, b)
  "G_{|F}CONSTANT d, a": d = a
  "G_{FRAME_INDEX|GLOBAL_VALUE|CONSTANT_POOL|BLOCK_ADDR|JUMP_TABLE|ZEXT|TRUNC|PTRTOINT|INTTOPTR|CONSTANT_FOLD_BARRIER} d, a": d = a
  "G_ASSERT_{SEXT|ZEXT|ALIGN} d, a, _": d = a
  "G_IMPLICIT_DEF d": d = undefined(width(d))
  "G_{op:SEXT=sext|ANYEXT=anyext|FPEXT=fconvert|FPTRUNC=fconvert|FPTOSI=ftos|FPTOUI=ftou|SITOFP=stof|UITOFP=utof} d, a": d = {op}(a, width(d))
  "G_{op:BSWAP=bswap|BITREVERSE=bitreverse|CTPOP=popcount|CTLZ=clz|CTTZ=ctz|FREEZE=freeze|FSQRT=fsqrt}{|_ZERO_UNDEF} d, a": d = {op}(a)
  "G_SEXT_INREG d, a, n": d = sext(a[n - 1:0], width(d))
  "G_PTR_ADD d, a, b": d = a + sext(b, width(a))
  "G_SELECT d, c, a, b": "d = c[0] ? a : b"
  "G_ICMP d, p, a, b": d = icmp(p, a, b)
  "G_FCMP d, p, a, b": d = fcmp(p, a, b)
  "G_{op:SMIN=slt|UMIN=ult|SMAX=sgt|UMAX=ugt} d, a, b": "d = {op}(a, b) ? a : b"
  "G_{s:S=s|U=u}CMP d, a, b": d = zext({s}gt(a, b), width(d)) - {s}lt(a, b)
  "G_ABS d, a": "d = signbit(a) ? -a : a"
  "G_FSHL d, a, b, n": let k = modwidth(n, a); d = a << k | b >> (width(a) - k)
  "G_FSHR d, a, b, n": let k = modwidth(n, a); d = a << (width(a) - k) | b >> k
  "G_ROTL d, a, n": let k = modwidth(n, a); d = a << k | a >> (width(a) - k)
  "G_ROTR d, a, n": let k = modwidth(n, a); d = a << (width(a) - k) | a >> k
  "G_UADDSAT d, a, b": "d = ult(a + b, a) ? -1 : a + b"
  "G_USUBSAT d, a, b": "d = ult(a, b) ? 0 : a - b"
  "G_SADDSAT d, a, b": d = saturated(saddo(a, b), a + b)
  "G_SSUBSAT d, a, b": d = saturated(ssubo(a, b), a - b)
  "G_UADDO d, o, a, b": d = a + b; o = ult(a + b, a)
  "G_USUBO d, o, a, b": d = a - b; o = ult(a, b)
  "G_SADDO d, o, a, b": d = a + b; o = saddo(a, b)
  "G_SSUBO d, o, a, b": d = a - b; o = ssubo(a, b)
  "G_UMULO d, o, a, b": d = a * b; o = umulh(a, b) != 0
  "G_SMULO d, o, a, b": d = a * b; o = smulh(a, b) != ashr(a * b, width(a))
  "G_FNEG d, a": d = concat(~signbit(a), a[width(a) - 2:0])
  "G_FABS d, a": d = a[width(a) - 2:0]
  "G_FCOPYSIGN d, a, b": d = concat(signbit(b), a[width(a) - 2:0])
  "G_BR to": goto to
  "G_BRCOND c, to": if c[0] goto to
  "G_BRINDIRECT to": goto to
  "G_{TRAP|DEBUGTRAP|UBSANTRAP} ...": trap
  "G_FENCE ...": ""
