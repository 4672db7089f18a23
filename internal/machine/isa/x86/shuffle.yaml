# Moves of vectors and of their lanes. Most shuffles work within each group of 128 bits.
meanings: 1
machine: x86

sets:
  # A move of a whole vector, by what it asks of an address.
  moving:
    {APS: aligned, APD: aligned, DQA: aligned, DQA32: aligned, DQA64: aligned, NTDQA: aligned, NTDQ: aligned, NTPS: aligned, NTPD: aligned,
     UPS: m, UPD: m, DQU: m, DQU8: m, DQU16: m, DQU32: m, DQU64: m}
  part: {"128": 128, 32X4: 128, 64X2: 128, 32X8: 256, 64X4: 256, 32x4: 128, 64x2: 128, 32x8: 256, 64x4: 256}
  widening:
    BW: {from: 8, to: 16, memory: "m{n.half}"}
    BD: {from: 8, to: 32, memory: "m{n.quarter}"}
    BQ: {from: 8, to: 64, memory: "m{n.eighth}"}
    WD: {from: 16, to: 32, memory: "m{n.half}"}
    WQ: {from: 16, to: 64, memory: "m{n.quarter}"}
    DQ: {from: 32, to: 64, memory: "m{n.half}"}
  narrowing: {"": zext, S: clamped, US: clampedunsigned}
  permuted: {B: 8, W: 16, D: 32, Q: 64, PS: 32, PD: 64}
  tables: {I2: "index, a", T2: "a, index"}

define:
  "group(a, g)": lane(a, 128, g)
  # Each group of a, followed by that of b.
  "paired(a, b)": lanes(width(a) >> 7, g, concat(group(b, g), group(a, g)))
  "interleaved(a, b, w, high)": >-
    lanes(width(a) >> 7, g, lanes(udiv(64, w), i, concat(lane(lane(b, 64, 2 * g + high), w, i), lane(lane(a, 64, 2 * g + high), w, i))))
  # Four lanes that the pairs of bits in k pick: two from a, and two from b.
  "picked(a, b, w, k)": concat(lane(b, w, k >> 6 & 3), lane(b, w, k >> 4 & 3), lane(a, w, k >> 2 & 3), lane(a, w, k & 3))
  "replaced(a, x, n)": "lanes(udiv(width(a), width(x)), i, i == n & (udiv(width(a), width(x)) - 1) ? x : lane(a, width(x), i))"
  "extracted(a, w, n)": lane(a, w, n & (udiv(width(a), w) - 1))
  "blended(a, b, w, mask)": "lanes(udiv(width(a), w), i, mask[i] ? lane(b, w, i) : lane(a, w, i))"
  "keeplow(r)": r = r; clear r
  "halfof(a, b, k)": "k & 8 ? zext(0, 128) : group(concat(b, a), k & 3)"
  "insertps(a, x, k)": blended(replaced(a, x, k >> 4), zext(0, 128), 32, k)

instructions:
  # llc expands these to a VEX instruction wherever there is more to clear.
  "{V|AVX|AVX512_128|AVX512_256|AVX512_512}_SET0 d": d = 0; clear d
  "{V|AVX1|AVX2|AVX512_128|AVX512_256|AVX512_512}_SETALLONES d": d = -1; clear d
  "{|AVX512_}FsFLD0{SH|SS|SD|F128} d": d = 0; clear d
  "VZEROUPPER": >-
    keeplow($xmm0); keeplow($xmm1); keeplow($xmm2); keeplow($xmm3); keeplow($xmm4); keeplow($xmm5);
    keeplow($xmm6); keeplow($xmm7); keeplow($xmm8); keeplow($xmm9); keeplow($xmm10);
    keeplow($xmm11); keeplow($xmm12); keeplow($xmm13); keeplow($xmm14); keeplow($xmm15)
  "VZEROALL": >-
    $zmm0 = 0; $zmm1 = 0; $zmm2 = 0; $zmm3 = 0; $zmm4 = 0; $zmm5 = 0; $zmm6 = 0; $zmm7 = 0;
    $zmm8 = 0; $zmm9 = 0; $zmm10 = 0; $zmm11 = 0; $zmm12 = 0; $zmm13 = 0; $zmm14 = 0; $zmm15 = 0

  "{v:vex}MOV{moving}{vector}rr{|_REV} d, a": d = a; {v.clear}
  "{v:vex}MOV{m:moving}{n:vector}rm{|_NOVLX} d, m:{m}{n.bits}": d = m; {v.clear}
  "{|V}MOV{m:moving}{n:vector}mr{|_NOVLX} m:{m}{n.bits}, a": m = a
  "{v:vex}LDDQU{n:vector}rm d, m:m{n.bits}": d = m; {v.clear}

  "{v:vex}MOVS{w:precision}{|Z}rr{|_REV} d, a, b": d = lowlane(a, zext(b, {w})); {v.clear}
  "{|V}MOVS{w:precision}{|Z}rm_alt d, m:m{w}": d = m
  "{v:vex}MOV{w:SS=32|SD=64|DI2PDI=32|QI2PQI=64|64toPQI=64|ZPQILo2PQI=64|PQI2QI=64}{|Z}r{s:source} d, a{s}": d = zext(a, {w}); {v.clear}
  "{|V}MOV{w:SS=32|SD=64|PDI2DI=32|PQI2QI=64|PQIto64=64|LPS=64|LPD=64}{|Z|Z128}mr m:m{w}, a": m = a
  "{|V}MOV{DI2SS|SS2DI|64toSD|SDto64|PDI2DI|PQIto64}{|Z}rr d, a": d = a
  "{|V}MOVHP{S|D}{|Z128}mr m:m64, a": m = a[127:64]
  "{v:vex}MOVLP{S|D}{|Z128}rm d, a, m:m64": d = lowlane(a, m); {v.clear}
  "{v:vex}MOVHP{S|D}{|Z128}rm d, a, m:m64": d = concat(m, a[63:0]); {v.clear}
  "{v:vex}MOVLHPS{|Z}rr d, a, b": d = concat(b[63:0], a[63:0]); {v.clear}
  "{v:vex}MOVHLPS{|Z}rr d, a, b": d = lowlane(a, b[127:64]); {v.clear}
  "{v:vex}MOVDDUP{|Z128}rm d, m:m64": d = repeat(m, 2); {v.clear}
  "{v:vex}MOVDDUP{n:vector}r{s:unaligned} d, a{s}": d = lanes({n.bits} >> 6, i, lane(a, 64, i & ~1)); {v.clear}
  "{v:vex}MOVS{odd:L=0|H=1}DUP{n:vector}r{s:packed} d, a{s}": d = lanes({n.bits} >> 5, i, lane(a, 32, i & ~1 | {odd})); {v.clear}

  "VPBROADCAST{w:element}{|r}{n:vector}r{s:source} d, a{s}": d = repeat(zext(a, {w}), udiv({n.bits}, {w})); clear d
  "VBROADCAST{w:SS=32|SD=64|F32X2=64|I32X2=64}{n:vector}r{s:source} d, a{s}": d = repeat(zext(a, {w}), udiv({n.bits}, {w})); clear d
  "VBROADCAST{F|I}{w:part}{vector}{|rm} d, m:m{w}": d = repeat(m, udiv(512, {w})); clear d

  "{v:vex}PINSR{w:element}{|Z}r{s:source}{|i} d, a, x{s}, n": d = replaced(a, zext(x, {w}), n); {v.clear}
  "{|V}{w:PEXTRB=8|PEXTRW=16|PEXTRD=32|PEXTRQ=64|EXTRACTPS=32}{|Z}rr{|i}{|_REV} d, a, n": d = extracted(a, {w}, n)
  "{|V}{w:PEXTRB=8|PEXTRW=16|PEXTRD=32|PEXTRQ=64|EXTRACTPS=32}{|Z}mr{|i} m:m{w}, a, n": m = extracted(a, {w}, n)
  "{v:vex}INSERTPS{|Z}rr{|i} d, a, b, k": d = insertps(a, extracted(b, 32, k >> 6), k); {v.clear}
  "{v:vex}INSERTPS{|Z}rm{|i} d, a, m:m32, k": d = insertps(a, m, k); {v.clear}
  "VINSERT{F|I}{w:part}{vector}r{s:source}{|i} d, a, x{s}, n": d = replaced(a, x, n); clear d
  "VEXTRACT{F|I}{w:part}{vector}rr{|i} d, a, n": d = extracted(a, {w}, n); clear d
  "VEXTRACT{F|I}{w:part}{vector}mr{|i} m:m{w}, a, n": m = extracted(a, {w}, n)

  "{v:vex}PMOV{e:extension}X{c:widening}{n:vector}r{s:r=|m=:{c.memory}} d, a{s}": |
    d = lanes(udiv({n.bits}, {c.to}), i, {e}(lane(a, {c.from}, i), {c.to})); {v.clear}
  "VPMOV{op:narrowing}{w:element}{to:element}{n:evex}rr d, a": d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), {to})); clear d
  "VPMOV{op:narrowing}{w:element}{to:element}{n:evex}mr m:address, a": |
    mem(udiv({n.bits}, {w}) * {to}, m) = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), {to}))
  "{v:vex}PACK{op:SS=clamped|US=clampedabove0}{w:WB=16|DW=32}{n:vector}r{s:packed} d, a, b{s}": |
    let all = paired(a, b)
    d = lanes(udiv(2 * {n.bits}, {w}), i, {op}(lane(all, {w}, i), {w} >> 1)); {v.clear}

  "{v:vex}{|P}UNPCK{high:L=0|H=1}{w:BW=8|WD=16|DQ=32|QDQ=64|PS=32|PD=64}{n:vector}r{s:packed} d, a, b{s}": |
    d = interleaved(a, b, {w}, {high}); {v.clear}
  "{v:vex}{PSHUFD|PERMILPS}{w:=32}{n:vector}{s:packed}i d, a{s}, k": d = lanes({n.bits} >> 7, g, picked(group(a, g), group(a, g), 32, k)); {v.clear}
  "{v:vex}PSHUF{high:L=0|H=1}W{n:vector}{s:packed}i d, a{s}, k": |
    d = lanes({n.bits} >> 6, i, i & 1 == {high} ? picked(lane(a, 64, i), lane(a, 64, i), 16, k) : lane(a, 64, i)); {v.clear}
  "{v:vex}SHUFPS{w:=32}{n:vector}r{s:packed}i d, a, b{s}, k": d = lanes({n.bits} >> 7, g, picked(group(a, g), group(b, g), 32, k)); {v.clear}
  "{v:vex}SHUFPD{w:=64}{n:vector}r{s:packed}i d, a, b{s}, k": "d = lanes({n.bits} >> 6, i, lane(i & 1 ? b : a, 64, i & ~1 | k >> i & 1)); {v.clear}"
  "{v:vex}PSHUFB{n:vector}r{s:packed} d, a, b{s}": |
    d = lanes({n.bits} >> 3, i, b[8 * i + 7] ? 0 : lane(group(a, i >> 4), 8, b[8 * i + 3:8 * i])); {v.clear}
  "{v:vex}PS{op:L=shl|R=lshr}LDQ{n:vector}{s:packed}i d, a{s}, k": d = lanes({n.bits} >> 7, g, {op}(group(a, g), 8 * (k & 255))); {v.clear}
  "{v:vex}PALIGNR{n:vector}r{s:packed}i d, a, b{s}, k": |
    d = lanes({n.bits} >> 7, g, zext(concat(group(a, g), group(b, g)) >> (8 * (k & 255)), 128)); {v.clear}
  "VALIGN{w:element}{n:evex}r{s:unaligned}i d, a, b{s}, k": d = concat(a, zext(b, {n.bits})) >> ({w} * k & ({n.bits} - 1)); clear d

  "{v:vex}{w:BLENDPS=32|BLENDPD=64|PBLENDW=16|PBLENDD=32}{n:vector}r{s:packed}i d, a, b{s}, k": let read = b; d = blended(a, read, {w}, repeat(k[7:0], 2)); {v.clear}
  "{w:BLENDVPS=32|BLENDVPD=64|PBLENDVB=8}r{s:r=|m=:aligned128}0 d, a, b{s}": d = blended(a, b, {w}, signs($xmm0, {w}))
  "V{w:BLENDVPS=32|BLENDVPD=64|PBLENDVB=8}{n:vector}r{s:unaligned}{|r} d, a, b{s}, mask": d = blended(a, b, {w}, signs(mask, {w})); clear d

  "VPERMILPD{w:=64}{n:vector}{s:unaligned}i d, a{s}, k": d = lanes({n.bits} >> 6, i, lane(a, 64, i & ~1 | k >> i & 1)); clear d
  "VPERMILPS{w:=32}{n:vector}r{s:unaligned} d, a, b{s}": d = lanes({n.bits} >> 5, i, lane(group(a, i >> 2), 32, b[32 * i + 1:32 * i])); clear d
  "VPERMILPD{w:=64}{n:vector}r{s:unaligned} d, a, b{s}": d = lanes({n.bits} >> 6, i, lane(group(a, i >> 1), 64, b[64 * i + 1])); clear d
  "VPERM{Q|PD}{w:=64}{n:vector}{s:unaligned}i d, a{s}, k": d = lanes({n.bits} >> 8, i, picked(lane(a, 256, i), lane(a, 256, i), 64, k)); clear d
  "VPERM{w:permuted}{n:vector}r{s:unaligned} d, index, a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, extracted(zext(a, {n.bits}), {w}, lane(index, {w}, i))); clear d
  "VPERM{first:tables}{w:permuted}{n:evex}r{s:unaligned} d, {first}, b{s}": |
    d = lanes(udiv({n.bits}, {w}), i, extracted(concat(zext(b, {n.bits}), a), {w}, lane(index, {w}, i))); clear d
  "VPERM2{F|I}128{w:=256}r{s:source}{|i} d, a, b{s}, k": d = concat(halfof(a, b, k >> 4), halfof(a, b, k)); clear d
  "VSHUF{F|I}{w:32X4=32|64X2=64}{n:evex}r{s:unaligned}i d, a, b{s}, k": |
    d = {n.bits} == 512 ? picked(a, b, 128, k) : concat(group(b, k >> 1 & 1), group(a, k & 1)); clear d
