package litconfig

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// An interpreter follows the statements of one file.
type interpreter struct {
	config     *Config
	file       *mir.Source
	variables  map[string]value
	passedOver map[int]bool // the offsets of statements
	depth      int
	looping    bool
	line       line // the one at hand
}

// How far an if, with its elif and else, has come.
type choice uint8

const (
	noIf      choice = iota
	open             // no branch is taken yet
	taken            // the others are not
	undecided        // a condition cannot be known
)

// block follows lines. If it is not certain that Python would reach them, all that it
// does is to forget the variables that they may change.
func (in *interpreter) block(lines []line, certain bool) {
	if !certain {
		for _, l := range lines {
			in.forget(l.tokens)
		}
		return
	}
	in.depth++
	defer func() { in.depth-- }()
	for state := noIf; len(lines) > 0; {
		in.line = lines[0]
		end := 1
		for end < len(lines) && lines[end].indent > in.line.indent {
			end++
		}
		whole := lines[:end]
		lines = lines[end:]
		if first := in.line.tokens[0]; first.is("if") {
			state = in.branch(whole, open)
		} else if state != noIf && (first.is("elif") || first.is("else")) {
			state = in.branch(whole, state)
		} else if state = noIf; !in.loop(whole) && (end > 1 || !in.statements(in.line.tokens)) {
			in.passOver(whole)
		}
	}
}

func (in *interpreter) passOver(lines []line) {
	in.passedOver[lines[0].offset] = true
	in.block(lines, false)
}

// forget makes unknown each variable that tokens assign or call a method of.
func (in *interpreter) forget(tokens []token) {
	for i, depth := 1, 0; i < len(tokens); i++ {
		name, next := tokens[i-1], tokens[i]
		depth += name.nesting()
		if !name.isName() || i > 1 && tokens[i-2].is(".") {
			continue
		}
		_, isList := in.variables[name.text].(list)
		if next.is("=") && depth == 0 || next.is("+=") || next.is("|=") || next.is("-=") || isList && next.is(".") {
			in.variables[name.text] = nil
		}
	}
}

// branch follows an if, elif or else with its body.
func (in *interpreter) branch(whole []line, state choice) choice {
	head, colon, inline := cut(whole[0].tokens, ":")
	if state != open {
		if state == undecided {
			in.block(whole, false)
		}
		return state
	}
	var condition value = boolean(true)
	if !head[0].is("else") {
		condition = known(in.evaluate(head[1:]))
	}
	body := whole[1:]
	switch {
	case condition == nil || colon == "" || (len(inline) > 0) == (len(body) > 0) || in.depth > maxDepth:
		in.passOver(whole)
		return undecided
	case !condition.truth():
		return open
	case len(inline) > 0:
		body = []line{{offset: in.line.offset, tokens: inline}}
	}
	in.block(body, true)
	return taken
}

// loop follows a for with its body, and reports whether it could.
func (in *interpreter) loop(whole []line) bool {
	head, colon, inline := cut(whole[0].tokens, ":")
	return colon != "" && len(inline) == 0 && in.each(head, func() { in.block(whole[1:], true) })
}

// maxTurns bounds a loop. With no loop inside another, time stays in step with a file's size.
const maxTurns = 100

// each takes the turns of "for NAME in LIST", and reports whether it could.
func (in *interpreter) each(head []token, turn func()) bool {
	if in.looping || len(head) < 4 || !head[0].is("for") || !head[1].isName() || !head[2].is("in") {
		return false
	}
	in.looping = true
	defer func() { in.looping = false }()
	l, ok := in.evaluate(head[3:]).(list)
	if !ok || len(l.items) > maxTurns {
		return false
	}
	for _, item := range l.items {
		in.variables[head[1].text] = item
		turn()
	}
	return true
}

// statements follows a line, and reports whether it could.
func (in *interpreter) statements(tokens []token) bool {
	for len(tokens) > 0 {
		var one []token
		if one, _, tokens = cut(tokens, ";"); len(one) == 0 || !in.statement(one) {
			return false
		}
	}
	return true
}

func (in *interpreter) statement(tokens []token) bool {
	target, operator, source := cut(tokens, "=", "+=", "|=", "-=")
	switch first := tokens[0]; {
	case first.is("import") || first.is("from") || len(tokens) == 1 && (first.is("pass") || first.kind == literal):
		return true
	case operator == "=" && spells(target, "config.test_format"):
		function, _, _ := cut(source, "(")
		return spells(function, "lit.formats.ShTest")
	case operator == "=":
		return in.assign(target, in.evaluate(source))
	case operator != "":
		return in.assign(target, operate(in.evaluate(target), operator[:1], in.evaluate(source)))
	}
	callee, _, arguments := cut(tokens, "(")
	n := len(callee)
	if n < 3 || !callee[n-2].is(".") {
		return false
	}
	return in.assign(callee[:n-2], in.changed(in.evaluate(callee[:n-2]), callee[n-1].text, arguments))
}

func spells(tokens []token, dotted string) bool {
	return slices.EqualFunc(tokens, strings.Split(strings.ReplaceAll(dotted, ".", " . "), " "), token.is)
}

// changed returns a list as one of its methods leaves it. The arguments end with their bracket.
func (in *interpreter) changed(old value, method string, arguments []token) value {
	l, isList := old.(list)
	at := len(l.items)
	if method == "insert" && len(arguments) > 2 && arguments[1].is(",") {
		index, err := strconv.Atoi(arguments[0].text)
		if err != nil || arguments[0].kind != word {
			return nil
		}
		method, at, arguments = "append", min(index, at), arguments[2:]
	}
	e := evaluator{interpreter: in, tokens: arguments}
	args, _ := e.items(")").(list)
	if !isList || len(args.items) != 1 || len(e.tokens) > 0 {
		return nil
	}
	switch method {
	case "append", "add":
		return bounded(list{slices.Concat(l.items[:at], args.items, l.items[at:]), l.anyCase})
	case "extend", "update":
		return operate(l, "+", args.items[0])
	case "remove", "discard":
		return operate(l, "-", args)
	}
	return nil
}

func (in *interpreter) assign(target []token, v value) bool {
	n := len(target)
	switch {
	case n == 1 && target[0].isName():
		in.variables[target[0].text] = v
		return v != nil
	case known(v) == nil:
		return false
	case n > 2 && target[n-2].is(".") && in.evaluate(target[:n-2]) == configObject:
		return in.set(target[n-1].text, v)
	case n == 6 && spells(target[:3], "config.environment") && target[3].is("[") && target[4].kind == literal && target[5].is("]"):
		t, ok := v.(text)
		if ok && in.config.Environment == nil {
			in.config.Environment = map[string]string{}
		}
		if ok {
			in.config.Environment[target[4].text] = string(t)
		}
		return ok
	}
	return false
}

// set gives an attribute of config a value, unless lit would do something with it that we do not.
func (in *interpreter) set(name string, v value) (ok bool) {
	c := in.config
	switch ok = true; name {
	case "suffixes", "excludes", "available_features":
		_, ok = texts(v)
		if _, operator, _ := cut(in.line.tokens, "="); ok && name == "suffixes" && operator != "" {
			c.ownSuffixes = true
		}
	case "substitutions":
		_, ok = substitutions(v)
	case "unsupported":
		if c.Unsupported = ""; v.truth() {
			c.Unsupported = fmt.Sprint(in.file.Name, ":", 1+strings.Count(in.file.Text[:in.line.offset], "\n"))
		}
	case "targets":
		if l, isList := v.(list); isList {
			v = list{l.items, true}
		}
	case "pipefail":
		v = boolean(v.truth())
	case "environment", "limit_to_features", "standalone_tests", "recursiveExpansionLimit", "test_retry_attempts", "test_format":
		ok = false
	}
	if ok {
		c.attributes[name] = v
	}
	return ok
}
