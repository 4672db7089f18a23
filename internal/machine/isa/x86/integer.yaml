# Arithmetic and logic on the general registers.
meanings: 1
machine: x86

sets:
  # The first source, which also takes the result unless APX gives it a new destination.
  first:
    r: {operands: "d, a", result: d}
    m: {operands: "{nd.operand}a:m{w}", result: "{nd.result}"}
  second: {r: b, m: "b:m{w}", i: "b:imm{w}", i8: "b:simm8", i32: "b:simm32"}
  nd:
    "": {operand: "", result: a, clear: ""}
    _ND: {operand: "d, ", result: d, clear: clear d}
  # APX can also leave the flags alone.
  nf: {"": "{op.flags}", _NF: ""}
  accumulator:
    8: {a: $al, k: imm8}
    16: {a: $ax, k: imm16}
    32: {a: $eax, k: imm32}
    64: {a: $rax, k: simm32}
  # The halves of a product or a dividend.
  pair:
    8: {low: $al, high: $ah}
    16: {low: $ax, high: $dx}
    32: {low: $eax, high: $edx}
    64: {low: $rax, high: $rdx}

  binary:
    ADD: {does: a + b, flags: "addflags(a, b)"}
    SUB: {does: a - b, flags: "subflags(a, b)"}
    ADC: {does: a + b + $cf, flags: "carryflags(a, b, a + b + $cf)"}
    SBB: {does: a - b - $cf, flags: "borrowflags(a, b, a - b - $cf)"}
    AND: {does: a & b, flags: logicflags(a & b)}
    OR: {does: a | b, flags: logicflags(a | b)}
    XOR: {does: a ^ b, flags: logicflags(a ^ b)}
    IMUL: {does: a * b, flags: "productflags(smulh(a, b) != ashr(a * b, {w}))"}
  unary:
    INC: {does: a + 1, flags: "addflags(a, 1); $cf = $cf"}
    DEC: {does: a - 1, flags: "subflags(a, 1); $cf = $cf"}
    NEG: {does: -a, flags: "subflags(0, a)"}
    NOT: {does: ~a, flags: ""}
  comparison: {CMP: "subflags(a, b)", TEST: logicflags(a & b)}

  shift:
    SHL: {does: a << n, flags: "shiftflags(n, r, known(ult(n, {w}), msb(a << (n - 1))), msb(a ^ r))"}
    SHR: {does: a >> n, flags: "shiftflags(n, r, known(ult(n, {w}), (a >> (n - 1))[0]), msb(a))"}
    SAR: {does: "ashr(a, n)", flags: "shiftflags(n, r, ashr(a, n - 1)[0], zext(0, 1))"}
    ROL: {does: "rol(a, n)", flags: "rotateflags(n, r[0], msb(r) ^ r[0])"}
    ROR: {does: "ror(a, n)", flags: "rotateflags(n, msb(r), msb(r ^ r << 1))"}
    RCL: {does: "cycled(concat($cf, a), urem(n, {w} + 1))", flags: "rotateflags(n, msb(r), msb(r ^ r << 1))"}
    RCR: {does: "cycled(concat($cf, a), {w} + 1 - urem(n, {w} + 1))", flags: "rotateflags(n, msb(r), msb(a) ^ $cf)"}
  funnel:
    SHLD: {does: "a << n | b >> ({w} - n)", flags: "shiftflags(n, r, known(ule(n, {w}), msb(a << (n - 1))), known(ule(n, {w}), msb(a ^ r)))"}
    SHRD: {does: "a >> n | b << ({w} - n)", flags: "shiftflags(n, r, known(ule(n, {w}), (a >> (n - 1))[0]), known(ule(n, {w}), msb(a ^ r)))"}
  count:
    1: {operand: "", is: 1}
    i: {operand: ", k", is: k}
    i8: {operand: ", k", is: k}
    CL: {operand: "", is: $cl}

  bit: {C: a ^ bit, R: a & ~bit, S: a | bit}
  counting:
    LZCNT: {does: clz(a), flags: "$cf = a == 0; $zf = msb(a)"}
    TZCNT: {does: ctz(a), flags: "$cf = a == 0; $zf = a[0]"}
    POPCNT: {does: popcount(a), flags: "flags(0, 0, 0, a == 0, 0, 0)"}
    BLSI: {does: a & -a, flags: "fieldflags(r, a != 0)"}
    BLSMSK: {does: a ^ (a - 1), flags: "fieldflags(r, a == 0)"}
    BLSR: {does: a & (a - 1), flags: "fieldflags(r, a == 0)"}
  field:
    BEXTR: {does: "a >> b[7:0] & ~(ones({w}) << b[15:8])", flags: "$zf = r == 0; $cf = 0; $of = 0"}
    BZHI: {does: "a & ~(ones({w}) << b[7:0])", flags: "fieldflags(r, uge(b[7:0], {w}))"}
    SHLX: {does: "a << (b & ({w} - 1))", flags: ""}
    SHRX: {does: "a >> (b & ({w} - 1))", flags: ""}
    SARX: {does: "ashr(a, b & ({w} - 1))", flags: ""}

define:
  "carry(a, r, in)": "in ? ule(r, a) : ult(r, a)"
  "carryflags(a, b, r)": resultflags(r); $cf = carry(a, r, $cf); $af = (a ^ b ^ r)[4]; $of = msb((a ^ r) & (b ^ r))
  "borrowflags(a, b, r)": resultflags(r); $cf = carry(b, a, $cf); $af = (a ^ b ^ r)[4]; $of = msb((a ^ b) & (a ^ r))
  "productflags(overflows)": $cf = overflows; $of = overflows
  "fieldflags(r, c)": $zf = r == 0; $sf = msb(r); $cf = c; $of = 0
  "keepflags()": flags($cf, $pf, $af, $zf, $sf, $of)

  # With a count of 0 the machine keeps the flags. LLVM does not list them as read, so they need not be there.
  "shiftflags(n, r, c, o)": >-
    $cf = known(n != 0, c); $pf = known(n != 0, parity(r)); $zf = known(n != 0, r == 0);
    $sf = known(n != 0, msb(r)); $of = known(n == 1, o)
  "rotateflags(n, c, o)": keepflags(); $cf = known(n != 0, c); $of = known(n == 1, o)
  "masked(n, w)": "n & (w == 64 ? 63 : 31)"
  "cycled(x, n)": x << n | x >> (width(x) - n)

  "divide(low, high, q, r, fits)": low = q; high = r; overflows(~fits)
  "testbit(a, bit)": $cf = a & bit != 0; $zf = $zf
  # A bit's number in a register may lie outside the word that the address gives.
  "wordwith(m, n)": mem(width(n), m + (ashr(sext(n, 64), 3) & -(width(n) >> 3)))
  "bitof(n, w)": zext(1, w) << (n & (w - 1))

  # With nothing to find, the machine does not even clear the upper half.
  "scanned(d, old, a, found)": $zf = a == 0; if a != 0 { d = found } else if same(d, old) == 0 { d = old }

  "exchangeif(expected, m, b)": |
    subflags(expected, m)
    m = expected == m ? b : m
    if expected != m { expected = m }
  "exchangepair(m, high, low, b)": |
    let equal = concat(high, low) == m
    keepflags(); $zf = equal
    m = equal ? b : m
    if ~equal { low = m; high = m >> width(low) }

instructions:
  # An OR whose operands have no bit in common, so that llc may make it an addition.
  "ADD{w:size}r{s:second}_DB d, a, {s}": |
    let r = (a | b) ^ undefined({w}) & ((a | b) ^ (a + b))
    d = r; logicflags(r)
  # With 0 it is a fence, on a word of the red zone that holds nothing.
  "OR32mi8Locked a:m32, b:simm8": if b != 0 { a = a | b; logicflags(a | b) }

  "{|LOCK_}{op:binary}{w:size}{f:first}{s:second}{nf:nf}{nd:nd}{encoding} {f.operands}, {s}": |
    {f.result} = {op.does}
    {nf}
    {nd.clear}
  "{op:binary}{w:accumulator}i{8|16|32} b:{w.k}": let a = {w.a}; {w.a} = {op.does}; {op.flags}
  "{|LOCK_}{op:unary}{w:size}{f:first}{nf:nf}{nd:nd}{encoding} {f.operands}": |
    {f.result} = {op.does}
    {nf}
    {nd.clear}
  "AD{c:CX=$cf|OX=$of}{w:32|64}r{s:source}{|_ND|_EVEX} d, a, b{s}": let r = a + b + {c}; d = r; keepflags(); {c} = carry(a, r, {c})

  "{op:comparison}{w:size}{f:source}{s:second}{encoding} a{f}, {s}": "{op}"
  "{op:comparison}{w:accumulator}i{8|16|32} b:{w.k}": let a = {w.a}; {op}
  "C{op:comparison}{w:size}{f:source}{s:second}{|_REV} a{f}, {s}, k, cc": |
    if holds(cc) { {op} } else { flags(k[0], k[0], 0, k[1], k[2], k[3]) }

  "IMUL{zu:=|ZU=clear d}{w:size}r{f:source}{s:second}{flags:=1|_NF=0}{|_EVEX} d, a{f}, {s}": |
    d = a * b
    if {flags} productflags(smulh(a, b) != ashr(a * b, {w}))
    {zu}
  "MUL{w:pair}{s:source}{flags:=1|_NF=0}{|_EVEX} b{s}": |
    {w.low} = {w.low} * b; {w.high} = umulh({w.low}, b)
    if {flags} productflags(umulh({w.low}, b) != 0)
  "IMUL{w:pair}{s:source}{flags:=1|_NF=0}{|_EVEX} b{s}": |
    {w.low} = {w.low} * b; {w.high} = smulh({w.low}, b)
    if {flags} productflags(smulh({w.low}, b) != ashr({w.low} * b, {w}))
  "MULX{w:pair}r{s:source}{|_EVEX} high, low, b{s}": low = {w.high} * b; high = umulh({w.high}, b)
  "MULX{w:pair}Hr{s:source} high, b{s}": high = umulh({w.high}, b)
  "DIV{w:pair}{s:source}{|_NF|_EVEX} b{s}": |
    let q = udiv(concat({w.high}, {w.low}), b)
    divide({w.low}, {w.high}, q, {w.low} - zext(q, {w}) * b, ult({w.high}, b))
  "IDIV{w:pair}{s:source}{|_NF|_EVEX} b{s}": |
    let q = sdiv(concat({w.high}, {w.low}), sext(b, 2 * {w}))
    divide({w.low}, {w.high}, q, {w.low} - zext(q, {w}) * b, q == sext(zext(q, {w}), 2 * {w}))

  "{op:shift}{w:size}{f:first}{n:count}{nf:nf}{nd:nd}{|_EVEX} {f.operands}{n.operand}": |
    let n = masked({n.is}, {w}); let r = {op.does}
    {f.result} = r
    {nf}
    {nd.clear}
  "{op:funnel}{w:size}{f:first}r{n:count}{nf:nf}{nd:nd}{|_EVEX} {f.operands}, b{n.operand}": |
    let n = masked({n.is}, {w}); let r = {w} == 16 ? known(ule(n, 16), {op.does}) : {op.does}
    {f.result} = r
    {nf}
    {nd.clear}
  "SH{op:LD=rol|RD=ror}ROT{32|64}ri d, a, n": d = {op}(a, n)
  "RORX{w:32|64}{s:source}i{|_EVEX} d, a{s}, n": d = ror(a, n)

  "BT{w:size}mr m:address, n": testbit(wordwith(m, n), bitof(n, {w}))
  "BT{w:size}{f:source}{r|i8} a{f}, n": testbit(a, bitof(n, {w}))
  "{BT|LOCK_BT}{op:bit}{|_RM}{w:size}{mr|rm} m:address, n": |
    let a = wordwith(m, n); let bit = bitof(n, {w})
    wordwith(m, n) = {op}; testbit(a, bit)
  "{BT|LOCK_BT}{op:bit}{w:size}{mi8|m} a:m{w}, n": let bit = bitof(n, {w}); a = {op}; testbit(a, bit)
  "BT{op:bit}{w:size}r{r|i8} d, a, n": let bit = bitof(n, {w}); d = {op}; testbit(a, bit)

  "BSF{w:size}r{s:source} d, old, a{s}": scanned(d, old, a, ctz(a))
  "BSR{w:size}r{s:source} d, old, a{s}": scanned(d, old, a, {w} - 1 - clz(a))
  # Before LLVM 20, these had no operand for what a zero leaves.
  "BSF{w:size}r{s:source} d, a{s}": d = known(a != 0, ctz(a)); $zf = a == 0
  "BSR{w:size}r{s:source} d, a{s}": d = known(a != 0, {w} - 1 - clz(a)); $zf = a == 0
  "{op:counting}{w:size}r{s:source}{nf:nf}{|_EVEX} d, a{s}": let r = {op.does}; d = r; {nf}
  "{op:field}{w:32|64}r{s:source}{nf:nf}{|_EVEX} d, a{s}, b": let r = {op.does}; d = r; {nf}
  "ANDN{w:32|64}r{s:source}{flags:=1|_NF=0}{|_EVEX} d, a, b{s}": d = ~a & b; if {flags} fieldflags(~a & b, 0)
  "PDEP{w:32|64}r{s:source}{|_EVEX} d, a, mask{s}": d = lanes({w}, i, mask[i] & (a >> popcount(mask & ((1 << i) - 1)))[0])
  "PEXT{w:32|64}r{s:source}{|_EVEX} d, a, mask{s}": |
    d = fold({w}, i, r, zext(0, {w}), mask[{w} - 1 - i] ? r << 1 | a[{w} - 1 - i] : r)
  "CRC32r{32|64}{s:source}{w:size}{|_EVEX} d, a, b{s}": |
    d = fold({w}, i, r, a[31:0], r >> 1 ^ (r[0] ^ b[i] ? zext(0x82f63b78, 32) : 0))
  "BSWAP{32|64}r d, a": d = bswap(a)

  "{L|}XADD{w:size}{|rm} d, a, m:m{w}": d = m; m = m + a; addflags(m, a)
  "XADD{size}rr sum, d, a, b": d = a; sum = a + b; addflags(a, b)
  "{L|}CMPXCHG{w:accumulator}{|rm} m:m{w}, b": exchangeif({w.a}, m, b)
  "{L|}CMPXCHG8B m:m64": exchangepair(m, $edx, $eax, concat($ecx, $ebx))
  "{L|}CMPXCHG16B m:aligned128": exchangepair(m, $rdx, $rax, concat($rcx, $rbx))
  "LCMPXCHG16B_NO_RBX m:aligned128, low": exchangepair(m, $rdx, $rax, concat($rcx, low))
  "LCMPXCHG16B_SAVE_RBX d, m:aligned128, low, saved": exchangepair(m, $rdx, $rax, concat($rcx, low)); d = saved; $rbx = saved

  "{c:CLC=0|STC=1|CMC=~$cf}": keepflags(); $cf = {c}
  "CLD": $df = 0
  "STD": $df = 1
  "LAHF": $ah = $eflags[7:0] | 2
  "SAHF": flags($ah[0], $ah[2], $ah[4], $ah[6], $ah[7], $of)
