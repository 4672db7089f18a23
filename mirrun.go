// Package mirrun is the mirrun command as a function, for a binary that has passes of
// your own. The packages under it are the library; passes is the one to start with.
package mirrun

import (
	"os"

	"github.com/mirrun/mirrun/internal/base/stack"
	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/passes"
)

// Main carries out the process's command line as mirrun does, and exits. Every command
// knows the extra passes, and so do the RUN lines of "test". They hide built-in passes
// of the same name.
func Main(extra ...passes.Pass) {
	stack.Reserve()
	prepareHeap(os.Args[1:])
	paceCollection(os.Args[1:])
	os.Exit(cli.Main(cli.Invocation{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Passes: extra}))
}
