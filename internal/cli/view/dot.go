package view

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// WriteDot writes the last control-flow graph of each function in Graphviz's language.
func (r *Record) WriteDot(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, fn := range r.functions {
		fmt.Fprintf(out, "digraph {\n  label=%s\n  labelloc=t\n  node [shape=box]\n", dotLabel(fn.Name))
		blocks := fn.Listings[len(fn.Listings)-1].Blocks
		for i, b := range blocks {
			if b.IR != "" {
				b.Name += "." + b.IR
			}
			fmt.Fprintf(out, "  b%d [label=%s]\n", i, dotLabel(b.Name))
		}
		for i, b := range blocks {
			for _, e := range b.Succs {
				var attributes []string
				if len(b.Succs) > 1 {
					attributes = append(attributes, fmt.Sprintf(`label="%d%%"`, e.Percent))
				}
				if e.Back {
					attributes = append(attributes, "style=dashed")
				}
				if fmt.Fprintf(out, "  b%d -> b%d", i, e.To); attributes != nil {
					fmt.Fprintf(out, " [%s]", strings.Join(attributes, " "))
				}
				out.WriteString("\n")
			}
		}
		out.WriteString("}\n")
	}
	return out.Flush()
}

// dotLabel quotes text. In a label, Graphviz expands both escapes such as \N and HTML's entities.
func dotLabel(text string) string {
	var label strings.Builder
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			label.WriteString(`\` + string(c))
		case c == '&':
			label.WriteString("&amp;")
		case unicode.IsControl(c):
			fmt.Fprintf(&label, `\\%02X`, c)
		default:
			label.WriteRune(c)
		}
	}
	return `"` + label.String() + `"`
}
