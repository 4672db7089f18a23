; RUN: mirrun -run-pass=fp-promote %s | FileCheck %s

; Intrinsics and libm have wide twins. Other external functions, globals,
; vectors and inline assembly get rounded values.

@total = global float 0.0

; CHECK-LABEL: define void @f(
; CHECK:      %s = call x86_fp80 @sinl(x86_fp80 %t0)
; CHECK-NEXT: %a = call x86_fp80 @llvm.fabs.f80(x86_fp80 %s)
; CHECK-NEXT: %t1 = fptrunc x86_fp80 %a to float
; CHECK-NEXT: store float %t1, ptr @total
; CHECK-NEXT: insertelement <2 x float> poison, float %t1, i32 0
; CHECK-NEXT: call void asm sideeffect "", "x"(float %t1)
; CHECK-NEXT: %t2 = fptrunc x86_fp80 %a to double
; CHECK-NEXT: call void (...) @report(double %t2)
define void @f(float %x) {
  %s = call float @sinf(float %x)
  %a = call float @llvm.fabs.f32(float %s)
  store float %a, ptr @total
  %v = insertelement <2 x float> poison, float %a, i32 0
  call void asm sideeffect "", "x"(float %a)
  %d = fpext float %a to double
  call void (...) @report(double %d)
  ret void
}

declare float @sinf(float)
declare float @llvm.fabs.f32(float)
declare void @report(...)

; LLVM cannot compile llvm.maximum for x86_fp80.

; CHECK-LABEL: define double @larger(
; CHECK-NEXT: call double @llvm.maximum.f64(
define double @larger(double %x, double %y) {
  %r = call double @llvm.maximum.f64(double %x, double %y)
  ret double %r
}

declare double @llvm.maximum.f64(double, double)

; CHECK: declare x86_fp80 @sinl(x86_fp80)
