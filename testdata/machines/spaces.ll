; Each address space decides how its globals' addresses are made.
; RUN: mirrun -target-file=%S/spaces.yaml %s | FileCheck %s

@small = addrspace(1) global i16 1
@large = addrspace(2) global i16 20
@unknown = addrspace(3) global i16 300

; @small and @large are first in their spaces, so they have one address.
; run: @sum() == 321
; CHECK-LABEL: name: sum
; CHECK: value: {{.*}}ptr addrspace(2) @large
; CHECK: value: {{.*}}ptr addrspace(3) @unknown
; CHECK: LI @small
define i16 @sum() {
  %a = load i16, ptr addrspace(1) @small
  %b = load i16, ptr addrspace(2) @large
  %c = load i16, ptr addrspace(3) @unknown
  %ab = add i16 %a, %b
  %r = add i16 %ab, %c
  ret i16 %r
}
