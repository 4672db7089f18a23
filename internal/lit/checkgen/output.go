package checkgen

import (
	"errors"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
)

// A run is an Output cut into functions.
type run struct {
	text      string
	mixed     bool // it starts with other text, such as warnings
	prefixes  []string
	functions []*function
	byName    map[string]*function
}

// A function is what one RUN line printed for one name.
type function struct {
	name       string
	label      string   // the "name:" line
	offset     int      // of that line in the output
	header     string   // what lies between the label and the body
	fixedStack []string // the lines under that key
	body       []string // as printed
	patterns   []string // the body's lines with variables, as indented as they were

	// shadowed is set if the label's text also occurs between the previous label and
	// this one, where FileCheck would find it first.
	shadowed bool
}

const functionStart = "---\nname:"

// HasMIR reports whether text holds a machine function as llc prints it.
func HasMIR(text string) bool { return strings.Contains("\n"+text, "\n"+functionStart) }

func isMixed(output string) bool { return !strings.HasPrefix(output, "---") }

func (g *generator) readRun(output Output) (*run, error) {
	text := "\n" + strings.ReplaceAll(output.Text, "\r\n", "\n")
	r := &run{text: text, mixed: isMixed(output.Text), prefixes: output.prefixes(), byName: map[string]*function{}}
	for rest := text; ; {
		_, after, found := strings.Cut(rest, "\n"+functionStart)
		if !found {
			break
		}
		document, _, _ := strings.Cut(after, "\n...\n")
		f := readFunction(document)
		f.offset, f.patterns = len(text)-len(after)-len("name:"), g.patterns(f.body)
		if r.byName[f.name] != nil {
			return nil, errors.New("it has two functions of the same name")
		}
		r.functions, r.byName[f.name], rest = append(r.functions, f), f, after[len(document):]
	}
	if len(r.functions) == 0 {
		return nil, errors.New("it has no machine function")
	}
	return r, nil
}

// readFunction reads a document from just after its "name:".
func readFunction(document string) *function {
	name, _, _ := strings.Cut(document, "\n")
	header, body, _ := strings.Cut(document[len(name):], "\nbody:")
	f := &function{name: unquote(strings.TrimSpace(name)), label: squeeze("name: " + name), header: header}
	if _, body, _ = strings.Cut(body, "\n"); strings.TrimSpace(body) != "" {
		f.body = strings.Split(strings.TrimSuffix(body, "\n"), "\n")
	}
	if _, after, found := strings.Cut(header, "\nfixedStack:"); found {
		if objects, _, found := strings.Cut(after, "\nstack:"); found {
			f.fixedStack = strings.Split(objects, "\n")[1:]
		}
	}
	return f
}

// unquote returns the value of a YAML scalar.
func unquote(scalar string) string {
	if strings.HasPrefix(scalar, "'") || strings.HasPrefix(scalar, `"`) {
		// A scalar that cannot be read stands for itself.
		_ = eachFunction("---\nname: "+scalar+"\n", func(name, _ *miryaml.Node) { scalar = name.Value })
	}
	return scalar
}

// keep drops the functions that are to have no checks, and marks the shadowed among the rest.
func (r *run) keep(wanted func(name string) bool) {
	r.functions = slices.DeleteFunc(r.functions, func(f *function) bool { return !wanted(f.name) })
	previous := 0
	for _, f := range r.functions {
		f.shadowed = strings.Contains(squeeze(r.text[previous:f.offset]), f.label)
		previous = f.offset + len("name:")
	}
}

func (r *run) lists(prefix string) bool { return slices.Contains(r.prefixes, prefix) }

// sameAs reports whether one set of checks serves both functions.
func (f *function) sameAs(other *function) bool {
	return slices.Equal(f.patterns, other.patterns) && slices.Equal(f.fixedStack, other.fixedStack)
}

// squeeze reduces each run of blanks to one space, as FileCheck does.
func squeeze(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(c rune) bool { return c == ' ' || c == '\t' }), " ")
}
