# Integers in SSE, AVX and AVX-512 registers, and the mask registers. Masked forms have no meaning.
meanings: 1
machine: x86

sets:
  # A VEX or EVEX instruction clears the rest of its register, and takes memory at any address.
  vex:
    "": {clear: "", memory: aligned, predicates: 7}
    V: {clear: clear d, memory: m, predicates: 31}
  vector:
    "": {bits: 128, half: 64, quarter: 32, eighth: 16}
    Y: {bits: 256, half: 128, quarter: 64, eighth: 32}
    Z128: {bits: 128, half: 64, quarter: 32, eighth: 16}
    Z256: {bits: 256, half: 128, quarter: 64, eighth: 32}
    Z: {bits: 512, half: 256, quarter: 128, eighth: 64}
  evex: {Z128: {bits: 128}, Z256: {bits: 256}, Z: {bits: 512}}
  # A source: a register, memory, or w bits of memory in every lane.
  packed: {r: "", m: ":{v.memory}{n.bits}", mb: ":broadcast{w}"}
  unaligned: {r: "", m: ":m{n.bits}", mb: ":broadcast{w}"}
  element: {B: 8, W: 16, D: 32, Q: 64}

  bitwise: {AND: and, ANDN: andn, OR: or, XOR: xor}
  lanewise:
    {ADD: add, SUB: sub, MULL: mul, MULH: smulh, MULHU: umulh, MULHRS: roundedhigh, AVG: average, SIGN: signed,
     ADDS: addsigned, ADDUS: addunsigned, SUBS: subsigned, SUBUS: subunsigned, MAXS: maxs, MAXU: maxu, MINS: mins, MINU: minu,
     SLLV: shl, SRLV: lshr, SRAV: ashr, ROLV: rol, RORV: ror}
  # Those that make a lane of w bits from narrower ones.
  gathering:
    MULDQ: {does: signedlow, w: 64}
    MULUDQ: {does: unsignedlow, w: 64}
    MADDWD: {does: wordproducts, w: 32}
    MADDUBSW: {does: byteproducts, w: 16}
    SADBW: {does: distance, w: 64}
  laneshift: {SLL: shl, SRL: lshr, SRA: ashr, ROL: rol, ROR: ror}
  maskwise: {AND: and, ANDN: andn, OR: or, XOR: xor, XNOR: xnor, ADD: add}

define:
  "xnor(a, b)": ~(a ^ b)
  "maxs(a, b)": "sgt(a, b) ? a : b"
  "mins(a, b)": "slt(a, b) ? a : b"
  "maxu(a, b)": "ugt(a, b) ? a : b"
  "minu(a, b)": "ult(a, b) ? a : b"
  "magnitude(a)": "msb(a) ? -a : a"
  "signed(a, b)": "b == 0 ? 0 : msb(b) ? -a : a"
  "average(a, b)": zext((zext(a, 32) + b + 1) >> 1, width(a))
  "roundedhigh(a, b)": (sext(a, 32) * sext(b, 32) + 0x4000)[30:15]
  # The nearest number of w bits, signed or not, to a wider signed one.
  "clamped(x, w)": zext(maxs(mins(x, (1 << (w - 1)) - 1), -1 << (w - 1)), w)
  "clampedabove0(x, w)": zext(maxs(mins(x, (1 << w) - 1), 0), w)
  "clampedunsigned(x, w)": zext(minu(x, (1 << w) - 1), w)
  "addsigned(a, b)": clamped(sext(a, 32) + sext(b, 32), width(a))
  "subsigned(a, b)": clamped(sext(a, 32) - sext(b, 32), width(a))
  "addunsigned(a, b)": "ult(a + b, a) ? -1 : a + b"
  "subunsigned(a, b)": "ult(a, b) ? 0 : a - b"
  "signedlow(a, b)": sext(a[31:0], 64) * sext(b[31:0], 64)
  "unsignedlow(a, b)": zext(a[31:0], 64) * b[31:0]
  "wordproducts(a, b)": sext(a[15:0], 32) * sext(b[15:0], 32) + sext(a[31:16], 32) * sext(b[31:16], 32)
  "byteproducts(a, b)": clamped(a[7:0] * sext(b[7:0], 32) + a[15:8] * sext(b[15:8], 32), 16)
  "distance(a, b)": fold(8, i, sum, zext(0, 64), sum + (maxu(lane(a, 8, i), lane(b, 8, i)) - minu(lane(a, 8, i), lane(b, 8, i))))
  # The predicate of VPCMP. Its bit 2 negates it.
  "relates(k, equal, less)": "k & 4 ? ~relates(k & 3, equal, less) : k & 3 == 0 ? equal : k & 3 == 1 ? less : k & 3 == 2 ? less | equal : zext(0, 1)"
  # Looks each bit up in the table k. An operand that the table ignores is not read.
  "ternary(k, a, b, c)": "k >> 4 == k & 15 ? binary(k & 15, b, c) : a & binary(k >> 4, b, c) | ~a & binary(k & 15, b, c)"
  "binary(k, b, c)": "k >> 2 == k & 3 ? unary(k & 3, c) : b & unary(k >> 2, c) | ~b & unary(k & 3, c)"
  "unary(k, c)": "k == 0 ? 0 : k == 1 ? ~c : k == 2 ? c : -1"
  "signs(a, w)": lanes(udiv(width(a), w), i, a[i * w + w - 1])
  "testflags(a, b)": flags(~a & b == 0, 0, 0, a & b == 0, 0, 0)

instructions:
  "{v:vex}P{op:bitwise}{w:=64|D=32|Q=64}{n:vector}r{s:packed} d, a, b{s}": d = {op}(a, b); {v.clear}
  "{v:vex}{op:bitwise}P{w:precision}{n:vector}r{s:packed} d, a, b{s}": d = {op}(a, b); {v.clear}
  "VPTERNLOG{w:element}{n:evex}r{s:unaligned}i d, a, b, c{s}, k": d = ternary(k & 255, a, b, c); clear d

  "{v:vex}P{op:gathering}{w:={op.w}}{n:vector}r{s:packed} d, a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op.does}(lane(a, {w}, i), lane(b, {w}, i))); {v.clear}
  "{v:vex}P{op:lanewise}{w:element}{n:vector}r{s:packed} d, a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), lane(b, {w}, i))); {v.clear}
  "{v:vex}PH{op:ADD=add|SUB=sub|ADDS=addsigned|SUBS=subsigned}{w:element}{n:vector}r{s:packed} d, a, b{s}": |
    let all = paired(a, b)
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(all, {w}, 2 * i), lane(all, {w}, 2 * i + 1))); {v.clear}
  "{v:vex}P{op:ABS=magnitude|OPCNT=popcount|LZCNT=clz}{w:element}{n:vector}r{s:packed} d, a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i))); {v.clear}
  "VPDPWSSD{w:=32}{n:vector}{|r}{s:unaligned} d, sum, a, b{s}": |
    d = lanes({n.bits} >> 5, i, lane(sum, 32, i) + wordproducts(lane(a, 32, i), lane(b, 32, i))); clear d
  "{v:vex}PHMINPOSUW{n:vector}r{s:packed} d, a{s}": |
    let least = fold(8, i, r, ones(19), minu(r, concat(lane(a, 16, i), zext(i, 3))))
    d = concat(least[2:0], least[18:3]); {v.clear}
  "{v:vex}PCLMULQDQ{n:vector}r{s:packed}{|i} d, a, b{s}, k": |
    d = lanes({n.bits} >> 7, i, fold(64, j, r, zext(0, 128), r ^ (b[128 * i + 4 * (k & 16) + j] ? zext(lane(a, 64, 2 * i + (k & 1)), 128) << j : 0)))
    {v.clear}

  "{v:vex}P{op:laneshift}{w:element}{n:vector}{s:packed}i d, a{s}, k": d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), k & 255)); {v.clear}
  "{v:vex}P{op:laneshift}{w:element}{n:vector}r{s:r=|m=:{v.memory}128} d, a, count{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), count[63:0])); {v.clear}

  "VPCMP{op:EQ=eq|GT=sgt}{w:element}{n:evex}r{s:unaligned} d, a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), lane(b, {w}, i)))
  "{v:vex}PCMP{op:EQ=eq|GT=sgt}{w:element}{n:vector}r{s:packed} d, a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, sext({op}(lane(a, {w}, i), lane(b, {w}, i)), {w})); {v.clear}
  "VPCMP{less:=slt|U=ult}{w:element}{n:evex}r{s:unaligned}i d, a, b{s}, k": |
    d = lanes(udiv({n.bits}, {w}), i, relates(k, lane(a, {w}, i) == lane(b, {w}, i), {less}(lane(a, {w}, i), lane(b, {w}, i))))
  "VPTEST{op:M=ne|NM=eq}{w:element}{n:evex}r{s:unaligned} d, a, b{s}": d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a & b, {w}, i), 0))
  "{v:vex}PTEST{n:vector}r{s:packed} a, b{s}": testflags(a, b)
  "VTESTP{w:precision}{n:vector}r{s:unaligned} a, b{s}": testflags(signs(a, {w}), signs(b, {w}))
  "{|V}{w:PMOVMSKB=8|MOVMSKPS=32|MOVMSKPD=64}{|Y}rr d, a": d = signs(a, {w})
  "VPMOV{w:element}2M{evex}{kr|rr} d, a": d = signs(a, {w})
  "VPMOVM2{w:element}{n:evex}{rk|rr} d, mask": d = lanes(udiv({n.bits}, {w}), i, sext(mask[i], {w})); clear d
  "AVX512_512_SEXT_MASK_{w:32|64} d, mask": d = lanes(udiv(512, {w}), i, sext(mask[i], {w}))

  "KSET{k:0|1=-1}{w:element} d": d = zext({k}, {w})
  "KMOV{w:element}{kk|kr|rk}{|_EVEX} d, a": d = zext(a, {w})
  "KMOV{w:element}km{|_EVEX} d, m:m{w}": d = m
  "KMOV{w:element}mk{|_EVEX} m:m{w}, a": m = a
  "K{op:maskwise}{w:element}{kk|rr} d, a, b": d = zext({op}(a, b), {w})
  "KNOT{w:element}{kk|rr} d, a": d = zext(~a, {w})
  "KSHIFT{op:L=shl|R=lshr}{w:element}{ki|ri} d, a, k": d = {op}(zext(a, {w}), k & 255)
  "KUNPCK{w:BW=8|WD=16|DQ=32}{kk|rr} d, a, b": d = concat(zext(a, {w}), zext(b, {w}))
  "KORTEST{w:element}{kk|rr} a, b": testflags(zext(a | b, {w}), ones({w}))
  "KTEST{w:element}{kk|rr} a, b": testflags(zext(a, {w}), zext(b, {w}))
