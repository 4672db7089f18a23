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

// prepareHeap has the heap mapped ahead, if args name a large file. Taking it 4 KiB at a time
// would cost a sixth of the run. The runtime cannot be told to, but it hands out again
// the memory of a block that has been collected.
func prepareHeap(args []string) {
	if size := largestFile(args); size >= largeInput {
		mapAhead(make([]byte, firstCollection), int(min(size, firstCollection/heapPerByte)*heapPerByte))
		runtime.GC()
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

// mapAhead asks for memory in huge pages, and has another core map its first n bytes. Neither
// changes what it holds, or keeps it from being collected. The kernel may refuse both.
func mapAhead(memory []byte, n int) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE)
	start := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	go func() {
		// One long call would hold up the runtime's own calls of mmap.
		for at := 0; at < n; at += hugePage {
			syscall.Syscall(syscall.SYS_MADVISE, start+uintptr(at), uintptr(min(hugePage, n-at)), populateWrite)
		}
	}()
}
