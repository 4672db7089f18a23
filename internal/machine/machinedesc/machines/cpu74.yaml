# CPU74, as its LLVM backend of 2019 has it. The facts are from John-Lluch/CPU74.
#
# SP is in a class of its own, so no general instruction takes it. A name that ends in
# _core has a short immediate, and one that ends in _pfix has a prefix word and a full one.
format: 1
name: cpu74
word: 16
endian: little
layout: m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16

classes:
  gr16: [r0, r1, r2, r3, r4, r5, r6, r7]
  ssp: [sp]
  srclass: [sr]
reserved: [sr]
conditions: [eq, ne, uge, ult, sge, slt, ugt, sgt]
ranges:
  word: -32768..65535
  condition: 0..7

calls: {arguments: [r0, r1, r2, r3], results: [r0, r1, r2, r3], saved: [r4, r5, r6, r7]}
stack: {pointer: sp, frame-pointer: r7, open-call: CALLSQ_START, close-call: CALLSQ_END}

instructions:
  # Moves, which leave the flags alone.
  - name: "{OP}rr16"
    for: {OP value: [MOV a, ZEXT a&255, SEXT sext8(a), SWAP a<<8|a>>8, [SEXTW, "ashr(a, 15)"]]}
    operands: d:gr16, a:gr16
    does: d = {value}
  - {name: MOVrq16, operands: "d:ssp, a:gr16", does: d = a}
  - name: MOVkr16_{FORM}
    for: {FORM k size: [core -128..127 2, pfix word 4]}
    operands: d:gr16, k:{k}
    does: d = k
    size: "{size}"
  - name: "{OP}_{FORM}"
    for:
      OP d a short: [LEArkr16 gr16 gr16 0..31, LEAqr16 gr16 ssp 0..255, ADDkq16 ssp ssp=d -256..255]
      FORM k size: &forms [[core, "{short}", 2], pfix word 4]
    operands: d:{d}, a:{a}, k:{k}
    does: d = a + k
    size: "{size}"

  # Arithmetic. After a subtraction, the carry says that there was no borrow.
  - name: "{OP}rrr16"
    for:
      OP value flags:
        - &add [ADD, a + b, "sumflags(a, b, 0)"]
        - &sub [SUB, a - b, "compare(a, b)"]
        - &and [AND, a & b, "sumflags(a & b, 0, 0)"]
        - [OR, a | b, "sumflags(a | b, 0, 0)"]
        - [XOR, a ^ b, "sumflags(a ^ b, 0, 0)"]
        - [ADDC, a + b + $sr & 1, "sumflags(a, b, $sr & 1)"]
        - [SUBC, a + ~b + $sr & 1, "sumflags(a, ~b, $sr & 1)"]
    operands: d:gr16, a:gr16, b:gr16
    does: d = {value}; $sr = {flags}
  - name: "{OP}kr16_{FORM}"
    for: {OP value flags: [*add, *sub, *and], FORM k size: [core 0..255 2, pfix word 4]}
    operands: d:gr16, a:gr16=d, b:{k}
    does: d = {value}; $sr = {flags}
    size: "{size}"
  - {name: NEGrr16, operands: "d:gr16, a:gr16", does: "d = -a; $sr = compare(0, a)"}
  - {name: NOTrr16, operands: "d:gr16, a:gr16", does: "d = ~a; $sr = sumflags(~a, 0, 0)"}
  - name: "{OP}rr16"
    for: {OP value: [LSR a>>1, [ASR, "ashr(a, 1)"], LSRC a>>1|$sr<<15]}
    operands: d:gr16, a:gr16
    does: d = {value}; $sr = sumflags({value}, 0, 0) | a & 1

  # Comparisons. CMPC takes the upper words, and keeps the zero flag only if it was set.
  - {name: CMPrr16, operands: "a:gr16, b:gr16", does: "$sr = compare(a, b)"}
  - name: CMPkr16_{FORM}
    for: {FORM k size: [core -128..127 2, pfix word 4]}
    operands: a:gr16, k:{k}
    does: $sr = compare(a, k)
    size: "{size}"
  - {name: CMPCrr16, operands: "a:gr16, b:gr16", does: "$sr = sumflags(a, ~b, $sr & 1) & ($sr | ~2)"}
  - {name: SETCC, operands: "d:gr16, cc:condition", does: "d = holds($sr, cc)"}
  - {name: SELCC, operands: "d:gr16, a:gr16, b:gr16, cc:condition", does: "d = holds($sr, cc) ? a : b"}

  # Memory at a register or SP plus an offset, at an address, and at two registers.
  - name: "{OP}_{FORM}"
    for:
      OP base short value:
        - MOVmr16 gr16 0..31 mem16[b+k]
        - MOVmr8s gr16 0..31 sext8(mem8[b+k])
        - MOVmr8z gr16 0..31 mem8[b+k]
        - MOVqr16 ssp 0..255 mem16[b+k]
        - MOVqr8s ssp 0..255 sext8(mem8[b+k])
      FORM k size: *forms
    operands: d:gr16, b:{base}, k:{k}
    does: d = {value}
    size: "{size}"
  - name: MOVqr8z_{FORM}
    for: {FORM k size: [core 0..255 4, pfix word 6]}
    operands: d:gr16, b:ssp, k:{k}
    does: d = mem8[b + k]
    expands: ["MOVqr8s_{FORM} d, b, k", "ZEXTrr16 d, d"]
    size: "{size}"
  - name: MOVr{B}{N}_{FORM}
    for: {B base short: [m gr16 0..31, q ssp 0..255], N: [8, 16], FORM k size: *forms}
    operands: a:gr16, b:{base}, k:{k}
    does: mem{N}[b + k] = a
    size: "{size}"
  - name: "{OP}_{FORM}"
    for:
      OP effect: ["MOVar16 r=mem16[k]", "MOVsar8 r=sext8(mem8[k])", "MOVra16 mem16[k]=r", "MOVra8 mem8[k]=r"]
      FORM k size: [core 0..255 2, pfix word 4]
    operands: r:gr16, k:{k}
    does: "{effect}"
    size: "{size}"
  - name: "{OP}"
    for:
      OP effect:
        - MOVnr16 r=mem16[b+n]
        - MOVnr8s r=sext8(mem8[b+n])
        - MOVnr8z r=mem8[b+n]
        - MOVrn16 mem16[b+n]=r
        - MOVrn8 mem8[b+n]=r
    operands: r:gr16, b:gr16, n:gr16
    does: "{effect}"
  - {name: PUSH16r, operands: a:gr16, does: "mem16[$sp - 2] = a; $sp = $sp - 2"}
  - {name: POP16r, operands: d:gr16, does: "d = mem16[$sp]; $sp = $sp + 2"}

  # Control. Nothing here measures distances, so only the long branches are selected.
  - name: BRCC_{FORM}
    for: &branches {FORM size select: [core 2 false, pfix 4 true]}
    operands: to:block, cc:condition
    does: if holds($sr, cc) goto to
    size: "{size}"
    select: "{select}"
  - {name: "JMP_{FORM}", for: *branches, operands: to:block, does: goto to, size: "{size}", select: "{select}"}
  - {name: JMPreg, operands: to:gr16, does: goto to}
  - name: CALL{FORM}
    for: {FORM to size: [_core 0..2047 2, _pfix callee 4, reg gr16 2]}
    operands: to:{to}
    does: call to
    clobbers: [sr]
    size: "{size}"
  - {name: RET, does: return}
  - {name: RETI, does: return, select: false}
  - {name: NOP, does: ""}
