package cli

import (
	"flag"
	"strings"

	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/targets"
)

// parseFlags sets the flags in args and returns the other arguments. Unlike
// [flag.FlagSet.Parse], and like llc, it takes flags after operands too. If foreign is not
// nil, it gets each unknown flag and the arguments after it, and returns those that it leaves.
func parseFlags(flags *flag.FlagSet, args []string, foreign func(arg string, rest []string) []string) (operands []string, err error) {
	for len(args) > 0 {
		switch arg := args[0]; {
		case arg == "--":
			return append(operands, args[1:]...), nil
		case arg == standardStream || !strings.HasPrefix(arg, "-"):
			operands, args = append(operands, arg), args[1:]
		case foreign != nil && !isKnown(flags, arg):
			args = foreign(arg, args[1:])
		default:
			if args, err = parseFlag(flags, arg, args[1:]); err != nil {
				return nil, err
			}
		}
	}
	return operands, nil
}

func isHelp(name string) bool { return name == "h" || name == "help" }

func isKnown(flags *flag.FlagSet, arg string) bool {
	name, _, _ := splitFlag(arg)
	return isHelp(name) || flags.Lookup(name) != nil
}

// parseFlag sets the flag arg, and returns rest without the value it may take.
func parseFlag(flags *flag.FlagSet, arg string, rest []string) ([]string, error) {
	name, value, hasValue := splitFlag(arg)
	f := flags.Lookup(name)
	switch {
	case isHelp(name):
		return nil, flag.ErrHelp
	case f == nil:
		return nil, unknownFlag(flags, name)
	case hasValue:
	case isSwitch(f):
		value = "true"
	case len(rest) == 0:
		return nil, usagef("flag -%s needs a value", name)
	default:
		value, rest = rest[0], rest[1:]
	}
	if err := flags.Set(name, value); err != nil && isSwitch(f) {
		return nil, usagef("invalid value '%s' for -%s: want 0, 1, false or true", value, name)
	} else if err != nil {
		return nil, usagef("invalid value '%s' for -%s: %v", value, name, err)
	}
	return rest, nil
}

// splitFlag takes apart -name, --name=value, -O2, -j8 and -DNAME=VALUE.
func splitFlag(arg string) (name, value string, hasValue bool) {
	name = strings.TrimPrefix(arg[1:], "-")
	if len(name) == 2 && name[0] == 'O' || len(name) > 1 && name[0] == 'j' && strings.Trim(name[1:], "0123456789") == "" {
		return name[:1], name[1:], true
	}
	if len(name) > 1 && name[0] == 'D' {
		return name[:1], strings.TrimPrefix(name[1:], "="), true
	}
	return strings.Cut(name, "=")
}

func isSwitch(f *flag.Flag) bool {
	value, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && value.IsBoolFlag()
}

func unknownFlag(flags *flag.FlagSet, name string) *driver.UsageError {
	names := []string{"help"}
	flags.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	return usagef("unknown flag '-%s'", name).
		WithFix("run 'mirrun "+flags.Name()+" -h' for the flags").Suggest("-", name, names)
}

// targetFlags are the flags that choose a target.
type targetFlags targets.Spec

func (t *targetFlags) declare(flags *flag.FlagSet) {
	flags.StringVar(&t.Triple, "mtriple", "", "the target `TRIPLE`, such as x86_64-linux-gnu")
	flags.StringVar(&t.Arch, "march", "", "the architecture's `NAME`, such as x86-64")
	flags.StringVar(&t.CPU, "mcpu", "", "the processor's `NAME`")
	flags.Func("mattr", "a `LIST` of features, such as +avx2,-sse4a; repeatable", func(list string) error {
		t.Features = strings.Trim(t.Features+","+list, ",")
		return nil
	})
	flags.StringVar(&t.File, "target-file", "", "take the target from `FILE`: a description in YAML, or a dump")
	flags.BoolVar(&t.Lenient, "lenient", false, "read the MIR of another release or a fork, and keep the names that LLVM 22 lacks")
}

func (t targetFlags) spec(inv *Invocation) targets.Spec {
	if t.File != "" {
		t.File = inv.resolve(t.File)
	}
	return targets.Spec(t)
}

func acceptCallSiteFlag(flags *flag.FlagSet) {
	flags.Bool("emit-call-site-info", false, "accepted as llc accepts it; call sites are always kept")
}
