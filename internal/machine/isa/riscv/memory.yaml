# Loads, stores, atomics and Zcmp. There is one thread, so a reservation always holds.
meanings: 1
machine: riscv

sets:
  ordering: {"": earlier, _AQ: earlier, _RL: earlier, _AQRL: 0, _AQ_RL: 1}
  amo: {SWAP: overwrite, ADD: add, AND: and, OR: or, XOR: xor, MIN: smin, MAX: smax, MINU: umin, MAXU: umax}
  loop:
    {Swap: overwrite, LoadAdd: add, LoadSub: sub, LoadAnd: and, LoadOr: or, LoadXor: xor, LoadNand: nand,
     LoadMin: smin, LoadMax: smax, LoadUMin: umin, LoadUMax: umax}

define:
  # LLVM 22 put the address of an atomic after its value, and respelled _AQ_RL.
  earlier: knows(LR_W_AQ_RL) | knows(AMOADD_W_AQ_RL)
  "address(early, a, b)": "early ? a : b"
  "datum(early, a, b)": "early ? b : a"
  "exchange(d, w, p, expected, v)": let old = atom(w, p); d = sext(old, width(d)); if old == expected atom(w, p) = v

  # The masked forms change some bytes of an aligned word, whose other bytes need not be defined.
  "merged(old, v, mask)": old & ~mask | v & mask
  "maskedupdate(d, p, old, v, mask)": d = xlen(old); atom(32, p) = merged(old, v, mask)
  "signedfield(old, mask, n)": sra(sll(xlen(old) & mask, n), n)
  "maskedexchange(d, p, expected, v, mask)": >-
    let old = atom(32, p); maskedupdate(d, p, old, xlen(old) & mask == expected ? low(v) : old, mask)

  # A list of Zcmp is the first n of $x1, $x8, $x9 and $x18 to $x27, with the last highest in memory.
  "listed(list)": "list == 15 ? 13 : list - 3"
  "framesize(list, more)": ((listed(list) * (word >> 3) + 15) & -16) + more
  "transfer(r, i, n, top, saves)": |
    if ult(i, n) {
      if saves mem(word, top - (n - i) * (word >> 3)) = r
      else r = mem(word, top - (n - i) * (word >> 3))
    }
  "transferall(n, top, saves)": |
    transfer($x1, 0, n, top, saves); transfer($x8, 1, n, top, saves); transfer($x9, 2, n, top, saves)
    transfer($x18, 3, n, top, saves); transfer($x19, 4, n, top, saves); transfer($x20, 5, n, top, saves)
    transfer($x21, 6, n, top, saves); transfer($x22, 7, n, top, saves); transfer($x23, 8, n, top, saves)
    transfer($x24, 9, n, top, saves); transfer($x25, 10, n, top, saves); transfer($x26, 11, n, top, saves)
    transfer($x27, 12, n, top, saves)
  "popall(list, more)": let top = $x2 + framesize(list, more); transferall(listed(list), top, 0); $x2 = top

instructions:
  "{|C_}L{x:load}{|SP} d, p, k": d = {x.extend}(mem{x.bits}[p + k], word)
  "{|C_}S{w:size}{|SP} v, p, k": mem{w}[p + k] = v
  "{|C_}FL{w:H=16|W=32|D=64|Q=128}{|SP} d, p, k": d = mem{w}[p + k]
  "{|C_}FS{w:H=16|W=32|D=64|Q=128}{|SP} v, p, k": mem{w}[p + k] = v
  "{|C_}L{w:size}{|SP}_{INX|RV32} d, p, k": d = mem{w}[p + k]
  "{|C_}S{w:size}{|SP}_{INX|RV32} v, p, k": mem{w}[p + k] = v
  "PseudoRV32ZdinxLD d, p, k": d = mem64[p + k]
  "PseudoRV32ZdinxSD v, p, k": mem64[p + k] = v
  "PseudoLD_RV32_OPT d, e, p, k": d = mem32[p + k]; e = mem32[p + k + 4]
  "PseudoSD_RV32_OPT u, v, p, k": mem32[p + k] = u; mem32[p + k + 4] = v
  # Both sides of a choice are evaluated, so a load that is skipped reads where that is harmless.
  "PseudoCCL{x:load} d, a, b, cc, old, p, k": |
    let taken = related(cc, a, b)
    d = taken ? {x.extend}(mem{x.bits}[taken ? p + k : spare()], word) : old

  "{LR_|L}{w:size}{ordering} d, p": d = xlen(atom({w}, p))
  "S{w:size}{o:ordering} a, b": atom({w}, address({o}, a, b)) = datum({o}, a, b)
  "SC_{w:size}{o:ordering} d, a, b": d = 0; atom({w}, address({o}, a, b)) = datum({o}, a, b)
  "AMO{op:amo}_{w:size}{o:ordering} d, a, b": |
    let old = atom({w}, address({o}, a, b))
    d = xlen(old); atom({w}, address({o}, a, b)) = {op}(old, zext(datum({o}, a, b), {w}))
  "AMOCAS_{w:B=8|H=16|W=32|D_RV32=64|D_RV64=64|Q=128}{o:ordering} d, expected, a, b":
    exchange(d, {w}, address({o}, a, b), zext(expected, {w}), datum({o}, a, b))

  # These compare whole registers, so v must have been extended.
  "PseudoAtomic{op:loop}{w:32|64} d, _, p, v, _": let old = xlen(atom({w}, p)); d = old; atom({w}, p) = {op}(old, v)
  "PseudoCmpXchg{w:32|64} d, _, p, expected, v, _": >-
    let old = xlen(atom({w}, p)); d = old; if old == expected atom({w}, p) = v
  "PseudoMaskedAtomic{op:Swap=overwrite|LoadAdd=add|LoadSub=sub|LoadNand=nand}32 d, _, p, v, mask, _": &masked
    let old = atom(32, p); maskedupdate(d, p, old, {op}(old & mask, v), mask)
  "PseudoMaskedAtomicLoad{op:Min=smin|Max=smax}32 d, _, _, p, v, mask, n, _": &signed
    let old = atom(32, p); maskedupdate(d, p, old, {op}(signedfield(old, mask, n), v), mask)
  "PseudoMaskedAtomicLoad{op:UMin=umin|UMax=umax}32 d, _, _, p, v, mask, _": &unsigned
    let old = atom(32, p); maskedupdate(d, p, old, {op}(xlen(old) & mask, v), mask)
  "PseudoMaskedCmpXchg32 d, _, p, expected, v, mask, _": maskedexchange(d, p, expected, v, mask)
  "llvm.riscv.masked.atomicrmw.{op:xchg=overwrite|add=add|sub=sub|nand=nand}{|.i32|.i64} d, p, v, mask, _": *masked
  "llvm.riscv.masked.atomicrmw.{op:min=smin|max=smax}{|.i32|.i64} d, p, v, mask, n, _": *signed
  "llvm.riscv.masked.atomicrmw.{op:umin|umax}{|.i32|.i64} d, p, v, mask, _": *unsigned
  "llvm.riscv.masked.cmpxchg{|.i32|.i64} d, p, expected, v, mask, _": maskedexchange(d, p, expected, v, mask)

  "CM_PUSH list, more": transferall(listed(list), $x2, 1); $x2 = $x2 - framesize(list, more)
  "CM_POP list, more": popall(list, more)
  "CM_POPRET list, more": popall(list, more); return
  "CM_POPRETZ list, more": popall(list, more); $x10 = 0; return
  "CM_MVA01S a, b": $x10 = a; $x11 = b
  "CM_MVSA01 d, e": d = $x10; e = $x11
