; What is always made of simpler operations.
; RUN: mirrun -mtriple=tce -mattr=+shifts,+mul,+div,+float %s | FileCheck %s
; RUN: mirrun -mtriple=tcele64 -mattr=+shifts,+mul,+div,+float %s -o /dev/null

; run: @counts(15728640) == 32
; CHECK-LABEL: name: counts
; CHECK: ANDrri {{.*}}, 1431655765
; CHECK-NOT: CALL &
define i32 @counts(i32 %x) {
  %ones = call i32 @llvm.ctpop.i32(i32 %x)
  %leading = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %trailing = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %zeros = add i32 %leading, %trailing
  %r = add i32 %ones, %zeros
  ret i32 %r
}

; run: @swap(305419896) == 2018915346
; CHECK-LABEL: name: swap
; CHECK: ANDrri {{.*}}, 16711935
define i32 @swap(i32 %x) {
  %r = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %r
}

; A product of two words is a routine's. A carry is a comparison.
; run: @two_words(-1, 16) == 268435456
; CHECK-LABEL: name: two_words
; CHECK: CALL &__muldi3
; CHECK: GTUrrr
; CHECK: SHLrri {{.*}}, 24
; CHECK: IORrrr
define i32 @two_words(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %product = mul i64 %a, %b
  %sum = add i64 %product, %b
  %shifted = lshr i64 %sum, 8
  %r = trunc i64 %shifted to i32
  ret i32 %r
}

; run: @both(47, 10) == 11
; CHECK-LABEL: name: both
; CHECK: DIVrrr
; CHECK: MODrrr
define i32 @both(i32 %x, i32 %y) {
  %quotient = sdiv i32 %x, %y
  %rest = srem i32 %x, %y
  %r = add i32 %quotient, %rest
  ret i32 %r
}

; A comparison is apart from the branch or select that it decides.
; run: @decide(3, 9) == -1
; run: @decide(9, 3) == 3
; run: @decide(4, 4) == 0
; CHECK-LABEL: name: decide
; CHECK: [[GUARD:\$b[01]]] = EQbrr
; CHECK: {{TCEBRI?COND}} {{.*}}[[GUARD]]
; CHECK: GTrrr
; CHECK: SUBrir 0,
; CHECK: ANDrrr
; CHECK: IORrrr
define i32 @decide(i32 %x, i32 %y) {
  %same = icmp eq i32 %x, %y
  br i1 %same, label %done, label %differ
differ:
  %less = icmp slt i32 %x, %y
  %all = sext i1 %less to i32
  %r = select i1 %less, i32 %all, i32 %y
  ret i32 %r
done:
  ret i32 0
}

; run: @sign(5, -1) == -5
; CHECK-LABEL: name: sign
; CHECK: ANDrri {{.*}}, 2147483647
; CHECK: IORrrr
define i32 @sign(i32 %x, i32 %y) {
  %a = sitofp i32 %x to float
  %b = sitofp i32 %y to float
  %c = call float @llvm.copysign.f32(float %a, float %b)
  %r = fptosi float %c to i32
  ret i32 %r
}

; run: @cases(2) == 30
; run: @cases(7) == 0
; CHECK-LABEL: name: cases
; CHECK-NOT: jump-table
; CHECK-COUNT-4: TCEBRCOND
define i32 @cases(i32 %x) {
start:
  switch i32 %x, label %done [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %a]
a:
  br label %done
b:
  br label %done
c:
  br label %done
done:
  %r = phi i32 [0, %start], [10, %a], [20, %b], [30, %c]
  ret i32 %r
}

; run: @dynamic(5) == 5
; CHECK-LABEL: name: dynamic
; CHECK: $fp = frame-setup MOVI32rr $sp
; CHECK: SUBrrr
; CHECK: $sp = {{ANDrri|MOVI32rr}}
define i32 @dynamic(i32 %n) {
  %top = call ptr @llvm.stacksave()
  %few = and i32 %n, 15
  %count = add i32 %few, 1
  %room = alloca i32, i32 %count
  store i32 %n, ptr %room
  %r = load i32, ptr %room
  call void @llvm.stackrestore(ptr %top)
  ret i32 %r
}
