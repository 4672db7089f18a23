# A machine with two further memories. Its short immediates reach all of only one.
format: 1
name: harvard
word: 16
endian: little
features: {long-imm: false}
address-spaces: [{number: 1, last: 0xff}, {number: 2, last: 0xffff}]

classes:
  gpr: [a, b, c, sp]
ranges:
  short: -256..255
  near: {long-imm: -0x8000..0xffff, default: -256..255}

calls: {arguments: [a], results: [a]}
stack: {pointer: sp}

instructions:
  - {name: LI, operands: "r:gpr, k:near", does: r = k}
  - {name: MOV, operands: "r:gpr, x:gpr", does: r = x}
  - {name: "ADD{FORM}", for: {FORM type: [r gpr, i short]}, operands: "r:gpr, x:gpr, y:{type}", does: r = x + y}
  - {name: LOAD, operands: "r:gpr, base:gpr, offset:short", does: "r = mem16[base + offset]"}
  - {name: STORE, operands: "x:gpr, base:gpr, offset:short", does: "mem16[base + offset] = x"}
  - {name: RET, does: return}
