package compat

import (
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A reading is what llc adds to a function of one target.
type reading struct {
	// info lists the keys of machineFunctionInfo in llc's order. One with no
	// default is printed only if the input had it.
	info           []infoKey
	sizesCallFrame bool   // maxCallFrameSize is computed if it is absent
	preferredAlign uint64 // of a new function, where all processors agree on it
}

type infoKey struct{ key, fallback string }

func readingOf(f *mir.Function) reading {
	switch f.Target.Name() {
	case "x86":
		return reading{preferredAlign: 16, info: []infoKey{{"amxProgModel", "None"}}}
	case "riscv":
		return reading{info: []infoKey{{"varArgsFrameIndex", "0"}, {"varArgsSaveSize", "0"}}}
	case "arm":
		return reading{info: []infoKey{{"isLRSpilled", "false"}}}
	case "aarch64":
		redZone := infoKey{key: "hasRedZone"}
		if _, ok := f.Attribute("noredzone"); ok {
			redZone.fallback = "false"
		}
		return reading{sizesCallFrame: true, info: []infoKey{
			redZone, {key: "stackSizeZPR"}, {key: "stackSizePPR"}, {key: "hasStackFrame"}, {key: "hasStreamingModeChanges"},
		}}
	}
	return reading{}
}

func completeTargetInfo(f *mir.Function) {
	r := readingOf(f)
	if r.info == nil {
		return
	}
	var info mir.Setting
	for _, k := range r.info {
		if item := f.TargetInfo.Item(k.key); item != nil {
			info.Items = append(info.Items, *item)
		} else if k.fallback != "" {
			info.Items = append(info.Items, mir.Setting{Key: k.key, Kind: mir.ScalarSetting, Value: k.fallback})
		}
	}
	for _, item := range f.TargetInfo.Items {
		if info.Item(item.Key) == nil {
			info.Items = append(info.Items, item)
		}
	}
	f.TargetInfo = info
}

func largestCallFrame(f *mir.Function) (size uint64) {
	for in := range f.Instrs() {
		if in.Op.Has(targets.FrameSetup|targets.FrameDestroy) && len(in.Operands) > 0 {
			size = max(size, uint64(in.Operands[0].Imm))
		}
	}
	return size
}

// RemoveDefaults is the inverse of what llc fills in: it clears the alignment and
// the target's keys that say what goes without saying.
func RemoveDefaults(f *mir.Function) {
	if f.Align == 1 {
		f.Align = 0
	}
	if f.Frame.MaxAlign <= largestObjectAlign(f) {
		f.Frame.MaxAlign = 0
	}
	f.TargetInfo.Items = slices.DeleteFunc(f.TargetInfo.Items, func(s mir.Setting) bool {
		return s.Value != "" && slices.Contains(readingOf(f).info, infoKey{s.Key, s.Value})
	})
}

func largestObjectAlign(f *mir.Function) uint64 {
	align := uint64(1)
	for _, o := range slices.Concat(f.Frame.Fixed, f.Frame.Objects) {
		if o.StackID == mir.DefaultStack {
			align = max(align, o.Align)
		}
	}
	return align
}
