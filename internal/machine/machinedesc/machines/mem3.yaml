# A three-address machine on which any operand may be a register, an immediate or memory.
#
# Arithmetic has an opcode for each combination, named for its sources and then its
# result: ADD32_MEM_REG_REG adds a register to a word in memory, into a register.
# The logical operations have one opcode each. There every operand takes two places,
# a base and an offset for memory, or else the register or immediate and $noreg.
format: 1
name: mem3
word: 32
endian: little
cheap-memory: true

classes:
  gpr: [r0, r1, r2, r3, r4, r5, r6, r7, fp, sp]
ranges:
  imm: -0x80000000..0xffffffff
address: {base: gpr, offset: imm}

calls: {arguments: [r0, r1, r2, r3], results: [r0, r1], saved: [r4, r5, r6, r7, fp]}
stack: {pointer: sp, frame-pointer: fp}

instructions:
  - name: MOV32_{A}_{D}
    for: {A a: &sources [REG gpr, IMM imm, MEM mem], D d: &results [REG gpr, MEM mem]}
    operands: d:{d}, a:{a}
    does: d = a

  - name: "{OP}32_{A}_{B}_{D}"
    for:
      OP op: [ADD add, SUB sub, MUL mul, DIVS sdiv, DIVU udiv, REMS srem, REMU urem,
              SHL shl, SHRS ashr, SHRU lshr, SEQ eq, SNE ne, SLTS slt, SLTU ult]
      A a: *sources
      B b: *sources
      D d: *results
    operands: d:{d}, a:{a}, b:{b}
    does: d = {op}(a, b)

  - name: "{OP}32"
    for: {OP op: [AND and, OR or, XOR xor]}
    operands: d:gpr|mem, a:gpr|imm|mem, b:gpr|imm|mem
    does: d = {op}(a, b)

  - {name: "LOADU{N}", for: &narrow {N: [8, 16]}, operands: "d:gpr, b:gpr, k:imm", does: "d = mem{N}[b + k]"}
  - {name: "LOADS{N}", for: *narrow, operands: "d:gpr, b:gpr, k:imm", does: "d = sext{N}(mem{N}[b + k])"}
  - {name: "STORE{N}", for: *narrow, operands: "b:gpr, k:imm, a:gpr", does: "mem{N}[b + k] = a"}

  - name: B{OP}32_{A}_{B}
    for: {OP test: [EQ eq, NE ne, LTS slt, LES sle, LTU ult, LEU ule], A a: *sources, B b: *sources}
    operands: a:{a}, b:{b}, to:block
    does: if {test}(a, b) goto to
  - {name: JUMP, operands: to:block, does: goto to}
  - {name: JUMP_REG, operands: to:gpr, does: goto to}
  - {name: CALL, operands: to:callee, does: call to}
  - {name: CALL_REG, operands: to:gpr, does: call to}
  - {name: RET, does: return}
