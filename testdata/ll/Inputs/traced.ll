; A program that patches its own sleds and prints each event as KIND:FUNCTION.
; Kinds are 0 for an entry, 1 for an exit and 2 for a tail call.

target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d:%s\0A\00"
@outer.name = private constant [6 x i8] c"outer\00"
@inner.name = private constant [6 x i8] c"inner\00"
@unknown.name = private constant [2 x i8] c"?\00"

declare i32 @printf(ptr, ...)
declare i32 @__xray_set_handler(ptr)
declare i32 @__xray_patch()
declare i32 @__xray_patch_function(i32)
declare i32 @__xray_unpatch()
declare ptr @__xray_function_address(i32)

; shared.ll defines this too, and the linker keeps only one.
$inner = comdat any
define linkonce_odr dso_local i32 @inner(i32 %x) #0 comdat {
  %y = add i32 %x, 1
  ret i32 %y
}

define dso_local i32 @outer(i32 %x) #0 optsize section "elsewhere" {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %done, label %call
call:
  %y = tail call i32 @inner(i32 %x)
  ret i32 %y
done:
  ret i32 7
}

define internal void @handler(i32 %id, i32 %kind) {
  %function = call ptr @__xray_function_address(i32 %id)
  %is.outer = icmp eq ptr %function, @outer
  %is.inner = icmp eq ptr %function, @inner
  %otherwise = select i1 %is.inner, ptr @inner.name, ptr @unknown.name
  %name = select i1 %is.outer, ptr @outer.name, ptr %otherwise
  call i32 (ptr, ...) @printf(ptr @format, i32 %kind, ptr %name)
  ret void
}

define i32 @main() {
  call i32 @__xray_set_handler(ptr @handler)
  %unpatched = call i32 @outer(i32 1)
  call i32 @__xray_patch()
  %returned = call i32 @outer(i32 0)
  %tail.called = call i32 @outer(i32 %returned)
  call i32 @__xray_unpatch()
  call i32 @__xray_patch_function(i32 1) ; found through xray_fn_idx
  call i32 @__xray_patch_function(i32 2)
  %indexed = call i32 @inner(i32 %tail.called)
  %sum = add i32 %unpatched, %indexed
  %status = sub i32 %sum, 11
  ret i32 %status
}

attributes #0 = { noinline "function-instrument"="xray-always" }
