package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A progress is a bar on standard error. It shows only on a terminal.
type progress struct{ bar *progressbar.ProgressBar }

func (inv *Invocation) newProgress(total int, wanted bool) progress {
	return progress{progressbar.NewOptions(max(total, 1),
		progressbar.OptionSetWriter(inv.Stderr), progressbar.OptionSetVisibility(wanted && isTerminal(inv.Stderr)),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())}
}

// newSpinner returns a progress with no known end.
func (inv *Invocation) newSpinner() progress {
	return progress{progressbar.NewOptions(-1, progressbar.OptionSetWriter(inv.Stderr), progressbar.OptionSetVisibility(isTerminal(inv.Stderr)))}
}

func (p progress) describe(text string) { p.bar.Describe(text) }

func (p progress) advance() { p.bar.Add(1) }

// clear makes room for other output. The bar comes back when it advances.
func (p progress) clear() { p.bar.Clear() }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
