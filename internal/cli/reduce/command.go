package reduce

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/mirrun/mirrun/internal/base/process"
)

// A Command is a test that is a line of shell. It gets a candidate's path as its last argument.
type Command struct {
	Line     string
	Dir      string // to run in; "" for the process's
	FileName string // that each candidate has, in a folder of its own
	Timeout  time.Duration

	succeeded atomic.Bool
	timeouts  atomic.Int64
}

// Test reports whether the command exits 0 on the candidate, in time. Until it has
// once done so, a timeout is an error: the input itself takes too long.
func (c *Command) Test(ctx context.Context, candidate string) (bool, error) {
	program, err := syntax.NewParser().Parse(strings.NewReader(strings.TrimSpace(c.Line)+` "$1"`), "-test")
	if err != nil {
		return false, err
	}
	dir, err := os.MkdirTemp("", "mirrun-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, c.FileName)
	if err := os.WriteFile(path, []byte(candidate), 0o666); err != nil {
		return false, err
	}
	limited := ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	programs := process.NewFamily(limited)
	defer programs.End()
	shell, err := interp.New(interp.Dir(c.Dir), interp.Params("--", path), interp.StdIO(nil, io.Discard, io.Discard), interp.ExecHandlers(programs.Handler))
	if err != nil {
		return false, err
	}
	err = shell.Run(limited, program)
	switch _, exited := errors.AsType[interp.ExitStatus](err); {
	case ctx.Err() != nil:
	case limited.Err() != nil && !c.succeeded.Load():
		return false, fmt.Errorf("timeout: the test has no end after %v on the input itself", c.Timeout)
	case limited.Err() != nil:
		c.timeouts.Add(1)
	case err == nil:
		c.succeeded.Store(true)
		return true, nil
	case !exited:
		return false, err
	}
	return false, nil
}

// Timeouts returns how many candidates were given up for taking too long.
func (c *Command) Timeouts() int { return int(c.timeouts.Load()) }
