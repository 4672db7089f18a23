package verify

import "github.com/mirrun/mirrun/mir"

func (v *verifier) checkPHIs() {
	var named []*mir.Instr // by block ID: the last PHI that has a value for the block
	for b := range v.f.Blocks() {
		for in := b.First(); in != nil && in.IsPHI(); in = in.Next() {
			if named == nil {
				named = make([]*mir.Instr, v.f.NumBlockIDs())
			}
			if d := v.phiFault(in, named); d != nil && !v.isBlamed(in) {
				v.report(d)
			}
		}
	}
}

// isBlamed reports whether there is already an error at in's opcode.
func (v *verifier) isBlamed(in *mir.Instr) bool {
	for _, d := range v.errors {
		if d.Pos == in.Pos {
			return true
		}
	}
	return false
}

func (v *verifier) phiFault(in *mir.Instr, named []*mir.Instr) *mir.Diagnostic {
	const special = mir.Implicit | mir.Internal | mir.EarlyClobber
	b := in.Block()
	if len(in.Operands) == 0 || !in.Operands[0].IsDef() || !in.Operands[0].Reg.IsVirtual() || in.Operands[0].Has(special) {
		return v.f.Errorf(in.Pos, "a PHI must define a virtual register, with no flag but dead")
	}
	readsAny := false
	for i := 1; i < len(in.Operands); i += 2 {
		value := &in.Operands[i]
		if !value.IsUse() || value.Has(special) || i+1 == len(in.Operands) || in.Operands[i+1].Block() == nil {
			return v.f.Errorf(at(in, value), "a PHI takes pairs of a register and a block")
		}
		from := in.Operands[i+1].Block()
		if !from.HasSucc(b) {
			return v.f.Errorf(at(in, &in.Operands[i+1]), "%s is not a predecessor of bb.%d", from, b.Number)
		}
		named[from.ID()] = in
		readsAny = readsAny || !value.Has(mir.Undef) && v.order().Reachable(from)
	}
	if !v.order().Reachable(b) {
		return nil
	}
	for _, pred := range b.Preds() {
		if named[pred.ID()] != in {
			return v.f.Errorf(in.Pos, "this PHI has no value for the predecessor %s", pred)
		}
	}
	if readsAny && !v.has(mir.TracksLiveness) {
		return v.f.Errorf(in.Pos, "a PHI needs liveness to be tracked").WithFix("add tracksRegLiveness: true to the header")
	}
	return nil
}
