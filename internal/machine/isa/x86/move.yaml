# Moves between the general registers and memory, and the stack.
meanings: 1
machine: x86

sets:
  mode: {32: {sp: $esp, bytes: 4}, 64: {sp: $rsp, bytes: 8}}
  extension: {S: sext, Z: zext}
  string:
    B: {bytes: 1, value: $al}
    W: {bytes: 2, value: $ax}
    D: {bytes: 4, value: $eax}
    Q: {bytes: 8, value: $rax}

define:
  "push(sp, x)": sp = sp - (width(x) >> 3); mem(width(x), sp - (width(x) >> 3)) = x
  "pop(sp, d, w)": sp = sp + (w >> 3); d = mem(w, sp)
  "allflags()": $eflags | zext($df[0], 32) << 10 | 0x202
  "setallflags(x)": $eflags = x; $df = x[10]

instructions:
  "MOV{w:size}r{s:source}{encoding} d, a{s}": d = a
  "MOV{w:size}{mr|mi}{encoding} m:m{w}, a": m = a
  "MOVNTI{w:=32|_64=64}mr m:m{w}, a": m = a
  # A half is spilled as a float.
  "MOVSHPrm d, m:m32": d = m
  "MOVSHPmr m:m32, a": m = a
  "MOVDIRI{w:32|64}{|_EVEX} m:m{w}, a": m = a
  "MOV{size}ri{|_alt} d, k": d = k
  "MOV64ri32 d, k:simm32": d = k
  "MOV64mi32 m:m64, k:simm32": m = k
  "MOV32ri64 d, k:imm32": d = k
  "MOV{32|64}ImmSExti8 d, k:simm8": d = k
  "MOV32r{k:0|1|_1=-1} d": d = {k}
  "MOV{e:extension}X{to:size}r{s:source}{w:size}{|_NOREX} d, a{s}": d = {e}(a, {to})
  "MOVBE{w:size}r{s:source}{encoding} d, a{s}": d = bswap(a)
  "MOVBE{w:size}mr{encoding} m:m{w}, a": m = bswap(a)
  "LEA{16|32|64|64_8|64_16|64_32}r d, base, scale, index, offset, _": d = effective(base, scale, index, offset)

  "CBW": $ax = sext($al, 16)
  "CWDE": $eax = sext($ax, 32)
  "CDQE": $rax = sext($eax, 64)
  # LLVM has these write their source too. The machine does not, and so does not clear $rax's upper half.
  "CWD": $dx = ashr($ax, 15); $ax = $ax
  "CDQ": $edx = ashr($eax, 31); $rax = $rax
  "CQO": $rdx = ashr($rax, 63); $rax = $rax

  "XCHG{w:size}rm d, a, m:m{w}": d = m; m = a
  "XCHG{size}rr d, e, a, b": d = b; e = a
  "XCHG{w:accumulator}ar d, a": d = {w.a}; {w.a} = a

  "SETCCr{|_EVEX} d, cc": d = holds(cc)
  "SETZUCCr d, cc": d = holds(cc); clear d
  "SET{|ZU}CCm{|_EVEX} m:m8, cc": m = holds(cc)
  "SETB_C{w:32|64}r d": d = sext($cf, {w}); borrowflags(zext(0, {w}), 0, sext($cf, {w}))
  "CMOV{w:size}r{s:source}{nd:nd} d, a, b{s}, cc": "d = holds(cc) ? b : a; {nd.clear}"
  "CFCMOV{size}rr_ND d, a, b, cc": "d = holds(cc) ? b : a; clear d"
  "CFCMOV{size}rr{|_REV} d, b, cc": "d = holds(cc) ? b : 0; clear d"
  "CFCMOV{size}rm_ND d, a, m:address, cc": d = loadedif(holds(cc), m, a); clear d
  "CFCMOV{w:size}rm d, m:address, cc": d = loadedif(holds(cc), m, zext(0, {w})); clear d
  "CFCMOV{size}mr m:address, a, cc": storeif(holds(cc), m, a)
  "CMOV_{GR|FR|RFP|VR|VK}{1|2|4|8|16|32|64|80|128|256|512}{|X} d, a, b, cc": "d = holds(cc) ? b : a"

  "PUSH{|P}{w:mode}r{|mr} a": push({w.sp}, a)
  "PUSH{w:mode}rmm a:m{w}": push({w.sp}, a)
  "PUSH{w:mode}i{|32} k:simm32": push({w.sp}, zext(k, {w}))
  "PUSH{w:mode}i8 k:simm8": push({w.sp}, zext(k, {w}))
  "PUSH2{|P} a, b": push($rsp, concat(a, b))
  "PUSHF{w:mode}": push({w.sp}, zext(allflags(), {w}))
  "POP{|P}{w:mode}r{|mr} d": pop({w.sp}, d, {w})
  "POP2{|P} d, e": $rsp = $rsp + 16; d = mem64[$rsp]; e = mem64[$rsp + 8]
  "POPF{w:mode}": "{w.sp} = {w.sp} + {w.bytes}; setallflags(mem{w}[{w.sp}])"
  "RDFLAGS{32|64} d": d = chosen(1, allflags()) # it declares no use of them, so no pass keeps them
  "WRFLAGS{32|64} a": setallflags(a)
  "LEAVE64": $rsp = $rbp + 8; $rbp = mem64[$rbp]
  "LEAVE": $esp = $ebp + 4; $ebp = mem32[$ebp]
  "DYN_ALLOCA_{w:mode} size": "{w.sp} = {w.sp} - size"
  "PROBED_ALLOCA_{w:mode} d, size": d = {w.sp} - size; {w.sp} = {w.sp} - size
  "STACKALLOC_W_PROBING size": $rsp = $rsp - size

  # llc makes these of memcpy and memset, so the ranges do not overlap, and all bytes of the value are alike.
  "REP_MOVS{s:string}_64": |
    let n = $rcx * {s.bytes}
    copybytes($rdi, $rsi, n)
    $rdi = $rdi + n; $rsi = $rsi + n; $rcx = 0
  "REP_STOS{s:string}_64": |
    let n = $rcx * {s.bytes}
    fillbytes($rdi, known({s.value} == repeat($al, {s.bytes}), $al), n)
    $rdi = $rdi + n; $rcx = 0
