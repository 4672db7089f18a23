package aarch64

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// unsupported names what keeps f from having a plain frame, or returns "".
func (m frames) unsupported(f *mir.Function) string {
	ir := irindex.FunctionOf(f.Module.IR, f.Name)
	isAsync := func(p irindex.Param) bool { return slices.Contains(p.Attributes, "swiftasync") }
	saved, isKnown := m.CalleeSaved(f)
	signing := signingOf(f)
	switch {
	case m.Triple().IsWindows():
		return "Windows frames"
	case m.Triple().IsDarwin() || m.Triple().ObjectFormat() != "elf":
		return "Darwin frames on AArch64"
	case m.PointerBits() != 64:
		return "AArch64 with 32-bit pointers"
	case !isKnown || ir.CallingConv() == "tailcc" || slices.ContainsFunc(ir.Params(), isAsync):
		return "the calling convention of '" + f.Name + "'"
	case f.CalleeSaved != nil && !slices.Equal(f.CalleeSaved, saved):
		return "a function's own calleeSavedRegisters on AArch64"
	case signing != signNever && signing != signIfSaved && signing != signAlways:
		return fmt.Sprintf(`"sign-return-address"=%q`, signing)
	}
	for _, name := range [...]string{
		"shadowcallstack", "sanitize_memtag", "aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible", "aarch64_pstate_sm_body",
		"aarch64_new_za", "aarch64_in_za", "aarch64_out_za", "aarch64_inout_za", "aarch64_preserves_za", "aarch64_za_state_agnostic",
		"aarch64_new_zt0", "aarch64_in_zt0", "aarch64_out_zt0", "aarch64_inout_zt0", "aarch64_preserves_zt0",
	} {
		if backend.HasAttribute(f, name) {
			return fmt.Sprintf("the attribute %q", name)
		}
	}
	return ""
}

// survey notes what in means for the frame, or refuses it.
func (a *aapcsFrame) survey(in *mir.Instr) error {
	refuse := func(what string) error { return a.f.Unsupportedf(in.Pos, "prologepilog does not support %s", what) }
	switch name := in.Op.Name; {
	case in.IsDebug():
	case in.Op.Has(targets.FrameDestroy) && !in.Operands[1].IsImm():
		return a.f.Errorf(in.Operands[1].Pos, "this operand of %s must be a number", name)
	case hasAnyPrefix(name, "TCRETURN", "AUTH_TCRETURN") && in.Operands[1].Imm != 0:
		return refuse("a tail call that moves the stack pointer")
	case strings.HasPrefix(name, "MSRpstatesvcr") || name == "MSRpstatePseudo":
		return refuse("a change of SME's streaming mode")
	case in.Is(targets.LocalEscape):
		return refuse("LOCAL_ESCAPE on AArch64")
	case slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.StackObject() != nil }):
		if hasAnyPrefix(name, "STG", "STZG", "ST2G", "STZ2G", "LDG", "ADDG", "TAGP", "IRG") {
			return refuse("memory tagging")
		}
		if _, ok := accessOf(in.Op); !ok && !isAddition(in) && !in.Op.Has(targets.IsPseudo) {
			a.reach = 0
		}
	}
	return nil
}

// record writes what later passes of llc read from machineFunctionInfo.
func (a *aapcsFrame) record() {
	scalar := func(key, value string) mir.Setting {
		return mir.Setting{Key: key, Kind: mir.ScalarSetting, Value: value}
	}
	items := []mir.Setting{scalar("hasRedZone", "false"), scalar("stackSizeZPR", "0"), scalar("stackSizePPR", "0")}
	if a.hasFrame {
		items = append(items, scalar("hasStackFrame", "true"))
	}
	for _, old := range a.f.TargetInfo.Items {
		if !slices.ContainsFunc(items, func(item mir.Setting) bool { return item.Key == old.Key }) {
			items = append(items, old)
		}
	}
	a.f.TargetInfo.Items = items
}
