package checkgen

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/machine/gop"
)

var (
	// Strings are matched so that a "%0" inside one is passed over.
	valueOrString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|%[0-9]+\b`) })
	// Flags such as nsw stand before the opcode, in lower case.
	opcode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z-]+ )*([A-Za-z]\w*)`) })
	// These may open a pattern or a variable, or end a directive.
	special = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\[{]{2,}|[\[{]$|[\w-]+:|END\.|` + anyAddress) })
	// llc prints metadata that has no number as its address, which differs from run to run.
	address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<0x[0-9a-f]+>`) })
)

// anyAddress stands in a body for every address.
const anyAddress = "<0x0>"

// maxBackReference is how many of a line's variables FileCheck lets that same line use.
const maxBackReference = 9

// checks returns the block's directives. Prefixes are all those of the test.
func (b *block) checks(prefixes []string) []string {
	f := b.functions[0]
	w := patternWriter{
		directives: append([]string{"RUN", "COM", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE"}, prefixes...),
		variables:  map[string]string{}, taken: map[string]bool{}, counts: map[string]int{}, extended: map[string]bool{},
	}
	for _, line := range f.body {
		for _, value := range valueOrString().FindAllString(line, -1) {
			for n := 2; value[0] == '%' && n < len(value); n++ {
				w.extended[value[:n]] = true
			}
		}
	}
	label := w.escape(f.label)
	if slices.ContainsFunc(b.functions, func(f *function) bool { return f.shadowed }) {
		label = "{{^}}" + label + "{{$}}"
	}
	checks := []string{b.prefix + "-LABEL: " + label}
	body := f.body
	if b.canOmitBlockLabel() {
		body = body[1:]
	}
	for i, line := range body {
		switch {
		case i == 0:
			checks = append(checks, b.prefix+": "+w.pattern(line))
		case line == "":
			checks = append(checks, b.prefix+"-EMPTY:")
		case strings.TrimSpace(line) == "":
			checks = append(checks, b.prefix+"-NEXT: {{  $}}")
		case isBlockLabel(line) || len(body) < len(f.body):
			checks = append(checks, b.prefix+"-NEXT: "+w.pattern(line))
		default:
			checks = append(checks, b.prefix+"-NEXT:   "+w.pattern(line))
		}
	}
	return checks
}

// canOmitBlockLabel reports whether there is a lone block whose first line cannot
// be mistaken for anything above it.
func (b *block) canOmitBlockLabel() bool {
	body := b.functions[0].body
	if len(body) < 2 || slices.ContainsFunc(body[1:], isBlockLabel) {
		return false
	}
	longest := slices.MaxFunc(valueOrString().Split(squeeze(body[1]), -1), func(a, b string) int { return len(a) - len(b) })
	return !slices.ContainsFunc(b.functions, func(f *function) bool {
		return strings.Contains(squeeze(f.header+body[0]), longest)
	})
}

// A patternWriter turns the lines of one function into patterns.
type patternWriter struct {
	directives []string          // words that a colon would make a directive
	variables  map[string]string // by register
	taken      map[string]bool   // by variable
	counts     map[string]int    // by opcode
	extended   map[string]bool   // has %1 if the function has %10
}

func (w *patternWriter) pattern(line string) string {
	anchor := ""
	if strings.HasSuffix(line, " ") {
		anchor = " {{$}}" // or a check for a blank line would match here
	}
	line = strings.TrimSpace(line)
	defs, instruction, hasDefs := strings.Cut(line, " = ")
	op := opcode().FindStringSubmatch(instruction)
	var out strings.Builder
	var defined []string
	copied := 0
	for _, span := range valueOrString().FindAllStringIndex(line, -1) {
		value := line[span[0]:span[1]]
		variable, known := w.variables[value]
		switch {
		case value[0] != '%':
			continue
		case !known && hasDefs && op != nil && span[0] < len(defs):
			w.variables[value] = w.newVariable(op[1])
			defined = append(defined, value)
			value = "[[" + w.variables[value] + ":%[0-9]+]]"
		default:
			if span[1] == len(line) && w.extended[value] && anchor == "" {
				anchor = "{{$}}"
			}
			if known && slices.Index(defined, value) < maxBackReference {
				value = "[[" + variable + "]]"
			}
		}
		out.WriteString(w.escape(line[copied:span[0]]) + value)
		copied = span[1]
	}
	return out.String() + w.escape(line[copied:]) + anchor
}

func (w *patternWriter) newVariable(opcode string) string {
	base := strings.TrimPrefix(opcode, gop.Prefix)
	if base == "" || isDigit(base[0]) {
		base = opcode
	}
	if isDigit(base[len(base)-1]) || w.isDirective(base) {
		base += "_"
	}
	for {
		name := base
		if n := w.counts[base]; n > 0 {
			name += strconv.Itoa(n)
		}
		w.counts[base]++
		if !w.taken[name] && !slices.Contains(w.directives, name) {
			w.taken[name] = true
			return name
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (w *patternWriter) isDirective(word string) bool {
	return slices.ContainsFunc(w.directives, func(d string) bool {
		return strings.HasSuffix(word, d) || strings.HasPrefix(word, d+"-")
	})
}

// escape makes text stand for itself, to FileCheck and to the test runner.
func (w *patternWriter) escape(text string) string {
	return special().ReplaceAllStringFunc(text, func(match string) string {
		word, isWord := strings.CutSuffix(match, ":")
		switch {
		case match == anyAddress:
			return "<0x{{[0-9a-f]+}}>"
		case match == "END.":
			return "END{{[.]}}"
		case !isWord:
			return `{{\` + strings.Join(strings.Split(match, ""), `\`) + "}}"
		case w.isDirective(word):
			return word + "{{:}}"
		}
		return match
	})
}
