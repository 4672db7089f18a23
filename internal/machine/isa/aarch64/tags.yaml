# Memory tagging, as on a processor that has it switched off: every tag is 0, and none is checked.
meanings: 1
machine: aarch64

sets:
  granules: {STG: 0, ST2G: 0, STZG: 128, STZ2G: 256}

define:
  "untagged(p)": p & ~(15 << 56)
  "wipe(p, bits)": if bits != 0 { mem(bits, aligned(16, p)) = 0 }

instructions:
  "IRG{|stack} d, p, _": d = untagged(p)
  "{op:ADD=+|SUB=-}G d, p, k, _": d = untagged(p {op} 16 * k)
  "TAGPstack d, p, k, _, _": d = untagged(p + 16 * k)
  "LDG d, p, _, _": d = untagged(p)
  "GMI d, p, excluded": d = excluded | zext(1, 64) << p[59:56]
  "SUBP d, a, b": d = sext(a[55:0], 64) - sext(b[55:0], 64)
  "SUBPS d, a, b": let x = sext(a[55:0], 64); let y = sext(b[55:0], 64); d = x - y; subflags(x, y)

  "{bits:granules}i _, p, k": wipe(p + 16 * k, {bits})
  "{bits:granules}{at:Pre=p + 16 * k|Post=p}Index next, _, p, k": next = p + 16 * k; wipe({at}, {bits})
  "STGPi a, b, p, k": storepair(a, b, aligned(16, p + 16 * k), 64)
  "STGP{at:pre=p + 16 * k|post=p} next, a, b, p, k": next = p + 16 * k; storepair(a, b, aligned(16, {at}), 64)
  "STGloop _, _, _, _": ""
  "STZGloop _, _, size, p": fillbytes(p, 0, size)
  "STGloop_wback _, next, size, p": next = p + size
  "STZGloop_wback _, next, size, p": fillbytes(p, 0, size); next = p + size
