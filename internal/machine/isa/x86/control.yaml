# Branches and calls, and the pseudos of the calling convention.
meanings: 1
machine: x86

define:
  "alignedup(n, to)": (n + to - 1) & -to
  # Where a function pops its arguments, or a tail call moves them, the return address moves too.
  "unmoved(bytes)": if bytes != 0 refuse()
  # Until the stackifier has run, a return lists the x87's results in any register.
  "floatresults(a, b, c)": |
    if width(a) == 80 { $fp0 = a; if width(b) == 80 { $fp1 = b } else if width(c) == 80 { $fp1 = c } }
    else if (width(b) == 80) | (width(c) == 80) floatresults(b, c, 0)
  "savexmm(count, m, first, n, r)": "if uge(48 + 16 * n, first) { if count != 0 { mem128[aligned(16, m + 48 + 16 * n)] = r } }"
  "overflowing(list, align)": "ugt(align, 8) ? alignedup(mem64[list + 8], align) : mem64[list + 8]"

instructions:
  "JMP_{1|2|4} to": goto to
  "JCC_{1|2|4} to, cc": if holds(cc) goto to
  "J{count:ECXZ=$ecx|RCXZ=$rcx} to": if {count} == 0 goto to
  "JMP{w:32|64}{s:source}{|_NT|_REX} to{s}": goto to

  "CALL{pcrel32|64pcrel32} f, ...": call f
  "CALL{w:32|64}{s:source}{|_NT} f{s}, ...": call f
  "INDIRECT_THUNK_CALL{32|64} f, ...": call f
  "TAILJMP{d|r}{|64|64_REX} f, ...": tailcall f
  "TAILJMPm{w:=32|64|64_REX=64} f:m{w}, ...": tailcall f
  "TAILJMPd{|64}_CC f, cc, ...": if holds(cc) tailcall f
  "{TCRETURNdi|TCRETURNdi64|TCRETURNri|TCRETURNri64|TCRETURN_WIN64ri|INDIRECT_THUNK_TCRETURN64} f, bytes, ...": unmoved(bytes); tailcall f
  "TCRETURN{w:mi=32|mi64=64|_WINmi64=64} f:m{w}, bytes, ...": unmoved(bytes); tailcall f
  "TCRETURNdi{|64}cc f, bytes, cc, ...": unmoved(bytes); if holds(cc) tailcall f
  "RET{32|64|L|Q} ...": return
  "RETI{32|64|L|Q} bytes, ...": unmoved(bytes); return
  "RET bytes": unmoved(bytes); return
  "RET bytes, a": unmoved(bytes); floatresults(a, 0, 0); return
  "RET bytes, a, b": unmoved(bytes); floatresults(a, b, 0); return
  "RET bytes, a, b, c, ...": unmoved(bytes); floatresults(a, b, c); return
  "{TRAP|INT3} ...": trap
  "UBSAN_UD1 _": trap

  # Arguments that are pushed make their own room.
  "ADJCALLSTACKDOWN{w:mode} bytes, _, pushed": "{w.sp} = {w.sp} - (alignedup(bytes, 16) - pushed)"
  "ADJCALLSTACKUP{w:mode} bytes, popped": "{w.sp} = {w.sp} + (alignedup(bytes, 16) - popped)"

  "TLS_{|base_}addr64 m:address": $rax = m

  # first is the place of the first register that no named argument has taken.
  "VASTART_SAVE_XMM_REGS count, m:address, first, ...": |
    savexmm(count, m, first, 0, $xmm0); savexmm(count, m, first, 1, $xmm1)
    savexmm(count, m, first, 2, $xmm2); savexmm(count, m, first, 3, $xmm3)
    savexmm(count, m, first, 4, $xmm4); savexmm(count, m, first, 5, $xmm5)
    savexmm(count, m, first, 6, $xmm6); savexmm(count, m, first, 7, $xmm7)
  # The kind is 0 for an argument that is always on the stack, 1 for an integer and 2 for a float.
  "VAARG_64 d, list:address, size, kind, align": |
    let cursor = kind == 2 ? list + 4 : list; let offset = mem32[cursor]; let bytes = alignedup(size, 8)
    if kind == 0 ? 0 : ult(offset, (kind == 2 ? 184 : 56) - bytes) {
      d = mem64[list + 16] + offset; mem32[cursor] = offset + (kind == 2 ? 16 : 8)
    } else {
      d = overflowing(list, align); mem64[list + 8] = overflowing(list, align) + bytes
    }

  # With one thread and no cache, these change nothing.
  "{NOOP|PAUSE|ENDBR32|ENDBR64|Int_MemBarrier|WAIT|FNOP}": ""
  "{L|S|M}FENCE": fence()
  "{NOOPW|NOOPL|NOOPQ|PREFETCH|PREFETCHW|PREFETCHNTA|PREFETCHT0|PREFETCHT1|PREFETCHT2} _, _, _, _, _": ""
  "{CLFLUSH|CLFLUSHOPT|CLWB|CLDEMOTE|PREFETCHIT0|PREFETCHIT1|PREFETCHWT1|PREFETCHRST2} _, _, _, _, _": ""
  "NOOP{W|L|Q}r _": ""
  "SEH_{PushReg|SaveReg|SaveXMM|StackAlloc|StackAlign|SetFrame|PushFrame|EndPrologue|BeginEpilogue|EndEpilogue|Epilogue|UnwindV2Start|UnwindVersion} ...": ""
