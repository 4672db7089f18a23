# Generic opcodes on integers and pointers.
meanings: 1
machine: generic

sets:
  signedness: {S: {s: s, extend: sext, right: ashr}, U: {s: u, extend: zext, right: lshr}}

define:
  "icmp(p, a, b)": >-
    p == 32 ? a == b : p == 33 ? a != b : p == 34 ? ugt(a, b) : p == 35 ? uge(a, b) : p == 36 ? ult(a, b) : p == 37 ? ule(a, b) :
    p == 38 ? sgt(a, b) : p == 39 ? sge(a, b) : p == 40 ? slt(a, b) : sle(a, b)
  "uaddo(a, b)": ult(a + b, a)
  "usubo(a, b)": ult(a, b)
  "umulo(a, b)": umulh(a, b) != 0
  "smulo(a, b)": smulh(a, b) != ashr(a * b, width(a))
  "ushlo(a, n)": a << n >> n != a
  "sshlo(a, n)": ashr(a << n, n) != a
  # A quotient that does not fit. What a is matters only if b is -1.
  "sdivo(a, b)": "b == -1 ? a == signmask(width(a)) : 0"
  "udivo(a, b)": 0

  # An amount, with enough bits to be compared with any width.
  "amount(n)": zext(n, umax(width(n), 32))
  "inreach(n, x)": poison(uge(amount(n), width(x)), x)
  "modwidth(n, a)": "(width(a) & (width(a) - 1)) == 0 ? amount(n) & (width(a) - 1) : urem(amount(n), width(a))"

  "sfits(x, w)": sext(zext(x, w), width(x)) == x
  "ufits(x, w)": x >> w == 0
  "sbound(negative, w)": "negative ? signmask(w) : ~signmask(w)"
  "ubound(negative, w)": zext(-1, w)
  "sclamp(x, w)": "sfits(x, w) ? zext(x, w) : sbound(msb(x), w)"
  "uclamp(x, w)": "ufits(x, w) ? zext(x, w) : zext(-1, w)"

  # Fixed point is worked out in full. It rounds down, but might round up.
  "rounding(floor, rest)": chosen(rest != 0, floor)
  "smulfix(a, b, k)": rounding(ashr(a * b, k), a * b & ((zext(1, width(a)) << k) - 1))
  "umulfix(a, b, k)": rounding(a * b >> k, a * b & ((zext(1, width(a)) << k) - 1))
  "sdivfix(a, b, k)": rounding(sdiv(a << k, b) - ((srem(a << k, b) != 0) & msb(a ^ b)), srem(a << k, b))
  "udivfix(a, b, k)": rounding(udiv(a << k, b), urem(a << k, b))

instructions:
  "G_{|F}CONSTANT d, a": d = a
  "G_{FRAME_INDEX|GLOBAL_VALUE|CONSTANT_POOL|BLOCK_ADDR|JUMP_TABLE|PTRTOINT|INTTOPTR|CONSTANT_FOLD_BARRIER} d, a": d = a
  "G_IMPLICIT_DEF d": d = undefined(width(d))
  "G_FREEZE d, a": d = freeze(a)
  "G_SELECT d, c, a, b": "let r = truth(c) ? a : b; d = promised(nnan | ninf, barred(r), r)"
  "G_ICMP d, p, a, b": d = boolean(promised(samesign, msb(a) != msb(b), icmp(p, a, b)), d)
  "G_{s:S=s|U=u}CMP d, a, b": d = zext({s}gt(a, b), width(d)) - {s}lt(a, b)

  "G_ANYEXT d, a": d = anyext(a, width(d))
  "G_SEXT d, a": d = sext(a, width(d))
  "G_ZEXT d, a": d = promised(nneg, msb(a), zext(a, width(d)))
  "G_SEXT_INREG d, a, n": d = sext(a[n - 1:0], width(d))
  "G_TRUNC d, a": d = promised(nsw, ~sfits(a, width(d)), promised(nuw, ~ufits(a, width(d)), zext(a, width(d))))
  "G_TRUNC_{s:SSAT_S=s|USAT_U=u} d, a": d = {s}clamp(a, width(d))
  "G_TRUNC_SSAT_U d, a": "d = msb(a) ? 0 : uclamp(a, width(d))"
  "G_ASSERT_{s:S=s|Z=u}EXT d, a, n": d = poison(~{s}fits(a, n), a)
  "G_ASSERT_ALIGN d, a, n": d = poison(a & (n - 1) != 0, a)

  "G_{op:ADD=add|SUB=sub|MUL=mul} d, a, b": d = promised(nsw, s{op}o(a, b), promised(nuw, u{op}o(a, b), {op}(a, b)))
  "G_{op:AND=and|XOR=xor|UMULH=umulh|SMULH=smulh|SMIN=smin|SMAX=smax|UMIN=umin|UMAX=umax|UREM=urem} d, a, b": d = {op}(a, b)
  "G_OR d, a, b": d = promised(disjoint, a & b != 0, a | b)
  "G_{s:S=s|U=u}DIV d, a, b": overflows({s}divo(a, b)); d = promised(exact, {s}rem(a, b) != 0, {s}div(a, b))
  "G_SREM d, a, b": overflows(sdivo(a, b)); d = srem(a, b)
  "G_{s:S=s|U=u}DIVREM d, r, a, b": overflows({s}divo(a, b)); d = {s}div(a, b); r = {s}rem(a, b)
  "G_ABS d, a": d = abs(a)
  "G_ABD{s:S=s|U=u} d, a, b": "d = {s}lt(a, b) ? b - a : a - b"
  "G_{x:signedness}AVGFLOOR d, a, b": d = (a & b) + {x.right}(a ^ b, 1)
  "G_{x:signedness}AVGCEIL d, a, b": d = (a | b) - {x.right}(a ^ b, 1)

  # That an inbounds address stays in its object is checked when it is used.
  "G_PTR_ADD d, a, b": >-
    let n = sext(b, width(a));
    d = promised(nuw, uaddo(a, n), promised(nusw, uaddo(a, n) != msb(n), a + n))
  "G_PTRMASK d, a, m": "d = a & (ugt(width(a), 64) ? ~zext(~m, width(a)) : m)" # a fat pointer keeps what is no address

  "G_SHL d, a, n": d = inreach(n, promised(nsw, sshlo(a, n), promised(nuw, ushlo(a, n), a << n)))
  "G_{op:LSHR=lshr|ASHR=ashr} d, a, n": d = inreach(n, promised(exact, a >> n << n != a, {op}(a, n)))
  "G_FSHL d, a, b, n": let k = modwidth(n, a); d = a << k | b >> (width(a) - k)
  "G_FSHR d, a, b, n": let k = modwidth(n, a); d = a << (width(a) - k) | b >> k
  "G_ROTL d, a, n": let k = modwidth(n, a); d = a << k | a >> (width(a) - k)
  "G_ROTR d, a, n": let k = modwidth(n, a); d = a << (width(a) - k) | a >> k
  "G_{x:signedness}BFX d, a, low, n": |
    let spare = width(a) - amount(n)
    d = poison((n == 0) | ugt(amount(n), width(a)) | ugt(amount(low), spare), {x.right}(a >> low << spare, spare))
  "G_{op:BSWAP=bswap|BITREVERSE=bitreverse|CTPOP=popcount|CTLZ=clz|CTTZ=ctz} d, a": d = {op}(a)
  "G_{op:CTLZ=clz|CTTZ=ctz}_ZERO_UNDEF d, a": d = poison(a == 0, {op}(a))

  "G_{s:S=s|U=u}{op:ADD=add|SUB=sub|MUL=mul}O d, o, a, b": d = {op}(a, b); o = boolean({s}{op}o(a, b), o)
  "G_{x:signedness}{op:ADD=add|SUB=sub}E d, o, a, b, c": |
    let r = {op}({op}({x.extend}(a, width(a) + 1), {x.extend}(b, width(a) + 1)), truth(c))
    d = r; o = boolean(~{x.s}fits(r, width(a)), o)
  "G_UADDSAT d, a, b": "d = uaddo(a, b) ? -1 : a + b"
  "G_USUBSAT d, a, b": "d = usubo(a, b) ? 0 : a - b"
  "G_S{op:ADD=add|SUB=sub}SAT d, a, b": "d = s{op}o(a, b) ? sbound(msb(a), width(a)) : {op}(a, b)"
  "G_{s:S=s|U=u}SHLSAT d, a, n": "d = inreach(n, {s}shlo(a, n) ? {s}bound(msb(a), width(a)) : a << n)"

  "G_{x:signedness}{op:MUL=mul|DIV=div}FIX d, a, b, k": |
    let r = {x.s}{op}fix({x.extend}(a, 2 * width(a)), {x.extend}(b, 2 * width(a)), k)
    overflows(~{x.s}fits(r, width(d))); d = r
  "G_{x:signedness}{op:MUL=mul|DIV=div}FIXSAT d, a, b, k":
    d = {x.s}clamp({x.s}{op}fix({x.extend}(a, 2 * width(a)), {x.extend}(b, 2 * width(a)), k), width(d))
