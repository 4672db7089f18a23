package regalloc

import (
	"os"
	"strconv"
)

func tune(name string, def float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv("T_"+name), 64); err == nil {
		return v
	}
	return def
}

var (
	tuneSplit      = tune("SPLIT", 0.5)
	tuneUntied     = tune("UNTIED", 0.9)
	tuneAround     = tune("AROUND", 0.75)
	tuneHint       = tune("HINT", 0.5)
	tuneRemat      = tune("REMAT", 0.7)
	tuneFoldWeight = tune("FOLDW", 0.6)
	tuneStore0     = tune("S0", 0.05)
	tuneStore1     = tune("S1", 0.3)
	tuneStore2     = tune("S2", 0.8)
)
