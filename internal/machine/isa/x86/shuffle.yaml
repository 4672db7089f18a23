# Moves of vectors and of their lanes. Most shuffles work within each group of 128 bits.
meanings: 1
machine: x86

sets:
  # A move of a whole vector, by what it asks of an address.
  moving:
    {APS: aligned, APD: aligned, DQA: aligned, DQA32: aligned, DQA64: aligned, NTDQA: aligned, NTDQ: aligned, NTPS: aligned, NTPD: aligned,
     UPS: m, UPD: m, DQU: m, DQU8: m, DQU16: m, DQU32: m, DQU64: m}
  maskable: {APS: 32, APD: 64, DQA32: 32, DQA64: 64, UPS: 32, UPD: 64, DQU8: 8, DQU16: 16, DQU32: 32, DQU64: 64}
  # Before LLVM 20, the x was small.
  part:
    {"128": {bits: 128, lane: 128}, 32X4: &a {bits: 128, lane: 32}, 64X2: &b {bits: 128, lane: 64},
     32X8: &c {bits: 256, lane: 32}, 64X4: &d {bits: 256, lane: 64}, 32x4: *a, 64x2: *b, 32x8: *c, 64x4: *d}
  widening:
    BW: {from: 8, to: 16, memory: "m{n.half}"}
    BD: {from: 8, to: 32, memory: "m{n.quarter}"}
    BQ: {from: 8, to: 64, memory: "m{n.eighth}"}
    WD: {from: 16, to: 32, memory: "m{n.half}"}
    WQ: {from: 16, to: 64, memory: "m{n.quarter}"}
    DQ: {from: 32, to: 64, memory: "m{n.half}"}
  narrowing: {"": zext, S: clamped, US: clampedunsigned}
  permuted: {B: 8, W: 16, D: 32, Q: 64, PS: 32, PD: 64}
  tables: {I2: {index: a, table: b}, T2: {index: b, table: a}}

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
  "loaded(p, w, mask, bits)": lanes(udiv(bits, w), i, loadedif(mask[i], p + i * (w >> 3), zext(0, w)))
  "stored(p, w, mask, x, i)": storeif(mask[i], p + i * (w >> 3), lane(x, w, i)); if w * i + w != width(x) stored(p, w, mask, x, i + 1)
  # The index has lanes of x bits, and the data lanes of w bits.
  "gathered(p, scale, index, x, w, mask, old, bits)": >-
    lanes(udiv(bits, maxu(w, x)), i, loadedif(mask[i], p + sext(lane(index, x, i), 64) * scale, lane(old, w, i)))
  "scattered(p, scale, index, x, w, mask, a, n)": |
    if n != 1 scattered(p, scale, index, x, w, mask, a, n - 1)
    storeif(mask[n - 1], p + sext(lane(index, x, n - 1), 64) * scale, lane(a, w, n - 1))
  # How many of the first n bits are set.
  "below(mask, n)": "n == 0 ? zext(0, 64) : zext(popcount(zext(mask, n)), 64)"
  "compressed(a, w, mask)": >-
    fold(udiv(width(a), w), i, r, zext(0, width(a)), mask[udiv(width(a), w) - 1 - i] ? r << w | lane(a, w, udiv(width(a), w) - 1 - i) : r)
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
  "VMOV{w:maskable}{n:evex}rr{z:masked} d, {z.mask}a": d = a{z.only}; clear d
  "VMOV{w:maskable}{n:evex}rm{z:masked} d, {z.mask}m:address": d = loaded(m, {w}, mask, {n.bits}){z.only}; clear d
  "VMOV{w:maskable}{evex}mrk m:address, mask, a": stored(m, {w}, mask, a, 0)
  "VMOVS{w:precision}Zrmk d, old, mask, m:address": d = loadedif(mask[0], m, zext(old, {w})); clear d
  "VMOVS{w:precision}Zrmkz d, mask, m:address": d = loadedif(mask[0], m, zext(0, {w})); clear d
  "VMOVS{w:precision}Zmrk m:address, mask, a": storeif(mask[0], m, zext(a, {w}))
  "V{w:MASKMOVPS=32|MASKMOVPD=64|PMASKMOVD=32|PMASKMOVQ=64}{n:vector}rm d, mask, m:address": |
    d = loaded(m, {w}, signs(mask, {w}), {n.bits}); clear d
  "V{w:MASKMOVPS=32|MASKMOVPD=64|PMASKMOVD=32|PMASKMOVQ=64}{vector}mr m:address, mask, a": stored(m, {w}, signs(mask, {w}), a, 0)
  "V{|P}GATHER{x:D=32|Q=64}{w:permuted}{n:evex}rm d, left, old, mask, base, scale, index, offset, segment": |
    d = gathered(address(base, 1, 0, offset, segment), scale, index, {x}, {w}, mask, old, {n.bits}); clear d; left = 0
  "V{|P}GATHER{x:D=32|Q=64}{w:permuted}{n:vector}rm d, left, old, base, scale, index, offset, segment, mask": |
    d = gathered(address(base, 1, 0, offset, segment), scale, index, {x}, {w}, signs(mask, {w}), old, {n.bits})
    clear d; left = 0; clear left
  "V{|P}SCATTER{x:D=32|Q=64}{w:permuted}{n:evex}mr left, base, scale, index, offset, segment, mask, a": |
    scattered(address(base, 1, 0, offset, segment), scale, index, {x}, {w}, mask, a, udiv({n.bits}, maxu({w}, {x}))); left = 0
  "V{|P}EXPAND{w:permuted}{n:evex}rr{z:masked} d, {z.mask}a": |
    d = lanes(udiv({n.bits}, {w}), i, lane(a, {w}, below(mask, i))){z.only}; clear d
  "V{|P}EXPAND{w:permuted}{n:evex}rm{z:masked} d, {z.mask}m:address": |
    d = lanes(udiv({n.bits}, {w}), i, loadedif(mask[i], m + below(mask, i) * ({w} >> 3), zext(0, {w}))){z.only}; clear d
  "V{|P}COMPRESS{w:permuted}{n:evex}rr{z:masked} d, {z.mask}a": |
    let packed = compressed(a, {w}, mask); let mask = ~(ones(64) << below(mask, udiv({n.bits}, {w})))
    d = packed{z.only}; clear d
  "V{|P}COMPRESS{w:permuted}{n:evex}mrk m:address, mask, a": |
    stored(m, {w}, ~(ones(64) << below(mask, udiv({n.bits}, {w}))), compressed(a, {w}, mask), 0)
  "MOVNTS{w:precision} m:m{w}, a": m = a
  "{v:vex}LDDQU{n:vector}rm d, m:m{n.bits}": d = m; {v.clear}

  "{v:vex}MOVS{w:precision}{|Z}rr{z:lowmasking}{|_REV} d, {z.mask}a, b": d = lowlane(a, zext(b, {w}){z.only}); {v.clear}
  "{|V}MOVS{w:precision}{|Z}rm_alt d, m:m{w}": d = m
  "{v:vex}MOV{w:SH=16|SS=32|SD=64|DI2PDI=32|QI2PQI=64|64toPQI=64|ZPQILo2PQI=64|PQI2QI=64}{|Z}r{s:source} d, a{s}": d = zext(a, {w}); {v.clear}
  "{|V}MOV{w:SH=16|SS=32|SD=64|PDI2DI=32|PQI2QI=64|PQIto64=64|LPS=64|LPD=64}{|Z|Z128}mr m:m{w}, a": m = a
  "{|V}MOV{DI2SS|SS2DI|64toSD|SDto64|PDI2DI|PQIto64}{|Z}rr d, a": d = a
  "{VMOVW2SHrr|VMOVW64toSHrr|VMOVSH2Wrr|VMOVSHtoW64rr} d, a": d = a[15:0]; clear d
  "VMOVWrm d, m:m16": d = m; clear d
  "VMOVWmr m:m16, a": m = a
  "{|V}MOVHP{S|D}{|Z128}mr m:m64, a": m = a[127:64]
  "{v:vex}MOVLP{S|D}{|Z128}rm d, a, m:m64": d = lowlane(a, m); {v.clear}
  "{v:vex}MOVHP{S|D}{|Z128}rm d, a, m:m64": d = concat(m, a[63:0]); {v.clear}
  "{v:vex}MOVLHPS{|Z}rr d, a, b": d = concat(b[63:0], a[63:0]); {v.clear}
  "{v:vex}MOVHLPS{|Z}rr d, a, b": d = lowlane(a, b[127:64]); {v.clear}
  "{v:vex}MOVDDUP{|Z128}rm{to:=64}{bits:=128}{z:partmasking} d, {z.mask}m:m64": d = repeat(m, 2){z.only}; {v.clear}
  "{v:vex}MOVDDUP{n:vector}r{s:unaligned}{w:=64}{z:masking} d, {z.mask}a{s}": |
    d = lanes({n.bits} >> 6, i, lane(a, 64, i & ~1)){z.only}; {v.clear}
  "{v:vex}MOVS{odd:L=0|H=1}DUP{n:vector}r{s:packed}{w:=32}{z:masking} d, {z.mask}a{s}": |
    d = lanes({n.bits} >> 5, i, lane(a, 32, i & ~1 | {odd})){z.only}; {v.clear}

  "VPBROADCAST{w:element}{|r}{n:vector}r{s:source}{z:masking} d, {z.mask}a{s}": |
    d = repeat(zext(a, {w}), udiv({n.bits}, {w})){z.only}; clear d
  "VBROADCASTS{w:precision}{n:vector}r{s:source}{z:masking} d, {z.mask}a{s}": |
    d = repeat(zext(a, {w}), udiv({n.bits}, {w})){z.only}; clear d
  "VBROADCAST{F|I}32X2{w:=32}{n:evex}r{s:r=|m=:m64}{z:masking} d, {z.mask}a{s}": d = repeat(a[63:0], {n.bits} >> 6){z.only}; clear d
  "VBROADCAST{F|I}{p:part}{w:={p.lane}}{n:vector}{|rm}{z:masking} d, {z.mask}m:m{p.bits}": |
    d = repeat(m, udiv(512, {p.bits})){z.only}; clear d

  "{v:vex}PINSR{w:element}{|Z}r{s:source}{|i} d, a, x{s}, n": d = replaced(a, zext(x, {w}), n); {v.clear}
  "{|V}{w:PEXTRB=8|PEXTRW=16|PEXTRD=32|PEXTRQ=64|EXTRACTPS=32}{|Z}rr{|i}{|_REV} d, a, n": d = extracted(a, {w}, n)
  "{|V}{w:PEXTRB=8|PEXTRW=16|PEXTRD=32|PEXTRQ=64|EXTRACTPS=32}{|Z}mr{|i} m:m{w}, a, n": m = extracted(a, {w}, n)
  "{v:vex}INSERTPS{|Z}rr{|i} d, a, b, k": d = insertps(a, extracted(b, 32, k >> 6), k); {v.clear}
  "{v:vex}INSERTPS{|Z}rm{|i} d, a, m:m32, k": d = insertps(a, m, k); {v.clear}
  "VINSERT{F|I}{p:part}{w:={p.lane}}{n:vector}r{s:r=|m=:m{p.bits}}{|i}{z:masking} d, {z.mask}a, x{s}, n": |
    d = replaced(a, x, n){z.only}; clear d
  "VEXTRACT{F|I}{p:part}{to:={p.lane}}{bits:={p.bits}}{vector}rr{|i}{z:partmasking} d, {z.mask}a, n": |
    d = extracted(a, {bits}, n){z.only}; clear d
  "VEXTRACT{F|I}{p:part}{vector}mr{|i} m:m{p.bits}, a, n": m = extracted(a, {p.bits}, n)
  "VEXTRACT{F|I}{p:part}{vector}mr{|i}k m:address, mask, a, n": stored(m, {p.lane}, mask, extracted(a, {p.bits}, n), 0)

  "{v:vex}PMOV{e:extension}X{c:widening}{n:vector}r{s:r=|m=:{c.memory}}{w:={c.to}}{z:masking} d, {z.mask}a{s}": |
    d = lanes(udiv({n.bits}, {c.to}), i, {e}(lane(a, {c.from}, i), {c.to})){z.only}; {v.clear}
  "VPMOV{op:narrowing}{w:element}{to:element}{n:evex}rr{bits:=udiv({n.bits}, {w}) * {to}}{z:partmasking} d, {z.mask}a": |
    d = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), {to})){z.only}; clear d
  "VPMOV{op:narrowing}{w:element}{to:element}{n:evex}mr m:address, a": |
    mem(udiv({n.bits}, {w}) * {to}, m) = lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), {to}))
  "VPMOV{op:narrowing}{w:element}{to:element}{n:evex}mrk m:address, mask, a": |
    stored(m, {to}, mask, lanes(udiv({n.bits}, {w}), i, {op}(lane(a, {w}, i), {to})), 0)
  "{v:vex}PACK{op:SS=clamped|US=clampedabove0}{w:WB=16|DW=32}{n:vector}r{s:packed}{to:=({w} >> 1)}{bits:={n.bits}}{z:partmasking} d, {z.mask}a, b{s}": |
    let all = paired(a, b)
    d = lanes(udiv(2 * {n.bits}, {w}), i, {op}(lane(all, {w}, i), {to})){z.only}; {v.clear}

  "{v:vex}{|P}UNPCK{high:L=0|H=1}{w:BW=8|WD=16|DQ=32|QDQ=64|PS=32|PD=64}{n:vector}r{s:packed}{z:masking} d, {z.mask}a, b{s}": |
    d = interleaved(a, b, {w}, {high}){z.only}; {v.clear}
  "{v:vex}{PSHUFD|PERMILPS}{w:=32}{n:vector}{s:packed}i{z:masking} d, {z.mask}a{s}, k": |
    d = lanes({n.bits} >> 7, g, picked(group(a, g), group(a, g), 32, k)){z.only}; {v.clear}
  "{v:vex}PSHUF{high:L=0|H=1}W{n:vector}{s:packed}i{w:=16}{z:masking} d, {z.mask}a{s}, k": |
    d = lanes({n.bits} >> 6, i, i & 1 == {high} ? picked(lane(a, 64, i), lane(a, 64, i), 16, k) : lane(a, 64, i)){z.only}; {v.clear}
  "{v:vex}SHUFPS{w:=32}{n:vector}r{s:packed}i{z:masking} d, {z.mask}a, b{s}, k": |
    d = lanes({n.bits} >> 7, g, picked(group(a, g), group(b, g), 32, k)){z.only}; {v.clear}
  "{v:vex}SHUFPD{w:=64}{n:vector}r{s:packed}i{z:masking} d, {z.mask}a, b{s}, k": |
    d = lanes({n.bits} >> 6, i, lane(i & 1 ? b : a, 64, i & ~1 | k >> i & 1)){z.only}; {v.clear}
  "{v:vex}PSHUFB{n:vector}r{s:packed}{w:=8}{z:masking} d, {z.mask}a, b{s}": |
    d = lanes({n.bits} >> 3, i, b[8 * i + 7] ? 0 : lane(group(a, i >> 4), 8, b[8 * i + 3:8 * i])){z.only}; {v.clear}
  "{v:vex}PS{op:L=shl|R=lshr}LDQ{n:vector}{s:packed}i d, a{s}, k": d = lanes({n.bits} >> 7, g, {op}(group(a, g), 8 * (k & 255))); {v.clear}
  "{v:vex}PALIGNR{n:vector}r{s:packed}i{w:=8}{z:masking} d, {z.mask}a, b{s}, k": |
    d = lanes({n.bits} >> 7, g, zext(concat(group(a, g), group(b, g)) >> (8 * (k & 255)), 128)){z.only}; {v.clear}
  "VALIGN{w:element}{n:evex}r{s:unaligned}i{z:masking} d, {z.mask}a, b{s}, k": |
    d = zext(concat(a, zext(b, {n.bits})) >> ({w} * k & ({n.bits} - 1)), {n.bits}){z.only}; clear d

  "{v:vex}{w:BLENDPS=32|BLENDPD=64|PBLENDW=16|PBLENDD=32}{n:vector}r{s:packed}i d, a, b{s}, k": let read = b; d = blended(a, read, {w}, repeat(k[7:0], 2)); {v.clear}
  "{w:BLENDVPS=32|BLENDVPD=64|PBLENDVB=8}r{s:r=|m=:aligned128}0 d, a, b{s}": d = blended(a, b, {w}, signs($xmm0, {w}))
  "V{w:BLENDVPS=32|BLENDVPD=64|PBLENDVB=8}{n:vector}r{s:unaligned}{|r} d, a, b{s}, mask": d = blended(a, b, {w}, signs(mask, {w})); clear d
  "V{|P}BLENDM{w:permuted}{n:evex}r{s:unaligned}k{a:=a|z=zext(0, {n.bits})} d, mask, a, b{s}": d = blended({a}, b, {w}, mask); clear d

  "VPERMILPD{w:=64}{n:vector}{s:unaligned}i{z:masking} d, {z.mask}a{s}, k": |
    d = lanes({n.bits} >> 6, i, lane(a, 64, i & ~1 | k >> i & 1)){z.only}; clear d
  "VPERMILPS{w:=32}{n:vector}r{s:unaligned}{z:masking} d, {z.mask}a, b{s}": |
    d = lanes({n.bits} >> 5, i, lane(group(a, i >> 2), 32, b[32 * i + 1:32 * i])){z.only}; clear d
  "VPERMILPD{w:=64}{n:vector}r{s:unaligned}{z:masking} d, {z.mask}a, b{s}": |
    d = lanes({n.bits} >> 6, i, lane(group(a, i >> 1), 64, b[64 * i + 1])){z.only}; clear d
  "VPERM{Q|PD}{w:=64}{n:vector}{s:unaligned}i{z:masking} d, {z.mask}a{s}, k": |
    d = lanes({n.bits} >> 8, i, picked(lane(a, 256, i), lane(a, 256, i), 64, k)){z.only}; clear d
  "VPERM{w:permuted}{n:vector}r{s:unaligned}{z:masking} d, {z.mask}index, a{s}": |
    d = lanes(udiv({n.bits}, {w}), i, extracted(zext(a, {n.bits}), {w}, lane(index, {w}, i))){z.only}; clear d
  "VPERM{t:tables}{w:permuted}{n:evex}r{s:unaligned}{z:tiedmasking} d, a, {z.mask}b, c{s}": |
    d = lanes(udiv({n.bits}, {w}), i, extracted(concat(zext(c, {n.bits}), {t.table}), {w}, lane({t.index}, {w}, i))){z.only}; clear d
  "VPERM2{F|I}128{w:=256}r{s:source}{|i} d, a, b{s}, k": d = concat(halfof(a, b, k >> 4), halfof(a, b, k)); clear d
  "VSHUF{F|I}{w:32X4=32|64X2=64}{n:evex}r{s:unaligned}i{z:masking} d, {z.mask}a, b{s}, k": |
    d = ({n.bits} == 512 ? picked(a, b, 128, k) : concat(group(b, k >> 1 & 1), group(a, k & 1))){z.only}; clear d
