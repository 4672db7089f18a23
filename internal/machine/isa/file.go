package isa

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// A File is one YAML file of meanings. Its statements are parsed when they are needed.
type File struct {
	Machine string
	Facts

	name, text  string
	written     []writtenFact
	machineAt   place
	families    []family
	definitions map[string]definition
	defined     []string
	sets        map[string][]choice
}

// Facts are what running a machine's code needs beside its meanings. Names have no $.
type Facts struct {
	Stack   Stack
	Fields  map[string]map[string]int // for a register, the bit of each flag
	Zero    []string
	Initial map[string]uint64
	Clears  []string
	Widened []string // classes for which an INSERT_SUBREG into nothing is a SUBREG_TO_REG
	Widths  map[string]int
	OneNaN  bool              // each NaN that is computed is the canonical one
	Renamed map[string]string // what a late pass calls the register of a result

	relocations []relocation
}

// Stack says how calls use the stack.
type Stack struct {
	Pointer, Frame, Link, Mask string
	Thread                     string // the register that holds the thread pointer, if one does
	OutlinedLink               string `yaml:"outlined-link"` // in place of Link, for a call of an outlined function
	RedZone                    uint64 `yaml:"red-zone"`
}

type (
	place struct {
		line, column int
		style        yaml.Style
	}
	relocation struct {
		flag string
		body
	}
	body struct {
		text string
		at   place
	}
	definition struct {
		params []string
		body
	}
	family struct {
		file     *File
		at       place
		pattern  []part
		operands string
		body     body
	}
)

// add gives f the facts of other that it lacks.
func (f *Facts) add(other Facts) {
	f.Stack = cmp.Or(f.Stack, other.Stack)
	f.Zero, f.Clears = append(f.Zero, other.Zero...), append(f.Clears, other.Clears...)
	f.Widened = append(f.Widened, other.Widened...)
	f.Renamed, f.OneNaN = merged(f.Renamed, other.Renamed), f.OneNaN || other.OneNaN
	f.relocations = append(f.relocations, other.relocations...)
	f.Fields, f.Initial, f.Widths = merged(f.Fields, other.Fields), merged(f.Initial, other.Initial), merged(f.Widths, other.Widths)
}

func merged[V any](first, second map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, second)
	maps.Copy(all, first)
	return all
}

func placeOf(n *yaml.Node) place { return place{n.Line, n.Column, n.Style} }

func bodyOf(n *yaml.Node) body { return body{n.Value, placeOf(n)} }

func (f *File) errorAt(at place, format string, args ...any) error {
	return &machinedesc.Error{File: f.name, Text: f.text, Line: max(at.line, 1), Column: max(at.column, 1), Message: fmt.Sprintf(format, args...)}
}

// faultIn reports an error of the parser, which has read b as filled. It points into b as
// far as the two agree, if YAML has left b's lines as they are written.
func (f *File) faultIn(b body, filled string, fault *meaning.Error) error {
	at, before := b.at, b.text[:min(fault.Offset, len(b.text))]
	lines := strings.Split(f.text, "\n")
	if strings.HasPrefix(filled, before) {
		last := before[strings.LastIndexByte(before, '\n')+1:]
		line, column := at.line, at.column+utf8.RuneCountInString(last)
		if at.style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
			column++
		} else if at.style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && line < len(lines) {
			indent := len(lines[line]) - len(strings.TrimLeft(lines[line], " "))
			line, column = line+1+strings.Count(before, "\n"), 1+indent+utf8.RuneCountInString(last)
		}
		if line <= len(lines) && strings.Contains(lines[line-1], last) {
			at.line, at.column = line, column
		}
	}
	return f.errorAt(at, "%v", fault)
}

func entries(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content) && yield(n.Content[i], cmp.Or(n.Content[i+1].Alias, n.Content[i+1])); i += 2 {
		}
	}
}

// Read reads the file called name. An error is a *machinedesc.Error.
func Read(name string, text []byte) (*File, error) {
	return read(name, textfile.Clean(string(text)), parse)
}

func parse(text string, document *yaml.Node) error { return yaml.Unmarshal([]byte(text), document) }

func read(name, text string, parse func(string, *yaml.Node) error) (*File, error) {
	f := &File{name: name, text: text, definitions: map[string]definition{}, sets: map[string][]choice{}}
	var document yaml.Node
	if err := parse(text, &document); err != nil {
		var at place
		fmt.Sscanf(err.Error(), "yaml: line %d", &at.line)
		message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), fmt.Sprintf("line %d: ", at.line))
		if strings.HasPrefix(message, "mapping values") {
			message += "; put a meaning that has ': ' in quotes"
		}
		return nil, f.errorAt(at, "%s", message)
	}
	version := ""
	for _, root := range document.Content {
		for key, value := range entries(root) {
			if key.Value == "meanings" {
				version = value.Value
			} else if err := f.section(key, value); err != nil {
				return nil, err
			}
		}
	}
	if version != "1" || f.Machine == "" {
		return nil, f.errorAt(place{}, "a file of meanings needs 'meanings: 1' and 'machine:'")
	}
	return f, nil
}

func (f *File) section(key, value *yaml.Node) (err error) {
	if i := slices.Index([]string{"instructions", "define", "sets", "relocations"}, key.Value); i >= 0 {
		if value.Kind != yaml.MappingNode && value.Tag != "!!null" {
			return f.errorAt(placeOf(value), "%s: needs keys and values", key.Value)
		}
		for name, entry := range entries(value) {
			if entry.Kind != yaml.ScalarNode && key.Value != "sets" {
				return f.errorAt(placeOf(entry), "expected text here; put it in quotes")
			} else if err := [...]func(name, entry *yaml.Node) error{f.family, f.definition, f.set, f.relocation}[i](name, entry); err != nil {
				return f.errorAt(placeOf(name), "%v", err)
			}
		}
		return nil
	}
	switch key.Value {
	case "machine":
		f.Machine, f.machineAt = value.Value, placeOf(value)
	case "stack":
		err = value.Decode(&f.Stack)
	case "fields":
		err = value.Decode(&f.Fields)
	case "zero":
		err = value.Decode(&f.Zero)
	case "initial":
		err = value.Decode(&f.Initial)
	case "clears":
		err = value.Decode(&f.Clears)
	case "widened":
		err = value.Decode(&f.Widened)
	case "one-nan":
		err = value.Decode(&f.OneNaN)
	case "renamed":
		err = value.Decode(&f.Renamed)
	case "widths":
		err = value.Decode(&f.Widths)
	default:
		return f.errorAt(placeOf(key), "%s is not a key here", strconv.Quote(key.Value))
	}
	if err != nil {
		return f.errorAt(placeOf(value), "this is not what %s: takes", key.Value)
	}
	f.written = append(f.written, writtenFact{key.Value, value})
	return nil
}

func (f *File) family(key, value *yaml.Node) error {
	pattern, operands, err := splitKey(key.Value)
	f.families = append(f.families, family{f, placeOf(key), pattern, operands, bodyOf(value)})
	return err
}

func (f *File) definition(key, value *yaml.Node) error {
	words := strings.FieldsFunc(key.Value, func(r rune) bool { return strings.ContainsRune("(), ", r) })
	if len(words) == 0 {
		return fmt.Errorf("a definition needs a name")
	} else if _, again := f.definitions[words[0]]; again {
		return fmt.Errorf("%s is defined twice", words[0])
	}
	f.definitions[words[0]], f.defined = definition{words[1:], bodyOf(value)}, append(f.defined, words[0])
	return nil
}

func (f *File) set(key, value *yaml.Node) error {
	var choices []choice
	for name, entry := range entries(value) {
		c := choice{matches: name.Value, value: entry.Value, fields: map[string]string{}}
		for field, text := range entries(entry) {
			c.value, c.fields[field.Value] = name.Value, text.Value
		}
		choices = append(choices, c)
	}
	for i := 0; value.Kind == yaml.SequenceNode && i < len(value.Content); i++ {
		choices = append(choices, choice{matches: value.Content[i].Value, value: value.Content[i].Value})
	}
	if f.sets[key.Value] = choices; choices == nil {
		return fmt.Errorf("the set %s has no alternatives", key.Value)
	}
	return nil
}

func (f *File) relocation(key, value *yaml.Node) error {
	f.relocations = append(f.relocations, relocation{key.Value, bodyOf(value)})
	return nil
}
