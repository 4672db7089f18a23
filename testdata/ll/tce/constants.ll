; What no immediate holds is negated, or comes from the pool.
; RUN: mirrun -mtriple=tcele -mattr=+float,+half %s | FileCheck %s --check-prefixes=CHECK,LONG
; RUN: mirrun -mtriple=tcele -mattr=+float,+half,-long-imm %s | FileCheck %s --check-prefixes=CHECK,SHORT
; RUN: mirrun -mtriple=tce -mattr=+float,+half,-long-imm %s -o /dev/null

; run: @large() == -100000
; CHECK-LABEL: name: large
; LONG: MOVI32ri -100000
; SHORT: value: {{.*}}i32 -100000
; SHORT: MOVI32ri %const.0
; SHORT-NEXT: LD32rr {{.*}} from constant-pool
define i32 @large() {
  ret i32 -100000
}

; run: @single(3) == 7
; CHECK-LABEL: name: single
; LONG: MOVI32ri 1075838976
; SHORT: LD32rr {{.*}} from constant-pool
; CHECK: MULFfff
define i32 @single(i32 %x) {
  %f = sitofp i32 %x to float
  %g = fmul float %f, 2.5
  %r = fptosi float %g to i32
  ret i32 %r
}

; run: @half(4) == -10
; CHECK-LABEL: name: half
; LONG: MOVI32ri 49408
; SHORT: LDU16rr {{.*}} from constant-pool
; CHECK: MULHhhh
define i32 @half(i32 %x) {
  %f = sitofp i32 %x to half
  %g = fmul half %f, -2.5
  %r = fptosi half %g to i32
  ret i32 %r
}

; The address of a block or a callee is an immediate, however short those are.
; run: @code() == -100000
; CHECK-LABEL: name: code
; CHECK: MOVI32ri blockaddress(@code, %ir-block.there)
; CHECK: TCEBRIND
; CHECK: CALL @large
define i32 @code() {
  indirectbr ptr blockaddress(@code, %there), [label %there]
there:
  %r = call i32 @large()
  ret i32 %r
}
