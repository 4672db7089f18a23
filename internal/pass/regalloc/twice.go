package regalloc

// When setjmp returns again, it finds the stack as later code has left it. No edge shows
// that, so a value that seems dead may yet be read from its slot. In such a function each
// value keeps a slot to itself: none is merged with another, and none shares.

import (
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

// mayResume reports whether a call in f may return twice. A hand-written header seldom says so.
func mayResume(f *mir.Function) bool {
	if f.ExposesReturnsTwice {
		return true
	}
	for b := range f.Blocks() {
		if b.AddressTaken && !b.IsInlineAsmBrTarget { // as where __builtin_setjmp resumes
			return true
		}
		for in := range b.Instrs() {
			for i := range in.Operands {
				if returnsTwice(f, in.Operands[i].Value) {
					return true
				}
			}
		}
	}
	return false
}

func returnsTwice(f *mir.Function, callee mir.Value) bool {
	switch callee := callee.(type) {
	case mir.ExternalSymbol:
		return isKnownToReturnTwice(string(callee))
	case mir.Global:
		if declared := irindex.FunctionOf(f.Module.IR, callee.Name); declared != nil {
			if _, ok := declared.Attribute("returns_twice"); ok {
				return true
			}
		}
		return isKnownToReturnTwice(callee.Name)
	}
	return false
}

func isKnownToReturnTwice(name string) bool {
	switch strings.TrimLeft(name, "_") {
	case "setjmp", "setjmpex", "sigsetjmp", "qsetjmp", "savectx", "getcontext", "vfork":
		return true
	}
	return false
}
