package mirparse

import (
	"cmp"
	"strings"

	"github.com/mirrun/mirrun/internal/irindex"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// chooseTarget completes spec from the IR module or else the first RUN line. An
// unknown target is the file's fault only if the file named it.
func chooseTarget(m *mir.Module, spec targets.Spec) (*targets.Target, error) {
	text, named := m.Source.Text, ""
	if ir := irindex.Open(m.IR); spec.Triple == "" && ir.Triple != "" {
		spec.Triple, named = ir.Triple, ir.Triple
	} else if spec.Triple == "" && spec.Arch == "" {
		run := runLineSpec(text)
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

// runLineSpec returns the target flags of the first RUN line of text.
func runLineSpec(text string) (spec targets.Spec) {
	words := strings.Fields(strings.ReplaceAll(firstRunLine(text), "=", " "))
	flags := map[string]*string{"mtriple": &spec.Triple, "march": &spec.Arch, "mcpu": &spec.CPU, "mattr": &spec.Features}
	for i := 1; i < len(words); i++ {
		value := strings.Trim(words[i], `'"`)
		if field := flags[strings.TrimLeft(words[i-1], "-")]; field == &spec.Features && *field != "" {
			*field += "," + value
		} else if field != nil && *field == "" && !strings.HasPrefix(value, "%") {
			*field = value
		}
	}
	return spec
}

// firstRunLine returns the command after the first "RUN:", with its continuations.
func firstRunLine(text string) string {
	var command strings.Builder
	for more := true; more; {
		var line string
		_, text, _ = strings.Cut(text, "RUN:")
		line, text, _ = strings.Cut(text, "\n")
		line, more = strings.CutSuffix(strings.TrimSpace(line), `\`)
		command.WriteString(line + " ")
	}
	return command.String()
}
