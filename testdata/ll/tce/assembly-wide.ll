; The constraints that only the 64-bit machine has, and a text that cannot be run.
; RUN: mirrun -mtriple=tcele64 -mattr=+float %s | FileCheck %s
; RUN: not mirrun -mtriple=tcele %s 2>&1 | FileCheck %s --check-prefix=NARROW
; RUN: not mirrun exec -mtriple=tcele64 %s -call='@text()' 2>&1 | FileCheck %s --check-prefix=TEXT

; run: @both(1.5, 4) == 5.5
; CHECK: INLINEASM {{.*}}regdef:R64DFPREGS{{.*}}regdef:R64IREGS
; NARROW: error: tce has no registers for the constraint 'd'
define double @both(double %a, i64 %n) {
  %both = call { double, i64 } asm "", "=d,=s,0,1"(double %a, i64 %n)
  %x = extractvalue { double, i64 } %both, 0
  %m = extractvalue { double, i64 } %both, 1
  %y = sitofp i64 %m to double
  %r = fadd double %x, %y
  ret double %r
}

; TEXT: the inline assembly "1 -> add.1" cannot be run
define void @text() {
  call void asm sideeffect "1 -> add.1", ""()
  ret void
}
