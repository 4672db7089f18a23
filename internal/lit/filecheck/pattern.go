package filecheck

// A pattern is cut into pieces, each matched in its own way:
//
//	add [[R:r[0-9]+]], [[R]], [[#N+1]]
//	"add " | regexp that defines R | ", " | repeat of piece 1 | ", " | expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

type pieceKind uint8

const (
	literalPiece  pieceKind = iota // text
	regexpPiece                    // automaton
	variablePiece                  // the value of the variable named text
	numberPiece                    // the value of expr
	repeatPiece                    // what the piece at index origin matched
)

type piece struct {
	kind      pieceKind
	text      string
	automaton *automaton
	expr      *expression
	origin    int
	defines   string // the variable that gets what the piece matched, or ""
	format    format // of a numeric piece; zero for any other
	pending   bool   // a later piece repeats this one or an earlier one
	grouped   bool   // it counts as a group, around those of its automaton
	group     int    // the number of its first group, if it has any
}

// parsePattern fills in d.pieces from d.text.
func (p *parser) parsePattern(d *directive, literal bool) *mir.Diagnostic {
	if !p.keepsMargins() {
		d.text = strings.TrimRight(d.text, blanks)
	}
	fail := func(at int, message string) *mir.Diagnostic {
		return d.doc.diagnostic(d.offset+at, mir.Error, d.name+": "+message)
	}
	switch {
	case d.kind == empty && d.text != "":
		return fail(0, "takes no pattern")
	case d.kind == empty:
		return nil
	case d.text == "":
		return fail(0, "the pattern is missing")
	case literal:
		d.pieces = []piece{{text: d.text}}
		return nil
	}
	group := 1
	for rest := d.text; rest != ""; {
		pc, width, err := p.parsePiece(rest, d.pieces)
		if err == nil && d.kind == label && (pc.kind > regexpPiece || pc.defines != "" && pc.format == format{}) {
			err = errors.New("a label cannot use or define a variable")
		}
		if err == nil && pc.kind == repeatPiece && d.pieces[pc.origin].group > maxGroup {
			err = fmt.Errorf("a variable that is used where it is defined must be among the first %d groups", maxGroup)
		}
		if err != nil {
			return fail(len(d.text)-len(rest), err.Error())
		}
		for i := pc.origin; pc.kind == repeatPiece && i < len(d.pieces); i++ {
			d.pieces[i].pending = true
		}
		pc.group, pc.grouped = group, pc.grouped || pc.defines != ""
		group = pc.innerGroup()
		if pc.kind == regexpPiece {
			group += pc.automaton.groups
			d.noteReferences(&pc)
		}
		d.pieces, rest = append(d.pieces, pc), rest[width:]
	}
	if p.options.MatchFullLines && d.kind != not {
		p.anchor(d)
	}
	return nil
}

// anchor makes d match only whole lines.
func (p *parser) anchor(d *directive) {
	margin := " *"
	if p.options.StrictWhitespace {
		margin = ""
	}
	for i := range d.pieces {
		d.pieces[i].origin++
	}
	first, _ := p.regexp("^" + margin)
	last, _ := p.regexp(margin + "$")
	d.pieces = slices.Concat([]piece{first}, d.pieces, []piece{last})
}

func (p *parser) parsePiece(s string, earlier []piece) (pc piece, width int, err error) {
	switch {
	case strings.HasPrefix(s, "{{"):
		end := strings.Index(s, "}}")
		if end < 0 {
			return pc, 0, errors.New("'{{' has no '}}'")
		}
		pc, err = p.regexp(s[2:end])
		pc.grouped = strings.Contains(s[2:end], "|")
		return pc, end + 2, err
	case strings.HasPrefix(s, "[[") && !strings.HasPrefix(s, "[[["):
		end := blockEnd(s)
		if end < 0 {
			return pc, 0, errors.New("'[[' has no matching ']]'")
		}
		pc, err = p.parseBlock(s[2:end], earlier)
		return pc, end + 2, err
	}
	for width = 1; width < len(s); width++ {
		if c := s[width]; (c == '{' || c == '[') && width+1 < len(s) && s[width+1] == c {
			break
		}
	}
	return piece{text: s[:width]}, width, nil
}

// blockEnd returns the index of the "]]" that closes the "[[" that starts s, or -1.
func blockEnd(s string) int {
	for i, depth := 2, 0; i < len(s) && depth >= 0; i++ {
		switch {
		case depth == 0 && strings.HasPrefix(s[i:], "]]"):
			return i
		case s[i] == '\\':
			i++
		case s[i] == '[':
			depth++
		case s[i] == ']':
			depth--
		}
	}
	return -1
}

// parseBlock reads what is between "[[" and "]]".
func (p *parser) parseBlock(s string, earlier []piece) (pc piece, err error) {
	if body, ok := strings.CutPrefix(s, "#"); ok {
		return p.parseNumeric(body, earlier)
	} else if strings.HasPrefix(s, "@") {
		return p.parseLineOffset(s)
	}
	name, source, defines := strings.Cut(s, ":")
	if defines {
		if source != "" {
			pc, err = p.regexp(source)
		}
		pc.defines = name
		return pc, errors.Join(err, p.declareString(name))
	}
	for i, e := range slices.Backward(earlier) {
		if e.defines == name && name != "" && e.format == (format{}) {
			return piece{kind: repeatPiece, origin: i}, nil
		}
	}
	return piece{kind: variablePiece, text: name}, validateName(name)
}

func (p *parser) regexp(source string) (piece, error) {
	a, ok := p.regexps[source]
	if !ok {
		var err error
		if a, err = compile(source, p.options.IgnoreCase); err != nil {
			return piece{}, fmt.Errorf("invalid regular expression: %w", err)
		}
		p.regexps[source] = a
	}
	return piece{kind: regexpPiece, automaton: a}, nil
}

func (p *parser) declareString(name string) error {
	if _, ok := p.numbers[name]; ok {
		return fmt.Errorf("'%s' is already a numeric variable", name)
	}
	p.strings[name] = true
	return validateName(name)
}

func validateName(name string) error {
	bare := strings.TrimPrefix(name, "$")
	if bare == "" || isDigit(bare[0]) || span(bare, isNameByte) < len(bare) {
		return fmt.Errorf("'%s' is not a variable's name", name)
	}
	return nil
}
