package described

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// VectorOperation returns the vectors that a generic instruction works on, if the
// machine's instructions can do it on all lanes at once.
func (m *Machine) VectorOperation(in *mir.Instr) (t meaning.Type, ok bool) {
	var types []mir.Type
	for _, o := range in.Operands {
		if o.Reg.IsVirtual() {
			types = append(types, in.Block().Function().VReg(o.Reg).Type)
		}
	}
	if len(types) < 2 || slices.ContainsFunc(types, func(t mir.Type) bool { return !t.IsVector() || t.Scalable }) {
		return t, false
	}
	name, last := gop.Op(in.Op.Name), types[len(types)-1]
	op, _ := OperationOf(name)
	t = meaning.Type{Lanes: int(last.Lanes), LaneBits: int(last.ElementBits), IsFloat: meaning.FAdd <= op && op <= meaning.FCmp}
	can := func(op meaning.Op) bool { return m.Can(Operation{Op: op, Type: t}) }
	switch {
	case name == gop.SExt:
		t.LaneBits = int(types[0].ElementBits)
		return t, last.ElementBits == 1 && m.ClassFor(t) != nil
	case name == gop.Select:
		return t, types[1].ElementBits == 1 && can(meaning.And) && can(meaning.Xor)
	case name == gop.ICmp || name == gop.FCmp:
		_, ok = m.WayToCompare(in.Operands[1].Value.(mir.Predicate), t)
		return t, ok && types[0].ElementBits == 1
	}
	return t, op != meaning.Lane && op != meaning.Pack && types[0] == last && can(op)
}

// PacksNumbers reports whether one instruction makes a t with these lanes, as immediates.
func (m *Machine) PacksNumbers(t meaning.Type, lanes []int64) bool {
	return slices.ContainsFunc(m.packs, func(v *Variant) bool {
		pack := m.MainEffect(v).Value
		return pack.Type == t && slices.EqualFunc(pack.Args, lanes, func(e *meaning.Expr, n int64) bool {
			return e.Op == meaning.Operand && mentions(v, int(e.N)) == 1 && v.Operands[e.N].Kind == machinedesc.ImmediateOperand && v.Operands[e.N].Range.Has(n)
		})
	})
}
