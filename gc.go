package mirrun

import (
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

const (
	firstCollection = 64 << 20 // the heap, in bytes, that a run may fill before any collection
	minimumHeap     = 4 << 20  // the runtime's own figure for that, which scales with GOGC/100
)

// largeInput is the size of a file for which it pays to prepare the heap.
const largeInput = 1 << 20

// prepareHeap asks for the heap in huge pages, if args name a large file. Taking it 4 KiB at
// a time would cost a sixth of the run. The runtime cannot be told so, but it hands out
// again the memory of a block that has been collected, and the advice stays with that.
func prepareHeap(args []string) {
	if slices.ContainsFunc(args, isLargeFile) {
		adviseHugePages(make([]byte, firstCollection))
		runtime.GC()
	}
}

func isLargeFile(arg string) bool {
	if strings.HasPrefix(arg, "-") {
		return false
	}
	info, err := os.Stat(arg)
	return err == nil && info.Size() >= largeInput
}

// postponeCollection spares a run on a test the garbage collector: nearly all that it
// allocates stays live until exit. A run that does reach a collection goes on at
// the usual pace, so its memory stays in step with its input.
func postponeCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(firstCollection / minimumHeap * 100)
	// The pointer is garbage at once, so the first collection runs its cleanup.
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
