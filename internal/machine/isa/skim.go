package isa

// Every process that runs code reads its machine's files, and the YAML library takes most
// of that time. So the entries of a built-in file that have a usual shape are lifted out
// by lines, and the library reads what is left. A test holds the result to the library's.

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

func skim(text string, document *yaml.Node) error {
	lines, section := strings.Split(text, "\n"), ""
	lifted := map[string][][2]*yaml.Node{}
	for i, line := range lines {
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "  #") {
			lines[i] = ""
		} else if line != "" && line[0] != ' ' {
			section = line
		} else if section == "instructions:" || section == "define:" {
			if entry, n := usualEntry(lines[i:], i+1); n > 0 {
				lifted[section] = append(lifted[section], entry)
				clear(lines[i : i+n])
			}
		}
	}
	if err := parse(strings.Join(lines, "\n"), document); err != nil {
		return err
	}
	for key, value := range entries(document.Content[0]) {
		all := lifted[key.Value+":"]
		if all == nil {
			continue
		}
		for name, entry := range entries(value) {
			all = append(all, [2]*yaml.Node{name, entry})
		}
		slices.SortFunc(all, func(a, b [2]*yaml.Node) int { return a[0].Line - b[0].Line })
		value.Kind, value.Content = yaml.MappingNode, nil
		for _, entry := range all {
			value.Content = append(value.Content, entry[:]...)
		}
	}
	return nil
}

// usualEntry returns the key and value that lines start with, and how many they take, or else 0.
func usualEntry(lines []string, number int) (entry [2]*yaml.Node, n int) {
	const start, separator, indent = `  "`, `": `, "    "
	rest, isEntry := strings.CutPrefix(lines[0], start)
	key, value, hasValue := strings.Cut(rest, separator)
	if !isEntry || !hasValue || value == "" || strings.Contains(rest, `\`) || strings.Contains(rest, "#") {
		return entry, 0
	}
	var block []string
	for n = 1; n < len(lines) && strings.HasPrefix(lines[n], indent); n++ {
		block = append(block, lines[n][len(indent):])
	}
	var style yaml.Style
	isIndented := func(line string) bool { return strings.HasPrefix(line, " ") }
	switch {
	case n+1 < len(lines) && lines[n] == "" && strings.HasPrefix(lines[n+1], indent):
		return entry, 0
	case value == "|":
		value, style = strings.Join(block, "\n")+"\n", yaml.LiteralStyle
	case value == ">-" && !slices.ContainsFunc(block, isIndented):
		value, style = strings.Join(block, " "), yaml.FoldedStyle
	case block != nil || strings.ContainsAny(value[:1], "&*'[{!>|"):
		return entry, 0
	case value[0] == '"':
		value, style = strings.Trim(value, `"`), yaml.DoubleQuotedStyle
	}
	return [2]*yaml.Node{
		{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: key, Line: number, Column: len(start)},
		{Kind: yaml.ScalarNode, Style: style, Value: value, Line: number, Column: len(start) + len(key) + len(separator) + 1},
	}, n
}
