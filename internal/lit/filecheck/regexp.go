package filecheck

// This file compiles POSIX extended regular expressions to automata over bytes.
// Go's regexp reads another dialect, cannot list every end of a match, and costs
// more to compile than most tests take to run. Jumps are relative, so code can be
// joined and repeated by copying:
//
//	a+b    0: byte a   1: fork -1   2: byte b

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	maxRepeat = 255
	maxStates = 1 << 14
)

type opcode uint8

const (
	opByte opcode = iota // consume a byte of set
	opFork               // go on both at the next state and at offset
	opJump
	opLineStart
	opLineEnd
	opWordStart
	opWordEnd
	opOpen      // start the automaton's own group number offset, counted from 0
	opClose     // end it
	opReference // consume the text of the whole pattern's group number offset
)

type state struct {
	op     opcode
	offset int
	set    *byteSet
}

// An automaton has matched when it steps past its last state.
type automaton struct {
	states    []state
	multiline bool // it may consume a newline
	groups    int
}

type compiler struct {
	rest       string
	ignoreCase bool
	depth      int
	closed     []bool // for each group so far
}

func compile(source string, ignoreCase bool) (*automaton, error) {
	c := compiler{rest: source, ignoreCase: ignoreCase}
	states, err := c.alternatives()
	if err == nil && c.rest != "" {
		err = errors.New("')' has no '('")
	}
	return &automaton{states, slices.ContainsFunc(states, func(s state) bool { return s.op == opByte && s.set.has('\n') }), len(c.closed)}, err
}

func (c *compiler) take(prefix string) (ok bool) {
	c.rest, ok = strings.CutPrefix(c.rest, prefix)
	return ok
}

// alternatives = repetition+ ("|" repetition+)*
func (c *compiler) alternatives() (code []state, err error) {
	var exits []int
	for {
		start, before := len(code), len(c.rest)
		for c.rest != "" && c.rest[0] != '|' && c.rest[0] != ')' {
			more, err := c.repetition()
			if err != nil {
				return nil, err
			} else if code = append(code, more...); len(code) > maxStates {
				return nil, errors.New("it is too large")
			}
		}
		if len(c.rest) == before {
			return nil, errors.New("it is empty, or has an empty alternative")
		} else if !c.take("|") {
			break
		}
		code = slices.Insert(code, start, state{op: opFork, offset: len(code) - start + 2})
		exits, code = append(exits, len(code)), append(code, state{op: opJump})
	}
	for _, exit := range exits {
		code[exit].offset = len(code) - exit
	}
	return code, nil
}

func (c *compiler) atRepeat() bool {
	s := c.rest
	return s != "" && (s[0] == '*' || s[0] == '+' || s[0] == '?' || len(s) > 1 && s[0] == '{' && isDigit(s[1]))
}

// repetition = atom ("*" | "+" | "?" | "{" N ("," N?)? "}")?
func (c *compiler) repetition() (code []state, err error) {
	if c.atRepeat() || c.rest[0] == '^' && (&compiler{rest: c.rest[1:]}).atRepeat() {
		return nil, errors.New("a repetition has nothing to repeat")
	}
	body, err := c.atom()
	if err != nil || !c.atRepeat() {
		return body, err
	}
	least, most, err := c.bounds()
	if err != nil {
		return nil, err
	} else if max(least, most)*len(body) > maxStates {
		return nil, errors.New("it is too large")
	}
	code = slices.Repeat(body, least)
	if most < 0 && least == 0 {
		code = append([]state{{op: opFork, offset: len(body) + 2}}, body...)
	}
	if most < 0 {
		return append(code, state{op: opFork, offset: -len(body)}), nil
	}
	for left := most - least; left > 0; left-- {
		code = append(append(code, state{op: opFork, offset: left * (len(body) + 1)}), body...)
	}
	return code, nil
}

// bounds reads how often to repeat; most is -1 for no limit.
func (c *compiler) bounds() (least, most int, err error) {
	switch {
	case c.take("*"):
		return 0, -1, nil
	case c.take("+"):
		return 1, -1, nil
	case c.take("?"):
		return 0, 1, nil
	}
	inside, rest, closed := strings.Cut(c.rest[1:], "}")
	c.rest = rest
	from, to, ranged := strings.Cut(inside, ",")
	if to == "" {
		to = from
	}
	low, errLow := strconv.ParseUint(from, 10, 8)
	high, errHigh := strconv.ParseUint(to, 10, 8)
	if !closed || errLow != nil || errHigh != nil || low > high {
		return 0, 0, fmt.Errorf("want a count like {2}, {2,} or {2,5}, up to %d", maxRepeat)
	} else if ranged && strings.HasSuffix(inside, ",") {
		return int(low), -1, nil
	}
	return int(low), int(high), nil
}

// group = "(" alternatives? ")"
func (c *compiler) group() (code []state, err error) {
	if c.depth++; c.depth > maxNesting {
		return nil, errors.New("it is nested too deeply")
	}
	n := len(c.closed)
	if c.closed = append(c.closed, false); !c.take(")") {
		if code, err = c.alternatives(); err == nil && !c.take(")") {
			err = errors.New("'(' has no ')'")
		}
	}
	c.depth--
	c.closed[n] = true
	return slices.Concat([]state{{op: opOpen, offset: n}}, code, []state{{op: opClose, offset: n}}), err
}

// reference reads the digit of a back-reference.
func (c *compiler) reference() ([]state, error) {
	n := int(c.rest[0] - '0')
	if c.rest = c.rest[1:]; n > len(c.closed) || !c.closed[n-1] {
		return nil, fmt.Errorf(`no group %d ends before '\%[1]d'`, n)
	}
	return []state{{op: opReference, offset: n}}, nil
}

func (c *compiler) atom() (code []state, err error) {
	set, negated := new(byteSet), false
	switch {
	case c.take("("):
		return c.group()
	case c.take("^"):
		return []state{{op: opLineStart}}, nil
	case c.take("$"):
		return []state{{op: opLineEnd}}, nil
	case c.take("[[:<:]]"):
		return []state{{op: opWordStart}}, nil
	case c.take("[[:>:]]"):
		return []state{{op: opWordEnd}}, nil
	case c.take("."):
		negated = true
	case c.take("["):
		negated = c.take("^")
		err = c.bracket(set)
	default:
		if escaped := c.take(`\`); c.rest == "" {
			return nil, errors.New("it ends with a backslash")
		} else if escaped && '1' <= c.rest[0] && c.rest[0] <= '9' {
			return c.reference()
		}
		set.add(c.rest[0], c.rest[0])
		c.rest = c.rest[1:]
	}
	if c.ignoreCase {
		set.addLowerCase()
	}
	if negated {
		set.add('\n', '\n')
		set.invert()
	}
	return []state{{set: set}}, err
}
