; Caller and callee agree on every machine.
; RUN: mirrun -mtriple=cpu74 %s -o /dev/null
; RUN: mirrun -mtriple=tce %s -o /dev/null
; RUN: mirrun -mtriple=tcele %s -o /dev/null
; RUN: mirrun -mtriple=mem3 %s -o /dev/null

%three = type { i8, i8, i8 }
@bytes = global %three { i8 1, i8 2, i8 3 }

define i8 @overwrite(ptr byval(%three) align 1 %s) {
  %last = getelementptr %three, ptr %s, i32 0, i32 2
  %old = load i8, ptr %last
  store i8 50, ptr %last
  ret i8 %old
}

; run: @by_value() == 6
define i8 @by_value() {
  %a = call i8 @overwrite(ptr byval(%three) align 1 @bytes)
  %b = load i8, ptr getelementptr (%three, ptr @bytes, i32 0, i32 2)
  %sum = add i8 %a, %b
  ret i8 %sum
}

define { i8, [2 x i64] } @pack(i64 %x) {
  %r = insertvalue { i8, [2 x i64] } { i8 1, [2 x i64] [i64 2, i64 3] }, i64 %x, 1, 0
  ret { i8, [2 x i64] } %r
}

; run: @aggregate(81985529216486895) == 81985529216486892
define i64 @aggregate(i64 %x) {
  %r = call { i8, [2 x i64] } @pack(i64 %x)
  %pair = extractvalue { i8, [2 x i64] } %r, 1
  %a = extractvalue [2 x i64] %pair, 0
  %b = extractvalue [2 x i64] %pair, 1
  %difference = sub i64 %a, %b
  ret i64 %difference
}

define i32 @second(i32 %named, ...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %skipped = va_arg ptr %list, i64
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %wanted = va_arg ptr %copy, i32
  call void @llvm.va_end.p0(ptr %list)
  %sum = add i32 %wanted, %named
  ret i32 %sum
}

; run: @variadic() == 100007
define i32 @variadic() {
  %r = call i32 (i32, ...) @second(i32 7, i64 -1, i32 100000)
  ret i32 %r
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
declare void @llvm.va_end.p0(ptr)
