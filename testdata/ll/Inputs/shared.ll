; A second copy of a comdat function of traced.ll.

target triple = "x86_64-unknown-linux-gnu"

$inner = comdat any
define linkonce_odr dso_local i32 @inner(i32 %x) noinline "function-instrument"="xray-always" comdat {
  %y = add i32 %x, 1
  ret i32 %y
}
