# What AArch64 adds to generic code: its own generic opcodes, and the intrinsics that
# llc's passes make of plain IR or that are one NEON operation on each lane.
meanings: 1
machine: aarch64

sets:
  lowersign: {s: sext, u: zext}
  lanewise:
    [smax, smin, umax, umin, sabd, uabd, shadd, uhadd, srhadd, urhadd, shsub, uhsub, sqadd, uqadd, sqsub, uqsub, suqadd, usqadd,
     sqdmulh, sqrdmulh, sshl, ushl, srshl, urshl, sqshl, uqshl, sqrshl, uqrshl, pmul, fabd, fmax, fmin, fmaxnm, fminnm, fmulx, frecps]
  pairwise: {add: plus, fadd: fadd, smax: smax, smin: smin, umax: umax, umin: umin}
  across: {sadd: plus, uadd: plus, smax: smax, smin: smin, umax: umax, umin: umin}
  # So many vectors: as operands, and as one value.
  vectors:
    1: {each: a, all: a}
    2: {each: "a, b", all: "concat(b, a)"}
    3: {each: "a, b, c", all: "concat(c, b, a)"}
    4: {each: "a, b, c, e", all: "concat(e, c, b, a)"}

define:
  "field(d, p, fields, f)": d = lanes(lanecount(d), i, mem(lanewidth(d), element(p, lanewidth(d), i * fields + f)))

instructions:
  "G_DUP d, a": d = a
  "G_DUPLANE{w:size} d, a, k": d = repeat(lane(a, {w}, k), lanecount(d))
  "G_REV{g:size} d, a": d = reversed(a, lanewidth(a), {g})
  "G_EXT d, a, b, bytes": d = lanes(lanecount(d) * (lanewidth(d) >> 3), i, lane(concat(b, a), 8, i + bytes))
  "G_{op:permutation}{part:1=0|2=1} d, a, b": d = {op}(a, b, lanecount(d), lanewidth(d), {part})
  "G_BSP d, mask, a, b": d = choose(mask, a, b)
  "G_{op:VASHR=ashr|VLSHR=lsr|SRSHR_I=srshr|URSHR_I=urshr|SQSHLU_I=sqlslu} d, a, k": d = {op}(a, k)
  "G_{op:SLI=sli|SRI=sri} d, c, a, k": d = {op}(c, a, k)
  "G_FCM{p:EQ=1|GT=2|GE=3} d, a, b": d = sext(fcmp({p}, a, b), width(d))
  "G_FCM{p:EQ=1|GT=2|GE=3|LT=4|LE=5}Z d, a": d = sext(fcmp({p}, a, zext(0, width(a))), width(d))
  "G_{to:tofloat}ITOF d, a": d = {to}(a, width(d))

  "G_{e:sign}MULL d, a, b": &mull d = {e}(a, width(d)) * {e}(b, width(d))
  "llvm.aarch64.neon.{e:lowersign}mull d, a, b": *mull
  "{G_PMULL|llvm.aarch64.neon.pmull} d, a, b": d = lanes(lanecount(a), i, pmul(zext(nth(a, i), 2 * lanewidth(a)), nth(b, i)))
  "G_{e:sign}ADDLP d, a": &addlp d = lanes(lanecount(d), i, {e}(nth(a, 2 * i), lanewidth(d)) + {e}(nth(a, 2 * i + 1), lanewidth(d)))
  "llvm.aarch64.neon.{e:lowersign}addlp d, a": *addlp
  "G_{e:sign}ADDLV d, a": let w = 2 * lanewidth(a); d = fold(lanecount(a), i, sum, zext(0, w), sum + {e}(nth(a, i), w))
  "llvm.aarch64.neon.uaddlv d, a": d = fold(lanecount(a), i, sum, zext(0, width(d)), sum + nth(a, i))
  # llc does not extend the sign of a sum of bytes past 16 bits.
  "llvm.aarch64.neon.saddlv d, a": let w = 2 * lanewidth(a); d = anyext(fold(lanecount(a), i, sum, zext(0, w), sum + sext(nth(a, i), w)), width(d))
  "G_{e:dot}DOT d, c, a, b": >-
    d = lanes(lanecount(d), i, fold(4, j, sum, nth(c, i), sum + {e.a}(nth(a, 4 * i + j), 32) * {e.b}(nth(b, 4 * i + j), 32)))

  "llvm.aarch64.neon.{op:abs|sqabs|sqneg|cls} d, a": d = {op}(a)
  "llvm.aarch64.neon.{op:lanewise} d, a, b": d = {op}(a, b)
  "llvm.aarch64.neon.{fit:sqxtn=ssat|uqxtn=uusat|sqxtun=usat} d, a": d = {fit}(a, width(d))
  "llvm.aarch64.neon.{op:pairwise}p d, a, b": |
    let x = concat(b, a); let w = lanewidth(a)
    d = lanes(lanecount(d), i, {op}(lane(x, w, 2 * i), lane(x, w, 2 * i + 1)))
  "llvm.aarch64.neon.{op:across}v d, a": d = anyext(fold(lanecount(a) - 1, i, r, nth(a, 0), {op}(r, nth(a, i + 1))), width(d))
  "llvm.aarch64.neon.tbl{v:vectors} d, {v.each}, at": d = lanes(lanecount(d), i, lane({v.all}, 8, nth(at, i)))
  # To mention lanewidth has these run once, on whole vectors.
  "llvm.aarch64.crypto.aes{op:e=aessubstitute|d=aesunsubstitute} d, a, key": let whole = lanewidth(d); d = {op}(a ^ key)
  "llvm.aarch64.crypto.aes{op:mc=aesmix|imc=aesunmix} d, a": let whole = lanewidth(d); d = {op}(a)
  "llvm.aarch64.{op:sdiv|udiv} d, a, b": "d = b == 0 ? 0 : {op}(a, b == 0 ? 1 : b)"

  "llvm.aarch64.neon.ld2 a, b, p": field(a, p, 2, 0); field(b, p, 2, 1)
  "llvm.aarch64.neon.ld3 a, b, c, p": field(a, p, 3, 0); field(b, p, 3, 1); field(c, p, 3, 2)
  "llvm.aarch64.neon.ld4 a, b, c, e, p": field(a, p, 4, 0); field(b, p, 4, 1); field(c, p, 4, 2); field(e, p, 4, 3)
  "llvm.aarch64.neon.st{v:vectors} {v.each}, p": scatter(p, interleaved({v.all}, {v}, lanecount(a), lanewidth(a)), lanewidth(a))

  "llvm.aarch64.ld{|a}xr d, p": d = atom(accessed, p)
  "llvm.aarch64.st{|l}xr failed, a, p": atom(accessed, p) = a; failed = 0
  "llvm.aarch64.ld{|a}xp d, e, p": loadpair(d, e, natural(128, p), 64, 0)
  "llvm.aarch64.st{|l}xp failed, a, b, p": storepair(a, b, natural(128, p), 64); failed = 0
  "llvm.aarch64.{hint|clrex|isb|prefetch} ...": ""
  "llvm.aarch64.{dmb|dsb} ...": fence()
