package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mirrun/mirrun/internal/lit/runner"
	"github.com/mirrun/mirrun/mir"
)

const testTimeout = time.Minute

func testCommand() command {
	return command{
		name:     "test",
		synopsis: "[flags] FILE|FOLDER...",
		summary:  "Run the RUN lines of tests, and check or update their expectations",
		examples: []string{"mirrun test tests", "mirrun test -update tests/f.mir", "mirrun test -llc=build/bin/llc llvm/test/CodeGen/X86"},
		usesLLC:  true,
		respell:  respellLitFlags,
		declare: func(flags *flag.FlagSet) action {
			o := &testOptions{shard: 1, shards: 1, timeout: testTimeout}
			o.declare(flags)
			return o.run
		},
	}
}

type testOptions struct {
	filter                             *regexp.Regexp
	only, without                      *regexp.Regexp // as lit has them: on its names, in either case
	maxFailures                        int
	all, succinct, quiet               bool
	showSkipped, showMarked            bool
	list, timeTests, noBar, allowEmpty bool
	jobs                               int
	shard, shards                      int
	timeout                            time.Duration
	features                           []string
	junit                              string
	verbose, update, regenerate        bool
	validate, strict                   bool
	solver                             solverFlag
}

func (o *testOptions) declare(flags *flag.FlagSet) {
	flags.Func("run", "run only the tests whose path matches `REGEXP`", func(pattern string) (err error) {
		o.filter, err = regexp.Compile(pattern)
		return err
	})
	flags.IntVar(&o.jobs, "j", runtime.GOMAXPROCS(0), "run `N` tests at once (default one for each core)")
	flags.Func("shard", "run only part `I/N` of the tests, counting from 1", o.setShard)
	flags.Func("timeout", "fail a test after this `TIME`, such as 90 or 2m, or never if it is 0 (default 1m)", o.setTimeout)
	flags.Func("features", "a `LIST` of further features for REQUIRES, UNSUPPORTED and XFAIL", func(list string) error {
		o.features = append(o.features, strings.Split(list, ",")...)
		return nil
	})
	flags.StringVar(&o.junit, "junit", "", "write the results to `FILE` as JUnit XML")
	flags.BoolVar(&o.verbose, "v", false, "show every test, and its commands")
	flags.BoolVar(&o.update, "update", false, "rewrite the expectations of the tests that fail")
	flags.BoolVar(&o.regenerate, "regenerate", false, "as -update, but also for the tests that pass")
	flags.BoolVar(&o.validate, "validate", false, "also fail a test whose passes change what a function computes")
	flags.BoolVar(&o.strict, "strict", false, "as -validate, but fail too where that cannot be judged")
	o.solver.declare(flags)
	o.declareLitFlags(flags)
}

func (o *testOptions) declareLitFlags(flags *flag.FlagSet) {
	inEitherCase := func(filter **regexp.Regexp) func(string) error {
		return func(pattern string) (err error) {
			if _, err = regexp.Compile(pattern); err == nil {
				*filter, err = regexp.Compile("(?i)" + pattern)
			}
			return err
		}
	}
	flags.Func("filter", "run only the tests whose name matches `REGEXP`, in either case", inEitherCase(&o.only))
	flags.Func("filter-out", "leave out the tests whose name matches `REGEXP`, in either case", inEitherCase(&o.without))
	flags.IntVar(&o.shards, "num-shards", 1, "split the tests into `N` parts")
	flags.IntVar(&o.shard, "run-shard", 1, "run only part `I` of those")
	flags.IntVar(&o.maxFailures, "max-failures", 0, "stop once `N` tests have failed")
	flags.BoolVar(&o.all, "a", false, "like -v, but also with -s or -q")
	flags.BoolVar(&o.succinct, "s", false, "show only the tests that fail or are updated, even with -v")
	flags.BoolVar(&o.quiet, "q", false, "like -s, with no warnings and no progress bar")
	flags.BoolVar(&o.showSkipped, "show-unsupported", false, "show the skipped tests, even with -s")
	flags.BoolVar(&o.showMarked, "show-xfail", false, "show the tests that fail as expected")
	flags.BoolVar(&o.list, "show-tests", false, "list the tests, and run none")
	flags.BoolVar(&o.timeTests, "time-tests", false, "list the slowest tests")
	flags.BoolVar(&o.noBar, "no-progress-bar", false, "show no progress bar")
	flags.BoolVar(&o.allowEmpty, "allow-empty-runs", false, "succeed even if no test runs")
}

func (o *testOptions) setTimeout(text string) (err error) {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	if o.timeout, err = time.ParseDuration(text); err != nil {
		return errors.New("want seconds, or a time such as 2m")
	}
	return nil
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
	} else if o.shard < 1 || o.shard > o.shards {
		return usagef("-run-shard needs a number from 1 to that of -num-shards")
	}
	ctx, stop := inv.interruptible()
	defer stop()
	r, err := o.newRunner(inv)
	if err != nil {
		return err
	}
	names, err := inv.findFiles(operands, r.Tests(ctx))
	if err != nil {
		return err
	} else if err := inv.checkReportFile("-junit", o.junit, names...); err != nil {
		return err
	}
	names = o.choose(names, func(name string) string { return r.FullName(ctx, inv.resolve(name), name) })
	if o.list {
		for _, name := range names {
			fmt.Fprintln(inv.Stdout, name)
		}
		return nil
	}
	results := o.runTests(ctx, inv, r, names)
	if o.timeTests {
		showSlowest(inv.Stdout, results)
	}
	if o.junit != "" {
		if err := inv.writeFile(o.junit, func(w io.Writer) error { return runner.WriteJUnit(w, results) }); err != nil {
			return err
		}
	}
	if r.Validate != nil {
		var tally runner.Tally
		for _, result := range results {
			tally.Add(result.Tally)
		}
		fmt.Fprintln(inv.Stdout, tally)
	}
	counts := summarize(inv.Stdout, results)
	switch {
	case ctx.Err() != nil:
		return failf("interrupted, with %d tests not started", len(names)-len(results))
	case len(results) < len(names):
		return failf("stopped by -max-failures, with %d tests left", len(names)-len(results))
	case counts[runner.Failed] > 0:
		return exitStatus(statusFailed)
	case counts[runner.Skipped] == len(results) && !o.allowEmpty:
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

func (o *testOptions) choose(names []string, fullName func(string) string) (chosen []string) {
	matches := 0
	for _, name := range names {
		if o.filter != nil && !o.filter.MatchString(name) {
			continue
		} else if o.only != nil && !o.only.MatchString(fullName(name)) || o.without != nil && o.without.MatchString(fullName(name)) {
			continue
		}
		if matches%o.shards == o.shard-1 {
			chosen = append(chosen, name)
		}
		matches++
	}
	return chosen
}

func (o *testOptions) newRunner(inv *Invocation) (*runner.Runner, error) {
	commands := tools{inv.Passes, inv.llc}
	r := &runner.Runner{Tools: commands, LLC: inv.llc, Features: o.features, Timeout: o.timeout, Update: o.update, Regenerate: o.regenerate}
	if !o.quiet {
		r.Warn = func(d *mir.Diagnostic) { inv.report(d) }
	}
	if o.validate || o.strict {
		solver, err := o.solver.find(inv)
		if err != nil {
			return nil, err
		}
		o.solver.noteAbsence(inv, o.quiet)
		r.Validate = lineValidator{commands, solver, o.strict, inv.Getenv(tempVariable)}.validate
	}
	return r, nil
}

func (o *testOptions) runTests(ctx context.Context, inv *Invocation, r *runner.Runner, names []string) (results []runner.Result) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = inv.resolve(name)
	}
	bar, failures := inv.newProgress(len(names), !o.noBar && !o.quiet), 0
	r.RunAll(ctx, paths, o.jobs, bar.advance, func(result runner.Result) {
		if o.maxFailures > 0 && failures == o.maxFailures {
			return
		}
		result.Path = names[len(results)]
		results = append(results, result)
		if o.shows(result) {
			bar.clear()
			o.show(inv.Stdout, result)
		}
		if result.Verdict == runner.Failed {
			if failures++; failures == o.maxFailures {
				stop()
			}
		}
	})
	bar.clear()
	return results
}

func (o *testOptions) showsAll() bool { return o.all || o.verbose && !o.succinct && !o.quiet }

func (o *testOptions) shows(r runner.Result) bool {
	switch r.Verdict {
	case runner.Passed:
		return o.showsAll() || r.Reason != ""
	case runner.FailedAsMarked:
		return o.showsAll() || o.showMarked
	case runner.Skipped:
		return o.all || o.showSkipped || !o.succinct && !o.quiet
	}
	return true
}

func showSlowest(w io.Writer, results []runner.Result) {
	slowest := slices.SortedStableFunc(slices.Values(results), func(a, b runner.Result) int { return cmp.Compare(b.Time, a.Time) })
	for _, r := range slowest[:min(20, len(slowest))] {
		fmt.Fprintf(w, "%7.2fs %s\n", r.Time.Seconds(), r.Path)
	}
}

func (o *testOptions) show(w io.Writer, r runner.Result) {
	label := [...]string{runner.Passed: "PASS", runner.Updated: "UPDATED", runner.FailedAsMarked: "XFAIL", runner.Skipped: "SKIP", runner.Failed: "FAIL"}
	fmt.Fprintln(w, label[r.Verdict], strings.TrimSuffix(r.Path+": "+r.Reason, ": "))
	if o.showsAll() || r.Verdict == runner.Failed {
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
