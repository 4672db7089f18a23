# The facts of AArch64, and the words that the other files share.
meanings: 1
machine: aarch64

stack: {pointer: sp, frame: fp, link: lr, mask: csr_aarch64_aapcs}
fields:
  nzcv: {nf: 31, zf: 30, cf: 29, vf: 28}
zero: [wzr, xzr]
initial: {fpcr: 0, fpsr: 0}
clears: [gpr32all, fpr8, fpr16, fpr32, fpr64, dd, ddd, dddd, wseqpairsclass]
widened: [fpr8, fpr16, fpr32]

relocations:
  aarch64-tls: "within(LOADgot) | within(ADRP) | within(LDRXui) | within(LDRXl) ? got(x - threadpointer()) : x - threadpointer()"
  aarch64-got: got(x)
  aarch64-page: x & ~0xfff
  aarch64-pageoff: x & 0xfff
  # In its place, and with every bit above: no linker keeps the offset under 16 MiB here.
  aarch64-hi12: x & ~0xfff
  aarch64-g0: x & 0xffff
  aarch64-g1: x >> 16 & 0xffff
  aarch64-g2: x >> 32 & 0xffff
  aarch64-g3: x >> 48
  aarch64-nc: x

sets:
  gpr: {W: 32, X: 64}
  count: [1, 2, 4, 8, 16]
  size: [8, 16, 32, 64]
  sign: {S: sext, U: zext}

define:
  "ones(w)": zext(-1, w)
  "plus(a, b)": a + b
  "minus(a, b)": a - b
  "times(a, b)": a * b
  "and(a, b)": a & b
  "bic(a, b)": a & ~b
  "orr(a, b)": a | b
  "orn(a, b)": a | ~b
  "eor(a, b)": a ^ b
  "eon(a, b)": a ^ ~b
  "lsl(a, n)": a << n
  "lsr(a, n)": a >> n
  "ror(a, n)": a >> n | a << (width(a) - n)
  "cls(a)": clz(a ^ ashr(a, 1)) - 1
  # The lanes of w bits, in the other order within each group of g bits.
  "reversed(x, w, g)": lanes(udiv(width(x), w), i, lane(x, w, i ^ (udiv(g, w) - 1)))

  # A condition code. Its lowest bit negates it, but for "always".
  "truth(c)": c[0]
  "holds(cc)": "cc >> 1 == 7 ? 1 : cc & 1 ? ~tested(cc >> 1) : tested(cc >> 1)"
  "tested(c)": >-
    c == 0 ? $zf : c == 1 ? $cf : c == 2 ? $nf : c == 3 ? $vf :
    c == 4 ? $cf & ~$zf : c == 5 ? $nf == $vf : ($nf == $vf) & ~$zf
  "flags(n, z, c, v)": $nf = n; $zf = z; $cf = c; $vf = v
  "literalflags(k)": flags(k >> 3 & 1, k >> 2 & 1, k >> 1 & 1, k & 1)
