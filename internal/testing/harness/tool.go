// Package harness gives tests the outside programs that they compare against, and
// runs their properties on the same cases every time.
package harness

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Tool returns the path of an LLVM 22 program, named with or without its
// version: "llc", "clang-22", "FileCheck". If the program is missing the test
// is skipped, or fails when CI=true.
func Tool(t testing.TB, name string) string {
	t.Helper()
	return program(t, strings.TrimSuffix(name, "-22")+"-22")
}

// OlderTool is like [Tool] for LLVM 19, which stands for a release whose tables we lack.
func OlderTool(t testing.TB, name string) string {
	t.Helper()
	return program(t, name+"-19")
}

// Solver is like [Tool] for Z3.
func Solver(t testing.TB) string {
	t.Helper()
	return program(t, "z3")
}

func program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("CI needs %s: %v", name, err)
		}
		t.Skipf("needs %s: %v", name, err)
	}
	return path
}

// Emulator is like [Tool] for the QEMU that runs Linux programs of an architecture.
func Emulator(t testing.TB, arch string) string {
	t.Helper()
	return program(t, "qemu-"+arch)
}

// Editor is like [Tool] for Neovim.
func Editor(t testing.TB) string {
	t.Helper()
	return program(t, "nvim")
}

// Bochs is like [Tool] for that emulator of a PC.
func Bochs(t testing.TB) string {
	t.Helper()
	return program(t, "bochs")
}
