package mirrun

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	firstCollection = 64 << 20 // the heap, in bytes, that a run may fill before any collection
	minimumHeap     = 4 << 20  // the runtime's own figure for that, which scales with GOGC/100
)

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
