format: 1
name: toy
word: 32
endian: little
features: {mul: false}

classes:
  gpr: [a, b, c, d, fp, sp]
  link: [lr]
ranges:
  short: -2048..2047
  any: -0x80000000..0xffffffff

calls: {arguments: [a, b], results: [a], saved: [d, fp], link: lr}
stack: {pointer: sp, frame-pointer: fp}

instructions:
  - {name: LI, operands: "r:gpr, k:any", does: r = k}
  - name: "{OP}{FORM}"
    for:
      OP op: [ADD add, SUB sub, AND and, OR or, XOR xor, SHL shl, SHR lshr, SAR ashr, SLT slt, SLTU ult]
      FORM type: [r gpr, i short]
    operands: r:gpr, x:gpr, y:{type}
    does: r = {op}(x, y)
  - {name: MUL, operands: "r:gpr, x:gpr=r, y:gpr", does: r = x * y, needs: mul}

  - name: LOAD{NAME}
    for: &accesses {NAME class bits: [B gpr 8, H gpr 16, W gpr 32, L link 32]}
    operands: r:{class}, base:gpr, offset:short
    does: r = mem{bits}[base + offset]
  - name: STORE{NAME}
    for: *accesses
    operands: x:{class}, base:gpr, offset:short
    does: mem{bits}[base + offset] = x

  - {name: BNEZ, operands: "x:gpr, to:block", does: if x goto to}
  - {name: JUMP, operands: to:block, does: goto to}
  - {name: CALL, operands: to:callee, does: call to}
  - {name: CALLR, operands: to:gpr, does: call to}
  - {name: RET, does: return}
