; Shifts, rotates, multiplication and division, with the operations and without.
; RUN: mirrun -mtriple=tcele %s | FileCheck %s --check-prefixes=CHECK,BARE
; RUN: mirrun -mtriple=tce -mattr=+shifts,+rotate,+mul,+div %s | FileCheck %s --check-prefixes=CHECK,FULL --implicit-check-not="CALL &"
; RUN: mirrun -mtriple=tcele -mattr=+shifts %s | FileCheck %s --check-prefix=SHIFTS

; run: @by_numbers(-20) == 1073741776
; CHECK-LABEL: name: by_numbers
; BARE-COUNT-3: SHR1_32rr
; BARE-COUNT-2: SHRU1_32rr
; BARE: ADDrrr {{.*}}[[X:\$[a-z0-9]+]], {{.*}}[[X]]
; FULL: SHRrri {{.*}}, 3
; FULL: SHRUrri {{.*}}, 2
; FULL: SHLrri {{.*}}, 1
define i32 @by_numbers(i32 %x) {
  %a = ashr i32 %x, 3
  %b = lshr i32 %x, 2
  %c = shl i32 %x, 1
  %s = add i32 %a, %b
  %r = add i32 %s, %c
  ret i32 %r
}

; run: @by_variable(-256, 4) == 268435200
; CHECK-LABEL: name: by_variable
; BARE: CALL &__ashlsi3
; BARE: CALL &__ashrsi3
; BARE: CALL &__lshrsi3
; FULL: SHLrrr
; FULL: SHRrrr
; FULL: SHRUrrr
define i32 @by_variable(i32 %x, i32 %n) {
  %a = shl i32 %x, %n
  %c = ashr i32 %a, %n
  %d = shl i32 %c, 4
  %r = lshr i32 %d, %n
  ret i32 %r
}

; A shift that is poison, but not selected, does no harm.
; run: @guarded(40) == 5
; run: @guarded(4) == 16
define i32 @guarded(i32 %n) {
  %fits = icmp ult i32 %n, 32
  %shifted = shl i32 1, %n
  %r = select i1 %fits, i32 %shifted, i32 5
  ret i32 %r
}

; run: @divide(-100, 7) == 6
; CHECK-LABEL: name: divide
; BARE: CALL &__mulsi3
; BARE: CALL &__divsi3
; BARE: CALL &__modsi3
; BARE: CALL &__udivsi3
; BARE: CALL &__umodsi3
; FULL: MULrrr
; FULL: DIVrrr
; FULL: MODrrr
; FULL: DIVUrrr
; FULL: MODUrrr
define i32 @divide(i32 %x, i32 %y) {
  %a = mul i32 %x, %y
  %b = sdiv i32 %a, %y
  %c = srem i32 %b, %y
  %d = udiv i32 %c, %y
  %e = urem i32 %d, %y
  %r = add i32 %e, 1
  ret i32 %r
}

; run: @rotate(305419896, 36) == 878082066
; CHECK-LABEL: name: rotate
; FULL: ROTLrrr
; FULL: ROTRrri {{.*}}, 28
; SHIFTS-LABEL: name: rotate
; SHIFTS: SHLrrr
; SHIFTS: SHRUrrr
; SHIFTS: IORrrr
define i32 @rotate(i32 %x, i32 %n) {
  %a = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
  %r = call i32 @llvm.fshr.i32(i32 %a, i32 %a, i32 28)
  ret i32 %r
}

; There is no SXQW or SXHW.
; run: @extend(384) == -128
; CHECK-LABEL: name: extend
; BARE: ANDrri {{.*}}, 255
; BARE: XORrri {{.*}}, 128
; BARE: {{SUB|ADD}}rri {{.*}}128
; FULL: SHLrri {{.*}}, 24
; FULL: SHRrri {{.*}}, 24
define i32 @extend(i32 %x) {
  %b = trunc i32 %x to i8
  %r = sext i8 %b to i32
  ret i32 %r
}
