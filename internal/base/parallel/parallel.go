// Package parallel spreads independent pieces of work over all cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/mirrun/mirrun/mir"
)

// Each calls work(i) for every i below n, and returns when all calls have.
// A panic in one of them is raised again in the caller.
func Each(n int, work func(i int)) {
	spread(n, runtime.GOMAXPROCS(0), func() func(int) { return work })
}

// smallSource is the size below which waking another core costs more than it gains.
const smallSource = 32 << 10

// Functions is like Each for the n functions of a module that was read from source, which
// may be nil. Those of a small file are done in turn. Every goroutine gets a work function
// of its own from newWorker, which can therefore keep scratch space between calls.
func Functions(source *mir.Source, n int, newWorker func() (work func(i int))) {
	if source != nil && len(source.Text) < smallSource {
		spread(n, 1, newWorker)
	} else {
		spread(n, runtime.GOMAXPROCS(0), newWorker)
	}
}

func spread(n, cores int, newWorker func() (work func(i int))) {
	var next atomic.Int64
	drain := func() {
		work := newWorker()
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(int(i))
		}
	}
	workers := min(n, cores)
	if workers <= 1 {
		drain()
		return
	}

	var group sync.WaitGroup
	var failure atomic.Pointer[string]
	for range workers {
		group.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					failure.Store(new(fmt.Sprintf("%v\n\n%s", r, debug.Stack())))
				}
			}()
			drain()
		})
	}
	group.Wait()
	if message := failure.Load(); message != nil {
		panic(*message)
	}
}
