; The constraints of inline assembly, through both allocators.
; RUN: mirrun -mtriple=tcele -mattr=+simd,+float -stop-after=instruction-select %s | FileCheck %s
; RUN: mirrun -mtriple=tcele -mattr=+simd,+float %s -o /dev/null
; RUN: mirrun -mtriple=tce -mattr=+simd -regalloc=greedy %s -o /dev/null
; RUN: mirrun -mtriple=tcele64 -mattr=+float -regalloc=greedy %s -o /dev/null
; RUN: not mirrun -mtriple=tcele -mattr=-long-imm %s 2>&1 | FileCheck %s --check-prefix=SHORT

; run: @tied(7, 3) == -4
; CHECK-LABEL: name: tied
; CHECK: INLINEASM &"", 25 {{.*}}def %{{.*}}(tied-def 5), {{.*}}(tied-def 3), 13 /* imm */, 1000
; SHORT: error: 1000 does not fit an immediate of tce
define i32 @tied(i32 %a, i32 %b) {
  %both = call { i32, i32 } asm sideeffect "", "=r,=r,1,0,i,~{memory}"(i32 %a, i32 %b, i32 1000)
  %x = extractvalue { i32, i32 } %both, 0
  %y = extractvalue { i32, i32 } %both, 1
  %r = sub i32 %x, %y
  ret i32 %r
}

; run: @named(5) == 10
; CHECK-LABEL: name: named
; CHECK: INLINEASM {{.*}}def $i4, {{.*}}$i4(tied-def 3), {{.*}}implicit-def early-clobber $ires0
define i32 @named(i32 %a) {
  %b = call i32 asm "", "={RF.4},0,~{RF.1}"(i32 %a)
  %r = add i32 %a, %b
  ret i32 %r
}

; run: @guard(5) == 1
; run: @guard(4) == 0
; CHECK-LABEL: name: guard
; CHECK: INLINEASM {{.*}}def $b1
define i32 @guard(i32 %a) {
  %odd = trunc i32 %a to i1
  %b = call i1 asm "", "={BOOL.1},0"(i1 %odd)
  %r = zext i1 %b to i32
  ret i32 %r
}

; run: @single(1.5) == 3.0
; CHECK-LABEL: name: single
; CHECK: INLINEASM {{.*}}def %{{[0-9]+}}{{.*}}(tied-def 3)
; CHECK: ADDFfff
define float @single(float %a) {
  %b = call float asm "", "=f,0"(float %a)
  %r = fadd float %b, %b
  ret float %r
}

; run: @vector(6) == 6
; CHECK-LABEL: name: vector
; CHECK: INLINEASM {{.*}}regdef:V4I32REGS
define i32 @vector(i32 %a) {
  %v = insertelement <4 x i32> zeroinitializer, i32 %a, i32 1
  %w = call <4 x i32> asm "", "=r,0"(<4 x i32> %v)
  %r = extractelement <4 x i32> %w, i32 1
  ret i32 %r
}
