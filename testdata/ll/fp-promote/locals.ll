; RUN: mirrun -run-pass=fp-promote %s | FileCheck %s

; A local is widened if nothing else can see its layout. Sizes and offsets in
; bytes grow with it.

; CHECK-LABEL: define double @private(
; CHECK-NEXT: %a = alloca [4 x x86_fp80], align 16
; CHECK-NEXT: call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 64, i1 false)
; CHECK-NEXT: %p = getelementptr i8, ptr %a, i64 16
; CHECK-NEXT: %x = load x86_fp80, ptr %p, align 16
define double @private() {
  %a = alloca [4 x double], align 8
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 32, i1 false)
  %p = getelementptr i8, ptr %a, i64 8
  %x = load double, ptr %p, align 8
  ret double %x
}

; CHECK-LABEL: define i64 @visible(
; CHECK-NEXT: %escapes = alloca double
; CHECK-NEXT: %punned = alloca double
; CHECK-NEXT: %filled = alloca double
define i64 @visible() {
  %escapes = alloca double
  %punned = alloca double
  %filled = alloca double
  call void @read(ptr %escapes)
  call void @llvm.memset.p0.i64(ptr %filled, i8 63, i64 8, i1 false)
  %bits = load i64, ptr %punned
  ret i64 %bits
}

declare void @read(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
