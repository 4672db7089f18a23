; Without 8- and 16-bit loads, the word around the value is loaded and shifted.
; RUN: mirrun -mtriple=tcele -mattr=-ld8,-ld16,+shifts %s | FileCheck %s --check-prefixes=CHECK,LITTLE --implicit-check-not=LDU8 --implicit-check-not=LDU16
; RUN: mirrun -mtriple=tce -mattr=-ld8,-ld16,+shifts %s | FileCheck %s --check-prefixes=CHECK,BIG --implicit-check-not=LDQ --implicit-check-not=LDH
; RUN: mirrun -mtriple=tcele64 -mattr=-ld8,-ld16,+shifts %s | FileCheck %s --check-prefix=WIDE
; RUN: mirrun -mtriple=tcele -mattr=-ld8,-ld16 %s -o /dev/null
; RUN: mirrun -mtriple=tcele %s | FileCheck %s --check-prefix=HAS

@bytes = global [4 x i8] c"\00\81\01\04", align 8
@halves = global [2 x i16] [i16 7, i16 -2], align 8

; run: @unsigned_byte(1) == 129
; CHECK-LABEL: name: unsigned_byte
; CHECK-DAG: ANDrri {{.*}}, -4
; CHECK-DAG: ANDrri {{.*}}, 3
; BIG-DAG: XORrri {{.*}}, 3
; LITTLE-DAG: LD32rr {{.*}} :: (load (s32))
; BIG-DAG: LDWrr {{.*}} :: (load (s32))
; CHECK: SHRUrrr
; CHECK: ANDrri {{.*}}, 255
; WIDE-LABEL: name: unsigned_byte
; WIDE-DAG: AND64ssa {{.*}}, -8
; WIDE-DAG: AND64ssa {{.*}}, 7
; WIDE: SHRU64sss
; HAS-LABEL: name: unsigned_byte
; HAS: LDU8rr
define i32 @unsigned_byte(i32 %i) {
  %p = getelementptr i8, ptr @bytes, i32 %i
  %b = load i8, ptr %p
  %r = zext i8 %b to i32
  ret i32 %r
}

; run: @signed_half(1) == -2
; run: @signed_half(0) == 7
; CHECK-LABEL: name: signed_half
; BIG: XORrri {{.*}}, 2
; CHECK: SHRUrrr
; CHECK: SHLrri {{.*}}, 16
; CHECK: SHRrri {{.*}}, 16
; HAS-LABEL: name: signed_half
; HAS: LD16rr
define i32 @signed_half(i32 %i) {
  %p = getelementptr i16, ptr @halves, i32 %i
  %h = load i16, ptr %p, align 2
  %r = sext i16 %h to i32
  ret i32 %r
}

; An aligned address needs no mask.
; run: @aligned() == 7
; CHECK-LABEL: name: aligned
; CHECK-NOT: -4
; BIG: SHRUrri {{.*}}, 16
; LITTLE-NOT: SHRU
; CHECK: ANDrri {{.*}}, 65535
define i32 @aligned() {
  %h = load i16, ptr @halves, align 4
  %r = zext i16 %h to i32
  ret i32 %r
}

; run: @truth(2) == 1
; run: @truth(0) == 0
; CHECK-LABEL: name: truth
; CHECK: SHRUrrr
; CHECK: ANDrri {{.*}}, 1
define i32 @truth(i32 %i) {
  %p = getelementptr i8, ptr @bytes, i32 %i
  %b = load i1, ptr %p
  %r = zext i1 %b to i32
  ret i32 %r
}

; Stores stay narrow. The bytes beside this one hold nothing, even as a routine shifts them.
; run: @alone(2) == 77
; CHECK-LABEL: name: alone
; LITTLE: ST8rr
; BIG: STQrr
define i32 @alone(i32 %i) {
  %room = alloca [4 x i8], align 4
  %p = getelementptr i8, ptr %room, i32 %i
  store i8 77, ptr %p
  %b = load i8, ptr %p
  %r = zext i8 %b to i32
  ret i32 %r
}
