package report

import (
	"io"
	"os"

	"golang.org/x/term"
)

// UseColor reports whether w is a terminal whose user wants colour.
func UseColor(w io.Writer, getenv func(string) string) bool {
	file, ok := w.(*os.File)
	return ok && getenv("NO_COLOR") == "" && getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}
