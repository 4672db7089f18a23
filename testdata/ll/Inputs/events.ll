; A program that reports events of its own, and prints those that reach its handlers.

@custom.format = private constant [6 x i8] c"%.*s\0A\00"
@typed.format = private constant [10 x i8] c"%ld:%.*s\0A\00"
@text = private constant [6 x i8] c"sleds\00"

declare i32 @printf(ptr, ...)
declare i32 @__xray_set_customevent_handler(ptr)
declare i32 @__xray_set_typedevent_handler(ptr)
declare i32 @__xray_patch()
declare i32 @__xray_unpatch()

define i64 @report(ptr %text, i64 %size, i64 %kept, i64 %kind, ptr %typed.text, i64 %typed.size) #0 {
  call void @llvm.xray.customevent(ptr %text, i64 %size)
  call void @llvm.xray.typedevent(i64 %kind, ptr %typed.text, i64 %typed.size)
  %sum = add i64 %kept, %size
  ret i64 %sum
}

define internal void @on.custom(ptr %text, i64 %size) {
  call i32 (ptr, ...) @printf(ptr @custom.format, i64 %size, ptr %text)
  ret void
}

define internal void @on.typed(i64 %kind, ptr %text, i64 %size) {
  call i32 (ptr, ...) @printf(ptr @typed.format, i64 %kind, i64 %size, ptr %text)
  ret void
}

define i32 @main() {
  call i32 @__xray_set_customevent_handler(ptr @on.custom)
  call i32 @__xray_set_typedevent_handler(ptr @on.typed)
  call i64 @report(ptr @text, i64 1, i64 0, i64 1, ptr @text, i64 1)
  call i32 @__xray_patch()
  %sum = call i64 @report(ptr @text, i64 4, i64 -4, i64 7, ptr @text, i64 5)
  call i32 @__xray_unpatch()
  call i64 @report(ptr @text, i64 2, i64 0, i64 2, ptr @text, i64 2)
  %status = trunc i64 %sum to i32
  ret i32 %status
}

attributes #0 = { noinline "function-instrument"="xray-always" }
