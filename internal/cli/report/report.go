// Package report shows diagnostics to people:
//
//	add.mir:7:12: error: unknown opcode 'ADD32r'
//	    $eax = ADD32r $eax, $ecx
//	           ^
//	fix: did you mean 'ADD32rr'?
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// A Printer writes diagnostics. It ignores errors from Out, as there would be
// nowhere left to report them.
type Printer struct {
	Out     io.Writer
	Program string // stands for the position of a diagnostic that has no source
	Color   bool
}

// A style is the parameter of an ANSI escape that selects a rendition.
type style string

const (
	bold    style = "1"
	red     style = "1;31"
	green   style = "1;32"
	blue    style = "1;34"
	magenta style = "1;35"
)

// Print writes each diagnostic with its source line, a caret and its fix.
func (p Printer) Print(ds ...*mir.Diagnostic) {
	for _, d := range ds {
		io.WriteString(p.Out, p.render(d))
	}
}

func (p Printer) render(d *mir.Diagnostic) string {
	position, place := d.Position(), p.Program
	if d.Source != nil {
		place = position.String()
	}
	color := [...]style{mir.Error: red, mir.Warning: magenta, mir.Remark: blue}[d.Severity]

	var text strings.Builder
	fmt.Fprintln(&text, p.paint(bold, harmless(place)+":"), p.paint(color, d.Severity.String()+":"), p.paint(bold, harmless(d.Message)))
	if position.Line > 0 {
		line, indent := excerpt(d.Source, d.Pos)
		fmt.Fprintf(&text, "%s\n%s%s\n", line, indent, p.paint(green, "^"))
	}
	if d.Fix != "" {
		fmt.Fprintln(&text, p.paint(green, "fix:"), harmless(d.Fix))
	}
	return text.String()
}

func (p Printer) paint(s style, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
