// Package renamed says what LLVM 22 calls the things that older releases called
// otherwise. The parser's advice and fmt -upgrade share it.
package renamed

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/dialect"
	"github.com/mirrun/mirrun/targets"
)

// A Kind is what a name names.
type Kind uint8

const (
	Opcode   Kind = iota
	Register      // without its $
	Class
	RegMask
	OperandFlag
	Intrinsic // without its @
	HeaderKey
	Pass
)

// A Change says what became of a name.
type Change struct {
	Now string
	// Condition is the code that was part of an opcode's name, and is now its last
	// explicit operand; or "".
	Condition string
	// Doubtful marks a good guess that is not safe to act on.
	Doubtful bool
}

// A Table holds the changes that bear on one target.
type Table struct {
	target   *targets.Target
	rules    []rule
	patterns []*regexp.Regexp
}

// For returns the table of t.
func For(t *targets.Target) *Table {
	table := &Table{target: t}
	for _, r := range rules {
		if r.machine == "" || r.machine == t.Name() {
			table.rules = append(table.rules, r)
			table.patterns = append(table.patterns, regexp.MustCompile("^(?:"+r.old+")$"))
		}
	}
	return table
}

// Lookup returns what became of old. A name that the target has is never changed, and
// the new one is always one that it has.
func (t *Table) Lookup(kind Kind, old string) (Change, bool) {
	if kind < HeaderKey && t.has(kind, old) {
		return Change{}, false
	}
	for i, r := range t.rules {
		if r.kind != kind || !t.patterns[i].MatchString(old) {
			continue
		}
		c := Change{Now: t.patterns[i].ReplaceAllString(old, r.now), Doubtful: r.note == doubtful}
		if r.note == conditional {
			code := slices.Index(strings.Fields(conditions), t.patterns[i].FindStringSubmatch(old)[1])
			if c.Condition = strconv.Itoa(code); code < 0 {
				continue
			}
		}
		if t.has(kind, c.Now) {
			return c, true
		}
	}
	return Change{}, false
}

func (t *Table) has(kind Kind, name string) bool {
	switch kind {
	case Opcode:
		return t.target.Opcode(name) != nil
	case Register:
		_, ok := t.target.Reg(name)
		return ok
	case Class:
		return t.target.Class(name) != nil || t.target.Bank(name) != nil
	case RegMask:
		return t.target.RegMask(name) != nil
	case OperandFlag:
		direct, bitmask, _ := t.target.OperandFlags()
		return slices.ContainsFunc(slices.Concat(direct, bitmask), func(f targets.NamedValue) bool { return f.Name == name })
	case Intrinsic:
		return dialect.IsIntrinsic(name)
	}
	return true
}
