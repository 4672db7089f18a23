package mirrun

import "syscall"

// adviseHugePages is only advice, so it does not matter if the kernel refuses it.
func adviseHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
