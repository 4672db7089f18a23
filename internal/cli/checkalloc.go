package cli

import (
	"flag"

	"github.com/mirrun/mirrun/internal/check/alloccheck"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/mir"
)

func checkAllocCommand() command {
	return command{
		name:     "check-alloc",
		synopsis: "[flags] BEFORE AFTER",
		summary:  "Prove that a register allocation keeps every value",
		examples: []string{"mirrun check-alloc before.mir after.mir"},
		usesLLC:  true,
		declare: func(flags *flag.FlagSet) action {
			target := new(targetFlags)
			target.declare(flags)
			acceptCallSiteFlag(flags)
			return func(inv *Invocation, operands []string) error { return inv.checkAlloc(operands, *target) }
		},
	}
}

func (inv *Invocation) checkAlloc(files []string, target targetFlags) error {
	if len(files) != 2 {
		return usagef("want two files, from before and after allocation, but got %d", len(files))
	}
	before, spec, err := inv.load(files[0], target)
	if err != nil {
		return err
	}
	// An allocator drops the RUN lines, which may be all that names the target.
	_, spec, err = runline.Choose(before.Source, irindex.Open(before.IR).Triple, spec)
	if err != nil {
		return err
	}
	spec.File, spec.Lenient = target.File, target.Lenient
	after, _, err := inv.load(files[1], targetFlags(spec))
	if err != nil {
		return err
	}
	unpaired := map[string]*mir.Function{}
	for _, f := range after.Functions {
		unpaired[f.Name] = f
	}
	var faults mir.Diagnostics
	for _, f := range before.Functions {
		if allocated := unpaired[f.Name]; allocated != nil {
			faults = append(faults, alloccheck.Check(f, allocated)...)
		} else {
			faults = append(faults, f.Errorf(mir.NoPos, "function '%s' is missing from %s", f.Name, after.Source.Name))
		}
		delete(unpaired, f.Name)
	}
	for _, f := range after.Functions {
		if unpaired[f.Name] != nil {
			faults = append(faults, f.Errorf(mir.NoPos, "function '%s' is missing from %s", f.Name, before.Source.Name))
		}
	}
	return faults.Err()
}
