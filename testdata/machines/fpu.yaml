# A machine with registers of their own for floats, and branches but no set-on-condition.
format: 1
name: fpu
word: 32
endian: big
features: {double: false}

classes:
  gpr: [r0, r1, r2, r3, r4, r5, fp, sp]
  single: {registers: &floats [f0, f1, f2, f3], holds: float}
  double: {registers: *floats, holds: double}
ranges:
  any: -0x80000000..0xffffffff

calls: {arguments: [r0, r1, r2], results: [r0, r1], saved: [r4, r5, fp, f2, f3]}
stack: {pointer: sp, frame-pointer: fp}

instructions:
  - {name: LI, operands: "r:gpr, k:any", does: r = k}
  - name: "{OP}{FORM}"
    for:
      OP op: [ADD add, SUB sub, AND and, OR or, XOR xor, SHL shl, SHR lshr, SAR ashr, ROR rotr]
      FORM type: [r gpr, i -2048..2047]
    operands: r:gpr, x:gpr, y:{type}
    does: r = {op}(x, y)
  - name: LOAD{T}
    for: &accesses {T class bits needs: [[B, gpr, 8, ""], [H, gpr, 16, ""], [W, gpr, 32, ""], [S, single, 32, ""], D double 64 double]}
    operands: r:{class}, base:gpr, offset:-2048..2047
    does: r = mem{bits}[base + offset]
    needs: "{needs}"
  - name: STORE{T}
    for: *accesses
    operands: x:{class}, base:gpr, offset:-2048..2047
    does: mem{bits}[base + offset] = x
    needs: "{needs}"

  - name: F{OP}{T}
    for:
      OP value: [MOV x, ABS fabs(x), SQRT fsqrt(x)]
      T class needs: &widths [[S, single, ""], D double double]
    operands: r:{class}, x:{class}
    does: r = {value}
    needs: "{needs}"
  - name: F{OP}{T}
    for: {OP op: [ADD fadd, SUB fsub, MUL fmul, DIV fdiv], T class needs: *widths}
    operands: r:{class}, x:{class}, y:{class}
    does: r = {op}(x, y)
    needs: "{needs}"
  - name: F{OP}{T}
    for: {OP test: [EQ foeq, LT folt, LE fole], T class needs: *widths}
    operands: r:gpr, x:{class}, y:{class}
    does: r = {test}(x, y)
    needs: "{needs}"
  - {name: "FROMINT{T}", for: {T class needs: *widths}, operands: "r:{class}, x:gpr", does: r = stof(x), needs: "{needs}"}
  - {name: "TOINT{T}", for: {T class needs: *widths}, operands: "r:gpr, x:{class}", does: r = ftos(x), needs: "{needs}"}
  - {name: WIDEN, operands: "r:double, x:single", does: r = fconvert(x), needs: double}
  - {name: NARROW, operands: "r:single, x:double", does: r = fconvert(x), needs: double}
  - {name: FROMBITS, operands: "r:single, x:gpr", does: r = x}
  - {name: TOBITS, operands: "r:gpr, x:single", does: r = x}

  - name: B{OP}
    for: {OP test: [EQ eq, NE ne, LT slt, GE sge, LTU ult, GEU uge]}
    operands: x:gpr, y:gpr, to:block
    does: if {test}(x, y) goto to
  - {name: JUMP, operands: to:block, does: goto to}
  - {name: CALL, operands: to:callee, does: call to}
  - {name: CALLR, operands: to:gpr, does: call to}
  - {name: RET, does: return}
