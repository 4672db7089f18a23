; A little of everything that a function's header records: a frame, a constant
; pool, a jump table, calls, and inline assembly.

@total = global double 0.0

declare i32 @callee(i32, ptr)

define i32 @mixed(i32 %k, i32 %v) {
entry:
  %array = alloca [4 x i32], align 16
  %slot = getelementptr [4 x i32], ptr %array, i32 0, i32 2
  store volatile i32 %k, ptr %slot
  %old = load double, ptr @total
  %new = fmul double %old, 3.3
  store double %new, ptr @total
  %w = call i32 asm sideeffect "", "=r,0,~{memory}"(i32 %v)
  switch i32 %k, label %done [
    i32 0, label %call
    i32 1, label %shift
    i32 2, label %load
    i32 3, label %negate
    i32 4, label %call
  ]
call:
  %c = call i32 @callee(i32 %w, ptr %array)
  br label %done
shift:
  %s = shl i32 %w, 3
  br label %done
load:
  %l = load atomic i32, ptr %array acquire, align 4
  br label %done
negate:
  %n = sub i32 0, %w
  br label %done
done:
  %r = phi i32 [ 7, %entry ], [ %c, %call ], [ %s, %shift ], [ %l, %load ], [ %n, %negate ]
  ret i32 %r
}
