package xray

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

//go:embed conventions.yaml
var conventionsYAML string

// A convention is an entry of conventions.yaml, which explains the fields.
type convention struct {
	Machine    string
	Arches     []string
	Features   []string
	NotWindows bool `yaml:"notWindows"`
	Exits      exitStyle
	Returns    returnSet
	TailCalls  bool `yaml:"tailCalls"`
}

type (
	exitStyle string
	returnSet string
)

const (
	wrapExits  exitStyle = "wrap"
	allReturns returnSet = "all"
)

var conventions = sync.OnceValue(func() (all []convention) {
	decoder := yaml.NewDecoder(strings.NewReader(conventionsYAML))
	decoder.KnownFields(true)
	if err := decoder.Decode(&all); err != nil {
		panic("xray: conventions.yaml: " + err.Error())
	}
	return all
})

// conventionOf returns nil if LLVM has no XRay for t's architecture.
func conventionOf(t *targets.Target) *convention {
	if described.Of(t) != nil {
		return &convention{Exits: wrapExits, Returns: allReturns}
	}
	all := conventions()
	for i := range all {
		if c := &all[i]; c.Machine == t.Name() && (c.Arches == nil || slices.Contains(c.Arches, t.Triple().Arch)) {
			return c
		}
	}
	return nil
}

// usableConvention returns f's convention, or says why f cannot have sleds.
func usableConvention(f *mir.Function) (*convention, error) {
	triple := f.Target.Triple()
	c := conventionOf(f.Target)
	if c == nil || c.NotWindows && triple.IsWindows() {
		return nil, f.Errorf(f.Pos, "'%s' asks for XRay, which does not exist for %s", f.Name, triple)
	}
	for _, feature := range c.Features {
		name, unwanted := strings.CutPrefix(feature, "-")
		switch has := f.Target.HasFeature(name); {
		case has && unwanted:
			return nil, f.Errorf(f.Pos, "'%s' asks for XRay, which the feature '%s' rules out on %s", f.Name, name, triple)
		case !has && !unwanted:
			return nil, f.Errorf(f.Pos, "'%s' asks for XRay, which needs the feature '%s' on %s", f.Name, name, triple).
				WithFix(`add +%s to the function's "target-features", or to -mattr`, name)
		}
	}
	return c, nil
}

// exitPseudo returns the pseudo for the terminator in, or NotPseudo if it gets
// no sled.
func (c *convention) exitPseudo(in *mir.Instr, t *targets.Target) targets.Pseudo {
	switch {
	case !in.Has(targets.Return):
		return targets.NotPseudo
	case c.TailCalls && in.Has(targets.Call):
		return targets.PatchableTailCall
	case c.Returns != allReturns && in.Op != t.ReturnOpcode():
		return targets.NotPseudo
	case c.Exits == wrapExits:
		return targets.PatchableRet
	}
	return targets.PatchableFunctionExit
}
