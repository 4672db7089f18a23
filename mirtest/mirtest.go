// Package mirtest runs a folder of .mir and .ll tests from go test, as "mirrun test"
// does, with passes of your own beside the built-in ones.
package mirtest

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/lit/runner"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// Options configures Run. The zero Options run the built-in passes alone.
type Options struct {
	Passes []passes.Pass // for -run-pass in RUN lines; they hide built-in passes of the same name
	LLC    string        // the program that llc lines run; "" to run them with mirrun where it can

	// Update rewrites the expectations of the tests that fail. So does setting
	// MIRRUN_UPDATE=1 in the environment.
	Update bool

	// Validate also fails a test in which a pass changes what a function computes, as
	// "mirrun test -validate" does. Proofs need z3 in PATH; without it functions are tested.
	Validate bool

	// Timeout fails a test that takes longer. 0 means one minute.
	Timeout time.Duration
}

// Run runs each test under dir as a parallel subtest of t. It fails if there is none.
func Run(t *testing.T, dir string, opts Options) {
	t.Helper()
	r, err := cli.NewRunner(opts.Passes, opts.LLC)
	if err != nil {
		t.Fatal(err)
	}
	r.Update, r.Timeout = opts.Update || os.Getenv("MIRRUN_UPDATE") == "1", cmp.Or(opts.Timeout, time.Minute)
	r.Warn = func(d *mir.Diagnostic) { t.Log(d) }
	if opts.Validate {
		if remark := cli.Validate(r); remark != nil {
			t.Log(remark)
		}
	}
	names, err := r.Tests(t.Context()).Find(dir)
	if err != nil {
		t.Fatal(err)
	} else if len(names) == 0 {
		t.Fatalf("there is no test under %s", dir)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			switch result := r.Run(t.Context(), filepath.Join(dir, name)); result.Verdict {
			case runner.Failed:
				t.Errorf("%s: %s\n%s", result.Path, result.Reason, result.Log)
			case runner.Skipped:
				t.Skip(result.Reason)
			case runner.Updated:
				t.Log("updated", result.Path)
			}
		})
	}
}
