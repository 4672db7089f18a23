// Mirrun reads LLVM's machine IR, runs passes on it and prints the result.
// Run "mirrun -h" for its commands and flags.
package main

import (
	"os"

	"github.com/mirrun/mirrun/internal/cli"
)

func main() {
	postponeCollection()
	os.Exit(cli.Main(cli.Invocation{
		Args:   os.Args[1:],
		Stdin:  os.Stdin,
		Stdout: os.Stdout,
		Stderr: os.Stderr,
		Getenv: os.Getenv,
	}))
}
