package cli

import (
	"flag"
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/internal/driver"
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
	for _, pass := range driver.Offered(inv.Passes) {
		fmt.Fprintf(table, "%s\t%s\n", pass.Name, pass.Description)
		var options flag.FlagSet
		if pass.Options != nil {
			pass.Options(&options)
		}
		options.VisitAll(func(f *flag.Flag) {
			placeholder, usage := flag.UnquoteUsage(f)
			fmt.Fprintf(table, "  <%s>\t%s\n", strings.TrimSuffix(f.Name+"="+placeholder, "="), usage)
		})
	}
	return table.Flush()
}
