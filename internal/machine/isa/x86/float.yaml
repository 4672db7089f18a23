# Floats in SSE, AVX and AVX-512 registers. vector.yaml has the sets for sizes and operands.
#
# A scalar instruction has two forms: one on a class that holds only the float, and one (_Int)
# on vectors, whose other lanes come from its first source. The class of a half has 32 bits.
meanings: 1
machine: x86

sets:
  precision: {H: 16, S: 32, D: 64}
  arithmetic: {ADD: fadd, SUB: fsub, MUL: fmul, DIV: fdiv, MIN: lesser, MAX: greater, MINC: anylesser, MAXC: anygreater}
  # VEX gives the plain form of an instruction with one source a second, for the other lanes.
  upper: {"": "", V: "_, "}
  fused: {FMADD: fma, FMSUB: fmsub, FNMADD: fnmadd, FNMSUB: fnmsub}
  # The factors and the addend.
  order:
    132: {x: a, y: c, z: b}
    213: {x: b, y: a, z: c}
    231: {x: b, y: c, z: a}
  # The conversions that keep the width of a lane, those that double it, and those that halve it.
  keeping:
    DQ2PS: {does: stof, w: 32}
    UDQ2PS: {does: utof, w: 32}
    QQ2PD: {does: stof, w: 64}
    UQQ2PD: {does: utof, w: 64}
    PS2DQ: {does: nearestsigned, w: 32}
    PS2UDQ: {does: nearestunsigned, w: 32}
    PD2QQ: {does: nearestsigned, w: 64}
    PD2UQQ: {does: nearestunsigned, w: 64}
    TPS2DQ: {does: tosigned, w: 32}
    TPS2UDQ: {does: tounsigned, w: 32}
    TPD2QQ: {does: tosigned, w: 64}
    TPD2UQQ: {does: tounsigned, w: 64}
  doubling:
    {DQ2PD: stof, UDQ2PD: utof, PS2PD: fconvert, PS2QQ: nearestsigned, PS2UQQ: nearestunsigned, TPS2QQ: tosigned, TPS2UQQ: tounsigned}
  halving:
    {QQ2PS: stof, UQQ2PS: utof, PD2PS: fconvert, PD2DQ: nearestsigned, PD2UDQ: nearestunsigned, TPD2DQ: tosigned, TPD2UDQ: tounsigned}
  # What lanes of halves become, or come from, and how much of a vector the halves then fill.
  wider:
    W: {w: 16, sign: signed, part: "{n.bits}", does: stof}
    UW: {w: 16, sign: unsigned, part: "{n.bits}", does: utof}
    DQ: {w: 32, sign: signed, part: "{n.half}", does: stof}
    UDQ: {w: 32, sign: unsigned, part: "{n.half}", does: utof}
    QQ: {w: 64, sign: signed, part: "{n.quarter}", does: stof}
    UQQ: {w: 64, sign: unsigned, part: "{n.quarter}", does: utof}

define:
  "lesser(a, b)": "fcmp(4, a, b) ? a : b"
  "greater(a, b)": "fcmp(2, a, b) ? a : b"
  # llc may swap the operands of these, which shows with a NaN or two zeros.
  "anylesser(a, b)": chosen(fcmp(9, a, b) & (a != b), lesser(a, b))
  "anygreater(a, b)": chosen(fcmp(9, a, b) & (a != b), greater(a, b))
  # Each digit has the outcomes for one predicate.
  "satisfies(k, a, b)": "k & 15 == 15 ? ones(1) : fcmp(0xf2360dc97abe8541 >> (4 * (k & 15)) & 15, a, b)"
  # Bit 2 asks for the mode of MXCSR, which stays at nearest. The bits above ask for a scale.
  "roundedby(x, k)": "k & 0xf0 ? refuse() : rounded(x, k & 4 ? 0 : k & 3)"
  "nearestsigned(x, w)": tosigned(fround(x, 0), w)
  "nearestunsigned(x, w)": tounsigned(fround(x, 0), w)
  "fmsub(x, y, z)": fma(x, y, negated(z))
  "fnmadd(x, y, z)": fma(negated(x), y, z)
  "fnmsub(x, y, z)": fma(negated(x), y, negated(z))
  "halves(a, k)": "lanes(width(a) >> 5, i, fconvert_toward(zext(0, 16), lane(a, 32, i), k & 4 ? 0 : lane(0x1320, 4, k & 3)))"
  # The bits of k are for quiet NaN, +0, -0, +infinity, -infinity, subnormal, finite negative and signaling NaN.
  "classified(x, k)": >-
    concat(issignaling(x), fcmp(4, x, 0) & ~isinf(x), istiny(x) & ~iszero(x), isinf(x) & msb(x), isinf(x) & ~msb(x),
    iszero(x) & msb(x), x == 0, isnan(x) & ~issignaling(x)) & k != 0
  "lowlane(a, x)": concat(a[127:width(x)], x)

instructions:
  "{|V}{op:arithmetic}S{w:precision}{|Z}r{s:source} d, a, b{s}": d = {op}(zext(a, {w}), zext(b, {w}))
  "{v:vex}{op:arithmetic}S{w:precision}{|Z}r{s:source}{z:lowmasking}_Int d, {z.mask}a, b{s}": |
    d = lowlane(a, {op}(zext(a, {w}), zext(b, {w})){z.only}); {v.clear}
  "{u:upper}SQRTS{w:precision}{|Z}{s:source} d, {u}b{s}": d = fsqrt(zext(b, {w}))
  "{v:vex}SQRTS{w:precision}{|Z}{s:source}{z:lowmasking}_Int d, {z.mask}a, b{s}": |
    d = lowlane(a, fsqrt(zext(b, {w})){z.only}); {v.clear}
  "{u:upper}{ROUND|RNDSCALE}S{w:precision}{|Z|Zr}{s:source}{|i} d, {u}b{s}, k": d = roundedby(zext(b, {w}), k)
  "{v:vex}{ROUND|RNDSCALE}S{w:precision}{|Z|Zr}{s:source}{|i}{z:lowmasking}_Int d, {z.mask}a, b{s}, k": |
    d = lowlane(a, roundedby(zext(b, {w}), k){z.only}); {v.clear}
  "V{op:fused}{o:order}S{w:precision}{|Z}{s:source} d, a, b, c{s}": d = {op}(zext({o.x}, {w}), zext({o.y}, {w}), zext({o.z}, {w}))
  "V{op:fused}{o:order}S{w:precision}{|Z}{s:source}_Int d, a, b, c{s}": |
    d = lowlane(a, {op}(zext({o.x}, {w}), zext({o.y}, {w}), zext({o.z}, {w}))); clear d
  "V{op:fused}{o:order}S{w:precision}Z{s:source}k{old:=a|z=0}_Int d, a, mask, b, c{s}": |
    d = lowlane(a, mask[0] ? {op}(zext({o.x}, {w}), zext({o.y}, {w}), zext({o.z}, {w})) : zext({old}, {w})); clear d

  "{|V}{|U}COMIS{w:precision}{|Z}r{s:source}{|_Int} a, b{s}": floatflags(zext(a, {w}), zext(b, {w}))
  "{v:vex}CMPS{w:precision}r{s:source}{|i} d, a, b{s}, k": d = sext(satisfies(k & {v.predicates}, a, b), {w})
  "{v:vex}CMPS{w:precision}r{s:source}{|i}_Int d, a, b{s}, k": |
    d = lowlane(a, sext(satisfies(k & {v.predicates}, zext(a, {w}), zext(b, {w})), {w})); {v.clear}
  "VCMPS{w:precision}Zr{s:source}{|i}{z:filtering}{|_Int} d, {z.mask}a, b{s}, k": |
    d = satisfies(k, zext(a, {w}), zext(b, {w})){z.only}

  "{u:upper}CVT{op:SI=stof|USI=utof}{w:=32|64}2S{to:precision}{|Z}r{s:source} d, {u}b{s}": d = {op}(b, {to})
  "{v:vex}CVT{op:SI=stof|USI=utof}{w:=32|64}2S{to:precision}{|Z}r{s:source}_Int d, a, b{s}": d = lowlane(a, {op}(b, {to})); {v.clear}
  "{u:upper}CVTS{w:precision}2S{to:precision}{|Z}r{s:source} d, {u}b{s}": d = fconvert(zext(b, {w}), {to})
  "{v:vex}CVTS{w:precision}2S{to:precision}{|Z}r{s:source}{bits:={to}}{z:partmasking}_Int d, {z.mask}a, b{s}": |
    d = lowlane(a, fconvert(zext(b, {w}), {to}){z.only}); {v.clear}
  "{|V}CVT{how:=nearest|T=to}S{w:precision}2{sign:SI=signed|USI=unsigned}{to:=32|64}{|Z}r{s:source}{|_Int} d, b{s}": d = {how}{sign}(zext(b, {w}), {to})

  "{v:vex}{op:arithmetic}P{w:precision}{n:vector}r{s:packed}{z:masking} d, {z.mask}a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), lane(b, {w}, i))){z.only}; {v.clear}
  "{v:vex}ADDSUBP{w:precision}{n:vector}r{s:packed} d, a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, fadd(lane(a, {w}, i), i & 1 ? lane(b, {w}, i) : negated(lane(b, {w}, i)))); {v.clear}
  "{v:vex}H{op:ADD=fadd|SUB=fsub}P{w:precision}{n:vector}r{s:packed} d, a, b{s}": |
    let all = paired(a, b)
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(all, {w}, 2 * i), lane(all, {w}, 2 * i + 1))); {v.clear}
  "{v:vex}SQRTP{w:precision}{n:vector}{s:packed}{z:masking} d, {z.mask}a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, fsqrt(lane(a, {w}, i))){z.only}; {v.clear}
  "{v:vex}{ROUND|RNDSCALE}P{w:precision}{n:vector}{|r}{s:packed}{|i}{z:masking} d, {z.mask}a{s}, k": |
    d = lanes(udiv({n.bits}, {w}), i, roundedby(lane(a, {w}, i), k)){z.only}; {v.clear}
  "VCMPP{w:precision}{n:evex}r{s:unaligned}i{z:filtering} d, {z.mask}a, b{s}, k": |
    d = lanes(udiv({n.bits}, {w}), i, satisfies(k, lane(a, {w}, i), lane(b, {w}, i))){z.only}
  "{v:vex}CMPP{w:precision}{n:vector}r{s:packed}i d, a, b{s}, k": |
    d = lanes(udiv({n.bits}, {w}), i, sext(satisfies(k & {v.predicates}, lane(a, {w}, i), lane(b, {w}, i)), {w})); {v.clear}
  "V{op:fused}{o:order}P{w:precision}{n:vector}{s:unaligned}{z:tiedmasking} d, a, {z.mask}b, c{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane({o.x}, {w}, i), lane({o.y}, {w}, i), lane({o.z}, {w}, i))){z.only}; clear d
  "VFM{adds:ADDSUB=1|SUBADD=0}{o:order}P{w:precision}{n:vector}{s:unaligned}{z:tiedmasking} d, a, {z.mask}b, c{s}": |
    let z = lanes(udiv({n.bits}, {w}), i, i & 1 == {adds} ? lane({o.z}, {w}, i) : negated(lane({o.z}, {w}, i)))
    d = lanes(udiv({n.bits}, {w}), i, fma(lane({o.x}, {w}, i), lane({o.y}, {w}, i), lane(z, {w}, i))){z.only}; clear d

  "{v:vex}CVT{op:keeping}{w:={op.w}}{n:vector}r{s:packed}{z:masking} d, {z.mask}a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op.does}(lane(a, {w}, i), {w})){z.only}; {v.clear}
  "{v:vex}CVT{op:halving}{w:=64}{n:vector}r{s:packed}{to:=32}{bits:={n.half}}{z:partmasking} d, {z.mask}a{s}": |
    d = lanes({n.bits} >> 6, i, {op}(lane(a, 64, i), 32)){z.only}; {v.clear}
  "{v:vex}CVT{op:doubling}{n:vector}r{s:r=|m=:m{n.half}|mb=:broadcast32}{w:=64}{z:masking} d, {z.mask}a{s}": |
    d = lanes({n.bits} >> 6, i, {op}(lane(a, 32, i), 64)){z.only}; {v.clear}
  "VCVTPH2PS{n:vector}r{s:r=|m=:m{n.half}}{w:=32}{z:masking} d, {z.mask}a{s}": |
    d = lanes({n.bits} >> 5, i, fconvert(lane(a, 16, i), 32)){z.only}; clear d
  "VCVTPS2PH{n:vector}rr{to:=16}{bits:={n.half}}{z:partmasking} d, {z.mask}a, k": d = halves(a, k){z.only}; clear d
  "VCVT{how:=nearest|T=to}PH2{t:wider}{w:={t.w}}{n:vector}r{s:r=|m=:m{t.part}|mb=:broadcast16}{z:masking} d, {z.mask}a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {how}{t.sign}(lane(a, 16, i), {w})){z.only}; clear d
  "VCVT{t:wider}2PH{w:={t.w}}{n:vector}r{s:unaligned}{to:=16}{bits:={t.part}}{z:partmasking} d, {z.mask}a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {t.does}(lane(a, {w}, i), 16)){z.only}; clear d
  "VCVTPH2PSX{w:=32}{n:vector}r{s:r=|m=:m{n.half}|mb=:broadcast16}{z:masking} d, {z.mask}a{s}": &fromhalves |
    d = lanes(udiv({n.bits}, {w}), i, fconvert(lane(a, 16, i), {w})){z.only}; clear d
  "VCVTPH2PD{w:=64}{n:vector}r{s:r=|m=:m{n.quarter}|mb=:broadcast16}{z:masking} d, {z.mask}a{s}": *fromhalves
  "VCVT{w:PS2PHX=32|PD2PH=64}{n:vector}r{s:unaligned}{to:=16}{bits:=udiv({n.bits}, {w}) * 16}{z:partmasking} d, {z.mask}a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, fconvert(lane(a, {w}, i), 16)){z.only}; clear d
  "VCVTPS2PH{n:evex}mrk m:address, mask, a, k": stored(m, 16, mask, halves(a, k), 0)
  "VCVTPS2PH{n:vector}mr m:m{n.half}, a, k": m = halves(a, k)

  "VFPCLASSP{w:precision}{n:evex}{s:unaligned}{|i}{z:filtering} d, {z.mask}a{s}, k": |
    d = lanes(udiv({n.bits}, {w}), i, classified(lane(a, {w}, i), k)){z.only}
  "VFPCLASSS{w:precision}Z{s:source}{|i}{z:filtering} d, {z.mask}a{s}, k": d = classified(zext(a, {w}), k){z.only}
  "{v:vex}DPPS{n:vector}r{s:packed}i d, a, b{s}, k": |
    let read = b; let p = lanes({n.bits} >> 5, i, k >> (i & 3 | 4) & 1 ? fmul(lane(a, 32, i), lane(read, 32, i)) : zext(0, 32))
    let sums = lanes({n.bits} >> 6, i, fadd(lane(p, 32, 2 * i), lane(p, 32, 2 * i + 1)))
    d = lanes({n.bits} >> 5, i, k >> (i & 3) & 1 ? fadd(lane(sums, 32, i >> 1 & 2), lane(sums, 32, i >> 1 | 1)) : zext(0, 32)); {v.clear}

  # Which exceptions have happened is not kept.
  "{|V}STMXCSR m:m32": m = concat($mxcsr[31:6], undefined(6))
