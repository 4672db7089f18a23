package checkgen

import (
	"slices"
	"strings"
)

// A block is the checks of one function under one prefix. They are one unbroken chain,
// so no body with a line missing can satisfy them.
type block struct {
	prefix    string
	functions []*function // one for each run that lists the prefix, all with one body
	after     []*block    // the blocks that those runs print just before
	place     place
}

// body returns the patterns that the block checks. Inside a lone basic block, its label is
// not among them.
func (b *block) body(style Style) []string {
	body := b.functions[0].patterns
	if b.place.lone && len(body) > 0 && (style == Exact || b.canOmitBlockLabel()) {
		return body[1:]
	}
	return body
}

// canOmitBlockLabel reports whether the line after it cannot be mistaken for anything above.
func (b *block) canOmitBlockLabel() bool {
	body := b.functions[0].body
	if len(body) < 2 {
		return false
	}
	longest := slices.MaxFunc(register().Split(squeeze(body[1]), -1), func(a, b string) int { return len(a) - len(b) })
	return !slices.ContainsFunc(b.functions, func(f *function) bool {
		return strings.Contains(squeeze(f.header+body[0]), longest)
	})
}

// checks returns the block's directives.
func (g *generator) checks(b *block, body []string) []string {
	f := b.functions[0]
	label := g.literal(f.label)
	if slices.ContainsFunc(b.functions, func(f *function) bool { return f.shadowed }) {
		label = "{{^}}" + label + "{{$}}"
	}
	checks := []string{b.prefix + "-LABEL: " + label}
	next := b.prefix + "-NEXT: "
	if g.note.fixedStack {
		checks = append(checks, b.prefix+": fixedStack:")
		for _, line := range f.fixedStack {
			checks = append(checks, next+g.literal(line))
		}
	}
	directive, cut := b.prefix+": ", margin(body)
	for _, line := range body {
		switch {
		case line == "" && g.style == Careful:
			checks = append(checks, b.prefix+"-EMPTY:")
		case strings.TrimSpace(line) == "":
			checks = append(checks, next+"{{"+line+"$}}")
		default:
			if g.style == Careful && strings.HasSuffix(line, " ") {
				line += "{{$}}" // or a check for a blank line would match here
			}
			// If a pass has split a lone block, this takes the "bb" off the new labels.
			checks = append(checks, strings.TrimRight(directive+line[min(cut, len(line)):], " \t"))
			directive = next
		}
	}
	return checks
}

// margin returns the indentation of the first line.
func margin(lines []string) int {
	if len(lines) == 0 {
		return 0
	}
	return len(lines[0]) - len(strings.TrimLeft(lines[0], " "))
}
