# Generic opcodes that branch or reach memory. There is one thread, so all is atomic.
meanings: 1
machine: generic

sets:
  update:
    {XCHG: overwrite, ADD: add, SUB: sub, AND: and, NAND: nand, OR: or, XOR: xor, MIN: smin, MAX: smax, UMIN: umin, UMAX: umax,
     UINC_WRAP: countup, UDEC_WRAP: countdown, USUB_COND: lessifable, USUB_SAT: lessorzero}
  floatupdate: {FADD: fadd, FSUB: fsub, FMIN: fminnum, FMAX: fmaxnum, FMINIMUM: fminimum, FMAXIMUM: fmaximum}

define:
  "atom(w, p)": mem(w, aligned(w >> 3, p))
  "overwrite(old, v)": v
  "nand(a, b)": ~(a & b)
  "countup(old, v)": "uge(old, v) ? 0 : old + 1"
  "countdown(old, v)": "(old == 0) | ugt(old, v) ? v : old - 1"
  "lessifable(old, v)": "uge(old, v) ? old - v : old"
  "lessorzero(old, v)": "uge(old, v) ? old - v : 0"
  "swapif(d, p, expected, v)": |
    let old = atom(accessed, p)
    d = anyext(old, width(d))
    if old == zext(expected, accessed) atom(accessed, p) = v

instructions:
  "G_BR{|INDIRECT} to": goto to
  "G_BRCOND c, to": if truth(c) goto to
  "G_{TRAP|DEBUGTRAP|UBSANTRAP} ...": trap
  "ARITH_FENCE d, a": d = a
  "G_{PREFETCH|INVOKE_REGION_START} ...": ""
  "G_FENCE ...": fence()

  "G_ATOMICRMW_{op:update} d, p, v": |
    let old = atom(accessed, p)
    d = anyext(old, width(d)); atom(accessed, p) = {op}(old, zext(v, accessed))
  "G_ATOMICRMW_{op:floatupdate} d, p, v": |
    let old = atom(width(v), p); let w = lanewidth(v)
    d = old; atom(width(v), p) = lanes(lanecount(v), i, {op}(lane(old, w, i), lane(v, w, i)))
  "G_ATOMIC_CMPXCHG d, p, expected, v": swapif(d, p, expected, v)
  "G_ATOMIC_CMPXCHG_WITH_SUCCESS d, swapped, p, expected, v": |
    swapif(d, p, expected, v)
    swapped = atom(accessed, p) == zext(expected, accessed)

  "G_INDEXED_{extend:LOAD=anyext|SEXTLOAD=sext|ZEXTLOAD=zext} d, next, p, step, before": |
    let moved = p + sext(step, width(p))
    next = moved; d = {extend}(mem(accessed, before ? moved : p), width(d))
  "G_INDEXED_STORE next, v, p, step, before": |
    let moved = p + sext(step, width(p))
    next = moved; mem(accessed, before ? moved : p) = v

  "llvm.thread.pointer d": d = threadpointer()
  "llvm.threadlocal.address d, p": d = p
