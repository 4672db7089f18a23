# The 64-bit TCE (OpenASIP) processor. It is tce.yaml with wider words, and one byte order.
#
# In an opcode, s is a word register, b a guard bit, a an immediate, and h, f and d a half,
# a float and a double. With float it has doubles too.
format: 1
name: tcele64
word: 64
endian: little
memory: 0x1000000
address-spaces: [{number: 1, last: 0xffff}]
layout: p:64:64-i64:64-i128:64-f128:64-v128:64-n64
features: {ld8: true, ld16: true, long-imm: true, shifts: false, rotate: false, mul: false, div: false, hwloop: false,
           float: false, half: false}

classes:
  r64iregs: &words [ires0, l4, fp, sp, kludge_register]
  r64dfpregs: {registers: *words, holds: double}
  fpregs: {registers: *words, holds: float}
  hfpregs: {registers: *words, holds: half}
  r1regs: [b0, b1]
  rareg: [ra]
  loopreg: [lc] # the count of the hardware loop
ranges:
  imm: {long-imm: -0x80000000..0xffffffff, default: -128..127}

calls: {arguments: [ires0], results: [ires0], saved: [fp], home-slots: true, link: ra}
stack: {pointer: sp, frame-pointer: fp, scratch: kludge_register}
assembly:
  constraints: {f: fpregs, d: r64dfpregs, s: r64iregs}
  files: {RF: [sp, ires0, fp, kludge_register, l4], BOOL: [b0, b1]}

instructions:
  - {name: "MOV64s{A}", for: {A a: [s r64iregs, a imm]}, operands: "d:r64iregs, a:{a}", does: d = a}
  - {name: MOVI1rr, operands: "d:r1regs, a:r1regs", does: d = a}
  - {name: MOVI1I64sb, operands: "d:r64iregs, a:r1regs", does: d = a}
  - {name: MOVI64I1bs, operands: "d:r1regs, a:r64iregs", does: d = a}

  - name: "{OP}64s{FORM}"
    for:
      OP value needs:
        - [ADD, a + b, ""]
        - [SUB, a - b, ""]
        - [AND, a & b, ""]
        - [IOR, a | b, ""]
        - [XOR, a ^ b, ""]
        - [SHL, a << b, shifts]
        - [SHR, "ashr(a, b)", shifts]
        - [SHRU, a >> b, shifts]
        - [ROTL, "rotl(a, b)", rotate]
        - [ROTR, "rotr(a, b)", rotate]
        - [MUL, a * b, mul]
        - [DIV, "sdiv(a, b)", div]
        - [DIVU, "udiv(a, b)", div]
        - [MOD, "srem(a, b)", div]
        - [MODU, "urem(a, b)", div]
      FORM a b: &sources [ss r64iregs r64iregs, sa r64iregs imm, as imm r64iregs]
    operands: d:r64iregs, a:{a}, b:{b}
    does: d = {value}
    needs: "{needs}"
  - {name: SHR1_64ss, operands: "d:r64iregs, a:r64iregs", does: "d = ashr(a, 1)"}
  - {name: SHRU1_64ss, operands: "d:r64iregs, a:r64iregs", does: d = a >> 1}
  - name: "{OP}64{D}{FORM}"
    for: {OP test: [EQ eq, GT sgt, GTU ugt], D d: [s r64iregs, b r1regs], FORM a b: *sources}
    operands: d:{d}, a:{a}, b:{b}
    does: d = {test}(a, b)

  # Memory. The offset is always 0.
  - name: "{OP}"
    for:
      OP class value needs:
        - [LD8ss, r64iregs, "sext8(mem8[b + k])", ld8]
        - [LDU8ss, r64iregs, "mem8[b + k]", ld8]
        - [LD16ss, r64iregs, "sext16(mem16[b + k])", ld16]
        - [LDU16ss, r64iregs, "mem16[b + k]", ld16]
        - [LD32ss, r64iregs, "sext32(mem32[b + k])", ""]
        - [LDU32ss, r64iregs, "mem32[b + k]", ""]
        - [LD64ss, r64iregs, "mem64[b + k]", ""]
        - [LD64bs, r1regs, "mem64[b + k]", ""]
        - [LD64RAs, rareg, "mem64[b + k]", ""]
    operands: d:{class}, b:r64iregs, k:0..0
    does: d = {value}
    needs: "{needs}"
  - name: "{OP}"
    for:
      OP class N: [ST8ss r64iregs 8, ST16ss r64iregs 16, ST32ss r64iregs 32, ST64ss r64iregs 64, ST64sb r1regs 64, ST64RAss rareg 64]
    operands: b:r64iregs, k:0..0, a:{class}
    does: mem{N}[b + k] = a

  # Floats. Words' instructions move, load and store them.
  - name: "{OP}{F}{f}{f}{f}"
    for:
      OP op: [ADD fadd, SUB fsub, MUL fmul, DIV fdiv]
      F f class needs: &floats [D d r64dfpregs float, F f fpregs float, H h hfpregs half]
    operands: d:{class}, a:{class}, b:{class}
    does: d = {op}(a, b)
    needs: "{needs}"
  - name: "{OP}{F}{f}{f}"
    for: {OP op: [ABS fabs, NEG fneg, SQRT fsqrt], F f class needs: *floats}
    operands: d:{class}, a:{class}
    does: d = {op}(a)
    needs: "{needs}"
  - name: "{OP}{F}{D}{f}{f}"
    for:
      OP test: [EQ foeq, NE fune, GT fogt, GE foge, LT folt, LE fole]
      D d: [s r64iregs, b r1regs]
      F f class needs: *floats
    operands: d:{d}, a:{class}, b:{class}
    does: d = {test}(a, b)
    needs: "{needs}"
  - name: CL{F}{U}{f}s
    for: {F f class needs: *floats, U op: [["", stof], U utof]}
    operands: d:{class}, a:r64iregs
    does: d = {op}(a)
    needs: "{needs}"
  - name: C{F}L{U}s{f}
    for: {F f class needs: *floats, U op: [["", ftos], U ftou]}
    operands: d:r64iregs, a:{class}
    does: d = {op}(a)
    needs: "{needs}"
  - name: "{OP}"
    for:
      OP d a needs: [CFDdf r64dfpregs fpregs float, CDFfd fpregs r64dfpregs float, CHFfh fpregs hfpregs half, CFHhf hfpregs fpregs half]
    operands: d:{d}, a:{a}
    does: d = fconvert(a)
    needs: "{needs}"

  - {name: TCEBR, operands: to:block, does: goto to}
  - {name: TCEBRIND, operands: to:r64iregs, does: goto to}
  - {name: TCEBRCOND, operands: "c:r1regs, to:block", does: if c goto to}
  - {name: TCEBRICOND, operands: "c:r1regs, to:block", does: if c == 0 goto to}
  - {name: CALL, operands: to:callee, does: call to}
  - {name: CALL_MEMss, operands: to:r64iregs, does: call to}
  - {name: RETL, does: return}

  # The length of the body is a placeholder until the moves are scheduled.
  - name: HWLOOP{N}a
    for: {N count: [s r64iregs, a imm]}
    operands: count:{count}, length:0..0
    does: $lc = count
    terminator: true
    needs: hwloop
  - {name: LJUMP, operands: to:block, does: "$lc = $lc - 1; if $lc != 1 goto to", needs: hwloop}
