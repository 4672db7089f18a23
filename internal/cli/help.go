package cli

import (
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"text/tabwriter"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// writeHelp explains cmd. The default command's help also lists the others.
func writeHelp(w io.Writer, cmd command, flags *flag.FlagSet) error {
	name, others := cmd.name, []string(nil)
	if all := commands(); cmd.name == all[0].name {
		name = "[" + name + "]"
		for _, other := range all[1:] {
			others = append(others, other.name+"\t"+other.summary)
		}
	}
	table := newTable(w)
	fmt.Fprintf(table, "Usage: mirrun %s\n\n%s.\n", strings.TrimSpace(name+" "+cmd.synopsis), cmd.summary)
	writeSection(table, "Examples", cmd.examples)
	writeSection(table, "Flags", flagRows(flags))
	writeSection(table, "Other commands, each with its own -h", others)
	return table.Flush()
}

func flagRows(flags *flag.FlagSet) (rows []string) {
	flags.VisitAll(func(f *flag.Flag) {
		placeholder, usage := flag.UnquoteUsage(f)
		rows = append(rows, fmt.Sprintf("-%s %s\t%s", f.Name, placeholder, usage))
	})
	return rows
}

func writeSection(w io.Writer, title string, rows []string) {
	if len(rows) > 0 {
		fmt.Fprintf(w, "\n%s:\n  %s\n", title, strings.Join(rows, "\n  "))
	}
}

// newTable returns a writer that aligns tab-separated columns.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func writeVersion(w io.Writer) error {
	version := "(unknown version)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	_, err := fmt.Fprintf(w, "mirrun %s, with the tables of LLVM %s, built with %s\n", version, targetdata.Release, runtime.Version())
	return err
}
