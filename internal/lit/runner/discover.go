package runner

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/lit/litconfig"
)

// Tests returns the search for the tests in a folder.
func (r *Runner) Tests(ctx context.Context) textfile.Search {
	return textfile.Search{FollowLinks: true, Takes: func(path string, isFolder bool) bool {
		return r.configOf(ctx, path).Finds(filepath.Base(path), isFolder)
	}}
}

// FullName returns what lit calls the test at path, or else the given name.
func (r *Runner) FullName(ctx context.Context, path, given string) string {
	absolute, _ := filepath.Abs(path)
	return cmp.Or(r.configOf(ctx, path).FullName(absolute), given)
}

// configOf returns the settings of the folder that holds path.
func (r *Runner) configOf(ctx context.Context, path string) *litconfig.Config {
	absolute, _ := filepath.Abs(path) // loading the test reports a failure
	return r.configs.Folder(filepath.Dir(absolute), litconfig.Reader{
		Build: func() (litconfig.Build, error) { return r.describeBuild(ctx) }, Warn: r.Warn,
	})
}

// ruledOut returns the result of a test that its folder's settings keep from running.
func ruledOut(c *litconfig.Config, path string) (_ Result, ok bool) {
	switch _, err := os.Stat(path); {
	case err != nil: // for loading to report
	case c.Err != nil:
		return Result{Verdict: Failed, Reason: c.Err.Error()}, true
	case c.Rejects(filepath.Base(path)):
		return Result{Verdict: Skipped, Reason: "its folder's suffixes or excludes leave it out"}, true
	case c.Unsupported != "":
		return Result{Verdict: Skipped, Reason: "its folder is unsupported, by " + c.Unsupported}, true
	}
	return Result{}, false
}
