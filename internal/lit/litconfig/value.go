package litconfig

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A value is one of Python's, and never changes. nil is one that cannot be known.
type value interface{ truth() bool }

type (
	none    struct{}
	boolean bool
	text    string
	object  string   // a module, function or other thing, by its dotted name
	list    struct { // or a tuple, or a set
		items   []value // none is nil
		anyCase bool    // "in" ignores case
	}
)

func (none) truth() bool      { return false }
func (b boolean) truth() bool { return bool(b) }
func (t text) truth() bool    { return t != "" }
func (object) truth() bool    { return true }
func (l list) truth() bool    { return len(l.items) > 0 }

// maxSize bounds a value, which could otherwise double at each line.
const maxSize = 1 << 16

// weigh takes the size of v from budget, and stops once that is spent.
func weigh(v value, budget int) int {
	switch v := v.(type) {
	case text:
		budget -= len(v)
	case list:
		for i := 0; i < len(v.items) && budget >= 0; i++ {
			budget = weigh(v.items[i], budget-1)
		}
	}
	return budget - 1
}

func bounded(v value) value {
	if weigh(v, maxSize) < 0 {
		return nil
	}
	return v
}

// known returns v, unless it is only a name whose meaning we lack.
func known(v value) value {
	if _, isName := v.(object); isName {
		return nil
	}
	return v
}

func listOf(items ...string) (l list) {
	for _, item := range items {
		l.items = append(l.items, text(item))
	}
	return l
}

// texts returns the items of a list of strings.
func texts(v value) (items []string, ok bool) {
	l, ok := v.(list)
	for _, item := range l.items {
		t, isText := item.(text)
		if !isText {
			return nil, false
		}
		items = append(items, string(t))
	}
	return items, ok
}

func substitutions(v value) (all []Substitution, ok bool) {
	l, ok := v.(list)
	for _, item := range l.items {
		pair, _ := texts(item)
		if len(pair) != 2 {
			return nil, false
		}
		pattern, err := regexp.Compile(pair[0])
		if err != nil {
			return nil, false
		}
		all = append(all, Substitution{pattern, pair[1]})
	}
	return all, ok
}

func not(v value) value {
	if v = known(v); v == nil {
		return nil
	}
	return boolean(!v.truth())
}

// equal cannot tell of two lists, for it does not know which are sets.
func equal(a, b value) value {
	_, aIsList := a.(list)
	_, bIsList := b.(list)
	if known(a) == nil || known(b) == nil || aIsList && bIsList {
		return nil
	}
	return boolean(a == b)
}

func contains(whole, part value) value {
	wanted, ok := part.(text)
	if t, isText := whole.(text); ok && isText {
		return boolean(strings.Contains(string(t), string(wanted)))
	} else if l, isList := whole.(list); ok && isList {
		return boolean(slices.ContainsFunc(l.items, func(item value) bool {
			t, isText := item.(text)
			return isText && (t == wanted || l.anyCase && strings.EqualFold(string(t), string(wanted)))
		}))
	}
	return nil
}

// operate applies +, |, - or %.
func operate(a value, operator string, b value) value {
	x, aIsList := a.(list)
	y, bIsList := b.(list)
	s, aIsText := a.(text)
	t, bIsText := b.(text)
	switch {
	case aIsList && bIsList && (operator == "+" || operator == "|"):
		return bounded(list{slices.Concat(x.items, y.items), x.anyCase})
	case aIsList && bIsList && operator == "-":
		if _, ok := texts(y); ok {
			x.items = slices.DeleteFunc(slices.Clone(x.items), func(item value) bool { return contains(y, item) == boolean(true) })
			return x
		}
	case aIsText && bIsText && operator == "+":
		return bounded(s + t)
	case aIsText && bIsText && operator == "%":
		return fill(string(s), "%s", "%", listOf(string(t)))
	case aIsText && operator == "%":
		return fill(string(s), "%s", "%", b)
	}
	return nil
}

// fill puts the arguments in the holes of a format. A special character stands for itself when doubled.
func fill(format, hole, special string, arguments value) value {
	args, ok := texts(arguments)
	var out strings.Builder
	for ok && format != "" {
		switch c := format[:1]; {
		case strings.HasPrefix(format, hole) && len(args) > 0:
			out.WriteString(args[0])
			format, args = format[len(hole):], args[1:]
		case strings.Contains(special, c):
			out.WriteString(c)
			format, ok = strings.CutPrefix(format, c+c)
		default:
			out.WriteString(c)
			format = format[1:]
		}
	}
	if !ok || len(args) > 0 {
		return nil
	}
	return bounded(text(out.String()))
}

// callFunction gives the result of the few functions that depend only on their arguments.
func callFunction(name object, arguments list) value {
	if name == "set" || name == "frozenset" || name == "list" || name == "tuple" {
		if len(arguments.items) == 0 {
			return list{}
		} else if l, ok := arguments.items[0].(list); ok {
			return l
		}
	}
	switch args, _ := texts(arguments); {
	case name == "os.path.join" && len(args) > 0 && !slices.ContainsFunc(args[1:], filepath.IsAbs):
		return text(strings.Join(args, string(filepath.Separator)))
	case name == "os.path.dirname" && len(args) == 1 && filepath.IsAbs(args[0]):
		return text(filepath.Dir(args[0]))
	case name == "os.path.abspath" && len(args) == 1 && filepath.IsAbs(args[0]):
		return text(filepath.Clean(args[0]))
	case (name == "re.match" || name == "re.search") && len(args) == 2:
		pattern, err := regexp.Compile(args[0])
		if err != nil {
			return nil
		} else if at := pattern.FindStringIndex(args[1]); at == nil || name == "re.match" && at[0] > 0 {
			return none{}
		}
		return boolean(true)
	}
	return nil
}

func callMethod(receiver text, name string, arguments list) value {
	if len(arguments.items) == 1 && (name == "startswith" || name == "endswith" || name == "join") {
		if l, ok := arguments.items[0].(list); ok {
			arguments = l
		} else if name == "join" {
			return nil
		}
	}
	switch args, ok := texts(arguments); {
	case !ok:
	case name == "startswith":
		return boolean(slices.ContainsFunc(args, func(a string) bool { return strings.HasPrefix(string(receiver), a) }))
	case name == "endswith":
		return boolean(slices.ContainsFunc(args, func(a string) bool { return strings.HasSuffix(string(receiver), a) }))
	case name == "join" && len(args)*len(receiver) < maxSize:
		return bounded(text(strings.Join(args, string(receiver))))
	case name == "format":
		return fill(string(receiver), "{}", "{}", arguments)
	case name == "lower" && len(args) == 0:
		return text(strings.ToLower(string(receiver)))
	case name == "split" && len(args) == 0:
		return listOf(strings.Fields(string(receiver))...)
	case name == "split" && len(args) == 1 && args[0] != "":
		return listOf(strings.Split(string(receiver), args[0])...)
	}
	return nil
}
