package litconfig

import (
	"runtime"
	"slices"
	"strings"
)

// maxDepth bounds the nesting of expressions and of blocks.
const maxDepth = 50

// An evaluator finds the value of an expression as it parses it. No expression has an effect.
type evaluator struct {
	*interpreter
	tokens []token
	failed bool // it is not an expression that we read
}

func (in *interpreter) evaluate(tokens []token) value {
	e := evaluator{interpreter: in, tokens: tokens}
	if v := e.expression(); !e.failed && len(e.tokens) == 0 {
		return v
	}
	return nil
}

func (e *evaluator) take(words ...string) bool {
	if e.failed || len(e.tokens) < len(words) || !slices.EqualFunc(e.tokens[:len(words)], words, token.is) {
		return false
	}
	e.tokens = e.tokens[len(words):]
	return true
}

func (e *evaluator) next() (t token) {
	if e.failed = e.failed || len(e.tokens) == 0; !e.failed {
		t, e.tokens = e.tokens[0], e.tokens[1:]
	}
	return t
}

// expression = disjunction [ "if" disjunction "else" expression ]
func (e *evaluator) expression() value {
	e.depth++
	defer func() { e.depth-- }()
	if e.failed = e.failed || e.depth > maxDepth; e.failed {
		return nil
	}
	v := e.disjunction()
	if !e.take("if") {
		return v
	}
	condition := known(e.disjunction())
	e.failed = !e.take("else")
	if otherwise := e.expression(); condition == nil {
		return nil
	} else if !condition.truth() {
		return otherwise
	}
	return v
}

// disjunction = conjunction { "or" conjunction }
func (e *evaluator) disjunction() value { return e.chain("or", true, e.conjunction) }

// conjunction = negation { "and" negation }
func (e *evaluator) conjunction() value { return e.chain("and", false, e.negation) }

// chain gives the first operand whose truth is decisive, or the last. A decisive
// boolean also settles a chain whose earlier operands are unknown.
func (e *evaluator) chain(operator string, decisive bool, operand func() value) value {
	v := operand()
	for e.take(operator) {
		v = known(v)
		if next := operand(); v != nil && v.truth() != decisive || v == nil && next == boolean(decisive) {
			v = next
		}
	}
	return v
}

// negation = { "not" } comparison
func (e *evaluator) negation() value {
	nots := 0
	for e.take("not") {
		nots++
	}
	v := e.comparison()
	for range nots {
		v = not(v)
	}
	return v
}

// comparison = sum [ ( "in" | "not" "in" | "==" | "!=" | "is" [ "not" ] ) sum ]
func (e *evaluator) comparison() value {
	switch v := e.sum(); {
	case e.take("in"):
		return contains(e.sum(), v)
	case e.take("not", "in"):
		return not(contains(e.sum(), v))
	case e.take("!=") || e.take("is", "not"):
		return not(equal(v, e.sum()))
	case e.take("==") || e.take("is"):
		return equal(v, e.sum())
	default:
		return v
	}
}

// sum = term { "+" term }
func (e *evaluator) sum() value {
	v := e.term()
	for e.take("+") {
		v = operate(v, "+", e.term())
	}
	return v
}

// term = primary { "%" primary }
func (e *evaluator) term() value {
	v := e.primary()
	for e.take("%") {
		v = operate(v, "%", e.primary())
	}
	return v
}

// primary = atom { "." NAME | "(" items ")" }
func (e *evaluator) primary() value {
	v := e.atom()
	for {
		if e.take(".") {
			name := e.next().text
			if receiver, ok := v.(text); ok && e.take("(") {
				v = withArguments(e.items(")"), func(args list) value { return callMethod(receiver, name, args) })
			} else {
				v = e.attribute(v, name)
			}
		} else if (v == object("any") || v == object("all")) && e.take("(") {
			v = e.quantify(v == object("any"))
		} else if e.take("(") {
			function, _ := v.(object)
			v = withArguments(e.items(")"), func(args list) value { return callFunction(function, args) })
		} else {
			return v
		}
	}
}

// quantify reads what follows "any(" or "all(": expression "for" NAME "in" expression ")".
// One term of the decisive truth settles the result.
func (e *evaluator) quantify(decisive bool) value {
	inside, closer, rest := cut(e.tokens, ")")
	term, _, _ := cut(inside, "for")
	head := inside[len(term):]
	if e.tokens, e.failed = rest, closer == "" || len(head) < 2; e.failed {
		return nil
	}
	outer, isSet := e.variables[head[1].text]
	var result value = boolean(!decisive)
	followed := e.each(head, func() {
		if v := known(e.evaluate(term)); v != nil && v.truth() == decisive {
			result = boolean(decisive)
		} else if v == nil && result != boolean(decisive) {
			result = nil
		}
	})
	if e.variables[head[1].text] = outer; !isSet {
		delete(e.variables, head[1].text)
	}
	if !followed {
		return nil
	}
	return result
}

func withArguments(arguments value, call func(list) value) value {
	if args, ok := arguments.(list); ok {
		return call(args)
	}
	return nil
}

const configObject object = "config"

func (in *interpreter) attribute(of value, name string) value {
	switch owner, isObject := of.(object); {
	case !isObject || len(owner) > maxDepth:
		return nil
	case owner == configObject && name == "root": // lit copies the root for each folder
		return owner
	case owner == configObject:
		return in.config.attributes[name]
	case owner == "sys" && name == "platform":
		return text(strings.Replace(runtime.GOOS, "windows", "win32", 1))
	case owner == "sys" && name == "executable":
		return text(Python)
	default:
		return owner + "." + object(name)
	}
}

// atom = NAME | STRING { STRING } | "(" expression ")" | "(" items ")" | "[" items "]" | "{" items "}"
func (e *evaluator) atom() value {
	switch t := e.next(); {
	case t.kind == literal || t.kind == formatted:
		v := e.stringValue(t)
		for !e.failed && len(e.tokens) > 0 && e.tokens[0].kind != word {
			v = operate(v, "+", e.stringValue(e.next()))
		}
		return v
	case t.is("("):
		if e.take(")") {
			return list{}
		}
		first := e.expression()
		if e.take(")") {
			return first
		}
		e.failed = !e.take(",")
		if rest := e.items(")"); known(first) != nil {
			return operate(list{items: []value{first}}, "+", rest)
		}
	case t.is("["):
		return e.items("]")
	case t.is("{"):
		return e.items("}")
	case t.is("True") || t.is("False"):
		return boolean(t.is("True"))
	case t.is("None"):
		return none{}
	case t.is("__file__"):
		return text(e.file.Name)
	case t.isName():
		if v, assigned := e.variables[t.text]; assigned {
			return v
		}
		return object(t.text)
	default:
		e.failed = true
	}
	return nil
}

// items = { expression "," } [ expression ]
func (e *evaluator) items(closer string) value {
	var l list
	for !e.failed && !e.take(closer) {
		l.items = append(l.items, known(e.expression()))
		if !e.take(",") {
			e.failed = !e.take(closer)
			break
		}
	}
	if e.failed || slices.Contains(l.items, nil) {
		return nil
	}
	return bounded(l)
}

func (e *evaluator) stringValue(t token) value {
	if t.kind == literal {
		return text(t.text)
	} else if t.kind == damaged {
		return nil
	}
	var format strings.Builder
	var arguments list
	for rest := t.text; rest != ""; {
		before, after, found := strings.Cut(rest, "{")
		format.WriteString(before)
		if !found {
			break
		} else if rest, found = strings.CutPrefix(after, "{"); found {
			format.WriteString("{{")
			continue
		}
		after, rest, found = strings.Cut(after, "}")
		lines := logicalLines(after)
		if !found || len(lines) != 1 {
			return nil
		}
		format.WriteString("{}")
		arguments.items = append(arguments.items, e.evaluate(lines[0].tokens))
	}
	if bounded(arguments) == nil {
		return nil
	}
	return fill(format.String(), "{}", "{}", arguments)
}
