package checkgen

import (
	"regexp"
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
)

// strip removes the comments that are checks with one of the prefixes.
func strip(test string, prefixes []string) string {
	var quoted []string
	for _, prefix := range prefixes {
		quoted = append(quoted, regexp.QuoteMeta(prefix))
	}
	check := regexp.MustCompile(`^((?:[^#;"']|#[0-9]|"[^"]*"|'[^']*')*)[#;][#; \t]*(?:` + strings.Join(quoted, "|") +
		`)(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-[0-9]+))?(?:\{LITERAL\})?:`)
	var out strings.Builder
	for line := range strings.Lines(test) {
		if match := check.FindStringSubmatch(line); match == nil {
			out.WriteString(line)
		} else if code := strings.TrimRight(match[1], " \t"); code != "" {
			out.WriteString(code + "\n")
		}
	}
	return out.String()
}

// A place is where checks can be inserted.
type place struct {
	offset int    // the start of a line, or the end of the file
	leader string // the indentation and the comment character
}

// findPlaces returns the place of each function, and one for functions that have
// no document.
func findPlaces(test string) (places map[string]place, fallback place, err error) {
	places, fallback = map[string]place{}, place{len(test), "#"}
	err = eachFunction(test, func(name, body *miryaml.Node) {
		rest, _, _ := strings.Cut(test[name.End:], "\n")
		p := place{min(name.End+len(rest)+1, len(test)), "#"}
		if body != nil {
			p = placeInBody(body, p)
		}
		if len(places) == 0 {
			fallback = p
		}
		places[name.Value] = p
	})
	return places, fallback, err
}

// placeInBody returns the place before the first instruction of a lone block, or
// else before the first block.
func placeInBody(body *miryaml.Node, otherwise place) place {
	var first, inside place
	blocks, offset := 0, body.Offset
	for line := range strings.Lines(body.Value) {
		text := strings.TrimLeft(line, " \t\n")
		here := place{offset, line[:len(line)-len(text)] + ";"}
		offset += len(line)
		switch {
		case isBlockLabel(text):
			if blocks++; blocks == 1 {
				first = here
			}
		case text == "", strings.HasPrefix(text, "liveins:"), strings.HasPrefix(text, "successors:"):
		case blocks == 1 && inside == place{}:
			inside = here
		}
	}
	switch {
	case blocks == 0:
		return otherwise
	case blocks == 1 && inside != place{}:
		return inside
	}
	return first
}
