; Branches, PHIs and the frame keep their meaning on every machine.
; RUN: mirrun -mtriple=cpu74 %s -o /dev/null
; RUN: mirrun -mtriple=tce %s -o /dev/null
; RUN: mirrun -mtriple=tcele %s -o /dev/null
; RUN: mirrun -mtriple=mem3 %s -o /dev/null

; Several cases lead to one PHI, from different blocks of the search.
; run: @cases(-9) == 1
; run: @cases(3) == 2
; run: @cases(4) == 1
; run: @cases(5) == 3
; run: @cases(900) == 1
define i16 @cases(i16 %x) {
entry:
  switch i16 %x, label %other [
    i16 900, label %join
    i16 -9, label %join
    i16 3, label %two
    i16 4, label %join
    i16 7, label %two
    i16 8, label %other
  ]
two:
  br label %join
other:
  br label %join
join:
  %r = phi i16 [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 2, %two ], [ 3, %other ]
  ret i16 %r
}

; run: @used_before_defined(4) == 5
define i16 @used_before_defined(i16 %x) {
  br label %def
use:
  ret i16 %y
def:
  %y = add i16 %x, 1
  br label %use
}

; run: @computed(0) == 20
; run: @computed(1) == 10
define i16 @computed(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@computed, %yes), ptr blockaddress(@computed, %no)
  indirectbr ptr %to, [label %yes, label %no]
yes:
  ret i16 10
no:
  ret i16 20
}

; run: @aligned(3) == 0
define i16 @aligned(i16 %n) {
  %static = alloca i8, align 64
  %dynamic = alloca i32, i16 %n, align 64
  %a = ptrtoint ptr %static to i16
  %b = ptrtoint ptr %dynamic to i16
  %both = or i16 %a, %b
  %low = and i16 %both, 63
  ret i16 %low
}

; run: @counted(5) == 15
define i16 @counted(i16 %n) {
entry:
  call void @llvm.set.loop.iterations.i16(i16 %n)
  br label %loop
loop:
  %sum = phi i16 [ 0, %entry ], [ %next, %loop ]
  %next = add i16 %sum, 3
  %again = call i1 @llvm.loop.decrement.i16(i16 1)
  br i1 %again, label %loop, label %done
done:
  ret i16 %next
}

declare void @llvm.set.loop.iterations.i16(i16)
declare i1 @llvm.loop.decrement.i16(i16)
