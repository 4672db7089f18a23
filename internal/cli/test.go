package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/mirrun/mirrun/internal/lit/runner"
)

func testCommand() command {
	return command{
		name:     "test",
		synopsis: "[flags] FILE|FOLDER...",
		summary:  "Run the RUN lines of tests, and check or update their expectations",
		examples: []string{"mirrun test tests", "mirrun test -update tests/f.mir", "mirrun test -llc=build/bin/llc llvm/test/CodeGen/X86"},
		usesLLC:  true,
		declare: func(flags *flag.FlagSet) action {
			o := &testOptions{shard: 1, shards: 1}
			o.declare(flags)
			return o.run
		},
	}
}

type testOptions struct {
	filter          *regexp.Regexp
	jobs            int
	shard, shards   int
	timeout         time.Duration
	features        []string
	junit           string
	verbose, update bool
	regenerate      bool
}

func (o *testOptions) declare(flags *flag.FlagSet) {
	flags.Func("run", "run only the tests whose path matches `REGEXP`", func(pattern string) (err error) {
		o.filter, err = regexp.Compile(pattern)
		return err
	})
	flags.IntVar(&o.jobs, "j", runtime.GOMAXPROCS(0), "run `N` tests at once (default one for each core)")
	flags.Func("shard", "run only part `I/N` of the tests, counting from 1", o.setShard)
	flags.DurationVar(&o.timeout, "timeout", time.Minute, "fail a test after this `TIME`, or never if it is 0 (default 1m)")
	flags.Func("features", "a `LIST` of further features for REQUIRES, UNSUPPORTED and XFAIL", func(list string) error {
		o.features = append(o.features, strings.Split(list, ",")...)
		return nil
	})
	flags.StringVar(&o.junit, "junit", "", "write the results to `FILE` as JUnit XML")
	flags.BoolVar(&o.verbose, "v", false, "show every test, and its commands")
	flags.BoolVar(&o.update, "update", false, "rewrite the expectations of the tests that fail")
	flags.BoolVar(&o.regenerate, "regenerate", false, "as -update, but also for the tests that pass")
}

func (o *testOptions) setShard(text string) error {
	fmt.Sscanf(text, "%d/%d", &o.shard, &o.shards)
	if text != fmt.Sprint(o.shard, "/", o.shards) || o.shard < 1 || o.shard > o.shards {
		return errors.New("want I/N, with I from 1 to N")
	}
	return nil
}

func (o *testOptions) run(inv *Invocation, operands []string) error {
	if len(operands) == 0 {
		return usagef("no tests are named").WithFix("give files or folders, such as: mirrun test .")
	} else if o.jobs < 1 {
		return usagef("-j needs a number above 0")
	}
	names, err := inv.findFiles(operands, runner.Tests())
	if err != nil {
		return err
	} else if err := inv.checkReportFile("-junit", o.junit, names...); err != nil {
		return err
	}
	names = o.choose(names)
	results, interrupted := o.runTests(inv, names)
	if o.junit != "" {
		if err := inv.writeFile(o.junit, func(w io.Writer) error { return runner.WriteJUnit(w, results) }); err != nil {
			return err
		}
	}
	counts := summarize(inv.Stdout, results)
	switch {
	case interrupted:
		return failf("interrupted, with %d tests not started", len(names)-len(results))
	case counts[runner.Failed] > 0:
		return exitStatus(statusFailed)
	case counts[runner.Skipped] == len(results):
		return failf("no test ran")
	}
	return nil
}

// interruptible returns a context that is done once the process is asked to end. The
// programs that run under it have process groups of their own, which the signal misses.
func (inv *Invocation) interruptible() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(inv.context(), signals...)
}

func (o *testOptions) choose(names []string) (chosen []string) {
	matches := 0
	for _, name := range names {
		if o.filter != nil && !o.filter.MatchString(name) {
			continue
		}
		if matches%o.shards == o.shard-1 {
			chosen = append(chosen, name)
		}
		matches++
	}
	return chosen
}

func (o *testOptions) runTests(inv *Invocation, names []string) (results []runner.Result, interrupted bool) {
	ctx, stop := inv.interruptible()
	defer stop()
	r := runner.Runner{Tools: tools{inv.Passes, inv.llc}, LLC: inv.llc, Features: o.features, Timeout: o.timeout, Update: o.update, Regenerate: o.regenerate}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = inv.resolve(name)
	}
	bar := inv.newProgress(len(names))
	r.RunAll(ctx, paths, o.jobs, bar.advance, func(result runner.Result) {
		result.Path = names[len(results)]
		results = append(results, result)
		if o.verbose || result.Verdict != runner.FailedAsMarked && (result.Verdict != runner.Passed || result.Reason != "") {
			bar.clear()
			o.show(inv.Stdout, result)
		}
	})
	bar.clear()
	return results, ctx.Err() != nil
}

func (o *testOptions) show(w io.Writer, r runner.Result) {
	label := [...]string{runner.Passed: "PASS", runner.Updated: "UPDATED", runner.FailedAsMarked: "XFAIL", runner.Skipped: "SKIP", runner.Failed: "FAIL"}
	fmt.Fprintln(w, label[r.Verdict], strings.TrimSuffix(r.Path+": "+r.Reason, ": "))
	if o.verbose || r.Verdict == runner.Failed {
		for line := range strings.Lines(r.Log) {
			fmt.Fprintln(w, "   ", strings.TrimSuffix(line, "\n"))
		}
	}
}

func summarize(w io.Writer, results []runner.Result) (counts [runner.Failed + 1]int) {
	for _, r := range results {
		counts[r.Verdict]++
	}
	var parts []string
	for verdict, n := range counts {
		if v := runner.Verdict(verdict); n > 0 || v == runner.Passed {
			parts = append(parts, fmt.Sprint(n, " ", v))
		}
	}
	fmt.Fprintln(w, strings.Join(parts, ", "))
	return counts
}
