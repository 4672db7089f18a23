package filecheck

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

const commandLine = "<command line>"

type parser struct {
	*Script
	line    int // of the directive being read; 0 on the command line
	regexps map[string]*automaton
	strings map[string]bool   // the string variables so far
	numbers map[string]format // the numeric variables so far
}

// Parse reads the directives in a check file. It stops at the first fault.
func Parse(name, text string, o Options) (*Script, *mir.Diagnostic) {
	p := &parser{
		Script:  &Script{options: o, defined: variables{}},
		regexps: map[string]*automaton{},
		strings: map[string]bool{},
		numbers: map[string]format{},
	}
	if o.Prefixes == nil {
		o.Prefixes = []string{"CHECK"}
	}
	if o.CommentPrefixes == nil {
		o.CommentPrefixes = []string{"COM", "RUN"}
	}
	if err := validatePrefixes(slices.Concat(o.Prefixes, o.CommentPrefixes)); err != nil {
		return nil, &mir.Diagnostic{Message: err.Error()}
	}
	for _, definition := range o.Defines {
		if err := p.define(definition); err != nil {
			return nil, &mir.Diagnostic{Message: fmt.Sprintf("-D%s: %v", definition, err)}
		}
	}
	var implicit []*directive
	for _, text := range o.ImplicitNot {
		d := &directive{kind: not, name: "-implicit-check-not", text: text, doc: newDocument(commandLine, text, true)}
		if fault := p.parsePattern(d, false); fault != nil {
			return nil, fault
		}
		implicit = append(implicit, d)
	}
	text = strings.TrimPrefix(text, "\ufeff") // it would show in messages
	unused, fault := p.scan(newDocument(name, text, o.StrictWhitespace), o.Prefixes, o.CommentPrefixes, slices.Clip(implicit))
	if fault != nil {
		return nil, fault
	}
	excused := len(implicit) > 0 && p.options.Prefixes == nil || o.AllowUnusedPrefixes && len(unused) < len(o.Prefixes)
	if len(unused) > 0 && !excused {
		return nil, &mir.Diagnostic{Message: fmt.Sprintf("%s has no directive with the prefix %s", name, strings.Join(unused, " or "))}
	}
	return p.Script, nil
}

func validatePrefixes(prefixes []string) error {
	for i, prefix := range prefixes {
		if prefix == "" || span(prefix, isWordByte) < len(prefix) {
			return fmt.Errorf("invalid prefix '%s': want letters, digits, '-' and '_'", prefix)
		} else if slices.Contains(prefixes[:i], prefix) {
			return fmt.Errorf("the prefix '%s' is given twice", prefix)
		}
	}
	return nil
}

// scan turns the directives in doc into steps, and returns the prefixes that had none.
func (p *parser) scan(doc *document, checks, comments []string, implicit []*directive) (unused []string, fault *mir.Diagnostic) {
	prefixes := slices.Concat(checks, comments)
	slices.SortFunc(prefixes, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	unused = slices.Clone(checks)
	text, before, counted := doc.text, implicit, 0
	p.line = 1
	for at := 0; at < len(text); {
		word := text[at : at+span(text[at:], isWordByte)]
		start := at
		at += max(len(word), 1)
		if word == "" || at == len(text) {
			continue
		}
		i := slices.IndexFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
		if i < 0 {
			continue
		}
		prefix := prefixes[i]
		if slices.Contains(comments, prefix) {
			if word == prefix && text[at] == ':' {
				at += span(text[at:], isInLine)
			}
			continue
		}
		d := &directive{name: word, count: 1, doc: doc}
		literal, width := cutModifiers(text[at:])
		if known, err := d.setKind(word[len(prefix):], text[at], width > 0); err != nil {
			return nil, doc.diagnostic(start, mir.Error, err.Error())
		} else if !known {
			continue
		}
		unused = slices.DeleteFunc(unused, func(s string) bool { return s == prefix })
		p.line, counted = p.line+strings.Count(text[counted:at], "\n"), at
		at += width
		if !p.keepsMargins() {
			at += span(text[at:], isBlank)
		}
		d.offset, d.text = at, text[at:at+span(text[at:], isInLine)]
		at += len(d.text)
		if fault := p.parsePattern(d, literal); fault != nil {
			return nil, fault
		}
		switch {
		case d.kind == dag || d.kind == not:
			before = append(before, d)
		case len(p.steps) == 0 && (d.kind == next || d.kind == same || d.kind == empty):
			return nil, doc.diagnostic(start, mir.Error, fmt.Sprintf("%s needs a %s directive before it", word, prefix))
		default:
			p.steps, before = append(p.steps, step{before, d}), implicit
		}
	}
	if len(before) > 0 {
		p.steps = append(p.steps, step{before, &directive{kind: endOfInput, count: 1}})
	}
	return unused, nil
}

func isInLine(c byte) bool { return c != '\n' && c != '\r' }

// keepsMargins reports whether the blanks around a pattern are part of it.
func (p *parser) keepsMargins() bool { return p.options.StrictWhitespace && p.options.MatchFullLines }

// cutModifiers reads ":" or "{LITERAL}:". The width is 0 if s starts with neither.
func cutModifiers(s string) (literal bool, width int) {
	if s[0] == ':' {
		return false, 1
	}
	rest, more := strings.CutPrefix(s, "{")
	for more {
		if rest, literal = strings.CutPrefix(trimLeft(rest), "LITERAL"); !literal {
			return false, 0
		}
		rest, more = strings.CutPrefix(trimLeft(rest), ",")
	}
	if !literal || !strings.HasPrefix(rest, "}:") {
		return false, 0
	}
	return true, len(s) - len(rest) + len("}:")
}

// setKind reads what follows a prefix in a word, and reports whether that makes a
// directive. The byte after the word is given, and whether a colon ends the name.
func (d *directive) setKind(suffix string, after byte, colon bool) (known bool, err error) {
	if suffix == "" || suffix[0] != '-' && suffix[0] != '_' {
		return suffix == "" && colon, nil
	}
	kinds := []string{next: "NEXT", same: "SAME", not: "NOT", dag: "DAG", label: "LABEL", empty: "EMPTY"}
	name := suffix[1:]
	if digits, ok := strings.CutPrefix(name, "COUNT-"); ok {
		count, err := strconv.ParseInt(digits, 10, 32)
		if err != nil || count <= 0 || after != ':' && after != '{' {
			return false, errors.New("COUNT needs a positive number and then a colon")
		}
		d.count = int(count)
	} else if i := slices.Index(kinds, name); i > 0 {
		d.kind = kind(i)
	} else {
		for _, k := range []kind{next, same, dag, empty} {
			if after == ':' && (name == "NOT-"+kinds[k] || name == kinds[k]+"-NOT") {
				return false, fmt.Errorf("NOT cannot be combined with %s", kinds[k])
			}
		}
		return false, nil
	}
	if colon && suffix[0] == '_' {
		return false, fmt.Errorf("write '-%s', not '%s'", name, suffix)
	}
	return colon, nil
}

// define carries out a -D flag.
func (p *parser) define(definition string) error {
	name, text, ok := strings.Cut(definition, "=")
	if !ok {
		return errors.New("want NAME=VALUE")
	}
	if name, numeric := strings.CutPrefix(name, "#"); numeric {
		pc, err := p.parseNumeric(name+":"+text, nil)
		if err != nil {
			return err
		} else if pc.expr == nil {
			return errors.New("the value is missing")
		}
		n, err := pc.expr.evaluate(p.defined)
		if err == nil {
			p.defined[pc.defines] = value{number: n}
		}
		return err
	}
	if !p.strings[name] { // the first text holds, though the last number does
		p.defined[name] = value{text: text}
	}
	return p.declareString(name)
}
