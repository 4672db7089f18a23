; Space 1 is a memory of its own. Space 9 is not declared, so it is space 0.
; RUN: mirrun -mtriple=tcele %s | FileCheck %s --check-prefixes=CHECK,NEAR
; RUN: mirrun -mtriple=tcele -mattr=-long-imm,-ld8 %s | FileCheck %s --check-prefixes=CHECK,POOL
; RUN: mirrun -mtriple=tce -regalloc=greedy %s -o /dev/null
; RUN: mirrun -mtriple=tcele64 %s -o /dev/null

@far = addrspace(1) global [4 x i32] [i32 7, i32 11, i32 13, i32 17]
@wide = addrspace(1) global [64 x i32] zeroinitializer
@text = addrspace(1) constant [4 x i8] c"abcd"
@near = global [4 x i32] [i32 2, i32 3, i32 5, i32 8]
@unknown = addrspace(9) global i32 21

; run: @element(2) == 13
; CHECK-LABEL: name: element
; NEAR: @far
; POOL: ptr addrspace(1) @far
; POOL: %const.0
; CHECK: LD32rr {{.*}}addrspace 1)
define i32 @element(i32 %i) {
  %p = getelementptr i32, ptr addrspace(1) @far, i32 %i
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
}

; run: @letter(1) == 98
; CHECK-LABEL: name: letter
; NEAR: LDU8rr {{.*}}addrspace 1)
; POOL: LD32rr {{.*}} (load (s32), addrspace 1)
define i8 @letter(i32 %i) {
  %p = getelementptr i8, ptr addrspace(1) @text, i32 %i
  %r = load i8, ptr addrspace(1) %p
  ret i8 %r
}

; run: @follows_zero() == 21
define i32 @follows_zero() {
  %r = load i32, ptr addrspacecast (ptr addrspace(9) @unknown to ptr)
  ret i32 %r
}

; The address of @near is within @wide too.
; run: @apart() == 2
define i32 @apart() {
  store i32 99, ptr addrspace(1) addrspacecast (ptr @near to ptr addrspace(1))
  %r = load i32, ptr @near
  ret i32 %r
}

; run: @copies(12) == 11
; run: @copies(0) == 5
; CHECK-LABEL: name: copies
; CHECK-NOT: &mem
define i32 @copies(i32 %n) {
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @far, i32 1), ptr addrspace(1) @far, i32 %n, i1 false)
  call void @llvm.memcpy.p0.p1.i32(ptr @near, ptr addrspace(1) @far, i32 %n, i1 false)
  %r = load i32, ptr getelementptr (i32, ptr @near, i32 2)
  ret i32 %r
}
