package fold

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Unfold gives each operand in memory a load or store of its own, and a new register.
func Unfold(f *mir.Function, explain func(mir.Pos, string)) error {
	hooks := machines.Hooks(f.Target)
	if hooks.Forms == nil {
		return f.Unsupportedf(mir.NoPos, "unfold-mem does not handle the target %s", f.Target.Triple())
	}
	for in := range f.Instrs() {
		if _, plain := hooks.Forms.PlainAccess(in); plain || !in.Op.Has(targets.MayLoad|targets.MayStore) {
			continue
		}
		if d := opforms.Open(hooks, in); d != nil && slices.ContainsFunc(d.Values, isInMemory) {
			if err := unfold(hooks.Forms, in, d); err != nil && explain != nil {
				explain(in.Pos, fmt.Sprintf("%s is not unfolded: %v", in.Op.Name, err))
			}
		}
	}
	return nil
}

func isInMemory(v opforms.Value) bool { return v.Kind == backend.Memory }

func unfold(forms backend.Forms, in *mir.Instr, d *opforms.Draft) error {
	f, old := in.Block().Function(), slices.Clone(d.Values)
	if err := checkUnfoldable(forms, in, d); err != nil {
		return err
	}
	for i := range d.Values {
		if isInMemory(d.Values[i]) {
			d.Values[i].Kind = backend.Register
		}
	}
	form := d.Find()
	if form == nil {
		return errors.New("it has no form with registers alone")
	}
	registers := len(f.VRegs)
	var loads, stores []*mir.Instr
	for i, v := range old {
		if !isInMemory(v) {
			continue
		}
		class := form.Places[i].Class
		reg := mir.Use(f.NewVReg(class))
		d.Values[i].Operands = []mir.Operand{reg}
		reg.Set(mir.Define, i >= form.Results)
		move := forms.Transfer(reg, class, withoutKills(v.Operands), max(d.Form.Places[i].Align, effects.Access{Mem: v.Mem}.Align()))
		if move == nil || !movesExactly(forms, move, d.Form.Places[i].Bytes) {
			f.VRegs = f.VRegs[:registers]
			return fmt.Errorf("nothing moves just %d bytes to a register of class %s", d.Form.Places[i].Bytes, class.Name)
		}
		if v.Mem != nil {
			move.Mem = []mir.MemOperand{*v.Mem}
		}
		if reg.IsDef() {
			loads = append(loads, move.At(in))
		} else {
			stores = append(stores, move.At(in))
		}
	}
	built, err := d.Build()
	if err != nil {
		f.VRegs = f.VRegs[:registers]
		return err
	}
	d.Apply(built)
	if stores != nil { // they read the address after in
		in.Operands = withoutKills(in.Operands)
	}
	in.InsertBefore(loads...)
	in.InsertAfter(stores...)
	for _, move := range append(loads, stores...) {
		opforms.Constrain(move)
	}
	if len(f.VRegs) > 0 {
		f.Properties &^= mir.NoVRegs
	}
	return nil
}

func movesExactly(forms backend.Forms, move *mir.Instr, bytes int) bool {
	plain, ok := forms.PlainAccess(move)
	return ok && plain.Bytes == bytes
}

func checkUnfoldable(forms backend.Forms, in *mir.Instr, d *opforms.Draft) error {
	if in.Op.Has(targets.Return) || effects.InBundle(in) || in.Op.Has(targets.Terminator) && in != in.Block().FirstTerminator() {
		return errors.New("no load can stand before it")
	}
	for i, v := range d.Values {
		switch place := d.Form.Places[i]; {
		case !isInMemory(v):
		case place.Narrower:
			return errors.New("a load or store of the whole register would be wider")
		case v.Mem != nil && v.Mem.Ordering != mir.NotAtomic:
			return errors.New("it is atomic")
		case v.Mem != nil && v.Mem.Type.IsValid() && v.Mem.Type.Bytes() < place.Bytes:
			return fmt.Errorf("its memory operand has %d bytes, and a register %d", v.Mem.Type.Bytes(), place.Bytes)
		case forms.IsPinned(v.Operands):
			return errors.New("the linker needs this very instruction")
		case i < d.Form.Results && slices.ContainsFunc(in.Operands, func(o mir.Operand) bool {
			return o.IsDef() && mentions(in.Block().Function(), v.Operands, o.Reg)
		}):
			return errors.New("it changes a register of its own address")
		}
	}
	return nil
}
