; RUN: mirrun -run-pass=fp-promote %s | FileCheck %s

; A function keeps its signature, and computes in x86_fp80 inside. Casts between
; float and double go away, and a constant keeps its exact value.

; CHECK-LABEL: define double @clamp(float %x)
; CHECK:      %t0 = fpext float %x to x86_fp80
; CHECK-NEXT: %half = fmul x86_fp80 %t0, 0xK3FFE8000000000000000
; CHECK-NEXT: %low = fcmp olt x86_fp80 %half, 0xK3BCD8000000000000000
; CHECK:      %r = phi x86_fp80 [ %half, %entry ], [ %minus, %flip ]
; CHECK-NEXT: %t1 = fptrunc x86_fp80 %r to double
; CHECK-NEXT: ret double %t1
define double @clamp(float %x) {
entry:
  %d = fpext float %x to double
  %half = fmul double %d, 0.5
  %low = fcmp olt double %half, 0x0000000000000001
  br i1 %low, label %flip, label %done
flip:
  %minus = fneg double %half
  br label %done
done:
  %r = phi double [ %half, %entry ], [ %minus, %flip ]
  ret double %r
}
