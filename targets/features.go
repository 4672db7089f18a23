package targets

import (
	"strings"

	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// HasFeature reports whether a feature, named as in -mattr, is on: through the
// triple, the CPU, a flag, or another feature that implies it.
func (t *Target) HasFeature(name string) bool { return t.isOn(t.enabled(), name) }

// KnowsFeature reports whether the machine has such a feature, be it on or off.
func (t *Target) KnowsFeature(name string) bool { return t.features.find(strings.ToLower(name)) >= 0 }

// KnowsCPU reports whether the machine has a processor of that name.
func (t *Target) KnowsCPU(name string) bool {
	_, ok := t.source.Find(targetdata.CPUs, t.ownNameOfCPU(name))
	return ok || name == "generic"
}

// ownNameOfCPU resolves an alias, such as apple-m1.
func (m *machine) ownNameOfCPU(name string) string {
	if name == "" {
		return ""
	}
	for _, alias := range m.source.Values(targetdata.CPUAliases) {
		if alias.Name == name && int64(alias.Value) < int64(m.source.Count(targetdata.CPUs)) {
			return m.source.Name(targetdata.CPUs, int(alias.Value))
		}
	}
	return name
}

func (t *Target) isOn(on *bitset.BitSet, feature string) bool {
	id := t.features.find(feature)
	return id >= 0 && on.Test(uint(id))
}

// with returns the subtarget that has t's triple and CPU, and the given features.
func (t *Target) with(on *bitset.BitSet) targetdata.Subtarget {
	return func(condition string) bool {
		switch part, value, ok := strings.Cut(condition, "="); {
		case !ok:
			return t.isOn(on, condition)
		case part == "cpu":
			return t.cpu == value
		default:
			return t.triple.has(part, value)
		}
	}
}

func (t *Target) resolveFeatures() *bitset.BitSet {
	on := t.startingFeatures()
	t.applyFlags(on, t.flags)
	added := t.source.Set(targetdata.AddedFeatures, t.with(on))
	removed := t.source.Set(targetdata.RemovedFeatures, t.with(on))
	return on.Union(added).Difference(removed)
}

func (t *Target) startingFeatures() *bitset.BitSet {
	triple := t.with(new(bitset.BitSet))
	cpu, ok := t.source.Find(targetdata.CPUs, t.cpu)
	if !ok || t.cpu == "generic" {
		return t.source.Set(targetdata.DefaultFeatures, triple)
	}
	on := targetdata.SetOf(t.source.Members(targetdata.CPUs, cpu))
	t.applyFlags(on, t.source.Text(targetdata.TripleFlags, triple))
	return on
}

// applyFlags applies "+a,-b" in order. Turning a feature on turns on what it
// implies, and turning it off turns off what implies it.
func (t *Target) applyFlags(on *bitset.BitSet, flags string) {
	for flag := range strings.SplitSeq(strings.ToLower(flags), ",") {
		name, off := strings.CutPrefix(strings.TrimPrefix(flag, "+"), "-")
		id := t.features.find(name)
		switch {
		case id < 0:
		case off:
			on.InPlaceDifference(targetdata.SetOf(t.source.Feature(id).ImpliedBy))
		default:
			on.InPlaceUnion(targetdata.SetOf(t.source.Feature(id).Implies))
		}
	}
}
