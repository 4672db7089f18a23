package isa

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A part of a pattern is one of some choices. Plain text is a part with one.
type part struct {
	name    string // by which the match is known, or ""
	set     string // that has the choices, until the file is linked
	choices []choice
}

// A choice is one alternative of a part.
type choice struct {
	matches, value string
	fields         map[string]string
}

type binding struct {
	name string
	*choice
}

// splitKey takes apart "PATTERN OPERANDS".
func splitKey(key string) (pattern []part, operands string, err error) {
	for key != "" && key[0] != ' ' {
		if key[0] != '{' {
			end := strings.IndexAny(key, "{ ")
			if end < 0 {
				end = len(key)
			}
			pattern, key = append(pattern, part{choices: []choice{{matches: key[:end]}}}), key[end:]
			continue
		}
		end, depth := 1, 1
		for ; end < len(key) && depth > 0; end++ {
			switch key[end] {
			case '{':
				depth++
			case '}':
				depth--
			}
		}
		if depth > 0 {
			return nil, "", errors.New("a { of this pattern is not closed")
		}
		pattern, key = append(pattern, newPart(key[1:end-1])), key[end:]
	}
	if len(pattern) == 0 || len(pattern) > maxParts {
		return nil, "", fmt.Errorf("a key starts with a pattern of 1 to %d parts", maxParts)
	}
	return pattern, key, nil
}

const maxParts = 64

// newPart reads what stood in braces.
func newPart(text string) (p part) {
	if name, rest, ok := strings.Cut(text, ":"); ok && !strings.ContainsAny(name, "|=") {
		p.name, text = name, rest
	}
	if text != "" && !strings.ContainsAny(text, "|=") {
		p.set = text
		return p
	}
	p.choices = make([]choice, 0, 1+strings.Count(text, "|"))
	for text := range strings.SplitSeq(text, "|") {
		matches, value, hasValue := strings.Cut(text, "=")
		if !hasValue {
			value = matches
		}
		p.choices = append(p.choices, choice{matches: matches, value: value})
	}
	return p
}

// A matcher tries patterns on one name.
type matcher struct {
	name  string
	bound []binding
	tried []bool // by part and offset, which keeps the time in step with their product
}

func (m *matcher) matches(pattern []part) bool {
	m.bound = m.bound[:0]
	m.tried = append(m.tried[:0], make([]bool, len(pattern)*(len(m.name)+1))...)
	return m.from(pattern, m.name)
}

func (m *matcher) from(pattern []part, rest string) bool {
	if len(pattern) == 0 {
		return rest == ""
	}
	tried, p := &m.tried[len(m.bound)*(len(m.name)+1)+len(rest)], &pattern[0]
	if *tried {
		return false
	}
	*tried = true
	for i := range p.choices {
		if after, ok := strings.CutPrefix(rest, p.choices[i].matches); ok {
			if m.bound = append(m.bound, binding{p.name, &p.choices[i]}); m.from(pattern[1:], after) {
				return true
			}
			m.bound = m.bound[:len(m.bound)-1]
		}
	}
	return false
}

// firstMatch returns the match that has the first choice of each part.
func firstMatch(pattern []part) (bound []binding) {
	for _, p := range pattern {
		bound = append(bound, binding{p.name, &p.choices[0]})
	}
	return bound
}

// spellings returns all the names that a pattern matches.
func spellings(pattern []part) (names []string) {
	if len(pattern) == 0 {
		return []string{""}
	}
	for _, rest := range spellings(pattern[1:]) {
		for _, c := range pattern[0].choices {
			names = append(names, c.matches+rest)
		}
	}
	return names
}

// substitute fills in the matches. What one stands for may name another. It stops
// at a length that the parser refuses.
func substitute(text string, bound []binding) string {
	const deepest, longest = 4, 1 << 16
	var (
		out  strings.Builder
		work int
		fill func(text string, depth int)
	)
	fill = func(text string, depth int) {
		for ; work < longest; work++ {
			before, rest, isOpen := strings.Cut(text, "{")
			out.WriteString(before)
			if work += len(before); !isOpen {
				return
			}
			end := strings.IndexAny(rest, "{}")
			if value, ok := lookUp(rest[:max(end, 0)], bound); ok && rest[end] == '}' && depth < deepest {
				fill(value, depth+1)
				text = rest[end+1:]
			} else {
				out.WriteByte('{')
				text = rest
			}
		}
		out.WriteString("{" + text[:min(len(text), 1)])
	}
	fill(text, 0)
	return out.String()
}

// lookUp returns what "x", "x.name" or "x.field" stands for.
func lookUp(reference string, bound []binding) (string, bool) {
	name, field, hasField := strings.Cut(reference, ".")
	i := slices.IndexFunc(bound, func(b binding) bool { return b.name == name })
	switch {
	case name == "" || i < 0:
		return "", false
	case !hasField:
		return bound[i].value, true
	case field == "name":
		return bound[i].matches, true
	}
	value, ok := bound[i].fields[field]
	return value, ok
}
