package mirparse

import (
	"cmp"
	"strings"

	"github.com/mirrun/mirrun/internal/irindex"
	"github.com/mirrun/mirrun/internal/runline"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// chooseTarget completes spec from the IR module or else the first RUN line. An
// unknown target is the file's fault only if the file named it.
func chooseTarget(m *mir.Module, spec targets.Spec) (*targets.Target, error) {
	text, named := m.Source.Text, ""
	if ir := irindex.Open(m.IR); spec.Triple == "" && ir.Triple != "" && !isDescribed(spec) {
		spec.Triple, named = ir.Triple, ir.Triple
	} else if spec.Triple == "" && spec.Arch == "" && !isDescribed(spec) {
		run := runline.Target(text)
		spec.Triple, spec.Arch, named = run.Triple, run.Arch, cmp.Or(run.Arch, run.Triple)
		spec.CPU, spec.Features = cmp.Or(spec.CPU, run.CPU), cmp.Or(spec.Features, run.Features)
	}
	t, err := targets.New(spec)
	if err != nil && named != "" && spec.File == "" && (spec.Arch == "" || spec.Arch == named) {
		return nil, mir.Diagnostics{{
			Source: m.Source, Pos: posAt(max(strings.Index(text, named), 0)),
			Message: err.Error(), Fix: "correct it, or choose a target with -mtriple",
		}}
	}
	return t, err
}

// isDescribed reports whether spec names a description, which has a triple of its own.
func isDescribed(spec targets.Spec) bool {
	return strings.HasSuffix(spec.File, ".yaml") || strings.HasSuffix(spec.File, ".yml")
}
