# Loads and stores: of one register, of pairs, of structures, and atomic.
meanings: 1
machine: aarch64

sets:
  # What is moved: its bits in memory, and how a load fills the register.
  datum:
    BB: {w: 8, e: zext}
    HH: {w: 16, e: zext}
    W: {w: 32, e: zext}
    X: {w: 64, e: zext}
    SBW: {w: 8, e: sext}
    SBX: {w: 8, e: sext}
    SHW: {w: 16, e: sext}
    SHX: {w: 16, e: sext}
    SW: {w: 32, e: sext}
    B: {w: 8, e: zext}
    H: {w: 16, e: zext}
    S: {w: 32, e: zext}
    D: {w: 64, e: zext}
    Q: {w: 128, e: zext}
  writeback: {pre: base + step, post: base}
  atom: {B: 8, H: 16, W: 32, X: 64}
  ordering: ["", A, L, AL]
  update: {ADD: plus, CLR: bic, EOR: eor, SET: orr, SMAX: smax, SMIN: smin, UMAX: umax, UMIN: umin}
  arrangement:
    8b: {n: 8, w: 8}
    16b: {n: 16, w: 8}
    4h: {n: 4, w: 16}
    8h: {n: 8, w: 16}
    2s: {n: 2, w: 32}
    4s: {n: 4, w: 32}
    1d: {n: 1, w: 64}
    2d: {n: 2, w: 64}
  registers: {One: 1, Two: 2, Three: 3, Four: 4}
  fields: [1, 2, 3, 4]

define:
  "element(p, w, i)": p + i * (w >> 3)
  # A symbol's offset is in bytes already.
  "scaled(base, k, w)": "symbolic(k) ? base + k : element(base, w, k)"
  "indexed(base, i, signed, shift, w)": "base + ((signed ? sext(i, 64) : zext(i, 64)) << (shift ? ctz(w) - 3 : 0))"
  "natural(w, p)": aligned(w >> 3, p)
  "loadpair(d, e, p, w, signed)": |
    let first = mem(w, p); let second = mem(w, element(p, w, 1))
    d = signed ? sext(first, 64) : first; e = signed ? sext(second, 64) : second
  "storepair(a, b, p, w)": mem(w, p) = a; mem(w, element(p, w, 1)) = b

  # Structures go element by element, so that they hold in either byte order.
  # Element i of field f is lane i of register f.
  "structures(p, fields, n, w)": lanes(fields, f, lanes(n, i, mem(w, element(p, w, i * fields + f))))
  "interleaved(x, fields, n, w)": lanes(n, i, lanes(fields, f, lane(x, w, f * n + i)))
  "replicated(p, fields, n, w)": lanes(fields, f, repeat(mem(w, element(p, w, f)), n))
  "loadlane(d, old, k, p, fields, w)": |
    if fields == 0 { d = old } else {
      loadlane(d, old, k, p, fields - 1, w)
      let at = (fields - 1) * 128 + k * w
      d[at + w - 1:at] = mem(w, element(p, w, fields - 1))
    }
  "column(x, k, fields, w)": lanes(fields, f, lane(lane(x, 128, f), w, k))
  "scatter(p, x, w)": |
    let half = udiv(width(x), 2 * w) * w
    if half == 0 { mem(w, p) = x } else {
      scatter(p, x[half - 1:0], w); scatter(p + (half >> 3), x[width(x) - 1:half], w)
    }
  # The loop that a pseudo becomes compares, though LLVM does not say so.
  "spoilflags()": literalflags(undefined(4))
  # $xzr as the step stands for the size of what was moved.
  "stepped(p, step, bits)": "p + (hardwired(step) ? bits >> 3 : step)"

instructions:
  "LDR{t:datum}ui d, base, k": d = {t.e}(mem{t.w}[scaled(base, k, {t.w})], width(d))
  "LD{UR|TR}{t:datum}i d, base, k": d = {t.e}(mem{t.w}[base + k], width(d))
  "LDR{t:datum}ro{W|X} d, base, i, signed, shift": d = {t.e}(mem{t.w}[indexed(base, i, signed, shift, {t.w})], width(d))
  "LDR{t:datum}{at:writeback} next, d, base, step": d = {t.e}(mem{t.w}[{at}], width(d)); next = base + step
  "LDR{t:datum}l d, p": d = {t.e}(mem{t.w}[p], width(d))
  "STR{t:datum}ui a, base, k": mem{t.w}[scaled(base, k, {t.w})] = a
  "ST{UR|TR}{t:datum}i a, base, k": mem{t.w}[base + k] = a
  "STR{t:datum}ro{W|X} a, base, i, signed, shift": mem{t.w}[indexed(base, i, signed, shift, {t.w})] = a
  "STR{t:datum}{at:writeback} next, a, base, step": next = base + step; mem{t.w}[{at}] = a

  "LD{|N}P{t:datum}i d, e, base, k": loadpair(d, e, element(base, {t.w}, k), {t.w}, width(d) != {t.w})
  "LDP{t:datum}{at:writeback} next, d, e, base, k": |
    let step = k * ({t.w} >> 3)
    loadpair(d, e, {at}, {t.w}, width(d) != {t.w}); next = base + step
  "ST{|N}P{t:datum}i a, b, base, k": storepair(a, b, element(base, {t.w}, k), {t.w})
  "STP{t:datum}{at:writeback} next, a, b, base, k": |
    let step = k * ({t.w} >> 3)
    next = base + step; storepair(a, b, {at}, {t.w})

  "LD1{r:registers}v{v:arrangement} d, p": d = structures(p, 1, {r} * {v.n}, {v.w})
  "LD1{r:registers}v{v:arrangement}_POST next, d, p, step": d = structures(p, 1, {r} * {v.n}, {v.w}); next = stepped(p, step, width(d))
  "LD{2|3|4}{r:registers}v{v:arrangement} d, p": d = structures(p, {r}, {v.n}, {v.w})
  "LD{2|3|4}{r:registers}v{v:arrangement}_POST next, d, p, step": d = structures(p, {r}, {v.n}, {v.w}); next = stepped(p, step, width(d))
  "LD{r:fields}Rv{v:arrangement} d, p": d = replicated(p, {r}, {v.n}, {v.w})
  "LD{r:fields}Rv{v:arrangement}_POST next, d, p, step": d = replicated(p, {r}, {v.n}, {v.w}); next = stepped(p, step, {r} * {v.w})
  "LD{r:fields}i{w:size} d, old, k, p": loadlane(d, old, k, p, {r}, {w})
  "LD{r:fields}i{w:size}_POST next, d, old, k, p, step": loadlane(d, old, k, p, {r}, {w}); next = stepped(p, step, {r} * {w})
  "ST1{r:registers}v{v:arrangement} a, p": scatter(p, a, {v.w})
  "ST1{r:registers}v{v:arrangement}_POST next, a, p, step": scatter(p, a, {v.w}); next = stepped(p, step, width(a))
  "ST{2|3|4}{r:registers}v{v:arrangement} a, p": scatter(p, interleaved(a, {r}, {v.n}, {v.w}), {v.w})
  "ST{2|3|4}{r:registers}v{v:arrangement}_POST next, a, p, step": scatter(p, interleaved(a, {r}, {v.n}, {v.w}), {v.w}); next = stepped(p, step, width(a))
  "ST{r:fields}i{w:size} a, k, p": scatter(p, column(a, k, {r}, {w}), {w})
  "ST{r:fields}i{w:size}_POST next, a, k, p, step": scatter(p, column(a, k, {r}, {w}), {w}); next = stepped(p, step, {r} * {w})

  # There is one thread, so an exclusive store always succeeds.
  "LD{AR|APR|LAR|XR|AXR}{w:atom} d, p": d = mem{w}[natural({w}, p)]
  "ST{LR|LLR}{w:atom} a, p": mem{w}[natural({w}, p)] = a
  "ST{|L}XR{w:atom} failed, a, p": mem{w}[natural({w}, p)] = a; failed = 0
  "LD{|A}XP{w:gpr} d, e, p": loadpair(d, e, natural(2 * {w}, p), {w}, 0)
  "ST{|L}XP{w:gpr} failed, a, b, p": storepair(a, b, natural(2 * {w}, p), {w}); failed = 0
  "LDRA{A|B}indexed d, base, k": d = mem64[base + 8 * k]
  "LDRA{A|B}writeback next, d, base, k": d = mem64[base + 8 * k]; next = base + 8 * k
  "LDAPURi d, base, k": d = mem32[natural(32, base + k)]
  "LDAPUR{t:datum}i d, base, k": d = {t.e}(mem{t.w}[natural({t.w}, base + k)], width(d))
  "STLUR{w:atom}i a, base, k": mem{w}[natural({w}, base + k)] = a
  "LD{op:update}{o:ordering}{w:atom} d, a, p": let old = mem{w}[natural({w}, p)]; d = old; mem{w}[p] = {op}(old, zext(a, {w}))
  "SWP{o:ordering}{w:atom} d, a, p": d = mem{w}[natural({w}, p)]; mem{w}[p] = a
  "{op:LDSETP=orr(old, x)|LDCLRP=bic(old, x)|SWPP=x}{ordering} d, e, a, b, p": |
    let old = structures(aligned(16, p), 1, 2, 64); let x = concat(b, a)
    d = old[63:0]; e = old[127:64]; scatter(p, {op}, 64)
  "LDIAPP{w:gpr} d, e, p": loadpair(d, e, p, {w}, 0)
  "STILP{w:gpr} a, b, p": storepair(a, b, p, {w})
  "CAS{o:ordering}{w:atom} d, expected, new, p": |
    let old = mem{w}[natural({w}, p)]
    d = old; if old == zext(expected, {w}) { mem{w}[p] = new }
  "CASP{o:ordering}{w:gpr} d, expected, new, p": |
    let old = structures(natural(2 * {w}, p), 1, 2, {w})
    d = old; if old == expected { scatter(p, new, {w}) }
  "CMP_SWAP_{w:size} d, _, p, expected, new": |
    let old = mem{w}[natural({w}, p)]
    d = old; if old == zext(expected, {w}) { mem{w}[p] = new }
    spoilflags()
  "CMP_SWAP_128{|_ACQUIRE|_RELEASE|_MONOTONIC} d, e, _, p, expected0, expected1, new0, new1": |
    let old0 = mem64[aligned(16, p)]; let old1 = mem64[p + 8]
    d = old0; e = old1; spoilflags()
    if (old0 == expected0) & (old1 == expected1) { storepair(new0, new1, p, 64) }

  # What these leave in their registers differs between processors.
  "MOPSMemory{Copy|Move}Pseudo _, _, _, to, from, size": copybytes(to, from, size)
  "MOPSMemorySet{|Tagging}Pseudo _, _, to, size, byte": fillbytes(to, byte[7:0], size)
