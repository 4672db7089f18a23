package machinedesc

// An entry with "for:" stands for a family. Each key there names some variables, and
// each row gives them values; the family has every combination of rows:
//
//	name: "{OP}{F}"                               ADDrr  ADDri
//	for: {OP op: [ADD +, SUB -], F: [rr, ri]}     SUBrr  SUBri

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

func (l *loader) readEntry(entry node) {
	bindings := [][]string{nil} // each a list of "{variable}", value
	entry.entries(func(key, value node) {
		if key.Value == "for" {
			value.entries(func(variables, rows node) { bindings = l.combine(bindings, variables, rows) })
		}
	})
	for _, pairs := range bindings {
		l.readInstruction(l.substitute(entry, strings.NewReplacer(pairs...), 2))
	}
}

func (l *loader) combine(bindings [][]string, variables, rows node) (combined [][]string) {
	names := strings.Fields(variables.Value)
	if len(bindings)*len(rows.items()) > maxVariants {
		rows.fail("a machine may have at most %d instructions", maxVariants)
	}
	for _, row := range rows.items() {
		var values, pairs []string
		if row.Kind == yaml.ScalarNode {
			values = strings.Fields(row.Value)
		} else {
			for _, item := range row.items() {
				values = append(values, item.text())
			}
		}
		if len(values) != len(names) {
			row.fail("this row has %d values for the %d variables %s", len(values), len(names), variables.Value)
		}
		for i, name := range names {
			pairs = append(pairs, "{"+name+"}", values[i])
		}
		for _, earlier := range bindings {
			binding := slices.Concat(earlier, pairs)
			for _, text := range binding {
				l.spend(row, nodeBytes+len(text))
			}
			combined = append(combined, binding)
		}
	}
	return combined
}

// substitute returns n with the variables replaced in the scalars down to some depth.
func (l *loader) substitute(n node, variables *strings.Replacer, depth int) node {
	copied := *n.Node
	l.spend(n, nodeBytes*(1+len(n.Content))+len(n.Value))
	// A value may itself hold a variable of another key.
	for range 2 {
		if len(copied.Value) < MaxFileSize>>8 && strings.Contains(copied.Value, "{") {
			e := expansion{loader: l, of: n}
			variables.WriteString(&e, copied.Value)
			copied.Value = string(e.text)
		}
	}
	if depth > 0 {
		copied.Content = slices.Clone(n.Content)
		for i, child := range n.Content {
			if i%2 == 1 && n.Kind == yaml.MappingNode && n.Content[i-1].Value == "for" {
				continue // its rows would be copied for each of them
			}
			copied.Content[i] = l.substitute(wrap(child), variables, depth-1).Node
		}
	}
	return node{&copied}
}
