; Counted loops are found without intrinsics.
; RUN: mirrun -mtriple=tcele -mattr=+hwloop %s | FileCheck %s --implicit-check-not=HWLOOP --implicit-check-not=LJUMP
; RUN: mirrun -mtriple=tcele64 -mattr=+hwloop -regalloc=greedy %s -o /dev/null

; run: @by_four(0, 17) == 5
; run: @by_four(0, 16) == 4
; run: @by_four(9, -3) == 1
; CHECK-LABEL: name: by_four
; CHECK: HWLOOPri
; CHECK: LJUMP
define i32 @by_four(i32 %from, i32 %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %n, 1
  %next = add nsw i32 %i, 4
  %again = icmp slt i32 %next, %to
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; run: @by_three() == 11
; CHECK-LABEL: name: by_three
; CHECK: HWLOOPii 11, 0
; CHECK: LJUMP
define i32 @by_three() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %n, 1
  %next = add i32 %i, 3
  %again = icmp ult i32 %next, 31
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; run: @all_bytes(7) == 256
; run: @all_bytes(5) == 254
; CHECK-LABEL: name: all_bytes
; CHECK: HWLOOPri
; CHECK: LJUMP
define i32 @all_bytes(i8 %to) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 7, %entry ], [ %next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %n, 1
  %next = add i8 %i, 1
  %ends = icmp eq i8 %next, %to
  br i1 %ends, label %done, label %loop
done:
  ret i32 %more
}

; run: @in_a_slot(6) == 6
; run: @in_a_slot(0) == 0
; run: @in_a_slot(-2) == 0
; CHECK-LABEL: name: in_a_slot
; CHECK: HWLOOPri
; CHECK: LJUMP
define i32 @in_a_slot(i32 %to) {
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %again = icmp slt i32 %now, %to
  br i1 %again, label %body, label %done
body:
  %old = load i32, ptr %i
  %next = add i32 %old, 1
  store i32 %next, ptr %i
  br label %test
done:
  %r = load i32, ptr %i
  ret i32 %r
}

; The variable jumps over the bound, and comes round again.
; run: @wraps(-3) == 85
; CHECK-LABEL: name: wraps
define i32 @wraps(i8 %to) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %n, 1
  %next = add i8 %i, 6
  %again = icmp ult i8 %next, %to
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; The multiplication is a call.
; run: @routine(3) == 27
; CHECK-LABEL: name: routine
define i32 @routine(i32 %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = phi i32 [ 1, %entry ], [ %more, %loop ]
  %more = mul i32 %n, %to
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %to
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
