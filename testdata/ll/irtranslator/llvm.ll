; On LLVM's machines the pass keeps flags, and follows the C convention.
; RUN: mirrun -mtriple=x86_64 -run-pass=irtranslator %s | FileCheck %s --check-prefixes=CHECK,X86
; RUN: mirrun -mtriple=aarch64 -run-pass=irtranslator %s | FileCheck %s --check-prefixes=CHECK,A64
; RUN: mirrun -mtriple=riscv64 -run-pass=irtranslator %s | mirrun - | FileCheck %s --check-prefixes=CHECK,RV64

; CHECK-LABEL: name: narrow
; X86:   G_ASSERT_ZEXT %0, 8
; CHECK: nuw nsw G_ADD
; X86:   $al = COPY
; A64:   :_(s32) = G_ANYEXT
; RV64:  :_(s64) = G_ANYEXT
define i8 @narrow(i8 zeroext %a) {
  %b = add nuw nsw i8 %a, 1
  ret i8 %b
}

; CHECK-LABEL: name: loose
; CHECK: nnan reassoc G_FADD
; run: @loose(1.5) == 3.0
define double @loose(double %a) {
  %b = fadd reassoc nnan double %a, %a
  ret double %b
}

; CHECK-LABEL: name: atomics
; CHECK: G_ATOMICRMW_NAND {{.*}} (load store seq_cst (s16) on %ir.p)
; CHECK: G_FENCE 4, 1
; CHECK: G_ATOMIC_CMPXCHG_WITH_SUCCESS {{.*}} (load store acq_rel monotonic (s16) on %ir.p)
; run: @atomics(-7) == 9
; run: @atomics(0) == -7
define i16 @atomics(i16 %expected) {
  %p = alloca i16
  store i16 7, ptr %p
  %old = atomicrmw nand ptr %p, i16 14 seq_cst
  fence acquire
  %pair = cmpxchg ptr %p, i16 %expected, i16 9 acq_rel monotonic
  %v = load i16, ptr %p
  ret i16 %v
}
