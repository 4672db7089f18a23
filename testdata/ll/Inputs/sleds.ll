; Every kind of XRay sled, in the places that take most care.

declare dso_local i32 @callee(i32)
declare dso_local i32 @other(i32)
declare void @use(ptr)

define i32 @leaf(i32 %x) #0 {
  ret i32 %x
}

define i32 @tail_call(i32 %x) #0 {
  %y = add i32 %x, 1
  %r = tail call i32 @callee(i32 %y)
  ret i32 %r
}

define i32 @indirect_tail_call(ptr %f, i32 %x) #0 {
  %r = tail call i32 %f(i32 %x)
  ret i32 %r
}

; optsize makes the tail calls conditional, and leaves the function unaligned.
define i32 @conditional_tail_calls(i32 %x, i32 %y) #0 optsize {
  %small = icmp slt i32 %x, 3
  br i1 %small, label %first, label %next
first:
  %a = tail call i32 @callee(i32 %x)
  ret i32 %a
next:
  %same = icmp eq i32 %x, %y
  br i1 %same, label %second, label %done
second:
  %b = tail call i32 @other(i32 %x)
  ret i32 %b
done:
  ret i32 %y
}

define void @odd_size() optsize {
  ret void
}

define i32 @after_odd_size(i32 %x) #0 optsize {
  ret i32 %x
}

define void @frame_and_loop(i32 %n) #0 uwtable "frame-pointer"="all" {
entry:
  %slot = alloca i32
  %none = icmp eq i32 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %slot
  call void @use(ptr %slot)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @exit_only(i32 %x) #0 "xray-skip-entry" {
  ret i32 %x
}

define i32 @entry_only(i32 %x) #0 "xray-skip-exit" "xray-log-args"="1" {
  ret i32 %x
}

define i32 @by_threshold(i32 %x) "xray-instruction-threshold"="1" {
  ret i32 %x
}

define i32 @"odd name;\22#$\0A"(i32 %x) #0 {
  ret i32 %x
}

attributes #0 = { "function-instrument"="xray-always" }
