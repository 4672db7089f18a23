package cli

import (
	"flag"

	"github.com/mirrun/mirrun/internal/cli/describe"
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/targets"
)

func describeCommand() command {
	return command{
		name:     "describe",
		synopsis: "[flags] NAME",
		summary:  "Show what a target knows about an opcode, register or register class",
		examples: []string{"mirrun describe -mtriple=x86_64 ADD32rr", "mirrun describe -mtriple=aarch64 gpr64"},
		usesLLC:  true,
		declare: func(flags *flag.FlagSet) action {
			target := new(targetFlags)
			target.declare(flags)
			meanings := flags.String("meanings", "", "take what opcodes mean from the YAML `FILE` first")
			return func(inv *Invocation, names []string) error {
				return describeName(inv, inv.reader(*target).Spec(inv.context()), *meanings, names)
			}
		},
	}
}

func describeName(inv *Invocation, spec targets.Spec, meanings string, names []string) error {
	if len(names) != 1 {
		return usagef("'describe' takes one name, but got %d", len(names)).WithFix("run 'mirrun describe -h' for examples")
	}
	target, _, err := runline.Open(spec)
	if err != nil {
		return driver.TargetError(err)
	}
	own, err := inv.readMeanings(meanings)
	if err != nil {
		return err
	}
	return describe.Write(inv.Stdout, target, own, names[0])
}
