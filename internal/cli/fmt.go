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
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/text/mirfmt"
)

func fmtCommand() command {
	return command{
		name:     "fmt",
		synopsis: "[flags] [FILE|FOLDER|-]...",
		summary:  "Format and simplify .mir files, keeping their comments",
		examples: []string{"mirrun fmt -w tests", "mirrun fmt -s -renumber -d f.mir"},
		usesLLC:  true,
		declare: func(flags *flag.FlagSet) action {
			o := new(fmtOptions)
			o.target.declare(flags)
			flags.BoolVar(&o.write, "w", false, "write the result to the file")
			flags.BoolVar(&o.diff, "d", false, "print a diff, and exit 1 if there is one")
			flags.BoolVar(&o.list, "l", false, "list the files that would change")
			flags.BoolVar(&o.Simplify, "s", false, "simplify: drop defaults, what can be inferred, and unneeded IR")
			flags.BoolVar(&o.Renumber, "renumber", false, "number blocks and virtual registers densely")
			acceptCallSiteFlag(flags)
			return o.run
		},
	}
}

type fmtOptions struct {
	mirfmt.Options
	target            targetFlags
	write, diff, list bool
}

func (o *fmtOptions) run(inv *Invocation, operands []string) error {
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
	_, noExpected := os.Stat(inv.resolve(strings.TrimSuffix(name, filepath.Ext(name)) + ".expected"))
	text, omitted, err := mirfmt.FormatGuarded(shown, old, o.Options, noExpected == nil)
	if err != nil {
		return err
	}
	inv.report(omitted...)
	if !o.write && !o.diff && !o.list {
		_, err := io.WriteString(inv.Stdout, text)
		return fileError("write", "standard output", err)
	}
	if text == string(old) {
		return nil
	}
	if o.list {
		fmt.Fprintln(inv.Stdout, shown)
	}
	if o.diff {
		inv.printDiff(inv.Stdout, diff.Unified(shown+"\tas it is", shown+"\tformatted", string(old), text))
	}
	if o.write {
		return inv.writeText(name, text)
	} else if o.diff {
		return exitStatus(statusFailed)
	}
	return nil
}
