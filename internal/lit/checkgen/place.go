package checkgen

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
)

// strip removes the comments that are checks with one of the prefixes, wherever they stand.
func strip(test string, prefixes []string) string {
	check := regexp.MustCompile(`^((?:[^#;"']|#[0-9]|"[^"]*"|'[^']*')*)[#;][#; \t]*` + anyOf(prefixes) +
		`(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-[0-9]+))?(?:\{LITERAL\})?:`)
	var out strings.Builder
	lines := strings.SplitAfter(test, "\n")
	for i, line := range lines {
		if match := check.FindStringSubmatch(line); match == nil {
			if !separates(lines, i, check) {
				out.WriteString(line)
			}
		} else if code := strings.TrimRight(match[1], " \t"); code != "" {
			out.WriteString(code + "\n")
		}
	}
	return out.String()
}

// A place is where a function's checks can be inserted.
type place struct {
	function string
	offset   int    // the start of a line, or the end of the file
	leader   string // the indentation and the comment character; if empty, as the output is indented
	lone     bool   // it is inside the function's only block
}

// findPlaces returns the place of every function of the test.
func findPlaces(test Test) (map[string]place, error) {
	if test.IR {
		return findIRPlaces(test.Text), nil
	}
	places := map[string]place{}
	err := eachFunction(test.Text, func(name, body *miryaml.Node) {
		rest, _, _ := strings.Cut(test.Text[name.End:], "\n")
		p := place{offset: min(name.End+len(rest)+1, len(test.Text)), leader: "#"}
		if body != nil {
			p = placeInBody(body, p)
		}
		p.function = name.Value
		places[name.Value] = p
	})
	if err != nil {
		return nil, err
	}
	return places, nil
}

// placeInBody returns the place before the first instruction of a lone block, or
// else the start of the body.
func placeInBody(body *miryaml.Node, otherwise place) place {
	var first, inside place
	blocks, offset := 0, body.Offset
	for line := range strings.Lines(body.Value) {
		text := strings.TrimLeft(line, " \t\n")
		leader := line[:len(line)-len(text)] + ";"
		if text != "" && first == (place{}) {
			first = place{offset: body.Offset, leader: leader}
		}
		if strings.HasPrefix(text, "bb.") {
			blocks++
		} else if blocks == 1 && inside == (place{}) && !blockPreamble().MatchString(trimEnd(text)) {
			inside = place{offset: offset, leader: leader, lone: true}
		}
		offset += len(line)
	}
	switch {
	case blocks == 0:
		return otherwise
	case blocks == 1 && inside != place{}:
		return inside
	}
	return first
}

// anyIRDefinition takes the comments that open the function too.
var anyIRDefinition = lazy(`(?m)^[ \t]*define\s[^@]*@(?:"([^"]*)"|([\w.$-]+)).*\n?(?:[ \t]*(?:;.*)?\n)*`)

func findIRPlaces(test string) map[string]place {
	places := map[string]place{}
	for _, match := range anyIRDefinition().FindAllStringSubmatchIndex(test, -1) {
		name := string(anyIRDefinition().ExpandString(nil, "$1$2", test, match))
		places[name] = place{function: name, offset: match[1], leader: "  ;"}
	}
	return places
}

// eachFunction visits the documents that have a name. The body may be nil.
func eachFunction(text string, visit func(name, body *miryaml.Node)) error {
	located := func(err *miryaml.Error) error {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:min(err.Offset, len(text))], "\n"), err)
	}
	file, err := miryaml.Split(text)
	if err != nil {
		return located(err)
	}
	var reader miryaml.Reader
	for _, doc := range file.Documents {
		root, err := reader.Read(text, doc)
		if err != nil {
			return located(err)
		}
		body := root.Item("body")
		if body != nil && body.Kind != miryaml.Literal {
			body = nil
		}
		if name := root.Item("name"); name != nil {
			visit(name, body)
		}
	}
	return nil
}
