package mirrun

import (
	"os"
	"runtime"
	"strings"
	"syscall"
	"unsafe"
)

const (
	largeInput  = 1 << 20 // the size of a file for which it pays to prepare the heap
	heapPerByte = 3       // of such a file: the least that a run on it allocates

	hugePage      = 2 << 20
	populateWrite = 23 // MADV_POPULATE_WRITE, since Linux 5.14
)

// prepareHeap has the heap mapped in huge pages, and ahead of need on an idle core, if args
// name a large file. Taking it 4 KiB at a time would cost a sixth of the run. The runtime
// cannot be told to, but it hands out again the memory of a block that has been collected.
func prepareHeap(args []string) {
	size := largestFile(args)
	if size < largeInput {
		return
	}
	block := make([]byte, firstCollection)
	_ = syscall.Madvise(block, syscall.MADV_HUGEPAGE) // the kernel is free to refuse
	start := uintptr(unsafe.Pointer(unsafe.SliceData(block)))
	runtime.GC()
	go mapPages(start, uintptr(min(size, firstCollection/heapPerByte)*heapPerByte))
}

// mapPages takes the page faults of n bytes, and does not change what they hold. It goes
// in steps, for one long call would hold up the runtime's own calls of mmap.
func mapPages(start, n uintptr) {
	for at := uintptr(0); at < n; at += hugePage {
		syscall.Syscall(syscall.SYS_MADVISE, start+at, min(hugePage, n-at), populateWrite)
	}
}

func largestFile(args []string) (size int64) {
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			continue
		} else if info, err := os.Stat(arg); err == nil {
			size = max(size, info.Size())
		}
	}
	return size
}
