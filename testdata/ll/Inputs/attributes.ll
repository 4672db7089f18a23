; The attributes that xray-instrumentation, patchable-function and fentry-insert
; obey, in IR that every target can compile.

declare void @callee()

define void @plain() { ret void }
define void @always() "function-instrument"="xray-always" { ret void }
define void @never() "function-instrument"="xray-never" "xray-instruction-threshold"="1" { ret void }
define void @skip_entry() "function-instrument"="xray-always" "xray-skip-entry" { ret void }
define void @skip_exit() "function-instrument"="xray-always" "xray-skip-exit" { ret void }
define void @at_threshold() "xray-instruction-threshold"="1" { ret void }
define void @below_threshold() "xray-instruction-threshold"="0x20" { ret void }
define void @padded() "patchable-function-entry"="2" { ret void }
define void @hot_patched() "patchable-function"="prologue-short-redirect" { ret void }
define void @fentry() "fentry-call"="true" { ret void }
define void @no_fentry() "fentry-call"="false" { ret void }

define void @empty() "function-instrument"="xray-always" { unreachable }

define void @two_exits(i32 %x) "function-instrument"="xray-always" {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %call, label %done
call:
  tail call void @callee()
  ret void
done:
  ret void
}

define void @loop(ptr %p) "xray-instruction-threshold"="200" {
entry:
  br label %loop
loop:
  store volatile i32 0, ptr %p
  br label %loop
}

define void @ignored_loop(ptr %p) "xray-instruction-threshold"="200" "xray-ignore-loops" {
entry:
  br label %loop
loop:
  store volatile i32 0, ptr %p
  br label %loop
}
