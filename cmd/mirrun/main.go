// Mirrun reads LLVM's machine IR, runs passes on it and prints the result.
// Run "mirrun -h" for its commands and flags.
package main

import "github.com/mirrun/mirrun"

func main() { mirrun.Main() }
