; On tcele64, an i64 and a double are one register each.
; RUN: mirrun -mtriple=tcele64 %s | FileCheck %s --check-prefixes=CHECK,BARE
; RUN: mirrun -mtriple=tcele64 -mattr=+shifts,+rotate,+mul,+div,+float %s | FileCheck %s --check-prefixes=CHECK,FULL

; run: @product(5000000000, -3) == -2142857142
; CHECK-LABEL: name: product
; BARE: CALL &__muldi3
; BARE: CALL &__divdi3
; FULL: MUL64sss
; FULL: DIV64ssa {{.*}}, 7
; CHECK: RETL implicit {{(killed )?}}$ires0{{$}}
define i64 @product(i64 %x, i64 %y) {
  %p = mul i64 %x, %y
  %r = sdiv i64 %p, 7
  ret i64 %r
}

; Immediates have 32 bits. A rotate takes the whole word.
; run: @turn(0) == 2541551405711093505
; CHECK-LABEL: name: turn
; CHECK: value: {{.*}}i64 81985529216486895
; CHECK: LD64ss {{.*}} from constant-pool
; BARE-COUNT-56: SHRU1_64ss
; FULL: ROTL64ssa {{.*}}, 8
define i64 @turn(i64 %x) {
  %a = xor i64 %x, 81985529216486895
  %r = call i64 @llvm.fshl.i64(i64 %a, i64 %a, i64 8)
  ret i64 %r
}

; Only its magnitude is an immediate.
; run: @negative() == -4000000000
; CHECK-LABEL: name: negative
; CHECK-NOT: constant-pool
; CHECK: SUB64s{{.*}} 0
define i64 @negative() {
  ret i64 -4000000000
}

; run: @scale(10000000000) == 1000000000
; CHECK-LABEL: name: scale
; BARE: CALL &__floatdidf
; BARE: CALL &__muldf3
; BARE: CALL &__fixdfdi
; FULL: CLDds
; FULL: LD64ss {{.*}} from constant-pool
; FULL: MULDddd
; FULL: CDLsd
define i64 @scale(i64 %x) {
  %f = sitofp i64 %x to double
  %g = fmul double %f, 0.1
  %r = fptosi double %g to i64
  ret i64 %r
}

; run: @high(-1, 10) == 9
; CHECK-LABEL: name: high
; CHECK: CALL &__multi3
define i64 @high(i64 %x, i64 %y) {
  %a = zext i64 %x to i128
  %b = zext i64 %y to i128
  %p = mul i128 %a, %b
  %h = lshr i128 %p, 64
  %r = trunc i128 %h to i64
  ret i64 %r
}
