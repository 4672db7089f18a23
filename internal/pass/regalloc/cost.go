package regalloc

import "slices"

// The costs here are in instructions.

const (
	costOfFolding = 0.3 // the time that an access takes within another instruction

	// What a mention counts for in a piece's weight, against 1 for a reload or a spill.
	weightOfFolding  = 0.6
	weightOfRemaking = 0.7
)

// costInMemory returns what m would cost if v were in memory around it.
func (a *allocator) costInMemory(v *value, m mention) float64 {
	switch {
	case v.recipe != nil:
		return float64(btoi(m.reads)) * weightOfRemaking
	case a.mayFold(v, m):
		return weightOfFolding * float64(btoi(m.reads)+btoi(m.writes))
	}
	return float64(btoi(m.reads) + btoi(m.writes))
}

func (a *allocator) costOfLoad(v *value, mentions []mention) float64 {
	switch {
	case len(mentions) == 0 || !mentions[0].reads:
		return 0
	case v.recipe == nil && len(mentions) <= maxFolded && !slices.ContainsFunc(mentions, func(m mention) bool { return !a.mayFold(v, m) }):
		return costOfFolding * float64(len(mentions))
	}
	return 1
}

// costFromMemory returns what mentions that follow each other cost if v is in memory
// before and after them.
func (a *allocator) costFromMemory(v *value, mentions []mention) float64 {
	load := a.costOfLoad(v, mentions)
	switch {
	case v.recipe != nil || !writes(mentions):
		return load
	case len(mentions) == 1 && a.mayFold(v, mentions[0]):
		return load + costOfFolding
	}
	return load + 1
}

// costOfStore guesses what leaving a register costs where v is not written. A value with
// one def is mostly stored there, once.
func (a *allocator) costOfStore(v *value) float64 {
	if v.recipe != nil {
		return 0.05
	} else if v.defs == 1 {
		return 0.3
	}
	return 0.8
}
