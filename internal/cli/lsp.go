package cli

import (
	"flag"
	"fmt"

	"github.com/mirrun/mirrun/internal/cli/lsp"
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/lit/runner"
)

func lspCommand() command {
	return command{
		name:     "lsp",
		synopsis: "[flags]",
		summary:  "Serve an editor as a language server, on standard input and output",
		examples: []string{"mirrun lsp", "mirrun lsp -llc=build/bin/llc"},
		usesLLC:  true,
		declare: func(flags *flag.FlagSet) action {
			target := new(targetFlags)
			target.declare(flags)
			flags.Bool("stdio", true, "accepted as some editors pass it; there is no other transport")
			return func(inv *Invocation, operands []string) error { return serveEditor(inv, *target, operands) }
		},
	}
}

func serveEditor(inv *Invocation, target targetFlags, operands []string) error {
	if len(operands) > 0 {
		return usagef("'lsp' takes no file, but got %s", operands[0]).WithFix("have your editor start it, and open the file there")
	}
	ctx, stop := inv.interruptible()
	defer stop()
	return lsp.Serve(ctx, inv.Stdin, inv.Stdout, inv.Stderr, lsp.Host{
		Reader: func(s lsp.Settings) (job *driver.Job, err error) {
			if s.TargetFile != "" {
				target.File = s.TargetFile
			}
			if s.LLC != "" && inv.setLLC(s.LLC) != nil {
				err = fmt.Errorf("there is no program %s to use as llc", s.LLC)
			}
			return inv.reader(target), err
		},
		Runner: func(validate bool) (*runner.Runner, error) {
			o := testOptions{timeout: testTimeout, validate: validate, quiet: true}
			return o.newRunner(inv)
		},
	})
}
