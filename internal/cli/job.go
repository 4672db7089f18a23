package cli

// The flags that choose an input's target and passes, as a job for the driver.

import (
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

type jobFlags struct {
	job      driver.Job
	target   targetFlags
	verify   bool
	flags    *flag.FlagSet
	simplify bool
	meanings string
}

// declareInput declares the flags of every command that runs passes.
func (o *jobFlags) declareInput(flags *flag.FlagSet) {
	o.flags, o.job.OptLevel = flags, 2
	o.target.declare(flags)
	declareBoundary(flags, "start", &o.job.Span.Start)
	declareBoundary(flags, "stop", &o.job.Span.Stop)
	flags.Func("run-pass", "run the passes in `LIST`, separated by commas, each as NAME or NAME<OPTIONS>; repeatable (default none)", o.job.AddPasses)
	flags.StringVar(&o.job.Allocator, "regalloc", "", "the pipeline's register `ALLOCATOR`: fast, or greedy for the pass regalloc (default fast, or llc's own)")
	flags.BoolVar(&o.verify, "verify-machineinstrs", true, "verify on loading and after each pass; =0 turns that off")
	flags.StringVar(&o.meanings, "meanings", "", "when code is run, take what opcodes mean from the YAML `FILE` first")
	flags.Func("x", "the input's `LANGUAGE`: mir, or ir for LLVM IR (default ir for .ll files, else mir)", func(name string) error {
		if o.job.Language = driver.Language(name); o.job.Language != driver.IR && o.job.Language != driver.MIR {
			return errors.New("want mir or ir")
		}
		return nil
	})
}

// declare declares those too that say how passes run and code is printed.
func (o *jobFlags) declare(flags *flag.FlagSet) {
	o.declareInput(flags)
	j := &o.job
	flags.Func("passes", "the same as -run-pass `LIST`", j.AddPasses)
	o.declareLevel(flags)
	flags.BoolVar(&j.LLCCompat, "llc-compat", false, "renumber and print every key, as llc does")
	flags.BoolVar(&j.NoWarnings, "w", false, "show no warnings")
	flags.BoolVar(&j.WarningsAreErrors, "Werror", false, "make warnings errors")
	flags.BoolVar(&j.Remarks, "remarks", false, "say why a pass leaves a candidate alone")
	flags.BoolVar(&j.Stats, "stats", false, "have an allocator count the spills, reloads and copies of each function")
	flags.BoolVar(&j.FoldAllUsers, "fold-all-users", false, "have fold-mem put a load into all of its users")
	flags.BoolVar(&o.simplify, "simplify-mir", false, "leave out what a reader can infer")
	acceptCallSiteFlag(flags)
}

func (o *jobFlags) declareLevel(flags *flag.FlagSet) {
	flags.Func("O", "the optimization `LEVEL` that passes see: -O0 to -O3 (default 2)", func(level string) error {
		if len(level) != 1 || level < "0" || level > "3" {
			return errors.New("want 0, 1, 2 or 3")
		}
		o.job.OptLevel = int(level[0] - '0')
		return nil
	})
}

func declareBoundary(flags *flag.FlagSet, verb string, b *driver.Boundary) {
	for _, side := range [...]string{"before", "after"} {
		flags.Func(verb+"-"+side, fmt.Sprintf("%s the pipeline %s `PASS`", verb, side), func(pass string) error {
			if pass == "" {
				return errors.New("want the name of a pass")
			} else if b.Pass != "" {
				return fmt.Errorf("%s is given too", b)
			}
			*b = driver.Boundary{Flag: verb + "-" + side, Pass: pass, After: side == "after"}
			return nil
		})
	}
}

// prepare returns the job that the flags ask for, and the name of its input.
func (o *jobFlags) prepare(inv *Invocation, operands []string) (job *driver.Job, input string, err error) {
	j := &o.job
	j.Target, j.NoVerify = o.target.spec(inv), !o.verify
	j.Extra, j.LLC, j.Report, j.OnWrongResults = inv.Passes, inv.llc, inv.report, inv.correct
	j.LLCFlags = slices.Clone(inv.foreign.words)
	o.flags.Visit(func(f *flag.Flag) {
		if name := "-" + f.Name; (name == llc.VerifyFlag || name == llc.CallSiteFlag) && f.Value.String() == "true" {
			j.LLCFlags = append(j.LLCFlags, name)
		} else if name == "-regalloc" {
			j.LLCFlags = append(j.LLCFlags, name+"="+j.Allocator)
		}
	})
	if !j.NoWarnings || inv.foreign.words != nil {
		j.OnMessages = inv.showMessages
	}
	if o.simplify {
		j.Style = mirprint.Simplified
	} else if j.LLCCompat {
		j.Style = mirprint.Full
	}
	if err = j.Check(); err == nil {
		input, err = inv.inputName(operands)
	}
	if err == nil {
		j.Meanings, err = inv.readMeanings(o.meanings)
	}
	return j, input, err
}

// readMeanings returns nil if no file is named.
func (inv *Invocation) readMeanings(name string) (*isa.File, error) {
	if name == "" {
		return nil, nil
	}
	text, name, err := inv.readInput(name)
	if err != nil {
		return nil, err
	}
	return isa.Read(name, text)
}

// input reads a file for the driver.
func (inv *Invocation) input(name string) (in driver.Input, err error) {
	if in.Text, in.Name, err = inv.readInput(name); err == nil && inv.ctx == nil && !inv.isStream(name) {
		in.Path = name
	}
	return in, err
}

func (inv *Invocation) begin(j *driver.Job, name string) (*driver.Work, error) {
	in, err := inv.input(name)
	if err != nil {
		return nil, err
	}
	return inv.beginOn(j, in)
}

func (inv *Invocation) beginOn(j *driver.Job, in driver.Input) (*driver.Work, error) {
	w, err := j.Begin(inv.context(), in)
	if err == nil && !w.UsesLLC() {
		err = inv.foreign.refuse(true)
	}
	return w, err
}

// reader returns a job that only reads.
func (inv *Invocation) reader(target targetFlags) *driver.Job {
	return &driver.Job{Target: target.spec(inv), LLC: inv.llc}
}

// load only reads a MIR file, and returns too the spec that it took to do so.
func (inv *Invocation) load(name string, target targetFlags) (*mir.Module, targets.Spec, error) {
	text, name, err := inv.readInput(name)
	if err != nil {
		return nil, targets.Spec{}, err
	}
	return inv.reader(target).Read(inv.context(), driver.Input{Name: name, Text: text})
}

func (inv *Invocation) readSource(name string) (*mir.Source, error) {
	text, name, err := inv.readInput(name)
	if err != nil {
		return &mir.Source{}, err
	}
	return driver.Input{Name: name, Text: text}.Source()
}
