; Values are cut into words, the low one first, and go where the description says.
; RUN: mirrun -mtriple=cpu74 -run-pass=irtranslator %s | FileCheck %s
; RUN: mirrun -mtriple=cpu74 -run-pass=irtranslator %s | mirrun -run-pass=legalizer -o /dev/null

; CHECK: target triple = "cpu74

; CHECK-LABEL: name: narrow
; CHECK:      [[WORD:%[0-9]+]]:_(s16) = COPY $r0
; CHECK-NEXT: [[BYTE:%[0-9]+]]:_(s8) = G_TRUNC [[WORD]]
; CHECK-NEXT: [[WIDE:%[0-9]+]]:_(s16) = G_SEXT [[BYTE]]
; CHECK-NEXT: $r0 = COPY [[WIDE]]
define signext i8 @narrow(i8 %a) {
  ret i8 %a
}

; CHECK-LABEL: name: spilled
; CHECK:      [[LOW:%[0-9]+]]:_(s16) = COPY $r3
; CHECK:      [[HIGH:%[0-9]+]]:_(s16) = G_LOAD {{.*}} from %fixed-stack.0
; CHECK-NEXT: G_MERGE_VALUES [[LOW]](s16), [[HIGH]](s16)
define i32 @spilled(i48 %a, i32 %b) {
  ret i32 %b
}

; CHECK-LABEL: name: named
; CHECK: bb.0.entry:
; CHECK: G_FRAME_INDEX %stack.0.x
; CHECK: G_STORE {{.*}} :: (volatile store (s16) into %ir.x, align 1)
define void @named(i16 %a) {
entry:
  %x = alloca i16
  store volatile i16 %a, ptr %x, align 1
  ret void
}
