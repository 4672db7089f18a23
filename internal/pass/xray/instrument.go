// Package xray holds the passes that make room in a function for code that is
// patched in at run time. Instrument, Patchable and FEntry place pseudos as
// LLVM's passes do, and Expand turns pseudos into real instructions.
package xray

import (
	"math"
	"strconv"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Instrument is xray-instrumentation. If f's attributes ask for it, it puts a
// pseudo at f's entry and at each of its exits:
//
//	                    PATCHABLE_FUNCTION_ENTER
//	$eax = COPY $edi    $eax = COPY $edi
//	RET64 $eax          PATCHABLE_RET 3736, $eax
func Instrument(f *mir.Function) error {
	wanted, err := wantsSleds(f)
	first := firstInstr(f)
	if !wanted || first == nil {
		return err
	}
	c, err := usableConvention(f)
	if err != nil {
		return err
	}
	if !hasAttribute(f, "xray-skip-entry") {
		first.InsertBefore(newPseudo(f, targets.PatchableFunctionEnter).At(first))
	}
	if !hasAttribute(f, "xray-skip-exit") {
		for b := range f.Blocks() {
			if err := instrumentExits(b, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func wantsSleds(f *mir.Function) (bool, error) {
	switch mode, _ := f.Attribute("function-instrument"); mode {
	case "xray-always":
		return true, nil
	case "xray-never":
		return false, nil
	}
	text, ok := f.Attribute("xray-instruction-threshold")
	if !ok {
		return false, nil
	}
	threshold, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		return false, f.Errorf(f.Pos, `"xray-instruction-threshold" of '%s' must be a number, not %q`, f.Name, text)
	}
	if threshold == math.MaxUint64 { // LLVM's value for no threshold
		return false, nil
	}
	return countInstrs(f) >= threshold || !hasAttribute(f, "xray-ignore-loops") && hasLoop(f), nil
}

// countInstrs counts debug instructions and those in bundles too, as LLVM does.
func countInstrs(f *mir.Function) (n uint64) {
	for range f.Instrs() {
		n++
	}
	return n
}

func hasLoop(f *mir.Function) bool {
	return len(cfg.NewLoops(cfg.NewDominators(cfg.NewOrder(f))).All()) > 0
}

func firstInstr(f *mir.Function) *mir.Instr {
	for in := range f.Instrs() {
		return in
	}
	return nil
}

func instrumentExits(b *mir.Block, c *convention) error {
	f := b.Function()
	for in, next := b.FirstTerminator(), (*mir.Instr)(nil); in != nil; in = next {
		next = afterBundle(in)
		kind := c.exitPseudo(in, f.Target)
		if kind == targets.NotPseudo {
			continue
		}
		pseudo := newPseudo(f, kind).At(in)
		if prev := in.Prev(); prev != nil && prev.Op.Has(targets.Terminator) && !pseudo.Op.Has(targets.Terminator) {
			// LLVM's pass goes ahead, and its own verifier refuses the result.
			return f.Errorf(in.Pos, "%s cannot stand between two terminators", pseudo.Op.Name).
				WithFix("give this exit a block of its own")
		}
		in.InsertBefore(pseudo)
		if c.Exits == wrapExits {
			pseudo.Add(mir.Imm(int64(in.Op.ID)))
			pseudo.Add(in.Operands...)
			for pseudo.Next() != next {
				pseudo.Next().Erase()
			}
		}
	}
	return nil
}

// afterBundle returns the instruction that follows in and all bundled with it.
func afterBundle(in *mir.Instr) *mir.Instr {
	for in = in.Next(); in != nil && in.Flags&mir.Bundled != 0; {
		in = in.Next()
	}
	return in
}

func hasAttribute(f *mir.Function, name string) bool {
	_, ok := f.Attribute(name)
	return ok
}

func newPseudo(f *mir.Function, p targets.Pseudo, operands ...mir.Operand) *mir.Instr {
	return mir.NewInstr(f.Target.Pseudo(p), operands...)
}
