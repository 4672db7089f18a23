package isa

import (
	"errors"
	"strings"
)

// A part of a pattern is plain text, or else what stood in braces.
type part struct {
	text     string
	isChoice bool
	name     string // by which the match is known, or ""
}

// A choice is one alternative of a part.
type choice struct {
	matches, value string
	fields         map[string]string
}

type binding struct {
	name string
	choice
}

// splitKey takes apart "PATTERN OPERANDS".
func splitKey(key string) (pattern []part, operands string, err error) {
	for key != "" && key[0] != ' ' {
		if key[0] != '{' {
			end := strings.IndexAny(key+" ", "{ ")
			pattern, key = append(pattern, part{text: key[:end]}), key[end:]
			continue
		}
		end, depth := 1, 1
		for ; end < len(key) && depth > 0; end++ {
			depth += strings.Count(key[end:end+1], "{") - strings.Count(key[end:end+1], "}")
		}
		if depth > 0 {
			return nil, "", errors.New("a { of this pattern is not closed")
		}
		p := part{text: key[1 : end-1], isChoice: true}
		if name, rest, ok := strings.Cut(p.text, ":"); ok && !strings.ContainsAny(name, "|=") {
			p.name, p.text = name, rest
		}
		pattern, key = append(pattern, p), key[end:]
	}
	return pattern, key, nil
}

// choices returns the alternatives of p. A file's own sets hide those of the others.
func (s *Set) choices(file *File, p part) (list []choice) {
	if !p.isChoice {
		return nil
	} else if set, ok := file.sets[p.text]; ok {
		return set
	}
	for _, f := range s.files {
		if set, ok := f.sets[p.text]; ok {
			return set
		}
	}
	for text := range strings.SplitSeq(p.text, "|") {
		matches, value, hasValue := strings.Cut(text, "=")
		if !hasValue {
			value = matches
		}
		list = append(list, choice{matches: matches, value: value})
	}
	return list
}

func (s *Set) match(file *File, pattern []part, name string, bound []binding) ([]binding, bool) {
	if len(pattern) == 0 {
		return bound, name == ""
	}
	p := pattern[0]
	if rest, ok := strings.CutPrefix(name, p.text); !p.isChoice && ok {
		return s.match(file, pattern[1:], rest, bound)
	}
	for _, c := range s.choices(file, p) {
		if rest, ok := strings.CutPrefix(name, c.matches); ok {
			if all, ok := s.match(file, pattern[1:], rest, append(bound, binding{p.name, c})); ok {
				return all, true
			}
		}
	}
	return nil, false
}

// substitute fills in the matches. What one stands for may name another.
func substitute(text string, bound []binding) string {
	const maxRounds, maxLength = 4, 1 << 16
	for round := 0; round < maxRounds && strings.Contains(text, "{"); round++ {
		for _, b := range bound {
			if b.name == "" || len(text) > maxLength {
				continue
			}
			for field, value := range b.fields {
				text = strings.ReplaceAll(text, "{"+b.name+"."+field+"}", value)
			}
			text = strings.ReplaceAll(strings.ReplaceAll(text, "{"+b.name+"}", b.value), "{"+b.name+".name}", b.matches)
		}
	}
	return text
}
