source_filename = "all.c"
target datalayout = "e-i64:64-f80:128"
target triple = "x86_64-pc-linux-gnu"

module asm "nop"

%pair = type { i8, double }
%hidden = type opaque

$c = comdat any

@c = weak_odr global %pair { i8 1, double 2.000000e+00 }, section "s", comdat, align 8, !note !0 #0
@"a b" = external thread_local(initialexec) global i32
@text = private unnamed_addr constant [2 x i8] c";\00"
@label = global ptr blockaddress(@f, %4)
@same = alias %pair, ptr @c
@inner = alias i8, getelementptr (i8, ptr @c, i64 8)

define internal fastcc signext i8 @f(ptr byval(%pair) align 8 %0, <2 x i32> %v, ...) #0 {
  %2 = load atomic volatile i32, ptr %0 syncscope("singlethread") acquire, align 4
  switch i32 %2, label %3 [
    i32 1, label %4
  ], !note !0

3:
  indirectbr ptr %0, [label %4, label %dead]

4:
  %p = phi fast float [ 1.000000e+00, %1 ], [ undef, %3 ], !note !0
  %n = alloca i32, i32 %2, align 4
  %g = getelementptr inbounds nuw %pair, ptr %0, i32 0, i32 1
  %x = cmpxchg weak ptr %0, i32 0, i32 %2 acq_rel monotonic, align 4
  %ok = extractvalue { i32, i1 } %x, 1
  %y = insertvalue { i32, i1 } %x, i32 2, 0
  %old = atomicrmw add ptr %0, i32 1 seq_cst, align 4
  fence syncscope("singlethread") release
  %always = fcmp true float %p, %p
  %s = shufflevector <2 x i32> %v, <2 x i32> poison, <4 x i32> zeroinitializer
  %m = icmp slt <4 x i32> %s, splat (i32 1)
  %e = extractelement <4 x i1> %m, i64 0
  %arg = va_arg ptr %n, i8
  %z = freeze i8 %arg
  %r = tail call range(i32 0, 9) i32 (ptr, ...) @g(ptr noundef null, i64 ptrtoint (ptr @c to i64)) #0
  call void asm sideeffect "a\0Ab", "=*m"(ptr elementtype(i32) %n)
  ret i8 %z

dead:
  unreachable, !note !0
}

declare i32 @g(ptr, ...)

attributes #0 = { "key"="value" }

!0 = !{!"text", i32 1}
