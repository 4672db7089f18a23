# A 16-bit machine with two-address arithmetic and flags. Its floats are wider than a word,
# and no instruction moves them to or from words.
format: 1
name: tiny
word: 16
endian: little
classes:
  gpr: [a, b, c, d, e, fp, sp]
  flags: [sr]
  acc: {registers: [f0, f1, f2], holds: float}
  dbl: {registers: [d0, d1], holds: double}
conditions: [eq, ne, ult, uge, slt, sge]
ranges: {any: -32768..65535}
calls: {arguments: [a, b], results: [a, b], saved: [e, fp, f2]}
stack: {pointer: sp, frame-pointer: fp}
instructions:
  - {name: LI, operands: "r:gpr, k:any", does: r = k}
  - {name: LEA, operands: "r:gpr, x:gpr, k:any", does: r = x + k}
  - name: "{OP}"
    for: {OP op: [ADD add, SUB sub, AND and, OR or, XOR xor, SHL shl, SHR lshr, SAR ashr]}
    operands: r:gpr, x:gpr=r, y:gpr
    does: r = {op}(x, y); $sr = sumflags({op}(x, y), 0, 0)
  - {name: CMP, operands: "x:gpr, y:gpr", does: "$sr = compare(x, y)"}
  - {name: BCC, operands: "to:block, cc:0..5", does: "if holds($sr, cc) goto to"}
  - name: LD{N}
    for: &m {N class: [8 gpr, 16 gpr, 32 acc, 64 dbl]}
    operands: r:{class}, x:gpr, k:any
    does: r = mem{N}[x + k]
  - name: ST{N}
    for: *m
    operands: r:{class}, x:gpr, k:any
    does: mem{N}[x + k] = r
  - {name: "FMOV{T}", for: &t {T c: [S acc, D dbl]}, operands: "r:{c}, x:{c}", does: r = x}
  - name: F{OP}{T}
    for: {OP op: [ADD fadd, SUB fsub, MUL fmul], T c: [S acc, D dbl]}
    operands: r:{c}, x:{c}=r, y:{c}
    does: r = {op}(x, y)
  - {name: FMAC, operands: "r:acc, z:acc=r, x:acc, y:acc", does: "r = fma(x, y, z)"}
  - {name: FGT, operands: "r:gpr, x:acc, y:acc", does: "r = fogt(x, y)"}
  - {name: FLOAT, operands: "r:acc, x:gpr", does: r = stof(x)}
  - {name: FIX, operands: "r:gpr, x:acc", does: r = ftos(x)}
  - {name: JUMP, operands: to:block, does: goto to}
  - {name: CALL, operands: to:callee, does: call to, clobbers: [sr]}
  - {name: CALLR, operands: to:gpr, does: call to, clobbers: [sr]}
  - {name: RET, does: return}
