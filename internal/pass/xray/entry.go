package xray

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A hot patch replaces a function's first instruction with a short jump, in one
// store that must not straddle a cache line.
const (
	shortJumpSize = 2
	hotPatchAlign = 16
)

// Patchable is patchable-function. It marks the entry of a function that has the
// attribute "patchable-function-entry" or "patchable-function".
func Patchable(f *mir.Function) error {
	if hasAttribute(f, "patchable-function-entry") {
		return prepend(f, newPseudo(f, targets.PatchableFunctionEnter))
	}
	if hasAttribute(f, "patchable-function") {
		f.Align = max(f.Align, hotPatchAlign)
		return prepend(f, newPseudo(f, targets.PatchableOp, mir.Imm(shortJumpSize)))
	}
	return nil
}

// FEntry is fentry-insert. It starts a function that has "fentry-call"="true"
// with FENTRY_CALL.
func FEntry(f *mir.Function) error {
	if value, _ := f.Attribute("fentry-call"); value == "true" {
		return prepend(f, newPseudo(f, targets.FEntryCall))
	}
	return nil
}

func prepend(f *mir.Function, in *mir.Instr) error {
	entry := f.Entry()
	if entry == nil {
		return f.Errorf(f.Pos, "'%s' has no block to hold %s", f.Name, in.Op.Name)
	}
	in.Pos = entry.Pos
	entry.InsertBefore(entry.First(), in)
	return nil
}
