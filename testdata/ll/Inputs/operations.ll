; What irtranslator does only on LLVM's machines.
%record = type { i64, i32, i8 }

declare void @see(ptr)
declare void @take(i32, ptr byval(%record) align 8, i8)
declare void @abort() noreturn

define void @shuffles(ptr %p, <4 x i32> %a, <4 x i32> %b) {
  %s = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 5, i32 poison, i32 0, i32 7>
  %r = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %s)
  %t = call <4 x i32> @llvm.vector.splice.v4i32(<4 x i32> %r, <4 x i32> %b, i32 -3)
  %e = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %b, i64 2)
  %i = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %a, <2 x i32> %e, i64 0)
  %w = call <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32> %t, <4 x i32> %i)
  store <8 x i32> %w, ptr %p, align 1
  ret void
}

define i32 @lanes(<4 x i32> %a, i32 %n) {
  %two = call { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2.v4i32(<4 x i32> %a)
  %odd = extractvalue { <2 x i32>, <2 x i32> } %two, 1
  %at = and i32 %n, 1
  %put = insertelement <2 x i32> %odd, i32 %n, i32 %at
  %less = icmp slt <2 x i32> %put, splat (i32 3)
  %kept = select <2 x i1> %less, <2 x i32> %put, <2 x i32> <i32 1, i32 2>
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %kept)
  ret i32 %sum
}

define void @masks(ptr %from, ptr %to, i32 %i, i32 %n) {
  %on = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i32(i32 %i, i32 %n)
  %v = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %from, <2 x i1> %on, <2 x i16> splat (i16 9))
  call void @llvm.masked.store.v2i16.p0(<2 x i16> %v, ptr %to, <2 x i1> <i1 false, i1 true>)
  ret void
}

define void @addresses(ptr %p, <2 x i32> %i) {
  %v = getelementptr inbounds %record, ptr %p, <2 x i32> %i, i32 1
  store <2 x ptr> %v, ptr %p, align 1
  ret void
}

define i16 @saturates(i16 %a, i16 %b) {
  %n = and i16 %b, 15
  %s = call i16 @llvm.sshl.sat.i16(i16 %a, i16 %n)
  %m = call i16 @llvm.smul.fix.sat.i16(i16 %s, i16 %b, i32 0)
  ret i16 %m
}

define i32 @floats(double %a, double %b) {
  %m = call double @llvm.maximum.f64(double %a, double %b)
  %r = call double @llvm.roundeven.f64(double %m)
  %i = call i32 @llvm.fptosi.sat.i32.f64(double %r)
  ret i32 %i
}

define i32 @copies(i32 %a, ptr byval(%record) align 8 %p) {
  %field = getelementptr %record, ptr %p, i32 0, i32 1
  %old = load i32, ptr %field
  store i32 %a, ptr %field
  call void @take(i32 1, ptr byval(%record) align 8 %p, i8 3)
  ret i32 %old
}

define void @fills(ptr sret(%record) %p, ptr %f, i8 %a) {
  %r = call i64 %f(i8 zeroext %a)
  store i64 %r, ptr %p
  ret void
}

define i32 @frame(i32 %a) {
  %x = alloca i32, align 64
  call void @llvm.lifetime.start.p0(ptr %x)
  store i32 %a, ptr %x
  call void @see(ptr %x)
  %v = load i32, ptr %x
  call void @llvm.lifetime.end.p0(ptr %x)
  ret i32 %v
}

define i32 @hidden(i32 %a, i32 %b) {
  %pair = call { i32, i32 } asm "", "=r,=r,1,0"(i32 %a, i32 %b)
  %first = extractvalue { i32, i32 } %pair, 0
  ret i32 %first
}

define void @stops(ptr %p, i32 %a) {
  store i32 %a, ptr %p
  call void @abort()
  unreachable
}
