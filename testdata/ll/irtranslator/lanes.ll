; Vectors on machines that have no instructions for them, or only some.
; RUN: mirrun -mtriple=tcele -stop-after=legalizer %s | FileCheck %s --implicit-check-not=' x s'
; RUN: mirrun -mtriple=cpu74 %s -o /dev/null
; RUN: mirrun -mtriple=tce -mattr=+simd %s -o /dev/null
; RUN: mirrun -mtriple=tcele64 -regalloc=greedy %s -o /dev/null

@rows = global [2 x <4 x i32>] [<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 10, i32 -20, i32 30, i32 40>]

; CHECK-LABEL: name: larger
; CHECK-COUNT-4: G_ICMP
define <4 x i32> @larger(<4 x i32> %a, <4 x i32> %b) {
  %more = icmp sgt <4 x i32> %a, %b
  %r = select <4 x i1> %more, <4 x i32> %a, <4 x i32> %b
  ret <4 x i32> %r
}

; run: @loop() == 80
; CHECK-LABEL: name: loop
; CHECK-COUNT-5: G_PHI
define i32 @loop() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %most = phi <4 x i32> [ zeroinitializer, %entry ], [ %new, %loop ]
  %p = getelementptr <4 x i32>, ptr @rows, i32 %i
  %row = load <4 x i32>, ptr %p
  %new = call <4 x i32> @larger(<4 x i32> %most, <4 x i32> %row)
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 2
  br i1 %again, label %loop, label %done
done:
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %new)
  %r = sub i32 %sum, 2
  ret i32 %r
}

; run: @indices(0, 3) == 9
; run: @indices(1, 0) == 4
; run: @indices(1, 1) == 3
define i8 @indices(i32 %i, i32 %j) {
  %v = insertelement <4 x i8> <i8 1, i8 2, i8 3, i8 4>, i8 9, i32 %i
  %back = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = extractelement <4 x i8> %back, i32 %j
  ret i8 %r
}

; A bitcast is a store and a load, in either byte order.
; run: @recast(305419896) == -1
define i1 @recast(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %first = load i8, ptr %slot
  %v = bitcast i32 %n to <4 x i8>
  %lane = extractelement <4 x i8> %v, i32 0
  %r = icmp eq i8 %lane, %first
  ret i1 %r
}
