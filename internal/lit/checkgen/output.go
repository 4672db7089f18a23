package checkgen

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
)

// A run is an Output cut into functions.
type run struct {
	prefixes  []string
	functions []*function
	byName    map[string]*function
}

// A function is what one RUN line printed for one name.
type function struct {
	name   string
	label  string   // the "name:" line
	header string   // what lies between the label and the body
	body   []string // without the blank lines at either end

	// shadowed is set if the label's text also occurs between the previous label and
	// this one, where FileCheck would find it first.
	shadowed bool
}

func readRun(output Output) (*run, error) {
	r := &run{prefixes: output.Prefixes, byName: map[string]*function{}}
	if len(r.prefixes) == 0 {
		r.prefixes = []string{"CHECK"}
	}
	text, previous := output.Text, 0
	err := eachFunction(text, func(name, body *miryaml.Node) {
		f := &function{name: name.Value, label: squeeze(text[name.KeyOffset:name.End])}
		f.shadowed = strings.Contains(squeeze(text[previous:name.KeyOffset]), f.label)
		previous = name.End
		if body != nil {
			f.header = text[min(name.End, body.Offset):body.Offset]
			if lines := strings.TrimSpace(body.Value); lines != "" {
				f.body = strings.Split(address().ReplaceAllString(lines, anyAddress), "\n")
			}
		}
		r.functions = append(r.functions, f)
		r.byName[f.name] = f
	})
	switch {
	case err != nil:
		return nil, err
	case len(r.functions) == 0:
		return nil, errors.New("it has no machine function")
	case len(r.functions) != len(r.byName):
		return nil, errors.New("it has two functions of the same name")
	}
	return r, nil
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

// squeeze reduces each run of blanks to one space, as FileCheck does.
func squeeze(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(c rune) bool { return c == ' ' || c == '\t' }), " ")
}

func isBlockLabel(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "bb.") }
