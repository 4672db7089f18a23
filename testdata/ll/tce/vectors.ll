; RUN: mirrun -mtriple=tcele -mattr=+simd %s | FileCheck %s --check-prefixes=CHECK,LONG,LITTLE
; RUN: mirrun -mtriple=tce -mattr=+simd %s | FileCheck %s --check-prefixes=CHECK,LONG,BIG
; RUN: mirrun -mtriple=tcele -mattr=+simd,-long-imm %s | FileCheck %s --check-prefixes=CHECK,SHORT
; RUN: mirrun -mtriple=tce -mattr=+simd,-long-imm %s | FileCheck %s --check-prefixes=CHECK,SHORT

; Vectors come on the stack. One that is wider than a word goes back in the first register of its class.
; CHECK-LABEL: name: below
; CHECK-NOT: liveins:
; CHECK-COUNT-2: LD32X4vr {{.*}} from %fixed-stack
; CHECK: GT32X4vvv
; CHECK: RETL implicit {{(killed )?}}$v0
define <4 x i32> @below(<4 x i32> %a, <4 x i32> %b) {
  %less = icmp slt <4 x i32> %a, %b
  %r = sext <4 x i1> %less to <4 x i32>
  ret <4 x i32> %r
}

; A constant is packed if each lane is an immediate, and else is in the pool.
; run: @compare(0) == -1
; run: @compare(1) == 0
; run: @compare(2) == 0
; run: @compare(3) == -1
; CHECK-LABEL: name: compare
; SHORT: value: {{.*}}<4 x i32> <i32 2, i32 2, i32 3, i32 400000>
; CHECK-DAG: PACK32X4viiii 1, 2, 4, -4
; LONG-DAG: PACK32X4viiii 2, 2, 3, 400000
; SHORT-DAG: LD32X4vr {{.*}} from constant-pool
; CHECK-DAG: ST32X4rv {{.*}} into stack + 16
; CHECK: CALL @below, {{.*}}implicit-def $v0
; CHECK: EXTRACTELEM32X4rvi
define i32 @compare(i32 %lane) {
  %v = call <4 x i32> @below(<4 x i32> <i32 1, i32 2, i32 4, i32 -4>, <4 x i32> <i32 2, i32 2, i32 3, i32 400000>)
  %r = extractelement <4 x i32> %v, i32 %lane
  ret i32 %r
}

; One of 32 bits is one immediate, with its lanes in the order of memory. An undefined lane is 0.
; run: @bytes(10) == 14
; CHECK-LABEL: name: bytes
; CHECK-DAG: VBCAST8X4vr
; LITTLE-DAG: MOVI32ri 67109377
; BIG-DAG: MOVI32ri 16908292
; SHORT-DAG: PACK8X4viiii 1, 2, 0, 4
; CHECK: ADD8X4vvv
; CHECK: EXTRACTELEM8X4rvi {{.*}}, 3
define i8 @bytes(i8 %x) {
  %first = insertelement <4 x i8> poison, i8 %x, i32 0
  %all = shufflevector <4 x i8> %first, <4 x i8> poison, <4 x i32> zeroinitializer
  %sum = add <4 x i8> %all, <i8 1, i8 2, i8 undef, i8 4>
  %r = extractelement <4 x i8> %sum, i32 3
  ret i8 %r
}

; run: @halves(-3, 900) == 900
; run: @halves(-3, 5) == 7
; CHECK-LABEL: name: halves
; CHECK: PACK16X2vrr
; CHECK: GT16X2vvv
; CHECK: AND16X2vvv
define i16 @halves(i16 %x, i16 %y) {
  %first = insertelement <2 x i16> poison, i16 %x, i32 0
  %both = insertelement <2 x i16> %first, i16 %y, i32 1
  %above = icmp sgt <2 x i16> %both, <i16 -1, i16 7>
  %larger = select <2 x i1> %above, <2 x i16> %both, <2 x i16> <i16 -1, i16 7>
  %r = extractelement <2 x i16> %larger, i32 1
  ret i16 %r
}

; Any other vector is assembled on the stack. A splat is broadcast.
; run: @assembled(5, 6) == 48
; CHECK-LABEL: name: assembled
; CHECK-COUNT-4: {{ST32rr|STWrr}} {{.*}} into %stack.0
; CHECK: LD32X4vr {{.*}} from %stack.0
; CHECK: VBCAST32X4vi 3
; CHECK: SHL32X4vvv
define i32 @assembled(i32 %x, i32 %y) {
  %first = insertelement <4 x i32> zeroinitializer, i32 %x, i32 0
  %both = insertelement <4 x i32> %first, i32 %y, i32 2
  %shifted = shl <4 x i32> %both, splat (i32 3)
  %r = extractelement <4 x i32> %shifted, i32 2
  ret i32 %r
}
