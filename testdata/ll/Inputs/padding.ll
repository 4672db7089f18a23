; Entry padding with every length of nop, and PATCHABLE_OP before short and long
; instructions.

declare void @callee()

define void @pad0() "patchable-function-entry"="0" { ret void }
define void @pad1() "patchable-function-entry"="1" { ret void }
define void @pad2() "patchable-function-entry"="2" { ret void }
define void @pad3() "patchable-function-entry"="3" { ret void }
define void @pad4() "patchable-function-entry"="4" { ret void }
define void @pad5() "patchable-function-entry"="5" { ret void }
define void @pad6() "patchable-function-entry"="6" { ret void }
define void @pad7() "patchable-function-entry"="7" { ret void }
define void @pad8() "patchable-function-entry"="8" { ret void }
define void @pad9() "patchable-function-entry"="9" { ret void }
define void @pad12() "patchable-function-entry"="12" { ret void }
define void @pad40() "patchable-function-entry"="40" "patchable-function-prefix"="3" { ret void }
define void @generic() "patchable-function-entry"="40" "tune-cpu"="generic" { ret void }
define void @tuned() "patchable-function-entry"="40" "tune-cpu"="silvermont" { ret void }

define void @before_return() #0 {
  ret void
}

define void @before_push() #0 "frame-pointer"="all" {
  ret void
}

define i32 @before_move(i32 %x) #0 {
  ret i32 %x
}

define void @before_tail_call() #0 {
  tail call void @callee()
  ret void
}

define void @before_inline_assembly() #0 {
  call void asm sideeffect "pause", ""()
  ret void
}

define void @before_loop(ptr %p) #0 {
entry:
  br label %loop
loop:
  store volatile i8 0, ptr %p
  br label %loop
}

attributes #0 = { "patchable-function"="prologue-short-redirect" }
