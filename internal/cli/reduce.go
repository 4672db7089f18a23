package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/mirrun/mirrun/internal/cli/reduce"
)

func reduceCommand() command {
	return command{
		name:     "reduce",
		synopsis: "-test COMMAND [flags] FILE",
		summary:  "Shrink a file for as long as a command still exits 0 on it",
		examples: []string{"mirrun reduce -test=./crashes.sh f.mir -o small.mir", "mirrun reduce -test='grep -q IMUL' f.mir"},
		usesLLC:  true,
		declare: func(flags *flag.FlagSet) action {
			o := new(reduceOptions)
			o.target.declare(flags)
			flags.StringVar(&o.test.Line, "test", "", "the shell `COMMAND`, which gets a candidate's path as its last argument")
			flags.DurationVar(&o.test.Timeout, "timeout", time.Minute, "give up on a candidate after this `TIME`, or never if it is 0 (default 1m)")
			flags.IntVar(&o.jobs, "j", min(runtime.GOMAXPROCS(0), 4), "try `N` candidates at once (default one for each core, up to 4)")
			flags.StringVar(&o.output, "o", "", "keep the best result in `FILE` (default standard output, at the end)")
			return o.run
		},
	}
}

type reduceOptions struct {
	target targetFlags
	test   reduce.Command
	jobs   int
	output string
}

func (o *reduceOptions) run(inv *Invocation, operands []string) error {
	input, err := inv.inputName(operands)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(o.test.Line) == "":
		return usagef("'reduce' needs -test=COMMAND").WithFix("give a command that exits 0 on a file that is still interesting")
	case o.jobs < 1:
		return usagef("-j needs a number above 0")
	case inv.sameFile(o.output, input), inv.sameFile(o.output, o.target.File):
		return usagef("-o would overwrite the input %s", o.output)
	}
	m, spec, err := inv.load(input, o.target)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(inv.context(), os.Interrupt)
	defer stop()
	o.test.Dir, o.test.FileName = inv.Dir, strings.TrimSuffix(filepath.Base(input), ".mir")+".mir"
	bar := inv.newSpinner()
	r := &reduce.Reducer{Target: spec, Jobs: o.jobs, Test: o.test.Test}
	r.Improved = func(step, text string) error {
		bar.describe(fmt.Sprintf("%d lines after %d runs, dropping %s", strings.Count(text, "\n"), r.Runs(), step))
		if o.output == "" || inv.isStream(o.output) {
			return nil
		}
		return inv.writeText(o.output, text)
	}
	result, err := r.Reduce(ctx, m)
	if bar.clear(); errors.Is(err, reduce.ErrNotInteresting) {
		return failf("%v", err).WithFix("check that this exits 0: %s %s", o.test.Line, input)
	} else if err != nil {
		return err
	}
	fmt.Fprintf(inv.Stderr, "%d lines to %d, in %d runs of the test\n", strings.Count(m.Source.Text, "\n"), strings.Count(result, "\n"), r.Runs())
	if err := inv.writeText(cmp.Or(o.output, standardStream), result); err != nil || ctx.Err() == nil {
		return err
	}
	return failf("interrupted; the result is the best so far")
}
