package mirrun

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	firstCollection = 64 << 20 // the heap, in bytes, that a run may fill before any collection
	suiteGarbage    = 16 << 20 // the least that a suite leaves between two collections
	minimumHeap     = 4 << 20  // the runtime's own figure for that, which scales with GOGC/100
)

// paceCollection suits the collector to a command line, unless the user has set its pace.
func paceCollection(args []string) {
	switch {
	case os.Getenv("GOGC") != "":
	case len(args) > 0 && args[0] == "test":
		ballast = make([]byte, suiteGarbage)
	default:
		postponeCollection()
	}
}

// Little of a suite stays live, so it is quickest in a small heap that is used again and
// again. The ballast counts as live, which spaces the collections. It is never touched,
// and so takes no memory.
var ballast []byte

// postponeCollection spares a run on a test the garbage collector: nearly all that it
// allocates stays live until exit. A run that does reach a collection goes on at
// the usual pace, so its memory stays in step with its input.
func postponeCollection() {
	usual := debug.SetGCPercent(firstCollection / minimumHeap * 100)
	// The pointer is garbage at once, so the first collection runs its cleanup.
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
