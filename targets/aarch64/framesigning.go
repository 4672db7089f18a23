package aarch64

// A signed return address is marked by two pseudos, PAUTH_PROLOGUE and PAUTH_EPILOGUE.
// A later pass of llc turns them into the instructions for the key and the CPU.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

// A signing is a value of "sign-return-address".
type signing string

const (
	signNever   signing = "none"
	signIfSaved signing = "non-leaf"
	signAlways  signing = "all"
)

func signingOf(f *mir.Function) signing {
	if backend.HasAttribute(f, "ptrauth-returns") {
		return signIfSaved
	}
	if scope, ok := f.Attribute("sign-return-address"); ok {
		return signing(scope)
	}
	// Older front ends set a module flag to 1. The value 2 leaves it to the attributes.
	isOn := func(flag string) bool {
		value, _ := irindex.Open(f.Module.IR).ModuleFlag(flag)
		return value == "1"
	}
	switch {
	case !isOn("sign-return-address"):
		return signNever
	case isOn("sign-return-address-all"):
		return signAlways
	}
	return signIfSaved
}

// signsInFrame reports whether the prologue signs the return address, and the epilogues check it.
func (a *aapcsFrame) signsInFrame() bool {
	return signingOf(a.f) == signIfSaved && slices.ContainsFunc(a.saved, func(s backend.SavedReg) bool { return s.Reg == a.lr })
}

// Finish signs the return address on every path, even one that shrink wrapping left without a frame.
func (a *aapcsFrame) Finish() {
	if signingOf(a.f) != signAlways {
		return
	}
	entry := a.f.Entry()
	backend.Cursor{Block: entry, Before: entry.First()}.Add(mir.FrameSetup, a.Instr("PAUTH_PROLOGUE"))
	for b := range a.f.Blocks() {
		if backend.IsReturnBlock(b) {
			backend.CursorAt(b, b.FirstTerminator()).Add(mir.FrameDestroy, a.Instr("PAUTH_EPILOGUE"))
		}
	}
}
