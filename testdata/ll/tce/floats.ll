; RUN: mirrun -mtriple=tce -mattr=+float,+half %s | FileCheck %s --check-prefixes=CHECK,HARD,HALF --implicit-check-not="CALL &"
; RUN: mirrun -mtriple=tcele -mattr=+float %s | FileCheck %s --check-prefixes=CHECK,HARD,WIDEN
; RUN: mirrun -mtriple=tcele %s | FileCheck %s --check-prefixes=CHECK,SOFT
; RUN: mirrun -mtriple=tcele64 -mattr=+float,+half %s -o /dev/null

; run: @root(-49) == 7
; CHECK-LABEL: name: root
; HARD: CIFfr
; HARD: ABSFff
; HARD: SQRTFff
; HARD: CFIrf
; SOFT: CALL &__floatsisf
; SOFT: ANDrri {{.*}}, 2147483647
; SOFT: CALL &sqrtf
; SOFT: CALL &__fixsfsi
define i32 @root(i32 %x) {
  %f = sitofp i32 %x to float
  %a = call float @llvm.fabs.f32(float %f)
  %s = call float @llvm.sqrt.f32(float %a)
  %r = fptosi float %s to i32
  ret i32 %r
}

; Narrow integers are converted as words.
; run: @narrow(456) == 199
; CHECK-LABEL: name: narrow
; HARD: ANDrri {{.*}}, 255
; HARD: CIFfr
; HARD: SUBrir 0,
; HARD: CIFfr
; HARD: ADDFfff
; HARD: CFIrf
define i32 @narrow(i32 %x) {
  %byte = trunc i32 %x to i8
  %f = uitofp i8 %byte to float
  %truth = icmp ne i32 %x, 0
  %g = sitofp i1 %truth to float
  %sum = fadd float %f, %g
  %short = fptosi float %sum to i16
  %r = zext i16 %short to i32
  ret i32 %r
}

; 2143289344 is a NaN.
; run: @order(1, 2) == 1
; run: @order(2, 1) == 3
; run: @order(2, 2) == 2
; run: @order(2, 2143289344) == 2
; CHECK-LABEL: name: order
; HARD-DAG: LTFrff
; HARD-DAG: GTFrff
; SOFT: CALL &__ltsf2
define i32 @order(i32 %x, i32 %y) {
  %a = bitcast i32 %x to float
  %b = bitcast i32 %y to float
  %differ = fcmp one float %a, %b
  %above = fcmp uge float %a, %b
  %low = zext i1 %differ to i32
  %high = select i1 %above, i32 2, i32 0
  %r = or i32 %low, %high
  ret i32 %r
}

; A conversion that is poison, but not selected, does no harm.
; run: @guarded(2139095040) == -1
; CHECK-LABEL: name: guarded
define i32 @guarded(i32 %x) {
  %f = bitcast i32 %x to float
  %fits = fcmp olt float %f, 100.0
  %n = fptosi float %f to i32
  %r = select i1 %fits, i32 %n, i32 -1
  ret i32 %r
}

@stored = global half 0xH4200

; No load extends and no store truncates. A half rounds at each step: 3 * 683 is 2048.
; run: @halves(683) == 2048
; CHECK-LABEL: name: halves
; HALF: LDHUrr
; HALF: CFHhf
; HALF: MULHhhh
; HALF: STHrr
; HALF: CHFfh
; WIDEN: CALL &__extendhfsf2
; WIDEN: MULFfff
; WIDEN: CALL &__truncsfhf2
define i32 @halves(i32 %x) {
  %room = alloca half
  %old = load half, ptr @stored
  %f = sitofp i32 %x to float
  %h = fptrunc float %f to half
  %new = fmul half %old, %h
  store half %new, ptr %room
  %again = load half, ptr %room
  %g = fpext half %again to float
  %r = fptosi float %g to i32
  ret i32 %r
}

; This is how clang writes __fp16 for TCE.
; run: @storage(2049) == 2048
; CHECK-LABEL: name: storage
; HALF: CFHhf
; HALF: CHFfh
define i32 @storage(i32 %x) {
  %f = sitofp i32 %x to float
  %h = call i16 @llvm.convert.to.fp16.f32(float %f)
  %g = call float @llvm.convert.from.fp16.f32(i16 %h)
  %r = fptosi float %g to i32
  ret i32 %r
}
