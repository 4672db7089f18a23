; Constructors run before the call, the lowest priority first. An intrinsic needs no
; declaration, and a function needs no register of its own.
; RUN: mirrun -mtriple=cpu74 %s -o /dev/null
; RUN: mirrun -mtriple=tce %s -o /dev/null
; RUN: mirrun -mtriple=mem3 %s -o /dev/null
; RUN: not mirrun exec -mtriple=tce %s -call='@arm()' 2>&1 | FileCheck %s

; run: @digits() == 123

; Destructors run after it, the highest priority first.
; CHECK: exits with status 12354

@seen = global i16 0
@armed = global i1 false
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @two, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @three, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @first, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 101, ptr @last, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @five, ptr null }]
@first = alias void (), ptr @one

declare void @exit(i32)

define i16 @append(i16 %digit) {
  %old = load i16, ptr @seen
  %tens = mul i16 %old, 10
  %new = add i16 %tens, %digit
  store i16 %new, ptr @seen
  ret i16 %new
}

define void @one() {
  call i16 @append(i16 1)
  ret void
}

define void @two() {
  call i16 @append(i16 2)
  ret void
}

define void @three() {
  call i16 @append(i16 3)
  ret void
}

define void @five() {
  call i16 @append(i16 5)
  ret void
}

define void @last() {
  %all = call i16 @append(i16 4)
  %armed = load i1, ptr @armed
  br i1 %armed, label %tell, label %done
tell:
  %status = zext i16 %all to i32
  call void @exit(i32 %status)
  unreachable
done:
  ret void
}

define i16 @digits() {
  %all = load i16, ptr @seen
  ret i16 %all
}

define void @arm() {
  store i1 true, ptr @armed
  ret void
}

define void @stop() {
  call void @llvm.trap()
  unreachable
}
