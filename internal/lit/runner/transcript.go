package runner

import (
	"fmt"
	"sync"
)

const (
	maxOutput = 1 << 28
	maxLog    = 1 << 20
)

// A transcript keeps the start of what several goroutines write.
type transcript struct {
	lock    sync.Mutex
	text    []byte
	limit   int
	dropped int
}

func (t *transcript) Write(p []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	kept := min(len(p), t.limit-len(t.text))
	t.text, t.dropped = append(t.text, p[:kept]...), t.dropped+len(p)-kept
	return len(p), nil
}

func (t *transcript) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.dropped > 0 {
		return fmt.Sprintf("%s\n[%d more bytes]\n", t.text, t.dropped)
	}
	return string(t.text)
}
