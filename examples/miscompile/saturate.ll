; llc 22 gets this wrong with -global-isel: its legalizer converts to 64 bits, and extends
; those with zeros. So -2.0 gives 2^64 - 2. SelectionDAG is right.
target triple = "aarch64-linux-gnu"

define i128 @f(half %x) {
  %r = call i128 @llvm.fptosi.sat.i128.f16(half %x)
  ret i128 %r
}
