package cli

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/cli/upgrade"
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/text/mirfmt"
)

func fmtCommand() command {
	return command{
		name:     "fmt",
		synopsis: "[flags] [FILE|FOLDER|-]...",
		summary:  "Format and simplify .mir files, keeping their comments",
		examples: []string{"mirrun fmt -w tests", "mirrun fmt -s -renumber -d f.mir", "mirrun fmt -upgrade -w old.mir"},
		usesLLC:  true,
		declare: func(flags *flag.FlagSet) action {
			o := new(fmtOptions)
			o.target.declare(flags)
			flags.BoolVar(&o.write, "w", false, "write the result to the file")
			flags.BoolVar(&o.diff, "d", false, "print a diff, and exit 1 if there is one")
			flags.BoolVar(&o.list, "l", false, "list the files that would change")
			flags.BoolVar(&o.Simplify, "s", false, "simplify: drop defaults, what can be inferred, and unneeded IR")
			flags.BoolVar(&o.Renumber, "renumber", false, "number blocks and virtual registers densely")
			flags.BoolVar(&o.upgrade, "upgrade", false, "rewrite a test of an older LLVM for LLVM 22, and change nothing else")
			acceptCallSiteFlag(flags)
			return o.run
		},
	}
}

type fmtOptions struct {
	mirfmt.Options
	target            targetFlags
	write, diff, list bool
	upgrade           bool
}

func (o *fmtOptions) run(inv *Invocation, operands []string) error {
	if o.upgrade && (o.Simplify || o.Renumber) {
		return usagef("-upgrade does not go with -s or -renumber").WithFix("upgrade first, then run fmt again")
	}
	if len(operands) == 0 {
		input, err := inv.inputName(nil)
		if err != nil {
			return err
		}
		operands = []string{input}
	}
	names, err := inv.findFiles(operands, textfile.Search{Extensions: []string{".mir"}})
	if err != nil {
		return err
	}
	status := statusOK
	for _, name := range names {
		status = max(status, inv.reportError(o.format(inv, name)))
	}
	return exitStatus(status)
}

func (o *fmtOptions) format(inv *Invocation, name string) error {
	if o.write && name == standardStream {
		return usagef("-w needs a file, not standard input")
	}
	old, shown, err := inv.readInput(name)
	if err != nil {
		return err
	}
	o.Target = inv.reader(o.target).SpecFor(inv.context(), driver.Input{Name: shown, Text: old})
	if o.upgrade {
		text, findings, err := upgrade.File(shown, old, o.Target)
		if err != nil {
			return err
		}
		inv.report(findings...)
		if err := o.deliver(inv, name, shown, string(old), text); err != nil || findings.Err() == nil {
			return err
		}
		return exitStatus(statusFailed)
	}
	_, noExpected := os.Stat(inv.resolve(strings.TrimSuffix(name, filepath.Ext(name)) + ".expected"))
	text, omitted, err := mirfmt.FormatGuarded(shown, old, o.Options, noExpected == nil)
	if err != nil {
		return err
	}
	inv.report(omitted...)
	return o.deliver(inv, name, shown, string(old), text)
}

// deliver does with the new text of a file what -w, -d and -l ask for.
func (o *fmtOptions) deliver(inv *Invocation, name, shown, old, text string) error {
	if !o.write && !o.diff && !o.list {
		_, err := io.WriteString(inv.Stdout, text)
		return fileError("write", "standard output", err)
	}
	if text == old {
		return nil
	}
	if o.list {
		fmt.Fprintln(inv.Stdout, shown)
	}
	if o.diff {
		result := "formatted"
		if o.upgrade {
			result = "upgraded"
		}
		inv.printDiff(inv.Stdout, diff.Unified(shown+"\tas it is", shown+"\t"+result, old, text))
	}
	if o.write {
		return inv.writeText(name, text)
	} else if o.diff {
		return exitStatus(statusFailed)
	}
	return nil
}
