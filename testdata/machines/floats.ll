; Floats in registers of their own, on machines that cannot set a register on a condition.
; RUN: mirrun -target-file=%S/fpu.yaml -mattr=+double %s | FileCheck %s --check-prefixes=CHECK,FPU
; RUN: mirrun -target-file=%S/fpu.yaml %s | FileCheck %s --check-prefix=SINGLE
; RUN: mirrun -target-file=%S/tiny.yaml %s | FileCheck %s --check-prefixes=CHECK,TINY

; The sum stays in its class around the loop.
; run: @series(4) == 15
; CHECK-LABEL: name: series
; CHECK: bb.1.loop:
; FPU-NOT: BITS
; FPU: FROMINTS
; TINY: FLOAT
; CHECK: FMULS
; FPU-NOT: BITS
; CHECK: FADDS
define i16 @series(i16 %n) {
start:
  br label %loop
loop:
  %i = phi i16 [%n, %start], [%next, %loop]
  %sum = phi float [0.0, %start], [%more, %loop]
  %f = sitofp i16 %i to float
  %term = fmul float %f, 1.5
  %more = fadd float %sum, %term
  %next = sub i16 %i, 1
  %again = icmp ne i16 %next, 0
  br i1 %again, label %loop, label %done
done:
  %r = fptosi float %more to i16
  ret i16 %r
}

; An argument comes in words.
; CHECK-LABEL: name: square
; CHECK: {{STOREW|ST16}}
; CHECK: {{LOADD|LD64}}
; CHECK: FMULD
; CHECK: {{STORED|ST64}}
; SINGLE-LABEL: name: square
; SINGLE: CALL &__muldf3
define double @square(double %x) {
  %r = fmul double %x, %x
  ret double %r
}

; run: @cube(-5) == -125
define i16 @cube(i16 %x) {
  %d = sitofp i16 %x to double
  %twice = fadd double %d, 0.0
  %s = call double @square(double %twice)
  %c = fmul double %s, %twice
  %r = fptosi double %c to i16
  ret i16 %r
}

; run: @less(-1, 1) == 1
; run: @less(1, 1) == 0
; CHECK-LABEL: name: less
; CHECK: LI 1
; FPU: BLT {{.*}}%bb.
; TINY: CMP
; TINY: BCC %bb.{{[0-9]}}, 4
; CHECK: LI 0
define i16 @less(i16 %x, i16 %y) {
  %c = icmp slt i16 %x, %y
  %r = zext i1 %c to i16
  ret i16 %r
}

; Two-address arithmetic works on a copy of the stack pointer.
; run: @dynamic(3) == 3
define i16 @dynamic(i16 %n) {
  %count = or i16 %n, 1
  %few = and i16 %count, 15
  %room = alloca i16, i16 %few
  store i16 %n, ptr %room
  %r = load i16, ptr %room
  ret i16 %r
}
