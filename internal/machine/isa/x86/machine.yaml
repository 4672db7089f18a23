# The facts of x86-64, and the words that the other files share.
meanings: 1
machine: x86

stack: {pointer: rsp, frame: rbp, red-zone: 128, mask: csr_64}
fields:
  eflags: {cf: 0, pf: 2, af: 4, zf: 6, sf: 7, of: 11}
initial: {df: 0, fpcw: 0x37f, mxcsr: 0x1f80, st0: 0, st1: 0, st2: 0, st3: 0, st4: 0, st5: 0, st6: 0, st7: 0}
clears: [gr32]
renamed: {fp0: st0, fp1: st1}
# The x87 keeps every float in 80 bits, and llc counts on the zeros above a short mask.
widths:
  {rfp32: 80, rfp64: 80,
   vk1: 64, vk2: 64, vk4: 64, vk8: 64, vk16: 64, vk32: 64, vk1wm: 64, vk2wm: 64, vk4wm: 64, vk8wm: 64, vk16wm: 64, vk32wm: 64}

relocations:
  x86-plt: x
  x86-gotpcrel: got(x)
  x86-gotpcrel-norelax: got(x)
  x86-dllimport: got(x)
  x86-coffstub: got(x)
  x86-darwin-nonlazy: got(x)
  x86-tpoff: x - threadpointer()
  x86-dtpoff: x - threadpointer()
  x86-gottpoff: got(x - threadpointer())
  # What the pseudo that has such an operand gets from the dynamic linker.
  x86-tlsgd: x
  x86-tlsld: threadpointer()

sets:
  size: [8, 16, 32, 64]
  # A source, in a register or in w bits of memory.
  source: {r: "", m: ":m{w}"}
  # Other encodings of the same instruction.
  encoding: ["", _REV, _EVEX, _EVEX_REV, _NOREX, _alt]

define:
  "address(base, scale, index, offset, segment)": effective(base, scale, index, offset) + segmentbase(segment)
  # Symbols are absolute here, so $rip adds nothing to one.
  "effective(base, scale, index, offset)": "(same(base, $rip) ? (symbolic(offset) ? 0 : refuse()) : base) + index * scale + simm32(offset)"
  "segmentbase(s)": "present(s) ? (same(s, $fs) ? threadpointer() : refuse()) : 0"

  "m8(b, s, i, o, g)": mem8[address(b, s, i, o, g)]
  "m16(b, s, i, o, g)": mem16[address(b, s, i, o, g)]
  "m32(b, s, i, o, g)": mem32[address(b, s, i, o, g)]
  "m64(b, s, i, o, g)": mem64[address(b, s, i, o, g)]
  "m80(b, s, i, o, g)": mem80[address(b, s, i, o, g)]
  "m128(b, s, i, o, g)": mem128[address(b, s, i, o, g)]
  "m256(b, s, i, o, g)": mem256[address(b, s, i, o, g)]
  "m512(b, s, i, o, g)": mem512[address(b, s, i, o, g)]
  "aligned128(b, s, i, o, g)": mem128[aligned(16, address(b, s, i, o, g))]
  "aligned256(b, s, i, o, g)": mem256[aligned(32, address(b, s, i, o, g))]
  "aligned512(b, s, i, o, g)": mem512[aligned(64, address(b, s, i, o, g))]
  "broadcast16(b, s, i, o, g)": repeat(m16(b, s, i, o, g), 32)
  "broadcast32(b, s, i, o, g)": repeat(m32(b, s, i, o, g), 16)
  "broadcast64(b, s, i, o, g)": repeat(m64(b, s, i, o, g), 8)

  # An access that is left out must not fault, so it goes to a word that is always there.
  "loadedif(c, p, otherwise)": "c ? mem(width(otherwise), c ? p : spare()) : otherwise"
  "storeif(c, p, x)": "mem(width(x), c ? p : spare()) = c ? x : 0"

  # Immediates, as the machine reads the bits that are encoded.
  "imm8(k)": zext(k, 8)
  "imm16(k)": zext(k, 16)
  "imm32(k)": zext(k, 32)
  "imm64(k)": zext(k, 64)
  "simm8(k)": "symbolic(k) ? refuse() : ashr(k << 56, 56)"
  "simm32(k)": "symbolic(k) ? k : ashr(k << 32, 32)"

  "ones(w)": zext(-1, w)
  "known(c, x)": "c ? x : undefined(width(x))"
  "andn(a, b)": ~a & b
  "rol(a, n)": a << (n & (width(a) - 1)) | a >> (-n & (width(a) - 1))
  "ror(a, n)": a >> (n & (width(a) - 1)) | a << (-n & (width(a) - 1))

  # A condition code. Its lowest bit negates it.
  "truth(c)": c[0]
  "holds(cc)": "ugt(cc, 15) ? refuse() : cc & 1 ? ~tested(cc >> 1) : tested(cc >> 1)"
  "tested(c)": >-
    c == 0 ? $of : c == 1 ? $cf : c == 2 ? $zf : c == 3 ? $cf | $zf :
    c == 4 ? $sf : c == 5 ? $pf : c == 6 ? $sf ^ $of : ($sf ^ $of) | $zf
  "flags(c, p, a, z, s, o)": $cf = c; $pf = p; $af = a; $zf = z; $sf = s; $of = o
  "parity(r)": ~popcount(r[7:0])[0]
  "resultflags(r)": $pf = parity(r); $zf = r == 0; $sf = msb(r)
  "logicflags(r)": resultflags(r); $cf = 0; $of = 0
  "addflags(a, b)": flags(ult(a + b, a), parity(a + b), (a ^ b ^ (a + b))[4], a + b == 0, msb(a + b), saddo(a, b))
  "subflags(a, b)": flags(ult(a, b), parity(a - b), (a ^ b ^ (a - b))[4], a == b, msb(a - b), ssubo(a, b))
  "floatflags(a, b)": flags(fcmp(12, a, b), fcmp(8, a, b), 0, fcmp(9, a, b), 0, 0)

  # A float that does not fit gives the least integer, or if unsigned the greatest.
  "tosigned(x, w)": "fcmp(4, x, half(w, width(x))) ? ftos(x, w) : zext(1, w) << (w - 1)"
  "tounsigned(x, w)": >-
    fcmp(2, x, stof(-1, width(x))) & fcmp(4, x, fadd(half(w, width(x)), half(w, width(x)))) ? ftou(x, w) : ones(w)
  "half(w, format)": utof(1 << (w - 1), format)
  "negated(x)": x ^ zext(1, width(x)) << (width(x) - 1)
  # To a whole number, with the modes in x86's order: nearest, down, up, toward zero.
  "rounded(x, mode)": "mode == 0 ? fround(x, 0) : mode == 1 ? fround(x, 2) : mode == 2 ? fround(x, 3) : fround(x, 1)"
