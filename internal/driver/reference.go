package driver

// What the IR means, as generic code: the reference for llc's selection of instructions.

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/pass/irtranslate"
	"github.com/mirrun/mirrun/mir"
)

// Reference translates the IR of in, and says why it has left out any function. theirs is
// what j's llc made of it, at any stage, and gives the target and the data layout.
func (j *Job) Reference(ctx context.Context, in Input, theirs *mir.Module) (m *mir.Module, refused map[string]*mir.Diagnostic, err error) {
	source, err := in.Source()
	if err != nil {
		return nil, nil, err
	}
	module, skipped, err := ir.ParsePartly(source)
	if err != nil {
		return nil, nil, err
	}
	// llc puts its own layout in place of the module's, and releases differ.
	if index := irindex.Open(theirs.IR); index != nil && index.DataLayout != "" {
		if layout, err := irconst.ParseLayout(index.DataLayout); err == nil {
			module.DataLayout, module.Layout = index.DataLayout, layout
		}
	}
	release := llc.ReleaseOf(ctx, j.LLC).Major
	compiler := irtranslate.Compiler{Release: release, ABI: j.abiOf(theirs, release), Math: j.mathFlags()}
	if m, refused, err = irtranslate.Reference(module, theirs.Target, compiler); err == nil {
		maps.Copy(refused, skipped)
	}
	return m, refused, err
}

// llcFlag returns the value of a flag that is given to llc, which is "true" if it has none.
func (j *Job) llcFlag(name string) (value string) {
	for i, flag := range j.LLCFlags {
		if own, given, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "="); own != name {
			continue
		} else if value = "true"; hasValue {
			value = given
		} else if i+1 < len(j.LLCFlags) && !strings.HasPrefix(j.LLCFlags[i+1], "-") {
			value = j.LLCFlags[i+1]
		}
	}
	return value
}

// mathFlags returns what llc's flags allow of every operation on floats.
func (j *Job) mathFlags() (flags mir.InstrFlags) {
	for name, implied := range irtranslate.MathOptions() {
		if slices.Contains([]string{"true", "1"}, j.llcFlag("enable-"+name)) {
			flags |= implied
		}
	}
	if j.llcFlag("fp-contract") == "fast" {
		flags |= mir.AllowContract
	}
	return flags
}

// abiOf returns the RISC-V ABI that llc takes where the module names none, or "" if it follows from the features.
func (j *Job) abiOf(theirs *mir.Module, release int) string {
	const followsFeatures = 15 // earlier releases pass floats as integers
	t := theirs.Target
	if _, named := irindex.Open(theirs.IR).ModuleFlag("target-abi"); named || !strings.HasPrefix(t.Triple().Arch, "riscv") {
		return ""
	} else if name := j.llcFlag("target-abi"); name != "" {
		return name
	}
	if 0 < release && release < followsFeatures {
		return map[int]string{32: "ilp32", 64: "lp64"}[t.PointerBits()]
	}
	return ""
}
