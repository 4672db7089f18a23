# NEON on integers. A name's vNiW is N lanes of W bits: those of the result if
# the instruction narrows, and else those of the source.
meanings: 1
machine: aarch64

sets:
  unary: {ABS: abs, NEG: negated, NOT: inverted, CLS: cls, CLZ: clz, CNT: popcount, RBIT: bitreverse, SQABS: sqabs, SQNEG: sqneg}
  binary:
    {ADD: plus, SUB: minus, MUL: times, PMUL: pmul, SMAX: smax, SMIN: smin, UMAX: umax, UMIN: umin,
     SABD: sabd, UABD: uabd, SHADD: shadd, UHADD: uhadd, SRHADD: srhadd, URHADD: urhadd, SHSUB: shsub, UHSUB: uhsub,
     SQADD: sqadd, UQADD: uqadd, SQSUB: sqsub, UQSUB: uqsub, SUQADD: suqadd, USQADD: usqadd,
     SQDMULH: sqdmulh, SQRDMULH: sqrdmulh, SSHL: sshl, USHL: ushl, SRSHL: srshl, URSHL: urshl,
     SQSHL: sqshl, UQSHL: uqshl, SQRSHL: sqrshl, UQRSHL: uqrshl}
  accumulating: {MLA: mla, MLS: mls, SABA: saba, UABA: uaba, SQRDMLAH: sqrdmlah, SQRDMLSH: sqrdmlsh}
  comparison: {EQ: equal, GE: sge, GT: sgt, LE: sle, LT: slt, HS: uge, HI: ugt, TST: overlap}
  reducing: {ADD: plus, SMAX: smax, SMIN: smin, UMAX: umax, UMIN: umin}
  shift: {SHL: lsl, SSHR: ashr, USHR: lsr, SRSHR: srshr, URSHR: urshr, SQSHL: sqlsl, UQSHL: uqlsl, SQSHLU: sqlslu}
  shiftinto: {SSRA: ssra, USRA: usra, SRSRA: srsra, URSRA: ursra, SLI: sli, SRI: sri}
  # These work on lanes that are widened first.
  long: {ADDL: plus, SUBL: minus, MULL: times, ABDL: sabd, QDMULL: sqdmul}
  longinto: {MLAL: mla, MLSL: mls, ABAL: saba, QDMLAL: sqdmla, QDMLSL: sqdmls}
  narrow: {XTN: zext, SQXTN: ssat, UQXTN: uusat, SQXTUN: usat}
  shiftnarrow:
    SHRN: {shift: lsr, fit: zext}
    RSHRN: {shift: urshr, fit: zext}
    SQSHRN: {shift: ashr, fit: ssat}
    SQRSHRN: {shift: srshr, fit: ssat}
    UQSHRN: {shift: lsr, fit: uusat}
    UQRSHRN: {shift: urshr, fit: uusat}
    SQSHRUN: {shift: ashr, fit: usat}
    SQRSHRUN: {shift: srshr, fit: usat}
  highnarrow: {ADDHN: addhn, SUBHN: subhn, RADDHN: raddhn, RSUBHN: rsubhn}
  permutation: {ZIP: zip, UZP: unzip, TRN: transpose}
  dot: {S: {a: sext, b: sext}, U: {a: zext, b: zext}, US: {a: zext, b: sext}, SU: {a: sext, b: zext}}

define:
  # The half that a widening instruction reads: its "2" form takes a whole register.
  "top(x)": "width(x) == 128 ? x[127:64] : x"
  "negated(a)": -a
  "inverted(a)": ~a
  "overlap(a, b)": a & b != 0
  "choose(mask, a, b)": mask & a | ~mask & b
  "sabd(a, b)": "sgt(a, b) ? a - b : b - a"
  "uabd(a, b)": "ugt(a, b) ? a - b : b - a"
  "mla(c, a, b)": c + a * b
  "mls(c, a, b)": c - a * b
  "saba(c, a, b)": c + sabd(a, b)
  "uaba(c, a, b)": c + uabd(a, b)
  "pmul(a, b)": "fold(width(b), i, sum, zext(0, width(a)), sum ^ (b[i] ? a << i : 0))"

  # With two bits more, a sum or difference is exact as a signed number.
  "sx(a)": sext(a, width(a) + 2)
  "ux(a)": zext(a, width(a) + 2)
  "halved(x)": x[width(x) - 2:1]
  "shadd(a, b)": halved(sx(a) + sx(b))
  "uhadd(a, b)": halved(ux(a) + ux(b))
  "srhadd(a, b)": halved(sx(a) + sx(b) + 1)
  "urhadd(a, b)": halved(ux(a) + ux(b) + 1)
  "shsub(a, b)": halved(sx(a) - sx(b))
  "uhsub(a, b)": halved(ux(a) - ux(b))

  # Saturation to w bits: signed to signed, unsigned to unsigned, and signed to unsigned.
  "limit(x, w)": concat(msb(x), repeat(~msb(x), w - 1))
  "ssat(x, w)": "sext(zext(x, w), width(x)) == x ? zext(x, w) : limit(x, w)"
  "uusat(x, w)": "x >> w == 0 ? zext(x, w) : ones(w)"
  "usat(x, w)": "msb(x) ? 0 : uusat(x, w)"
  "sqadd(a, b)": "saddo(a, b) ? limit(a, width(a)) : a + b"
  "sqsub(a, b)": "ssubo(a, b) ? limit(a, width(a)) : a - b"
  "uqadd(a, b)": "ult(a + b, a) ? ones(width(a)) : a + b"
  "uqsub(a, b)": "ult(a, b) ? 0 : a - b"
  "suqadd(a, b)": ssat(sx(a) + ux(b), width(a))
  "usqadd(a, b)": usat(ux(a) + sx(b), width(a))
  "sqneg(a)": sqsub(zext(0, width(a)), a)
  "sqabs(a)": "msb(a) ? sqneg(a) : a"
  "sqdmul(a, b)": sqadd(a * b, a * b)
  "sqdmla(c, a, b)": sqadd(c, sqdmul(a, b))
  "sqdmls(c, a, b)": sqsub(c, sqdmul(a, b))
  "product(a, b)": sext(a, 2 * width(a)) * sext(b, 2 * width(a))
  "sqdmulh(a, b)": ssat(ashr(product(a, b), width(a) - 1), width(a))
  "sqrdmulh(a, b)": ssat(srshr(product(a, b), width(a) - 1), width(a))
  "sqrdmlah(c, a, b)": ssat(sext(c, 2 * width(a)) + srshr(product(a, b), width(a) - 1), width(a))
  "sqrdmlsh(c, a, b)": ssat(sext(c, 2 * width(a)) + srshr(-product(a, b), width(a) - 1), width(a))

  "srshr(a, n)": ashr(a, n) + (ashr(a, n - 1) & 1)
  "urshr(a, n)": (a >> n) + (a >> (n - 1) & 1)
  "sqlsl(a, n)": "ashr(a << n, n) == a ? a << n : limit(a, width(a))"
  "uqlsl(a, n)": "a << n >> n == a ? a << n : ones(width(a))"
  "sqlslu(a, n)": "msb(a) ? 0 : uqlsl(a, n)"
  "ssra(c, a, n)": c + ashr(a, n)
  "usra(c, a, n)": c + (a >> n)
  "srsra(c, a, n)": c + srshr(a, n)
  "ursra(c, a, n)": c + urshr(a, n)
  "sli(c, a, n)": c & ~(ones(width(a)) << n) | a << n
  "sri(c, a, n)": c & ~(ones(width(a)) >> n) | a >> n
  # By the lowest byte of b: to the left, or to the right if that is negative.
  "sshl(a, b)": "b[7] ? ashr(a, -b[7:0]) : a << b[7:0]"
  "ushl(a, b)": "b[7] ? a >> -b[7:0] : a << b[7:0]"
  "srshl(a, b)": "b[7] ? srshr(a, -b[7:0]) : a << b[7:0]"
  "urshl(a, b)": "b[7] ? urshr(a, -b[7:0]) : a << b[7:0]"
  "sqshl(a, b)": "b[7] ? ashr(a, -b[7:0]) : sqlsl(a, b[7:0])"
  "uqshl(a, b)": "b[7] ? a >> -b[7:0] : uqlsl(a, b[7:0])"
  "sqrshl(a, b)": "b[7] ? srshr(a, -b[7:0]) : sqlsl(a, b[7:0])"
  "uqrshl(a, b)": "b[7] ? urshr(a, -b[7:0]) : uqlsl(a, b[7:0])"

  "addhn(a, b, w)": lane(a + b, w, 1)
  "subhn(a, b, w)": lane(a - b, w, 1)
  "raddhn(a, b, w)": lane(a + b + (1 << (w - 1)), w, 1)
  "rsubhn(a, b, w)": lane(a - b + (1 << (w - 1)), w, 1)

  # The part is 0 for ZIP1 and 1 for ZIP2.
  "zip(a, b, n, w, part)": "lanes(n, i, lane(i & 1 ? b : a, w, (part * n + i) >> 1))"
  "unzip(a, b, n, w, part)": lanes(n, i, lane(concat(b, a), w, 2 * i + part))
  "transpose(a, b, n, w, part)": "lanes(n, i, lane(i & 1 ? b : a, w, i & ~1 | part))"
  "bytemask(k)": lanes(8, i, sext(zext(k >> i, 1), 8))
  # Bit 8 of the shift makes it bring in ones.
  "modified(k, shift, w)": "zext(shift & 256 ? ((k + 1) << (shift & 63)) - 1 : k << shift, w)"

instructions:
  "MOVID d, k": d = bytemask(k)
  "MOVIv2d_ns d, k": d = repeat(bytemask(k), 2)
  "MOVIv{n:8|16}b_ns d, k": d = repeat(zext(k, 8), {n})
  "{not:MOVI=|MVNI=~}v{n:count}{w:i16=16|i32=32|s_msl=32} d, k, shift": d = repeat({not}modified(k, shift, {w}), {n})
  "{op:BIC=bic|ORR=orr}v{n:count}i{w:16|32} d, a, k, shift": d = {op}(a, repeat(modified(k, shift, {w}), {n}))
  "DUPv{n:count}i{w:size}gpr d, a": d = repeat(zext(a, {w}), {n})
  "DUPv{n:count}i{w:size}lane d, a, k": d = repeat(lane(a, {w}, k), {n})
  "{DUPi|UMOVvi}{w:size}{|_idx0} d, a, k": d = lane(a, {w}, k)
  "SMOVvi{w:size}to{to:32|64}{|_idx0} d, a, k": d = sext(lane(a, {w}, k), {to})
  "INSvi{w:size}gpr d, old, at, a": d = old; d[(at + 1) * {w} - 1:at * {w}] = a
  "INSvi{w:size}lane d, old, at, a, k": d = old; d[(at + 1) * {w} - 1:at * {w}] = lane(a, {w}, k)

  "{op:permutation}{part:1=0|2=1}v{n:count}i{w:size} d, a, b": d = {op}(a, b, {n}, {w}, {part})
  "REV{g:size}v{n:count}i{w:size} d, a": d = reversed(a, {w}, {g})
  "EXTv{8|16}i8 d, a, b, k": d = concat(b, a)[8 * k + width(a) - 1:8 * k]
  "TBLv{n:count}i8{r:registers} d, table, a": d = lanes({n}, i, lane(table, 8, lane(a, 8, i)))
  "TBXv{n:count}i8{r:registers} d, old, table, a": >-
    d = lanes({n}, i, ult(lane(a, 8, i), 16 * {r}) ? lane(table, 8, lane(a, 8, i)) : lane(old, 8, i))

  "{op:logical}v{8|16}i8 d, a, b": d = {op}(a, b)
  "{BSL|BSP}v{8|16}i8 d, mask, a, b": d = choose(mask, a, b)
  "BITv{8|16}i8 d, old, a, mask": d = choose(mask, a, old)
  "BIFv{8|16}i8 d, old, a, mask": d = choose(mask, old, a)
  "AES{op:E=aessubstitute|D=aesunsubstitute}rr d, a, key": d = {op}(a ^ key)
  "AES{op:MC=aesmix|IMC=aesunmix}rr{|Tied} d, a": d = {op}(a)
  "EOR3 d, a, b, c": d = a ^ b ^ c
  "BCAX d, a, b, c": d = a ^ b & ~c
  "RAX1 d, a, b": d = a ^ lanes(2, i, ror(lane(b, 64, i), 63))
  "XAR d, a, b, k": d = lanes(2, i, ror(lane(a ^ b, 64, i), k))

  "{op:unary}v{n:count}i{w:size} d, a": d = lanes({n}, i, {op}(lane(a, {w}, i)))
  "{op:binary}v{n:count}i{w:size} d, a, b": d = lanes({n}, i, {op}(lane(a, {w}, i), lane(b, {w}, i)))
  "{op:binary}v{n:count}i{w:size}_indexed d, a, b, k": d = lanes({n}, i, {op}(lane(a, {w}, i), lane(b, {w}, k)))
  "{op:accumulating}v{n:count}i{w:size} d, c, a, b": d = lanes({n}, i, {op}(lane(c, {w}, i), lane(a, {w}, i), lane(b, {w}, i)))
  "{op:accumulating}v{n:count}i{w:size}_indexed d, c, a, b, k": d = lanes({n}, i, {op}(lane(c, {w}, i), lane(a, {w}, i), lane(b, {w}, k)))
  "CM{is:comparison}v{n:count}i{w:size} d, a, b": d = lanes({n}, i, sext({is}(lane(a, {w}, i), lane(b, {w}, i)), {w}))
  "CM{is:comparison}v{n:count}i{w:size}rz d, a": d = lanes({n}, i, sext({is}(lane(a, {w}, i), 0), {w}))

  "{op:shift}v{n:count}i{w:size}_shift d, a, k": d = lanes({n}, i, {op}(lane(a, {w}, i), k))
  "{op:shift}{b|h|s|d} d, a, k": d = {op}(a, k)
  "{op:shiftinto}v{n:count}i{w:size}_shift d, c, a, k": d = lanes({n}, i, {op}(lane(c, {w}, i), lane(a, {w}, i), k))
  "{op:shiftinto}d d, c, a, k": d = {op}(c, a, k)

  "{op:reducing}Pv{n:count}i{w:size} d, a, b": let x = concat(b, a); d = lanes({n}, i, {op}(lane(x, {w}, 2 * i), lane(x, {w}, 2 * i + 1)))
  "ADDPv2i64p d, a": d = a[63:0] + a[127:64]
  "{op:reducing}Vv{n:count}i{w:size}v d, a": d = fold({n} - 1, i, r, lane(a, {w}, 0), {op}(r, lane(a, {w}, i + 1)))
  "{e:sign}ADDLVv{n:count}i{w:size}v d, a": d = fold({n}, i, sum, zext(0, 2 * {w}), sum + {e}(lane(a, {w}, i), 2 * {w}))
  "{e:sign}ADDLPv{m:count}i{w:size}_v{n:count}i{to:size} d, a": >-
    d = lanes({n}, i, {e}(lane(a, {w}, 2 * i), {to}) + {e}(lane(a, {w}, 2 * i + 1), {to}))
  "{e:sign}ADALPv{m:count}i{w:size}_v{n:count}i{to:size} d, c, a": >-
    d = lanes({n}, i, lane(c, {to}, i) + {e}(lane(a, {w}, 2 * i), {to}) + {e}(lane(a, {w}, 2 * i + 1), {to}))
  "{e:dot}DOTv{n:8=2|16=4}i8 d, c, a, b": >-
    d = lanes({n}, i, fold(4, j, sum, lane(c, 32, i), sum + {e.a}(lane(a, 8, 4 * i + j), 32) * {e.b}(lane(b, 8, 4 * i + j), 32)))
  "{e:dot}DOTlanev{n:8=2|16=4}i8 d, c, a, b, k": >-
    d = lanes({n}, i, fold(4, j, sum, lane(c, 32, i), sum + {e.a}(lane(a, 8, 4 * i + j), 32) * {e.b}(lane(b, 8, 4 * k + j), 32)))
  "{e:dot}MMLA d, c, a, b": >-
    d = lanes(4, i, fold(8, j, sum, lane(c, 32, i), sum + {e.a}(lane(a, 8, 8 * (i >> 1) + j), 32) * {e.b}(lane(b, 8, 8 * (i & 1) + j), 32)))

  "{e:sign}SHLLv{m:count}i{w:size}_shift d, a, k": d = lanes(udiv(64, {w}), i, {e}(lane(top(a), {w}, i), 2 * {w}) << k)
  "SHLLv{m:count}i{w:size} d, a": d = lanes(udiv(64, {w}), i, zext(lane(top(a), {w}, i), 2 * {w}) << {w})
  "PMULLv{m:count}i{w:size} d, a, b": d = lanes(udiv(64, {w}), i, pmul(zext(lane(top(a), {w}, i), 2 * {w}), lane(top(b), {w}, i)))
  "{e:sign}{op:ADDW=+|SUBW=-}v{m:count}i{w:size}_v{n:count}i{to:size} d, a, b": >-
    d = lanes({n}, i, lane(a, {to}, i) {op} {e}(lane(top(b), {w}, i), {to}))
  "{e:sign}{op:long}v{m:count}i{w:size}_v{n:count}i{to:size} d, a, b": >-
    d = lanes({n}, i, {op}({e}(lane(top(a), {w}, i), {to}), {e}(lane(top(b), {w}, i), {to})))
  "{e:sign}{op:longinto}v{m:count}i{w:size}_v{n:count}i{to:size} d, c, a, b": >-
    d = lanes({n}, i, {op}(lane(c, {to}, i), {e}(lane(top(a), {w}, i), {to}), {e}(lane(top(b), {w}, i), {to})))
  "SQDMULLi{16|32} d, a, b": d = sqdmul(sext(a, width(d)), sext(b, width(d)))
  "S{op:longinto}i{16|32} d, c, a, b": d = {op}(c, sext(a, width(d)), sext(b, width(d)))
  "SQDMULLv1i{32|64}_indexed d, a, b, k": d = sqdmul(sext(a, width(d)), sext(lane(b, width(a), k), width(d)))
  "S{op:longinto}v1i{32|64}_indexed d, c, a, b, k": d = {op}(c, sext(a, width(d)), sext(lane(b, width(a), k), width(d)))
  "{e:sign}{op:long}v{m:count}i{w:size}_indexed d, a, b, k": >-
    d = lanes(udiv(64, {w}), i, {op}({e}(lane(top(a), {w}, i), 2 * {w}), {e}(lane(b, {w}, k), 2 * {w})))
  "{e:sign}{op:longinto}v{m:count}i{w:size}_indexed d, c, a, b, k": >-
    d = lanes(udiv(64, {w}), i, {op}(lane(c, 2 * {w}, i), {e}(lane(top(a), {w}, i), 2 * {w}), {e}(lane(b, {w}, k), 2 * {w})))

  # A narrowing instruction that fills a whole register keeps the low half.
  "{fit:narrow}v{w:16i8=8|8i16=16|4i32=32} d, low, a": d = concat(lanes(udiv(64, {w}), i, {fit}(lane(a, 2 * {w}, i), {w})), low[63:0])
  "{fit:narrow}v{n:count}i{w:size} d, a": d = lanes({n}, i, {fit}(lane(a, 2 * {w}, i), {w}))
  "{op:shiftnarrow}v{w:16i8=8|8i16=16|4i32=32}_shift d, low, a, k": >-
    d = concat(lanes(udiv(64, {w}), i, {op.fit}({op.shift}(lane(a, 2 * {w}, i), k), {w})), low[63:0])
  "{op:shiftnarrow}v{n:count}i{w:size}_shift d, a, k": d = lanes({n}, i, {op.fit}({op.shift}(lane(a, 2 * {w}, i), k), {w}))
  "{op:shiftnarrow}{b|h|s} d, a, k": d = {op.fit}({op.shift}(a, k), width(d))
  "{op:highnarrow}v{n:count}i{from:size}_v{w:16i8=8|8i16=16|4i32=32} d, low, a, b": >-
    d = concat(lanes({n}, i, {op}(lane(a, {from}, i), lane(b, {from}, i), {w})), low[63:0])
  "{op:highnarrow}v{n:count}i{from:size}_v{m:count}i{w:size} d, a, b": d = lanes({n}, i, {op}(lane(a, {from}, i), lane(b, {from}, i), {w}))
