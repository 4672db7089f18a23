; RUN: mirrun -run-pass=fp-promote %s | FileCheck %s

; A variable in a widened local becomes a long double. One that is held in a
; value keeps its type, and is shown a rounded copy, made where the value is.

; CHECK:      #dbg_declare(ptr %slot, [[VAR:![0-9]+]],
; CHECK-NEXT: #dbg_value(double %t1, !5,
; CHECK:      %y = fneg x86_fp80
; CHECK-NEXT: %t1 = fptrunc x86_fp80 %y to double
; CHECK:      [[TYPE:![0-9]+]] = !DIBasicType(name: "long double", size: 128
; CHECK-NEXT: [[VAR]] = !DILocalVariable(name: "slot", scope: !3, type: [[TYPE]])
define void @f(double %x) !dbg !3 {
  %slot = alloca double
    #dbg_declare(ptr %slot, !4, !DIExpression(), !7)
    #dbg_value(double %y, !5, !DIExpression(), !7)
  %y = fneg double %x
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "slot", scope: !3, type: !6)
!5 = !DILocalVariable(name: "y", scope: !3, type: !6)
!6 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!7 = !DILocation(line: 1, scope: !3)
