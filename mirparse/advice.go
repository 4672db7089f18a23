package mirparse

import (
	"iter"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/spell"
	"github.com/mirrun/mirrun/internal/machine/renamed"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/targets"
)

// nearest suggests the candidate that word is most likely a slip for.
func nearest(prefix, word string, candidates iter.Seq[string]) advice {
	return nearestFitting(prefix, word, candidates, func(string) bool { return true })
}

// nearestFitting prefers, among equally near candidates, one that fits.
func nearestFitting(prefix, word string, candidates iter.Seq[string], fits func(string) bool) advice {
	return func() remedy {
		name, ok := spell.NearestFitting(word, candidates, fits)
		if !ok {
			return remedy{}
		} else if !syntax.IsWord(name) { // it may need quotes
			return advise("did you mean %s%s?", prefix, name)()
		}
		return respell("did you mean %s?", prefix+word, prefix+name)()
	}
}

// oneOf suggests the nearest of a few words, or else lists them.
func oneOf(word string, words []string) advice {
	words = slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "" })
	return firstOf(nearest("", word, slices.Values(words)), advise("write one of %s", strings.Join(words, ", ")))
}

func firstOf(options ...advice) advice {
	return func() remedy {
		for _, option := range options {
			if r := option(); r.text != "" {
				return r
			}
		}
		return remedy{}
	}
}

// elsewhere names the other targets on which has is true.
func elsewhere(t *targets.Target, what string, has func(*targets.Target) bool) advice {
	return func() remedy {
		var names []string
		for _, name := range targets.Names() {
			if other, err := targets.New(targets.Spec{Arch: name}); err == nil && name != t.Name() && has(other) {
				names = append(names, name)
			}
		}
		if len(names) == 0 || len(names) > 3 {
			return remedy{}
		}
		return advise("%s belongs to %s, but the target is %s; choose another with -mtriple",
			what, strings.Join(names, " or "), t.Triple())()
	}
}

// names yields name(i) for each i from first up to end.
func names(first, end int, name func(int) string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := first; i < end && yield(name(i)); i++ {
		}
	}
}

func opcodeAdvice(t *targets.Target, word string, fits func(string) bool) advice {
	return firstOf(
		newName(t, renamed.Opcode, word),
		elsewhere(t, word, func(other *targets.Target) bool { return other.Opcode(word) != nil }),
		nearestFitting("", word, names(0, t.NumOpcodes(), func(i int) string { return t.OpcodeName(targets.OpcodeID(i)) }), fits))
}

func registerAdvice(t *targets.Target, word string, want *targets.Class) advice {
	fits := func(name string) bool {
		r, _ := t.Reg(name)
		return want != nil && want.Contains(r)
	}
	return firstOf(
		newName(t, renamed.Register, word),
		elsewhere(t, "$"+word, func(other *targets.Target) bool { _, ok := other.Reg(word); return ok }),
		nearestFitting("$", word, names(1, t.NumRegs(), func(i int) string { return t.RegName(targets.Reg(i)) }), fits))
}

func classAdvice(t *targets.Target, word string, want *targets.Class) advice {
	fits := func(name string) bool { return want != nil && t.Class(name) != nil && want.HasSubClass(t.Class(name)) }
	classes, banks := t.Classes(), t.Banks()
	return firstOf(
		newName(t, renamed.Class, word),
		elsewhere(t, word, func(other *targets.Target) bool { return other.Class(word) != nil }),
		nearestFitting("", word, names(0, len(classes)+len(banks), func(i int) string {
			if i < len(classes) {
				return classes[i].Name
			}
			return banks[i-len(classes)].Name
		}), fits))
}

func subIndexAdvice(t *targets.Target, word string, of *targets.Class) advice {
	fits := func(name string) bool {
		index, _ := t.SubIndex(name)
		return of != nil && t.SubClassWith(of, index) != nil
	}
	return nearestFitting("", word, names(1, t.NumSubIndices(), func(i int) string { return t.SubIndexName(targets.SubIndex(i)) }), fits)
}

func namedValueAdvice(word string, values []targets.NamedValue) advice {
	return nearest("", word, names(0, len(values), func(i int) string { return values[i].Name }))
}
