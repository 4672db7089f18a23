package described

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Check holds in to the features, classes and ranges of the description.
func (m *Machine) Check(in *mir.Instr) *mir.Diagnostic {
	f, variants := in.Block().Function(), m.Named(in.Op.Name)
	if feature := m.Lacks(in.Op.Name); strings.HasSuffix(feature, "-endian") {
		return f.Errorf(in.Pos, "%s exists only on a %s machine", in.Op.Name, feature)
	} else if feature != "" {
		return f.Errorf(in.Pos, "the machine has no %s with these features", in.Op.Name).
			WithFix("add -mattr=%s", strings.Replace("+"+feature, "+-", "-", 1))
	}
	furthest, want := -1, ""
	for _, v := range variants {
		i := m.misfit(in.Block(), v, in.Operands)
		if i < 0 {
			return nil
		} else if kind := describeOperand(&v.Operands[i]); i > furthest {
			furthest, want = i, kind
		} else if i == furthest && !strings.Contains(want, kind) {
			want += " or " + kind
		}
	}
	if variants == nil {
		return nil
	}
	return f.Errorf(cmp.Or(in.Operands[furthest].Pos, in.Pos), "operand %d of %s must be %s", furthest, in.Op.Name, want)
}

func describeOperand(o *machinedesc.Operand) string {
	switch o.Kind {
	case machinedesc.RegisterOperand:
		return "a register of class " + o.Class.Name
	case machinedesc.ImmediateOperand:
		return fmt.Sprintf("a number from %d to %d", o.Range.Min, o.Range.Max)
	case machinedesc.BlockOperand:
		return "a block"
	case machinedesc.CalleeOperand:
		return "a function"
	}
	return "$noreg"
}

// IsPlainBranch holds for every direct branch.
func (m *Machine) IsPlainBranch(in *mir.Instr) bool {
	return in.Op.Has(targets.Branch) && !in.Op.Has(targets.IndirectBranch|targets.Generic)
}

// Range is that of the first variant with an immediate there.
func (m *Machine) Range(in *mir.Instr, i int) (backend.Range, bool) {
	variants := m.Named(in.Op.Name)
	if v := m.VariantOf(in); v != nil {
		variants = []*Variant{v}
	}
	for _, v := range variants {
		if o := &v.Operands[i]; o.Kind == machinedesc.ImmediateOperand {
			return backend.Range{Field: describeOperand(o), Min: o.Range.Min, Max: o.Range.Max}, true
		}
	}
	return backend.Range{}, false
}
