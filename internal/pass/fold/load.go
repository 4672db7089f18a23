package fold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
)

// foldLoad puts a load into each of its users, or into none.
func (fo *folder) foldLoad(load transfer) error {
	users, err := fo.flow.users(load.in, load.value.Reg)
	if err != nil {
		return err
	} else if len(users) == 0 {
		return errNoCandidate
	}
	if err := cmp.Or(fo.check(load), fo.checkUsers(load, users)); err != nil {
		return err
	}
	drafts, built := make([]*opforms.Draft, len(users)), make([]*mir.Instr, len(users))
	for i, user := range users {
		if drafts[i], built[i], err = fo.withLoad(user, load); err != nil {
			return err
		}
		if err := fo.canMoveDown(load, user); err != nil {
			return err
		}
	}
	for i, user := range users {
		drafts[i].Apply(built[i])
		fo.flow.moved(load.in, user)
	}
	fo.flow.erase(load.in, load.value.Reg)
	return nil
}

func (fo *folder) checkUsers(load transfer, users []*mir.Instr) error {
	reads := 0
	for _, user := range users {
		for _, o := range user.Operands {
			if o.IsUse() && o.Reg == load.value.Reg {
				reads++
			}
		}
	}
	elsewhere := slices.ContainsFunc(users, func(user *mir.Instr) bool { return user.Block() != load.in.Block() })
	switch {
	case reads <= 1 && !elsewhere:
		return nil
	case load.Mem == nil:
		return errors.New("with no memory operand it may be volatile, and must happen just once")
	case load.IsOrdered():
		return errors.New("it is volatile, and must happen just once")
	case fo.AllUsers:
		return nil
	case elsewhere:
		return errors.New("a user is in another block, which needs -fold-all-users")
	}
	return fmt.Errorf("its value is read %d times, which needs -fold-all-users", reads)
}

// withLoad returns user as it would be if it read memory in place of load's register.
func (fo *folder) withLoad(user *mir.Instr, load transfer) (*opforms.Draft, *mir.Instr, error) {
	d, err := fo.open(user)
	if err != nil {
		return nil, nil, err
	}
	var folded []int
	for i := d.Form.Results; i < len(d.Values); i++ {
		if v := d.Values[i]; v.Kind == backend.Register && v.Operands[0].Reg == load.value.Reg && v.Operands[0].Sub == 0 {
			d.Values[i], folded = load.operand(), append(folded, i)
		}
	}
	if d.Find() == nil && len(folded) == 1 {
		switch i, j := d.Commute(); folded[0] {
		case i:
			folded[0] = j
		case j:
			folded[0] = i
		}
	}
	built, err := d.Build()
	if err != nil {
		return nil, nil, fmt.Errorf("for %s, %v", fo.describe(user), err)
	}
	if folded == nil || slices.ContainsFunc(built.Operands, func(o mir.Operand) bool {
		return o.IsUse() && fo.f.Target.Overlap(o.Reg, load.value.Reg)
	}) {
		return nil, nil, fmt.Errorf("%s needs it, or a part of it, in a register", fo.describe(user))
	}
	for _, i := range folded {
		if err := suits(d.Find(), d.Find().Places[i], load); err != nil {
			return nil, nil, err
		}
	}
	return d, built, fo.checkOrderWithin(user, load)
}

// checkOrderWithin refuses to put an ordered access into an instruction that has another.
func (fo *folder) checkOrderWithin(in *mir.Instr, t transfer) error {
	others, _ := fo.memory.Accesses(in)
	if len(others) > 0 && t.IsOrdered() && slices.ContainsFunc(others, effects.Access.IsOrdered) {
		return fmt.Errorf("%s makes another access that may be volatile, and their order would be lost", fo.describe(in))
	}
	return nil
}
