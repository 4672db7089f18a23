package passes

import (
	"cmp"
	"flag"
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/internal/analysis/allocatable"
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/pass/deadcode"
	"github.com/mirrun/mirrun/internal/pass/fastalloc"
	"github.com/mirrun/mirrun/internal/pass/fold"
	"github.com/mirrun/mirrun/internal/pass/frame"
	"github.com/mirrun/mirrun/internal/pass/isel"
	"github.com/mirrun/mirrun/internal/pass/legalize"
	"github.com/mirrun/mirrun/internal/pass/pseudos"
	"github.com/mirrun/mirrun/internal/pass/regalloc"
	"github.com/mirrun/mirrun/internal/pass/unssa"
	"github.com/mirrun/mirrun/internal/pass/xray"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const verifierPass = "machineverifier"

// Builtin returns mirrun's own passes, in the order a compiler would run them.
func Builtin() []Pass {
	return []Pass{
		{
			Name:        "none",
			Description: "Change nothing: read the file and print it",
		},
		{
			Name:        verifierPass,
			Description: "Check that the function is well formed, even if verifying is turned off",
			Run: func(f *mir.Function, _ *Context) error {
				faults := verify.Function(f)
				for _, d := range faults {
					d.WithEdits(nil) // after other passes, the source is not what is at fault
				}
				return faults.Err()
			},
		},
		{
			Name:        "legalizer",
			Description: "Rewrite generic code to use only what a described machine has",
			Requires:    mir.IsSSA,
			Sets:        mir.Legalized,
			Run:         addingVRegs(withoutContext(legalize.Legalize)),
		},
		{
			Name:        "instruction-select",
			Description: "Replace generic code with a described machine's instructions",
			Requires:    mir.IsSSA,
			Sets:        mir.Selected,
			Run:         addingVRegs(withoutContext(isel.Select)),
		},
		{
			Name:        "dead-mi-elimination",
			Description: "Remove instructions that have no effect and whose results are not read",
			Run:         withoutContext(deadcode.Eliminate),
		},
		{
			Name:        "unfold-mem",
			Description: "Give each operand in memory a load or store of its own",
			Requires:    mir.IsSSA,
			Run:         addingVRegs(func(f *mir.Function, c *Context) error { return fold.Unfold(f, c.explainer()) }),
		},
		{
			Name:        "fold-mem",
			Description: "Fold loads into their users and stores into their producers",
			Run:         foldMemory(new(false)),
			Options: func(flags *flag.FlagSet) func(*mir.Function, *Context) error {
				return foldMemory(flags.Bool("all-users", false, "put a load into all of its users"))
			},
		},
		{
			Name:        "phi-node-elimination",
			Description: "Replace PHIs with copies",
			Sets:        mir.NoPHIs,
			Clears:      mir.IsSSA,
			Run:         withoutContext(unssa.EliminatePHIs),
		},
		{
			Name:        "twoaddressinstruction",
			Description: "Give tied operands one register, by copying",
			Clears:      mir.IsSSA,
			Run:         rewriteTies,
		},
		{
			Name:        "regallocfast",
			Description: "Allocate registers a block at a time, as -O0 does",
			Requires:    mir.NoPHIs,
			Sets:        mir.NoVRegs,
			Clears:      mir.IsSSA,
			Run:         withStats(fastalloc.Allocate),
		},
		{
			Name:        "regalloc",
			Description: "Allocate registers well, from SSA form or after it",
			Sets:        mir.NoVRegs | mir.NoPHIs,
			Clears:      mir.IsSSA,
			Run:         withStats(regalloc.Allocate),
		},
		{
			Name:        "prologepilog",
			Description: "Lay out the stack frame, add the prologue and epilogues, and resolve frame indices",
			Requires:    mir.NoVRegs,
			Run: func(f *mir.Function, c *Context) error {
				return frame.Lower(f, frame.Options{Optimize: c.OptLevel > 0, LLCCompat: c.LLCCompat, Warn: c.Report})
			},
		},
		{
			Name:        "postrapseudos",
			Description: "Expand COPY and the other pseudo-instructions that outlive register allocation",
			Requires:    mir.NoVRegs,
			Run:         withoutContext(pseudos.Expand),
		},
		{
			Name:        "fentry-insert",
			Description: "Insert FENTRY_CALL at the entry of functions that ask for it",
			Run:         withoutContext(xray.FEntry),
		},
		{
			Name:        "xray-instrumentation",
			Description: "Mark entries, returns and tail calls with XRay's pseudo-instructions",
			Run:         usingOpcodeNumbers(withoutContext(xray.Instrument)),
		},
		{
			Name:        "patchable-function",
			Description: "Mark the entry of functions that are to be patched at run time",
			Run:         usingOpcodeNumbers(withoutContext(xray.Patchable)),
		},
		{
			Name:        "xray-expand",
			Description: "Expand XRay and patchable pseudo-instructions into real ones",
			Run:         usingOpcodeNumbers(func(f *mir.Function, c *Context) error { return xray.Expand(f, c.Report) }),
		},
	}
}

// Lookup returns the built-in pass of the given name.
func Lookup(name string) (Pass, bool) {
	for _, pass := range Builtin() {
		if pass.Name == name {
			return pass, true
		}
	}
	return Pass{}, false
}

// howToGain says what gives a function the properties that it lacks.
func howToGain(missing mir.Properties) string {
	var first []string
	for _, pass := range Builtin() {
		if pass.Sets&missing != 0 {
			first, missing = append(first, pass.Name), missing&^pass.Sets
		}
	}
	switch {
	case missing.Has(mir.IsSSA):
		return "run it earlier, before the function leaves SSA form"
	case missing != 0:
		return fmt.Sprintf("if the function is fit for it, set %s to true in its header", missing)
	}
	return "first run " + strings.Join(first, ", then ")
}

func withoutContext(run func(*mir.Function) error) func(*mir.Function, *Context) error {
	return func(f *mir.Function, _ *Context) error { return run(f) }
}

// addingVRegs is for a pass that may give a function its first virtual register.
func addingVRegs(run func(*mir.Function, *Context) error) func(*mir.Function, *Context) error {
	return func(f *mir.Function, c *Context) error {
		had := len(f.VRegs)
		err := run(f, c)
		if len(f.VRegs) > had {
			f.Properties &^= mir.NoVRegs
		}
		return err
	}
}

// usingOpcodeNumbers is for a pass that reads or writes the pseudos that wrap an instruction.
func usingOpcodeNumbers(run func(*mir.Function, *Context) error) func(*mir.Function, *Context) error {
	refusal := func(f *mir.Function) error {
		for in := range f.Instrs() {
			if in.Is(targets.PatchableRet) || in.Is(targets.PatchableTailCall) || in.Is(targets.PatchableOp) {
				return f.Unsupportedf(in.Pos, "%s holds an opcode's number, which differs between builds of LLVM", in.Op.Name).WithFix(useTheirs)
			}
		}
		return nil
	}
	return func(f *mir.Function, c *Context) error {
		if verify.HasTables(f) {
			return run(f, c)
		} else if err := refusal(f); err != nil {
			return err
		}
		return cmp.Or(run(f, c), refusal(f))
	}
}

func foldMemory(allUsers *bool) func(*mir.Function, *Context) error {
	return func(f *mir.Function, c *Context) error {
		return fold.Fold(f, fold.Options{AllUsers: *allUsers || c.FoldAllUsers, Explain: c.explainer()})
	}
}

func rewriteTies(f *mir.Function, c *Context) error {
	if _, plain := f.Attribute("optnone"); c.LLCCompat && c.OptLevel > 0 && !plain {
		return f.Unsupportedf(mir.NoPos, "twoaddressinstruction gives llc's result only at -O0: above that, llc also commutes and converts instructions").
			WithFix("add -O0, or leave out -llc-compat")
	}
	return unssa.RewriteTies(f)
}

func withStats(allocate func(*mir.Function) error) func(*mir.Function, *Context) error {
	return func(f *mir.Function, c *Context) error {
		err := allocate(f)
		if err == nil && c.Stats {
			c.Remarkf(mir.NoPos, "%s: %s", f.Name, allocatable.Count(f))
		}
		return err
	}
}
