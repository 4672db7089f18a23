; RUN: mirrun -mtriple=tcele %s -stop-after=instruction-select | FileCheck %s --check-prefixes=CHECK,NARROW
; RUN: mirrun -mtriple=tcele64 %s -stop-after=instruction-select | FileCheck %s --check-prefixes=CHECK,WIDE
; RUN: mirrun -mtriple=tce %s -o /dev/null
; RUN: mirrun -mtriple=tcele64 %s -o /dev/null
; RUN: not mirrun exec -mtriple=tcele %s -call='@checked(0)'

; run: @checked(1) == 1
; CHECK-LABEL: name: checked
; CHECK: {{MOVI32ri|MOV64sa}} 134
; CHECK: CALL &_exit, {{.*}}implicit $ires0
define i32 @checked(i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  ret i32 %x
}

; The list starts at the first unnamed slot, and a slot is a word.
; CHECK-LABEL: name: second
; NARROW: offset: 4, size: 4
; WIDE: offset: 8, size: 8
; CHECK: {{ADDrri|ADD64ssa}} %fixed-stack.{{[0-9]}}, 0
; CHECK: {{ST32rr|ST64ss}} %stack.0
define i32 @second(i32 %named, ...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i32
  call void @llvm.va_copy(ptr %copy, ptr %list)
  %r = va_arg ptr %copy, i32
  call void @llvm.va_end(ptr %list)
  ret i32 %r
}

; run: @variadic() == 30
; CHECK-LABEL: name: variadic
; NARROW: ADJCALLSTACKDOWN 12
; WIDE: ADJCALLSTACKDOWN 24
define i32 @variadic() {
  %r = call i32 (i32, ...) @second(i32 10, i32 20, i32 30)
  ret i32 %r
}
