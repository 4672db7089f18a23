# A 32-bit TCE (OpenASIP) processor, before its operations are split into bus moves.
# With no -mattr it is the minimal machine. The facts are from cpc/openasip.
#
# An opcode is an operation and a letter for each operand, the result first: r for a
# word register, b for a guard bit, f for a float, h for a half, v for a vector, and i for
# an immediate.
format: 1
name: tce
word: 32
endian: {tce: big, tcele: little}
memory: 0x1000000
address-spaces: [{number: 1, last: 0xffff}]
layout: p:32:32:32-i1:8:8-i8:8:32-i16:16:32-i32:32:32-i64:32:32-f32:32:32-f64:32:32-a0:0:32-n32
features: {ld8: true, ld16: true, long-imm: true, shifts: false, rotate: false, mul: false, div: false, hwloop: false,
           float: false, half: false, simd: false}

classes:
  r32iregs: &words [ires0, i4, fp, sp, kludge_register]
  fpregs: {registers: *words, holds: float}
  hfpregs: {registers: *words, holds: half}
  v4i8regs: {registers: *words, holds: 4 x i8}
  v2i16regs: {registers: *words, holds: 2 x i16}
  v4i32regs: {registers: [v0, v1, v2, v3], holds: 4 x i32}
  r1regs: [b0, b1]
  rareg: [ra]
  loopreg: [lc] # the count of the hardware loop
ranges:
  imm: {long-imm: -0x80000000..0xffffffff, default: -128..127}

calls: {arguments: [ires0], results: [ires0], saved: [fp], home-slots: true, link: ra}
stack: {pointer: sp, frame-pointer: fp, scratch: kludge_register}
assembly:
  constraints: {f: fpregs}
  files: {RF: [sp, ires0, fp, kludge_register, i4], BOOL: [b0, b1]}

instructions:
  - {name: "MOVI32r{A}", for: {A a: [r r32iregs, i imm]}, operands: "d:r32iregs, a:{a}", does: d = a}
  - {name: MOVI1rr, operands: "d:r1regs, a:r1regs", does: d = a}
  - {name: MOVI1I32rb, operands: "d:r32iregs, a:r1regs", does: d = a}
  - {name: MOVI32I1br, operands: "d:r1regs, a:r32iregs", does: d = a}

  - name: "{OP}r{FORM}"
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
      FORM a b: &sources [rr r32iregs r32iregs, ri r32iregs imm, ir imm r32iregs]
    operands: d:r32iregs, a:{a}, b:{b}
    does: d = {value}
    needs: "{needs}"
  - {name: SHR1_32rr, operands: "d:r32iregs, a:r32iregs", does: "d = ashr(a, 1)"}
  - {name: SHRU1_32rr, operands: "d:r32iregs, a:r32iregs", does: d = a >> 1}
  - name: "{OP}{D}{FORM}"
    for: {OP test: [EQ eq, GT sgt, GTU ugt], D d: [r r32iregs, b r1regs], FORM a b: *sources}
    operands: d:{d}, a:{a}, b:{b}
    does: d = {test}(a, b)

  # Memory. The names depend on the byte order, and the offset is always 0.
  - name: "{OP}"
    for:
      OP class value needs:
        - [LD8rr, r32iregs, "sext8(mem8[b + k])", little-endian ld8]
        - [LDU8rr, r32iregs, "mem8[b + k]", little-endian ld8]
        - [LD16rr, r32iregs, "sext16(mem16[b + k])", little-endian ld16]
        - [LDU16rr, r32iregs, "mem16[b + k]", little-endian ld16]
        - [LD32rr, r32iregs, "mem32[b + k]", little-endian]
        - [LD32br, r1regs, "mem32[b + k]", little-endian]
        - [LD32RAr, rareg, "mem32[b + k]", little-endian]
        - [LDQrr, r32iregs, "sext8(mem8[b + k])", big-endian ld8]
        - [LDQUrr, r32iregs, "mem8[b + k]", big-endian ld8]
        - [LDHrr, r32iregs, "sext16(mem16[b + k])", big-endian ld16]
        - [LDHUrr, r32iregs, "mem16[b + k]", big-endian ld16]
        - [LDWrr, r32iregs, "mem32[b + k]", big-endian]
        - [LDWbr, r1regs, "mem32[b + k]", big-endian]
        - [LDWRAr, rareg, "mem32[b + k]", big-endian]
    operands: d:{class}, b:r32iregs, k:0..0
    does: d = {value}
    needs: "{needs}"
  - name: "{OP}"
    for:
      OP class N order:
        - ST8rr r32iregs 8 little
        - ST16rr r32iregs 16 little
        - ST32rr r32iregs 32 little
        - ST32rb r1regs 32 little
        - ST32RArr rareg 32 little
        - STQrr r32iregs 8 big
        - STHrr r32iregs 16 big
        - STWrr r32iregs 32 big
        - STWrb r1regs 32 big
        - STWRArr rareg 32 big
    operands: b:r32iregs, k:0..0, a:{class}
    does: mem{N}[b + k] = a
    needs: "{order}-endian"

  # Floats. Words' instructions move, load and store them.
  - name: "{OP}{F}{f}{f}{f}"
    for:
      OP op: [ADD fadd, SUB fsub, MUL fmul, DIV fdiv]
      F f class needs: &floats [F f fpregs float, H h hfpregs half]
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
      D d: [r r32iregs, b r1regs]
      F f class needs: *floats
    operands: d:{d}, a:{class}, b:{class}
    does: d = {test}(a, b)
    needs: "{needs}"
  - name: "{OP}"
    for:
      OP op d a needs:
        - CIFfr stof fpregs r32iregs float
        - CIFUfr utof fpregs r32iregs float
        - CFIrf ftos r32iregs fpregs float
        - CFIUrf ftou r32iregs fpregs float
        - CIHhr stof hfpregs r32iregs half
        - CIHUhr utof hfpregs r32iregs half
        - CHIrh ftos r32iregs hfpregs half
        - CHIUrh ftou r32iregs hfpregs half
        - CHFfh fconvert fpregs hfpregs half
        - CFHhf fconvert hfpregs fpregs half
    operands: d:{d}, a:{a}
    does: d = {op}(a)
    needs: "{needs}"

  # Vectors. Those of one word are in the word registers too.
  - name: "{OP}{V}vvv"
    for:
      OP op: [ADD add, SUB sub, MUL mul, AND and, IOR or, XOR xor, SHL shl, SHR ashr, SHRU lshr, EQ eq, GT sgt, GTU ugt]
      V class: &vectors [8X4 v4i8regs, 16X2 v2i16regs, 32X4 v4i32regs]
    operands: d:{class}, a:{class}, b:{class}
    does: d = {op}(a, b)
    needs: simd
  - name: PACK{V}viiii # there are not four word registers to spare
    for: {V class: [8X4 v4i8regs, 32X4 v4i32regs]}
    operands: v:{class}, a:imm, b:imm, c:imm, d:imm
    does: v = pack(a, b, c, d)
    needs: simd
  - name: PACK16X2v{FORM}
    for: {FORM x: [rr r32iregs, ii imm]}
    operands: v:v2i16regs, a:{x}, b:{x}
    does: v = pack(a, b)
    needs: simd
  - name: VBCAST{V}v{A}
    for: {V class: *vectors, A a: [r r32iregs, i imm]}
    operands: d:{class}, a:{a}
    does: d = splat(a)
    needs: simd
  - {name: "EXTRACTELEM{V}rvi", for: {V class: *vectors}, operands: "d:r32iregs, a:{class}, i:0..3", does: "d = lane(a, i)", needs: simd}
  - {name: MOV32X4vv, operands: "d:v4i32regs, a:v4i32regs", does: d = a, needs: simd}
  - {name: LD32X4vr, operands: "d:v4i32regs, b:r32iregs, k:0..0", does: "d = mem128[b + k]", needs: simd}
  - {name: ST32X4rv, operands: "b:r32iregs, k:0..0, a:v4i32regs", does: "mem128[b + k] = a", needs: simd}

  - {name: TCEBR, operands: to:block, does: goto to}
  - {name: TCEBRIND, operands: to:r32iregs, does: goto to}
  - {name: TCEBRCOND, operands: "c:r1regs, to:block", does: if c goto to}
  - {name: TCEBRICOND, operands: "c:r1regs, to:block", does: if c == 0 goto to}
  - {name: CALL, operands: to:callee, does: call to}
  - {name: CALL_MEMrr, operands: to:r32iregs, does: call to}
  - {name: RETL, does: return}

  # The length of the body is a placeholder until the moves are scheduled.
  - name: HWLOOP{N}i
    for: {N count: [r r32iregs, i imm]}
    operands: count:{count}, length:0..0
    does: $lc = count
    terminator: true
    needs: hwloop
  - {name: LJUMP, operands: to:block, does: "$lc = $lc - 1; if $lc != 1 goto to", needs: hwloop}
