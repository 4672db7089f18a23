package fold

// Folding moves an access, or the instruction that makes a value. This file says
// what they may move past.

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// reach is the most instructions that anything is moved past, which keeps the pass linear.
const reach = 256

// between calls check on each instruction that may run after from and before to, which
// from dominates, until one fails.
func between(from, to *mir.Instr, check func(*mir.Instr) error) error {
	var seen []*mir.Block
	steps := 0
	var walk func(b *mir.Block, last *mir.Instr) error
	walk = func(b *mir.Block, last *mir.Instr) error {
		for in := last; in != nil; in = in.Prev() {
			if in == from {
				return nil
			} else if in.IsDebug() {
				continue
			} else if steps++; steps > reach {
				return fmt.Errorf("it would move past more than %d instructions", reach)
			} else if err := check(in); err != nil {
				return err
			}
		}
		for _, pred := range b.Preds() {
			if steps++; steps > reach {
				return fmt.Errorf("it would move past more than %d instructions", reach)
			} else if !slices.Contains(seen, pred) {
				seen = append(seen, pred)
				if err := walk(pred, pred.Last()); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return walk(to.Block(), to.Prev())
}

func (fo *folder) canMoveDown(load transfer, to *mir.Instr) error {
	if to.Block() != load.in.Block() && slices.ContainsFunc(load.Address, func(o mir.Operand) bool {
		return o.Reg.IsPhysical() && !fo.f.Target.Reserved(o.Reg)
	}) {
		return fmt.Errorf("its address has a physical register, and %s is in another block", fo.describe(to))
	}
	return between(load.in, to, func(in *mir.Instr) error { return fo.canCross(load.Access, in) })
}

func (fo *folder) canMoveUp(store transfer, to *mir.Instr) error {
	if err := fo.checkRegisters(store.Address, to); err != nil {
		return err
	}
	return between(to, store.in, func(in *mir.Instr) error { return fo.canCross(store.Access, in) })
}

// canSink returns why producer cannot move down to just before to.
func (fo *folder) canSink(producer, to *mir.Instr) error {
	accesses, known := fo.memory.Accesses(producer)
	if !known || producer.Has(targets.SideEffects|targets.Call) {
		return fmt.Errorf("%s cannot move", fo.describe(producer))
	}
	return between(producer, to, func(in *mir.Instr) error {
		if err := fo.canCross(effects.Access{Address: producer.Operands[1:]}, in); err != nil {
			return err
		}
		for _, o := range producer.Operands[1:] {
			if o.IsDef() && mentions(fo.f, in.Operands, o.Reg) {
				return fmt.Errorf("%s uses %s", fo.describe(in), fo.f.RegName(o.Reg))
			}
		}
		if effects.RaisesAcross(producer, in) {
			return fmt.Errorf("%s may raise an exception", fo.describe(producer))
		}
		for _, a := range accesses {
			if err := fo.canCross(a, in); err != nil {
				return err
			}
		}
		return nil
	})
}

// canCross returns why a cannot change places with in. With no bytes, a stands for
// its registers alone.
func (fo *folder) canCross(a effects.Access, in *mir.Instr) error {
	if err := fo.explain(effects.Barrier(in), in); err != nil {
		return err
	}
	if err := fo.checkRegisters(a.Address, in); err != nil || a.Bytes == 0 {
		return err
	}
	return fo.explain(fo.memory.Conflict(a, in), in)
}

func (fo *folder) explain(h effects.Hazard, in *mir.Instr) error {
	if h == "" {
		return nil
	}
	return fmt.Errorf(string(h), fo.describe(in))
}

func (fo *folder) checkRegisters(needed []mir.Operand, in *mir.Instr) error {
	for _, o := range in.Operands {
		if o.IsDef() && mentions(fo.f, needed, o.Reg) {
			return fmt.Errorf("%s writes %s, which it needs", fo.describe(in), fo.f.RegName(o.Reg))
		}
	}
	return nil
}
