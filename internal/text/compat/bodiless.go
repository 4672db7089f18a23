package compat

import (
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

// AddBodiless gives m an empty function for each that only its IR module defines, as
// llc does. No pass can work on those, so this comes after the last.
func AddBodiless(m *mir.Module) {
	ir := irindex.Open(m.IR)
	if ir == nil {
		return
	}
	present := make(map[string]bool, len(m.Functions))
	for _, f := range m.Functions {
		present[f.Name] = true
	}
	for _, g := range ir.Globals {
		if g.Function == nil || !g.Function.IsDefinition || g.Name == "" || present[g.Name] || g.Linkage() == "available_externally" {
			continue
		}
		f := m.NewFunction(g.Name)
		cpu, _ := f.Attribute("target-cpu")
		features, _ := f.Attribute("target-features")
		f.Target = m.Target.Subtarget(cpu, features)
		f.Properties, f.Align = mir.IsSSA|mir.TracksLiveness, freshAlignment(f)
		completeFrame(f)
		completeTargetInfo(f)
	}
	sortFunctions(m)
}

func freshAlignment(f *mir.Function) uint64 {
	_, small := f.Attribute("optsize")
	_, smallest := f.Attribute("minsize")
	if small || smallest {
		return f.Target.FunctionAlignment()
	}
	return max(f.Target.FunctionAlignment(), readingOf(f).preferredAlign)
}
