// Package runline finds the target that a test asks for in its RUN lines.
package runline

import (
	"strings"

	"github.com/mirrun/mirrun/targets"
)

// Target returns the target flags of the first RUN line of text.
func Target(text string) (spec targets.Spec) {
	words := strings.Fields(strings.ReplaceAll(firstRunLine(text), "=", " "))
	flags := map[string]*string{"mtriple": &spec.Triple, "march": &spec.Arch, "mcpu": &spec.CPU, "mattr": &spec.Features, "target-file": &spec.File}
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
