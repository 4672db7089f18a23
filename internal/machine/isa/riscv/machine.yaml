# The facts of RISC-V, with 32 or 64 bits, and the words that the other files share.
meanings: 1
machine: riscv

stack: {pointer: x2, frame: x8, link: x1, outlined-link: x5, mask: csr_ilp32d_lp64d, thread: x4}
one-nan: true
zero: [x0, dummy_reg_pair_with_x0]

# An upper part keeps every bit above, for no linker holds addresses to 32 bits here.
# The program counter counts as 0. AUIPC is given the whole address, for its partner's sake.
relocations:
  riscv-call: x
  riscv-plt: x
  riscv-hi: upper(x)
  riscv-lo: lower(x)
  riscv-pcrel-hi: x
  riscv-got-hi: got(x)
  riscv-tls-got-hi: got(x - threadpointer())
  riscv-tls-gd-hi: x
  riscv-tlsdesc-hi: got(x - threadpointer())
  riscv-pcrel-lo: lower(partner(x))
  riscv-tlsdesc-load-lo: lower(partner(x))
  riscv-tlsdesc-add-lo: lower(partner(x))
  riscv-tlsdesc-call: 0
  riscv-tprel-hi: upper(x - threadpointer())
  riscv-tprel-lo: lower(x - threadpointer())
  riscv-tprel-add: 0

sets:
  size: {B: 8, H: 16, W: 32, D: 64}
  load:
    {B: {bits: 8, extend: sext}, H: {bits: 16, extend: sext}, W: {bits: 32, extend: sext}, D: {bits: 64, extend: sext},
     BU: {bits: 8, extend: zext}, HU: {bits: 16, extend: zext}, WU: {bits: 32, extend: zext}}
  relation: {EQ: 0, NE: 1, LT: 2, GE: 3, LTU: 4, GEU: 5}

define:
  "truth(c)": c != 0
  "upper(x)": ashr(x + 0x800, 12)
  "lower(x)": sext(x[11:0], word)
  "upperimmediate(k)": "symbolic(k) ? k << 12 : sext(zext(k << 12, 32), word)"
  "xlen(x)": sext(x, word)
  "low(x)": zext(x, 32)
  "related(cc, a, b)": >-
    cc == 0 ? a == b : cc == 1 ? a != b : cc == 2 ? slt(a, b) : cc == 3 ? sge(a, b) :
    cc == 4 ? ult(a, b) : cc == 5 ? uge(a, b) : refuse()
