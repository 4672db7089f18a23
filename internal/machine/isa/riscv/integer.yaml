# I, M, the B and scalar K extensions, Zicond, and their compressed and predicated forms.
meanings: 1
machine: riscv

sets:
  binary:
    {ADD: add, SUB: sub, AND: and, OR: or, XOR: xor, SLT: slt, SLTU: ult, SLL: sll, SRL: srl, SRA: sra,
     MUL: mul, MULH: smulh, MULHU: umulh, MULHSU: mulhsu, DIV: quotient, DIVU: uquotient, REM: remainder, REMU: uremainder,
     ANDN: andn, ORN: orn, XNOR: xnor, MIN: smin, MAX: smax, MINU: umin, MAXU: umax, ROL: rol, ROR: ror,
     BCLR: bclr, BSET: bset, BINV: binv, BEXT: bext, PACK: pack}
  immediate:
    {ADDI: add, ANDI: and, ORI: or, XORI: xor, SLTI: slt, SLTIU: ult, SLLI: shl, SRLI: lshr, SRAI: ashr, RORI: ror,
     BCLRI: bclr, BSETI: bset, BINVI: binv, BEXTI: bext}
  unary: {CLZ: clz, CTZ: ctz, CPOP: popcount}
  extension:
    {SEXT_B: {bits: 8, extend: sext}, SEXT_H: {bits: 16, extend: sext},
     ZEXT_B: {bits: 8, extend: zext}, ZEXT_H: {bits: 16, extend: zext}, ZEXT_W: {bits: 32, extend: zext}}

define:
  "place(a, n)": n & (width(a) - 1)
  "sll(a, n)": a << place(a, n)
  "srl(a, n)": a >> place(a, n)
  "sra(a, n)": ashr(a, place(a, n))
  "rol(a, n)": sll(a, n) | srl(a, -n)
  "ror(a, n)": srl(a, n) | sll(a, -n)
  "andn(a, b)": a & ~b
  "orn(a, b)": a | ~b
  "xnor(a, b)": ~(a ^ b)
  "bclr(a, n)": a & ~sll(zext(1, word), n)
  "bset(a, n)": a | sll(zext(1, word), n)
  "binv(a, n)": a ^ sll(zext(1, word), n)
  "bext(a, n)": srl(a, n) & 1
  "pack(a, b)": concat(zext(b, width(a) >> 1), zext(a, width(a) >> 1))
  "mulhsu(a, b)": umulh(a, b) - (b & ashr(a, word))
  # Dividing by 0 does not trap.
  "divisor(b)": "b == 0 ? 1 : b"
  "quotient(a, b)": "b == 0 ? -1 : sdiv(a, divisor(b))"
  "uquotient(a, b)": "b == 0 ? -1 : udiv(a, divisor(b))"
  "remainder(a, b)": "b == 0 ? a : srem(a, divisor(b))"
  "uremainder(a, b)": "b == 0 ? a : urem(a, divisor(b))"

  "clmul(a, b)": "fold(word, i, r, zext(0, word), b[i] ? r ^ a << i : r)"
  "clmulh(a, b)": "fold(word, i, r, zext(0, word), b[i] ? r ^ a >> (word - i) : r)"
  "clmulr(a, b)": "fold(word, i, r, zext(0, word), b[i] ? r ^ a >> (word - 1 - i) : r)"
  "orcb(a)": lanes(word >> 3, i, sext(lane(a, 8, i) != 0, 8))
  "brev8(a)": bswap(bitreverse(a))
  "zip(a)": lanes(32, i, a[(i >> 1) + (i & 1) * 16])
  "unzip(a)": lanes(32, i, a[(i & 15) * 2 + (i >> 4)])
  "xperm(a, b, w)": lanes(udiv(word, w), i, lane(a, w, lane(b, w, i)))
  "sigma(a, i, j, k)": ror(a, i) ^ ror(a, j) ^ a >> k
  "rotations(a, i, j, k)": ror(a, i) ^ ror(a, j) ^ ror(a, k)

instructions:
  "{|C_}{op:binary} d, a, b": d = {op}(a, b)
  "{|C_}{op:immediate} d, a, k": d = {op}(a, k)
  "{op:unary} d, a": d = {op}(a)
  "{|C_|G_}{op:binary}W d, a, b": d = xlen({op}(low(a), low(b)))
  "{|C_}{op:immediate}W d, a, k": d = xlen({op}(low(a), k))
  "{|G_}{op:unary}W d, a": d = xlen({op}(low(a)))
  "{C_ADDI16SP|C_ADDI4SPN|PseudoC_ADDI_NOP} d, a, k": d = a + k
  "LUI d, k": d = upperimmediate(k)
  "C_LUI d, k": d = sext(zext(k << 12, 18), word)
  "{C_LI|C_MV|PseudoLI|PseudoMovImm} d, a": d = a
  "C_NOT d, a": d = ~a
  "{|C_|Pseudo}{x:extension}{|_RV32|_RV64} d, a": d = {x.extend}(a[{x.bits} - 1:0], word)

  "SH{n:1|2|3}ADD d, a, b": d = (a << {n}) + b
  "{n:ADD=0|SH1ADD=1|SH2ADD=2|SH3ADD=3}_UW d, a, b": d = (zext(low(a), 64) << {n}) + b
  "SLLI_UW d, a, n": d = zext(low(a), 64) << n
  "{op:ORC_B=orcb|REV8_RV32=bswap|REV8_RV64=bswap|BREV8=brev8|ZIP_RV32=zip|UNZIP_RV32=unzip} d, a": d = {op}(a)
  "llvm.riscv.{op:orc.b=orcb|brev8=brev8|zip=zip|unzip=unzip} d, a": d = {op}(a)
  "{op:CLMUL=clmul|CLMULH=clmulh|CLMULR=clmulr} d, a, b": d = {op}(a, b)
  "PACKH d, a, b": d = concat(b[7:0], a[7:0])
  "XPERM{w:4|8} d, a, b": d = xperm(a, b, {w})
  "SHA256SIG0 d, a": d = xlen(sigma(low(a), 7, 18, 3))
  "SHA256SIG1 d, a": d = xlen(sigma(low(a), 17, 19, 10))
  "SHA256SUM0 d, a": d = xlen(rotations(low(a), 2, 13, 22))
  "SHA256SUM1 d, a": d = xlen(rotations(low(a), 6, 11, 25))
  "SHA512SIG0 d, a": d = sigma(a, 1, 8, 7)
  "SHA512SIG1 d, a": d = sigma(a, 19, 61, 6)
  "SHA512SUM0 d, a": d = rotations(a, 28, 34, 39)
  "SHA512SUM1 d, a": d = rotations(a, 14, 18, 41)
  "SHA512SUM0R d, a, b": d = rotations(concat(b, a), 28, 34, 39)
  "SHA512SUM1R d, a, b": d = rotations(concat(b, a), 14, 18, 41)
  "SHA512SIG{n:0=1, 8, 7|1=19, 61, 6}L d, a, b": d = sigma(concat(b, a), {n})
  "SHA512SIG{n:0=1, 8, 7|1=19, 61, 6}H d, a, b": d = sigma(concat(a, b), {n}) >> 32
  "SM3P0 d, a": d = xlen(rotations(low(a), 0, 23, 15))
  "SM3P1 d, a": d = xlen(rotations(low(a), 0, 17, 9))

  "{CZERO_EQZ|VT_MASKC} d, a, c": "d = c == 0 ? 0 : a"
  "{CZERO_NEZ|VT_MASKCN} d, a, c": "d = c == 0 ? a : 0"
  "Select_{GPR|FPR16|FPR32|FPR64}{|INX|IN32X}_Using_CC_GPR d, x, y, cc, a, b": "d = related(cc, x, y) ? a : b"
  "PseudoCCMOVGPR{|NoX0} d, x, y, cc, old, a": "d = related(cc, x, y) ? a : old"
  "PseudoCCLUI d, x, y, cc, old, k": "d = related(cc, x, y) ? upperimmediate(k) : old"
  "PseudoCC{op:binary} d, x, y, cc, old, a, b": "d = related(cc, x, y) ? {op}(a, b) : old"
  "PseudoCC{op:immediate} d, x, y, cc, old, a, k": "d = related(cc, x, y) ? {op}(a, k) : old"
  "PseudoCC{op:binary}W d, x, y, cc, old, a, b": "d = related(cc, x, y) ? xlen({op}(low(a), low(b))) : old"
  "PseudoCC{op:immediate}W d, x, y, cc, old, a, k": "d = related(cc, x, y) ? xlen({op}(low(a), k)) : old"
