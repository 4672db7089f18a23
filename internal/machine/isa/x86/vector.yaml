# Integers in SSE, AVX and AVX-512 registers, and the mask registers.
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
  # A mask has a bit for each lane of w bits. The lanes that it leaves out keep an old value,
  # or with kz become 0. "only" follows the result, and "mask" stands among the operands.
  masking:
    "": {mask: "", only: ""}
    k: &merging {mask: "old, mask, ", only: " & spread(mask, {w}, {n.bits}) | old & spread(~mask, {w}, {n.bits})"}
    kz: &zeroing {mask: "mask, ", only: " & spread(mask, {w}, {n.bits})"}
  masked: {k: *merging, kz: *zeroing}
  # The same where the old value is the source a.
  tiedmasking:
    "": {mask: "", only: ""}
    k: {mask: "mask, ", only: " & spread(mask, {w}, {n.bits}) | a & spread(~mask, {w}, {n.bits})"}
    kz: *zeroing
  # The same for a result of so many bits, in lanes of "to" bits.
  partmasking:
    "": {mask: "", only: ""}
    k: {mask: "old, mask, ", only: " & spread(mask, {to}, {bits}) | zext(old, {bits}) & spread(~mask, {to}, {bits})"}
    kz: {mask: "mask, ", only: " & spread(mask, {to}, {bits})"}
  # The same for the lowest lane.
  lowmasking:
    "": {mask: "", only: ""}
    k: {mask: "old, mask, ", only: " & sext(mask[0], {w}) | zext(old, {w}) & sext(~mask[0], {w})"}
    kz: {mask: "mask, ", only: " & sext(mask[0], {w})"}
  # The same where the result is a mask.
  filtering: {"": {mask: "", only: ""}, k: {mask: "mask, ", only: " & mask"}}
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
  products: {BUS: {w: 8, b: zext}, WSS: {w: 16, b: sext}}
  laneshift: {SLL: shl, SRL: lshr, SRA: ashr, ROL: rol, ROR: ror}
  maskwise: {AND: and, ANDN: andn, OR: or, XOR: xor, XNOR: xnor, ADD: add}

define:
  "spread(mask, w, bits)": lanes(udiv(bits, w), i, sext(mask[i], w))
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
  "slidingdistances(a, b, k)": lanes(8, i, distance(zext(zext(a >> (8 * (i + (k & 4))), 32), 64), zext(lane(b, 32, k & 3), 64))[15:0])
  "leftpair(a, b, n)": lane(concat(a, b) << (n & (width(a) - 1)), width(a), 1)
  "rightpair(a, b, n)": lane(concat(b, a) >> (n & (width(a) - 1)), width(a), 0)
  "aesround(x)": aesmix(aessubstitute(x))
  "aesunround(x)": aesunmix(aesunsubstitute(x))
  # The predicate of VPCMP. Its bit 2 negates it.
  "relates(k, equal, less)": "k & 4 ? ~relates(k & 3, equal, less) : k & 3 == 0 ? equal : k & 3 == 1 ? less : k & 3 == 2 ? less | equal : zext(0, 1)"
  # Looks each bit up in the table k. An operand that the table ignores is not read.
  "ternary(k, a, b, c)": "k >> 4 == k & 15 ? binary(k & 15, b, c) : a & binary(k >> 4, b, c) | ~a & binary(k & 15, b, c)"
  "binary(k, b, c)": "k >> 2 == k & 3 ? unary(k & 3, c) : b & unary(k >> 2, c) | ~b & unary(k & 3, c)"
  "unary(k, c)": "k == 0 ? 0 : k == 1 ? ~c : k == 2 ? c : -1"
  "signs(a, w)": lanes(udiv(width(a), w), i, a[i * w + w - 1])
  "testflags(a, b)": flags(~a & b == 0, 0, 0, a & b == 0, 0, 0)

instructions:
  "{v:vex}P{op:bitwise}{w:=64|D=32|Q=64}{n:vector}r{s:packed}{z:masking} d, {z.mask}a, b{s}": d = {op}(a, b){z.only}; {v.clear}
  "{v:vex}{op:bitwise}P{w:precision}{n:vector}r{s:packed}{z:masking} d, {z.mask}a, b{s}": d = {op}(a, b){z.only}; {v.clear}
  "VPTERNLOG{w:element}{n:evex}r{s:unaligned}i{z:tiedmasking} d, a, {z.mask}b, c{s}, k": |
    d = ternary(k & 255, a, b, c){z.only}; clear d

  "{v:vex}P{op:gathering}{w:={op.w}}{n:vector}r{s:packed}{z:masking} d, {z.mask}a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op.does}(lane(a, {w}, i), lane(b, {w}, i))){z.only}; {v.clear}
  "{v:vex}P{op:lanewise}{w:element}{n:vector}r{s:packed}{z:masking} d, {z.mask}a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), lane(b, {w}, i))){z.only}; {v.clear}
  "{v:vex}PH{op:ADD=add|SUB=sub|ADDS=addsigned|SUBS=subsigned}{w:element}{n:vector}r{s:packed} d, a, b{s}": |
    let all = paired(a, b)
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(all, {w}, 2 * i), lane(all, {w}, 2 * i + 1))); {v.clear}
  "{v:vex}P{op:ABS=magnitude|OPCNT=popcount|LZCNT=clz}{w:element}{n:vector}r{s:packed}{z:masking} d, {z.mask}a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i))){z.only}; {v.clear}
  "VPDP{p:products}D{fit:=zext|S=clamped}{w:=32}{n:vector}{|r}{s:unaligned}{z:tiedmasking} d, a, {z.mask}b, c{s}": |
    d = lanes({n.bits} >> 5, i, {fit}(fold(udiv(32, {p.w}), j, sum, sext(lane(a, 32, i), 40),
      sum + {p.b}(lane(lane(b, 32, i), {p.w}, j), 40) * sext(lane(lane(c, 32, i), {p.w}, j), 40)), 32)){z.only}; clear d
  "VPMADD52{at:L=0|H=1}UQ{w:=64}{n:vector}{|r}{s:unaligned}{z:tiedmasking} d, a, {z.mask}b, c{s}": |
    d = lanes({n.bits} >> 6, i, lane(a, 64, i) + lane(zext(lane(b, 64, i)[51:0], 104) * lane(c, 64, i)[51:0], 52, {at})){z.only}; clear d
  "VPSH{op:LD=leftpair|RD=rightpair}{w:element}{n:evex}r{s:unaligned}i{z:masking} d, {z.mask}a, b{s}, k": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), lane(b, {w}, i), k)){z.only}; clear d
  "VPSH{op:LD=leftpair|RD=rightpair}V{w:element}{n:evex}{s:unaligned}{z:tiedmasking} d, a, {z.mask}b, c{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), lane(b, {w}, i), lane(c, {w}, i))){z.only}; clear d
  "VPCONFLICT{w:element}{n:evex}r{s:unaligned}{z:masking} d, {z.mask}a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, zext(lanes(i + 1, j, j == i ? zext(0, 1) : lane(a, {w}, j) == lane(a, {w}, i)), {w})){z.only}; clear d
  "VPMULTISHIFTQB{w:=8}{n:evex}r{s:r=|m=:m{n.bits}|mb=:broadcast64}{z:masking} d, {z.mask}a, b{s}": |
    d = lanes({n.bits} >> 3, i, ror(lane(b, 64, i >> 3), lane(a, 8, i))[7:0]){z.only}; clear d
  "VPSHUFBITQMB{n:evex}r{s:unaligned}{z:filtering} d, {z.mask}a, b{s}": |
    d = lanes({n.bits} >> 3, i, lane(lane(a, 64, i >> 3), 1, lane(b, 8, i)[5:0])){z.only}
  "{v:vex}MPSADBW{bits:=128|Y=256}r{s:r=|m=:{v.memory}{bits}}i d, a, b{s}, k": |
    d = lanes({bits} >> 7, g, slidingdistances(group(a, g), group(b, g), k >> (3 * g))); {v.clear}

  "{v:vex}AES{op:ENC=aesround|ENCLAST=aessubstitute|DEC=aesunround|DECLAST=aesunsubstitute}{n:vector}r{s:packed} d, a, key{s}": |
    d = lanes({n.bits} >> 7, g, {op}(group(a, g))) ^ key; {v.clear}
  "{v:vex}AESIMC{n:vector}r{s:packed} d, a{s}": d = aesunmix(a); {v.clear}
  "{v:vex}GF2P8MULB{w:=8}{n:vector}r{s:packed}{z:masking} d, {z.mask}a, b{s}": |
    d = fold(8, j, r, zext(0, {n.bits}), twice(r) ^ a & spread(lanes({n.bits} >> 3, i, b[8 * i + 7 - j]), 8, {n.bits})){z.only}; {v.clear}
  "{v:vex}GF2P8AFFINEQB{w:=8}{n:vector}r{s:r=|m=:{v.memory}{n.bits}|mb=:broadcast64}i{z:masking} d, {z.mask}a, b{s}, k": |
    d = lanes({n.bits} >> 3, i, lanes(8, j, popcount(lane(a, 8, i) & lane(b, 8, (i | 7) - j))[0]) ^ k){z.only}; {v.clear}
  "{v:vex}PHMINPOSUW{n:vector}r{s:packed} d, a{s}": |
    let least = fold(8, i, r, ones(19), minu(r, concat(lane(a, 16, i), zext(i, 3))))
    d = concat(least[2:0], least[18:3]); {v.clear}
  "{v:vex}PCLMULQDQ{n:vector}r{s:packed}{|i} d, a, b{s}, k": |
    d = lanes({n.bits} >> 7, i, fold(64, j, r, zext(0, 128), r ^ (b[128 * i + 4 * (k & 16) + j] ? zext(lane(a, 64, 2 * i + (k & 1)), 128) << j : 0)))
    {v.clear}

  "{v:vex}P{op:laneshift}{w:element}{n:vector}{s:packed}i{z:masking} d, {z.mask}a{s}, k": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), k & 255)){z.only}; {v.clear}
  "{v:vex}P{op:laneshift}{w:element}{n:vector}r{s:r=|m=:{v.memory}128}{z:masking} d, {z.mask}a, count{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), count[63:0])){z.only}; {v.clear}

  "VPCMP{op:EQ=eq|GT=sgt}{w:element}{n:evex}r{s:unaligned}{z:filtering} d, {z.mask}a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), lane(b, {w}, i))){z.only}
  "{v:vex}PCMP{op:EQ=eq|GT=sgt}{w:element}{n:vector}r{s:packed} d, a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, sext({op}(lane(a, {w}, i), lane(b, {w}, i)), {w})); {v.clear}
  "VPCMP{less:=slt|U=ult}{w:element}{n:evex}r{s:unaligned}i{z:filtering} d, {z.mask}a, b{s}, k": |
    d = lanes(udiv({n.bits}, {w}), i, relates(k, lane(a, {w}, i) == lane(b, {w}, i), {less}(lane(a, {w}, i), lane(b, {w}, i)))){z.only}
  "VPTEST{op:M=ne|NM=eq}{w:element}{n:evex}r{s:unaligned}{z:filtering} d, {z.mask}a, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a & b, {w}, i), 0)){z.only}
  "{v:vex}PTEST{n:vector}r{s:packed} a, b{s}": testflags(a, b)
  "VTESTP{w:precision}{n:vector}r{s:unaligned} a, b{s}": testflags(signs(a, {w}), signs(b, {w}))
  "{|V}{w:PMOVMSKB=8|MOVMSKPS=32|MOVMSKPD=64}{|Y}rr d, a": d = signs(a, {w})
  "VPMOV{w:element}2M{evex}{kr|rr} d, a": d = signs(a, {w})
  "VPMOVM2{w:element}{n:evex}{rk|rr} d, mask": d = spread(mask, {w}, {n.bits}); clear d
  "AVX512_512_SEXT_MASK_{w:32|64} d, mask": d = spread(mask, {w}, 512)
  "VPBROADCASTM{from:B=8|W=16}2{w:element}{n:evex}rr d, mask": d = repeat(zext(zext(mask, {from}), {w}), udiv({n.bits}, {w})); clear d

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
