# The scalar extensions of T-Head and MIPS.
meanings: 1
machine: riscv

define:
  "indexed(p, i, n, narrow)": "p + ((narrow ? zext(low(i), word) : i) << n)"

instructions:
  "TH_ADDSL d, a, b, n": d = a + (b << n)
  "TH_SRRI d, a, n": d = ror(a, n)
  "TH_SRRIW d, a, n": d = xlen(ror(low(a), n))
  "TH_TST d, a, n": d = bext(a, n)
  "TH_{extend:EXT=sext|EXTU=zext} d, a, last, first": d = {extend}(a[last:first], word)
  "TH_FF0 d, a": d = clz(~a)
  "TH_FF1 d, a": d = clz(a)
  "TH_REV d, a": d = bswap(a)
  "TH_REVW d, a": d = xlen(bswap(low(a)))
  "TH_TSTNBZ d, a": d = ~orcb(a)
  "TH_MV{is:EQ===|NE=!=}Z d, old, a, c": "d = c {is} 0 ? a : old"
  "TH_MUL{op:A=+|S=-} d, old, a, b": d = old {op} a * b
  "TH_MUL{op:A=+|S=-}W d, old, a, b": d = xlen(low(old {op} a * b))
  "TH_MUL{op:A=+|S=-}H d, old, a, b": d = xlen(low(old) {op} sext(a[15:0], 32) * sext(b[15:0], 32))
  "MIPS_CCMOV d, a, c, b": "d = c != 0 ? a : b"

  "TH_L{narrow:R=0|UR=1}{x:load} d, p, i, n": d = {x.extend}(mem{x.bits}[indexed(p, i, n, {narrow})], word)
  "TH_FL{narrow:R=0|UR=1}{w:size} d, p, i, n": d = mem{w}[indexed(p, i, n, {narrow})]
  "TH_{|F}S{narrow:R=0|UR=1}{w:size} v, p, i, n": mem{w}[indexed(p, i, n, {narrow})] = v
  "TH_L{x:load}I{early:A=0|B=1} d, next, p, k, n": next = p + (k << n); d = {x.extend}(mem{x.bits}[p + {early} * (k << n)], word)
  "TH_S{w:size}I{early:A=0|B=1} next, v, p, k, n": next = p + (k << n); mem{w}[p + {early} * (k << n)] = v
  "TH_L{x:load}D d, e, p, k, n": >-
    let at = p + (k << n); d = {x.extend}(mem{x.bits}[at], word); e = {x.extend}(mem{x.bits}[at + ({x.bits} >> 3)], word)
  "TH_S{w:size}D u, v, p, k, n": let at = p + (k << n); mem{w}[at] = u; mem{w}[at + ({w} >> 3)] = v
  "MIPS_L{w:size}P d, e, p, k": d = xlen(mem{w}[p + k]); e = xlen(mem{w}[p + k + ({w} >> 3)])
  "MIPS_S{w:size}P u, v, p, k": mem{w}[p + k] = u; mem{w}[p + k + ({w} >> 3)] = v
