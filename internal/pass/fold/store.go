package fold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
)

// foldStore has the instruction that makes a stored value write it to memory itself.
// Where that form also reads its address, the load of the old value goes into it too.
func (fo *folder) foldStore(store transfer) error {
	producer := fo.flow.producer(store.in, store.value.Reg)
	if producer == nil {
		return errNoCandidate
	}
	d, err := fo.open(producer)
	if err != nil || d.Form.Results != 1 || d.Values[0].Kind != backend.Register || d.Values[0].Operands[0].Reg != store.value.Reg {
		return errNoCandidate
	}
	if err := cmp.Or(fo.check(store), fo.checkOnlyUser(producer, store.value.Reg, store.in), fo.checkOrderWithin(producer, store)); err != nil {
		return err
	}
	if mentions(fo.f, store.Address, store.value.Reg) {
		return errors.New("its address needs the stored value")
	}
	d.Values[0] = store.operand()
	var load transfer
	if source := opforms.Partner(d.Form, 0); source > 0 && d.Find() == nil {
		if load, err = fo.findOldValue(d, source, producer, store); err != nil {
			return err
		}
		d.Values[source] = load.operand()
	}
	built, err := d.Build()
	if err == nil {
		err = suits(d.Find(), d.Find().Places[0], store)
	}
	if err != nil {
		return err
	}
	return fo.merge(d, built, producer, load, store)
}

// merge puts the one instruction where the producer is, or else where the store is.
func (fo *folder) merge(d *opforms.Draft, built, producer *mir.Instr, load, store transfer) error {
	at, err := producer, fo.canMoveUp(store, producer)
	if err != nil && fo.canSink(producer, store.in) == nil {
		at, err = store.in, nil
	}
	if err == nil && load.in != nil {
		err = fo.canMoveDown(load, at)
	}
	if err != nil {
		return err
	}
	d.Apply(built)
	if load.in != nil {
		fo.flow.moved(load.in, producer)
		fo.flow.erase(load.in, load.value.Reg)
	}
	if fo.flow.moved(store.in, producer); at != producer {
		fo.flow.moved(producer, at)
		producer.Erase()
		at.InsertBefore(producer)
	}
	fo.flow.erase(store.in, store.value.Reg)
	return nil
}

func (fo *folder) checkOnlyUser(def *mir.Instr, r mir.Reg, user *mir.Instr) error {
	users, err := fo.flow.users(def, r)
	if err == nil && (len(users) != 1 || users[0] != user) {
		return fmt.Errorf("%s is needed elsewhere too", fo.f.RegName(r))
	}
	return err
}

// findOldValue returns the load, from the address of store, of the source that the
// producer overwrites. It commutes d if that makes one.
func (fo *folder) findOldValue(d *opforms.Draft, source int, producer *mir.Instr, store transfer) (transfer, error) {
	loadOf := func(v opforms.Value) (transfer, bool) {
		if v.Kind != backend.Register || v.Operands[0].Sub != 0 {
			return transfer{}, false
		}
		if def := fo.flow.producer(producer, v.Operands[0].Reg); def != nil {
			load, ok := fo.transfer(def, false)
			return load, ok && load.value.Reg == v.Operands[0].Reg && load.Bytes == store.Bytes && opforms.SameOperands(load.Address, store.Address)
		}
		return transfer{}, false
	}
	load, ok := loadOf(d.Values[source])
	if !ok {
		d.Commute()
		load, ok = loadOf(d.Values[source])
	}
	if !ok {
		return transfer{}, fmt.Errorf("%s can write memory only where it reads it", fo.describe(producer))
	}
	for i, v := range d.Values {
		if i != source && i != 0 && mentions(fo.f, v.Operands, load.value.Reg) {
			return transfer{}, fmt.Errorf("%s reads the old value twice", fo.describe(producer))
		}
	}
	return load, cmp.Or(fo.check(load), fo.checkOnlyUser(load.in, load.value.Reg, producer))
}

func mentions(f *mir.Function, operands []mir.Operand, r mir.Reg) bool {
	return r != mir.NoReg && slices.ContainsFunc(operands, func(o mir.Operand) bool { return f.Target.Overlap(o.Reg, r) })
}
