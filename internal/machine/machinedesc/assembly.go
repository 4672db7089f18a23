package machinedesc

import (
	"slices"
	"strconv"
	"strings"
)

// Assembly is what the constraints of inline assembly can name.
type Assembly struct {
	Constraints map[rune]*Class
	files       map[string][]string // by name, in lower case
}

// RegisterNamed returns the register that is called so, or is FILE.n; or else "". Case does not matter.
func (d *Description) RegisterNamed(name string) string {
	if name = strings.ToLower(name); slices.Contains(d.Registers, name) {
		return name
	}
	file, index, _ := strings.Cut(name, ".")
	if n, err := strconv.ParseUint(index, 10, 32); err == nil && n < uint64(len(d.Assembly.files[file])) {
		return d.Assembly.files[file][n]
	}
	return ""
}

// CommonConstraints has the letters that mean the same on every machine.
const CommonConstraints = "rinmg"

func (l *loader) readAssembly(n node) {
	l.Assembly = Assembly{map[rune]*Class{}, map[string][]string{}}
	n.fields(field{"constraints", false, func(n node) { n.entries(l.readConstraint) }}, field{"files", false, func(n node) {
		n.entries(func(key, members node) {
			name := key.checkName(strings.ToLower(key.Value), true)
			if l.Assembly.files[name] != nil {
				key.fail("%s is given twice", key.Value)
			}
			l.Assembly.files[name] = l.registers(members)
		})
	}})
}

func (l *loader) readConstraint(key, class node) {
	letter := strings.ToLower(key.Value)
	if len(key.Value) != 1 || letter < "a" || letter > "z" || strings.Contains(CommonConstraints, key.Value) {
		key.fail("a constraint is one letter, and none of %s", CommonConstraints)
	}
	o := l.operandType(class, class.text())
	if o.Class == nil || !o.Class.Allocatable {
		class.fail("expected a class with a register that is not reserved")
	}
	l.Assembly.Constraints[rune(key.Value[0])] = o.Class
}
