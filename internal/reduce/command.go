package reduce

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// A Command is a test that is a line of shell. It gets a candidate's path as its last argument.
type Command struct {
	Line     string
	Dir      string // to run in; "" for the process's
	FileName string // that each candidate has, in a folder of its own
	Timeout  time.Duration
}

// Test reports whether the command exits 0 on the candidate, in time.
func (c Command) Test(ctx context.Context, candidate string) (bool, error) {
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
	shell, err := interp.New(interp.Dir(c.Dir), interp.Params("--", path), interp.StdIO(nil, io.Discard, io.Discard))
	if err != nil {
		return false, err
	}
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	err = shell.Run(ctx, program)
	if _, exited := errors.AsType[interp.ExitStatus](err); exited || ctx.Err() != nil {
		return false, nil
	}
	return err == nil, err
}
