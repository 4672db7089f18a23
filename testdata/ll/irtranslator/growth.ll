; A few lines may not become millions of instructions.
; RUN: not mirrun -mtriple=cpu74 -stop-after=legalizer %s 2>&1 | FileCheck %s

; CHECK: error: legalizer does not handle a function that needs more than {{[0-9]+}} new registers
define i1024 @power(i1024 %x0) {
  %x1 = mul i1024 %x0, %x0
  %x2 = mul i1024 %x1, %x1
  %x3 = mul i1024 %x2, %x2
  %x4 = mul i1024 %x3, %x3
  %x5 = mul i1024 %x4, %x4
  %x6 = mul i1024 %x5, %x5
  %x7 = mul i1024 %x6, %x6
  %x8 = mul i1024 %x7, %x7
  %x9 = mul i1024 %x8, %x8
  %x10 = mul i1024 %x9, %x9
  %x11 = mul i1024 %x10, %x10
  %x12 = mul i1024 %x11, %x11
  ret i1024 %x12
}
