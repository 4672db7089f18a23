// Package parallel spreads independent pieces of work over all cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls work(i) for every i below n, and returns when all calls have.
// A panic in one of them is raised again in the caller.
func Each(n int, work func(i int)) {
	EachWith(n, func() func(int) { return work })
}

// EachWith is like Each, but every goroutine gets a work function of its own from
// newWorker, which can therefore keep scratch space between calls.
func EachWith(n int, newWorker func() (work func(i int))) {
	var next atomic.Int64
	drain := func() {
		work := newWorker()
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(int(i))
		}
	}
	workers := min(n, runtime.GOMAXPROCS(0))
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
