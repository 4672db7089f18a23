package filecheck

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A value is what a variable holds: a number, or else text.
type value struct {
	text   string
	number *big.Int
}

type variables map[string]value

// A format says how a number is written. The zero format leaves that open.
type format struct {
	verb      byte // u, d, x or X
	precision int  // the least number of digits
	prefixed  bool // with 0x
}

func parseFormat(s string) (f format, err error) {
	rest, ok := strings.CutPrefix(trim(s), "%")
	rest, f.prefixed = strings.CutPrefix(rest, "#")
	if after, dotted := strings.CutPrefix(rest, "."); dotted {
		n := span(after, isDigit)
		f.precision, err = strconv.Atoi(after[:n])
		rest = after[n:]
	}
	if rest != "" {
		f.verb = rest[0]
	}
	if !ok || err != nil || f.precision > maxRepeat || len(rest) > 1 || !strings.Contains("udxX", rest) || f.prefixed && f.base() != 16 {
		return f, fmt.Errorf("invalid format '%s': want one like %%u, %%d, %%.4x or %%#X", trim(s))
	}
	return f, nil
}

func (f format) base() int {
	if f.verb == 'x' || f.verb == 'X' {
		return 16
	}
	return 10
}

// regexp returns a regular expression for any number in f.
func (f format) regexp() string {
	prefix, letters := "", ""
	switch f.verb {
	case 'd':
		prefix = "-?"
	case 'x':
		letters = "a-f"
	case 'X':
		letters = "A-F"
	}
	if f.prefixed {
		prefix = "0x"
	}
	if f.precision == 0 {
		return prefix + "[0-9" + letters + "]+"
	}
	return fmt.Sprintf("%s([1-9%[2]s][0-9%[2]s]*)?[0-9%[2]s]{%d}", prefix, letters, f.precision)
}

func (f format) write(n *big.Int) (string, error) {
	digits, negative := strings.CutPrefix(n.Text(f.base()), "-")
	if f.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	digits = strings.Repeat("0", max(0, f.precision-len(digits))) + digits
	switch {
	case negative && f.verb != 'd':
		return "", fmt.Errorf("%v is negative, and so needs the format %%d", n)
	case negative:
		return "-" + digits, nil
	case f.prefixed:
		return "0x" + digits, nil
	}
	return digits, nil
}

// read returns the value of text, which matched f.regexp.
func (f format) read(text string) *big.Int {
	if f.prefixed {
		text = text[len("0x"):]
	}
	n, _ := new(big.Int).SetString(text, f.base())
	return n
}

// parseNumeric reads FORMAT, NAME: == EXPRESSION, of which each part is optional.
func (p *parser) parseNumeric(s string, earlier []piece) (pc piece, err error) {
	if spec, rest, ok := strings.Cut(s, ","); ok && !strings.Contains(spec, "(") {
		if pc.format, err = parseFormat(spec); err != nil {
			return pc, err
		}
		s = rest
	}
	name, rest, defines := strings.Cut(s, ":")
	if defines {
		s = rest
	}
	s, constrained := strings.CutPrefix(trim(s), "==")
	if s != "" || constrained {
		if pc.expr, err = parseExpression(s); err != nil {
			return pc, err
		}
		if pc.format, err = p.bind(pc.expr, pc.format, earlier); err != nil {
			return pc, err
		}
	}
	pc.kind, pc.format.verb = numberPiece, cmp.Or(pc.format.verb, 'u')
	if pc.expr == nil {
		wildcard, _ := p.regexp(pc.format.regexp())
		pc.kind, pc.automaton = regexpPiece, wildcard.automaton
	}
	if !defines {
		return pc, nil
	}
	pc.defines = trim(name)
	if old, ok := p.numbers[pc.defines]; ok && old != pc.format {
		return pc, fmt.Errorf("'%s' had another format before", pc.defines)
	} else if p.strings[pc.defines] {
		return pc, fmt.Errorf("'%s' is already a string variable", pc.defines)
	}
	p.numbers[pc.defines] = pc.format
	return pc, validateName(pc.defines)
}

// bind settles @LINE in e, and returns e's format: explicit, or else its variables'.
func (p *parser) bind(e *expression, explicit format, earlier []piece) (format, error) {
	result := explicit
	for _, use := range e.uses() {
		f, known := p.numbers[use.Name]
		if !known {
			f = format{verb: 'u'}
		}
		switch {
		case use.Name == "@LINE" && p.line > 0:
			use.Literal = &literal{big.NewInt(int64(p.line))}
		case use.Name == "@LINE":
		case use.Name[0] == '@':
			return f, fmt.Errorf("unknown name '%s': want @LINE", use.Name)
		case slices.ContainsFunc(earlier, func(pc piece) bool { return pc.defines == use.Name && pc.format.verb != 0 }):
			return f, fmt.Errorf("the number '%s' cannot be used in the directive that defines it", use.Name)
		default:
			p.numbers[use.Name] = f
		}
		if result.verb == 0 {
			result = f
		} else if explicit.verb == 0 && result != f {
			return f, errors.New("the variables differ in format, so the expression needs its own")
		}
	}
	return result, nil
}

// parseLineOffset reads @LINE, @LINE+N or @LINE-N.
func (p *parser) parseLineOffset(s string) (piece, error) {
	rest, ok := strings.CutPrefix(s, "@LINE")
	offset, err := strconv.ParseInt(cmp.Or(rest, "+0"), 10, 64)
	if !ok || err != nil || rest != "" && isDigit(rest[0]) {
		return piece{}, errors.New("want @LINE, @LINE+N or @LINE-N")
	}
	line := &operand{Name: "@LINE"}
	if p.line > 0 {
		line.Literal = &literal{big.NewInt(int64(p.line))}
	}
	sum := &expression{First: line, Rest: []term{{"+", &operand{Literal: &literal{big.NewInt(offset)}}}}}
	return piece{kind: numberPiece, expr: sum, format: format{verb: 'u'}}, nil
}
