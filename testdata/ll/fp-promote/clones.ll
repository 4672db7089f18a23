; RUN: mirrun -run-pass=fp-promote %s | FileCheck %s

; A call goes to a promoted clone, and so does the clone's call to itself. The
; original stays for pointers and outside callers.

@pointer = global ptr @halve
@new_halve = global i32 0

; CHECK: @pointer = global ptr @halve
; CHECK-LABEL: define double @halve(double %x, i1 %again)
; CHECK: call x86_fp80 @new_halve.1(x86_fp80 %h, i1 false)

; CHECK-LABEL: define internal x86_fp80 @new_halve.1(x86_fp80 %x, i1 %again)
; CHECK: %h = fdiv x86_fp80 %x, 0xK40008000000000000000
; CHECK: %r = call x86_fp80 @new_halve.1(x86_fp80 %h, i1 false)
; CHECK-NEXT: ret x86_fp80 %r
define double @halve(double %x, i1 %again) {
  %h = fdiv double %x, 2.0
  br i1 %again, label %more, label %done
more:
  %r = call double @halve(double %h, i1 false)
  ret double %r
done:
  ret double %h
}
