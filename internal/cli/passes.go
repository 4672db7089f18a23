package cli

import (
	"flag"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/passes"
)

func passesCommand() command {
	return command{
		name:     "passes",
		summary:  "List the passes that -run-pass takes",
		examples: []string{"mirrun passes"},
		declare:  func(*flag.FlagSet) action { return listPasses },
	}
}

func listPasses(inv *Invocation, operands []string) error {
	if len(operands) > 0 {
		return usagef("'passes' takes no arguments, but got '%s'", operands[0])
	}
	table := newTable(inv.Stdout)
	for _, pass := range slices.Insert(inv.availablePasses(), 1, irPasses()...) {
		fmt.Fprintf(table, "%s\t%s\n", pass.Name, pass.Description)
	}
	return table.Flush()
}

func (inv *Invocation) availablePasses() []passes.Pass {
	replaced := func(pass passes.Pass) bool { return slices.Contains(passNames(inv.Passes), pass.Name) }
	return append(slices.DeleteFunc(passes.Builtin(), replaced), inv.Passes...)
}

func passNames(list []passes.Pass) []string {
	names := make([]string, len(list))
	for i, pass := range list {
		names[i] = pass.Name
	}
	return names
}
