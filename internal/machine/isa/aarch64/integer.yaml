# Integer instructions on the general registers.
meanings: 1
machine: aarch64

sets:
  arithmetic: {ADD: {does: plus, flags: addflags}, SUB: {does: minus, flags: subflags}}
  logical: {AND: and, BIC: bic, ORR: orr, ORN: orn, EOR: eor, EON: eon}
  extreme: {SMAX: smax, SMIN: smin, UMAX: umax, UMIN: umin}

define:
  "addflags(a, b)": flags(msb(a + b), a + b == 0, ult(a + b, a), saddo(a, b))
  "subflags(a, b)": flags(msb(a - b), a == b, uge(a, b), ssubo(a, b))
  "logicflags(r)": flags(msb(r), r == 0, 0, 0)
  "carrying(d, a, b)": |
    let r = a + b + $cf
    d = r
    flags(msb(r), r == 0, $cf ? ule(r, a) : ult(r, a), msb((a ^ r) & (b ^ r)))

  # The second operand. Each k is as LLVM packs it: the kind above the amount.
  "immediate(k, shift)": "symbolic(k) ? k : k << (shift & 63)"
  "shifted(x, k)": >-
    k == 0 ? x : k >> 6 == 0 ? x << k : k >> 6 == 1 ? x >> (k & 63) :
    k >> 6 == 2 ? ashr(x, k & 63) : ror(x, k & 63)
  "extended(x, k, w)": "(k & 32 ? sext(extendee(x, k), w) : zext(extendee(x, k), w)) << (k & 7)"
  "extendee(x, k)": zext(x, 8 << (k >> 3 & 3))
  # N:immr:imms is a run of imms + 1 ones, rotated by immr in an element of e bits that is repeated.
  "bitmask(k, w)": zext(runs(k, 1 << (63 - clz(k >> 6 & 64 | ~k & 63))), w)
  "runs(k, e)": repeat(ror(zext((2 << (k & (e - 1))) - 1, e), k >> 6 & (e - 1)), udiv(64, e))

  "crc(sum, x, polynomial)": >-
    fold(width(x), i, r, sum, r >> 1 ^ (r[0] ^ x[i] ? zext(polynomial, 32) : 0))

instructions:
  "{op:arithmetic}{w:gpr}rr d, a, b": d = {op.does}(a, b)
  "{op:arithmetic}{w:gpr}ri d, a, b:immediate": d = {op.does}(a, b)
  "{op:arithmetic}{w:gpr}rs d, a, b:shifted": d = {op.does}(a, b)
  "{op:arithmetic}{w:gpr}rx{|64} d, a, b, k": d = {op.does}(a, extended(b, k, {w}))
  "{op:arithmetic}S{w:gpr}rr d, a, b": d = {op.does}(a, b); {op.flags}(a, b)
  "{op:arithmetic}S{w:gpr}ri d, a, b:immediate": d = {op.does}(a, b); {op.flags}(a, zext(b, {w}))
  "{op:arithmetic}S{w:gpr}rs d, a, b:shifted": d = {op.does}(a, b); {op.flags}(a, b)
  "{op:arithmetic}S{w:gpr}rx{|64} d, a, b, k": let x = extended(b, k, {w}); d = {op.does}(a, x); {op.flags}(a, x)
  "{b:ADC=b|SBC=~b}{W|X}r d, a, b": d = a + {b} + $cf
  "{b:ADC=b|SBC=~b}S{W|X}r d, a, b": carrying(d, a, {b})

  "{op:logical}{W|X}rr d, a, b": d = {op}(a, b)
  "{op:logical}{W|X}rs d, a, b:shifted": d = {op}(a, b)
  "{op:logical}{w:gpr}ri d, a, k": d = {op}(a, bitmask(k, {w}))
  "{op:AND=and|BIC=bic}S{W|X}rr d, a, b": let r = {op}(a, b); d = r; logicflags(r)
  "{op:AND=and|BIC=bic}S{W|X}rs d, a, b:shifted": let r = {op}(a, b); d = r; logicflags(r)
  "ANDS{w:gpr}ri d, a, k": let r = a & bitmask(k, {w}); d = r; logicflags(r)

  "MOVi{32|64}imm d, k": d = k
  "MOVZ{W|X}i d, k, at": d = k << at
  "MOVN{W|X}i d, k, at": d = ~(k << at)
  "MOVK{W|X}i d, a, k, at": d = a; d[at + 15:at] = k

  "{op:LSL=lsl|LSR=lsr|ASR=ashr|ROR=ror}V{w:gpr}r d, a, n": d = {op}(a, n & ({w} - 1))
  "{e:sign}BFM{w:gpr}ri d, a, r, s": "d = uge(s, r) ? {e}(a[s:r], {w}) : {e}(a[s:0], {w}) << ({w} - r)"
  "BFM{w:gpr}ri d, t, a, r, s": |
    d = t
    if uge(s, r) { d[s - r:0] = a[s:r] } else { d[{w} - r + s:{w} - r] = a[s:0] }
  "EXTR{w:gpr}rri d, high, low, n": d = low >> n | high << ({w} - n)

  "M{op:ADD=+|SUB=-}{W|X}rrr d, a, b, c": d = c {op} a * b
  "{e:sign}M{op:ADD=+|SUB=-}Lrrr d, a, b, c": d = c {op} {e}(a, 64) * {e}(b, 64)
  "{op:S=smulh|U=umulh}MULHrr d, a, b": d = {op}(a, b)
  "{op:S=sdiv|U=udiv}DIV{W|X}r d, a, b": "d = b == 0 ? 0 : {op}(a, b == 0 ? 1 : b)"

  "{op:ABS=abs|CLS=cls|CLZ=clz|CTZ=ctz|CNT=popcount|RBIT=bitreverse|REV=bswap}{W|X}r d, a": d = {op}(a)
  "REV{g:16|32}{W|X}r d, a": d = reversed(a, 8, {g})
  "{op:extreme}{W|X}r{r|i} d, a, b": d = {op}(a, b)
  "CRC32{p:=0xedb88320|C=0x82f63b78}{w:B=8|H=16|W=32|X=64}rr d, a, b": d = crc(a, zext(b, {w}), {p})

  "CS{b:EL=b|INC=b+1|INV=~b|NEG=-b}{W|X}r d, a, b, cc": "d = holds(cc) ? a : {b}"
  "CCM{flags:P=subflags|N=addflags}{w:gpr}{r|i} a, b, k, cc": |
    if holds(cc) { {flags}(a, zext(b, {w})) } else { literalflags(k) }
  "CFINV": flags($nf, $zf, ~$cf, $vf)
  "AXFLAG": flags(0, $zf | $vf, $cf & ~$vf, 0)
  "XAFLAG": flags(~$cf & ~$zf, $zf & $cf, $cf | $zf, ~$cf & $zf)
  "SETF{w:8|16} a": flags(a[{w} - 1], a[{w} - 1:0] == 0, $cf, a[{w}] ^ a[{w} - 1])
  "RMIF a, n, mask": |
    let x = ror(a, n)
    flags(mask & 8 ? x[3] : $nf, mask & 4 ? x[2] : $zf, mask & 2 ? x[1] : $cf, mask & 1 ? x[0] : $vf)
