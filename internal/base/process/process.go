// Package process starts programs so that they can be ended with all that they start.
package process

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// pipeDelay is how long a program's children may hold its output open after it exits.
const pipeDelay = 2 * time.Second

// A Family is the programs that one piece of work starts, each with its process group.
// They are killed when its context is done.
type Family struct {
	ctx     context.Context
	unwatch func() bool

	lock    sync.Mutex
	leaders map[*os.Process]bool // of the groups that may still have members
	ended   bool
}

// NewFamily returns a Family, on which the caller must call End.
func NewFamily(ctx context.Context) *Family {
	f := &Family{ctx: ctx, leaders: map[*os.Process]bool{}}
	f.unwatch = context.AfterFunc(ctx, f.kill)
	return f
}

// End kills whatever still runs.
func (f *Family) End() {
	f.unwatch()
	f.kill()
}

func (f *Family) kill() {
	f.lock.Lock()
	defer f.lock.Unlock()
	for leader := range f.leaders {
		killGroup(leader)
	}
	clear(f.leaders)
	f.ended = true
}

// Run runs cmd to its end. If the context is done by then, it returns the cause.
func (f *Family) Run(cmd *exec.Cmd) error {
	cmd.WaitDelay = pipeDelay
	var err error
	if f.ctx.Done() == nil {
		err = cmd.Run() // in our own group, where Ctrl-C reaches it, for nothing else would end it
	} else {
		err = f.runApart(cmd)
	}
	if f.ctx.Err() != nil {
		return context.Cause(f.ctx)
	} else if err == exec.ErrWaitDelay {
		return nil
	}
	return err
}

func (f *Family) runApart(cmd *exec.Cmd) error {
	// Linux takes the end of the starting thread for the death of the parent.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := f.start(cmd); err != nil {
		return err
	}
	err := cmd.Wait()
	f.lock.Lock()
	defer f.lock.Unlock()
	if !hasSurvivors(cmd.Process) { // its number is free for a stranger to take
		delete(f.leaders, cmd.Process)
	}
	return err
}

func (f *Family) start(cmd *exec.Cmd) error {
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.ended {
		return context.Canceled
	}
	leadGroup(cmd)
	err := cmd.Start()
	if err == nil {
		f.leaders[cmd.Process] = true
	}
	return err
}

// Run runs cmd as a family of its own.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	f := NewFamily(ctx)
	defer f.End()
	return f.Run(cmd)
}
