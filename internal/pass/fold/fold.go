// Package fold moves accesses to memory into the instructions that use or make their
// values, and out again.
//
//	%1 = LOAD (%p)
//	%2 = ADD %0, %1      <=>   %2 = ADD %0, (%p)
//	%3 = LOAD (%q)
//	%4 = SUB %3, %2      <=>   SUB (%q), %2
//	STORE (%q), %4
//
// It works on SSA form, and after allocation on spill slots.
package fold

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/defuse"
	"github.com/mirrun/mirrun/internal/analysis/effects"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/machine/opforms"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Options says how far to fold.
type Options struct {
	AllUsers bool                  // a load with several users goes into each of them
	Explain  func(mir.Pos, string) // is told why a candidate stays; may be nil
}

type folder struct {
	Options
	f      *mir.Function
	hooks  backend.Hooks
	memory effects.Memory
	flow   flow
}

// errNoCandidate is a refusal that needs no explaining.
var errNoCandidate = errors.New("no candidate")

// Fold folds the loads and stores of f.
func Fold(f *mir.Function, opts Options) error {
	fo := &folder{Options: opts, f: f, hooks: machines.Hooks(f.Target), memory: effects.MemoryOf(f)}
	switch {
	case fo.hooks.Forms == nil:
		return f.Unsupportedf(mir.NoPos, "fold-mem does not handle the target %s", f.Target.Triple())
	case f.Properties.Has(mir.NoVRegs):
		fo.flow = physicalFlow{f}
	case f.Properties.Has(mir.IsSSA):
		fo.flow = &ssaFlow{f, defuse.ListsOf(f), make([]bool, len(f.VRegs))}
	default:
		return f.Errorf(mir.NoPos, "fold-mem needs SSA form or allocated registers, and '%s' has neither", f.Name).
			WithFix("run it before phi-node-elimination, or after register allocation")
	}
	fo.AllUsers = fo.AllUsers || fo.hooks.Forms.MemoryIsCheap()
	// Stores come first, for a load that went into its user cannot become an update.
	fo.each(true, "store", fo.foldStore)
	fo.each(false, "load", fo.foldLoad)
	fo.flow.finish()
	return nil
}

// A transfer is a plain load or store.
type transfer struct {
	effects.Access
	in    *mir.Instr
	value *mir.Operand
}

func (fo *folder) transfer(in *mir.Instr, isStore bool) (transfer, bool) {
	plain, ok := fo.hooks.Forms.PlainAccess(in)
	if !ok || plain.IsStore != isStore || len(in.Operands) > len(in.Op.Operands) || effects.InBundle(in) || in.Extra != nil && in.Extra.PreLabel+in.Extra.PostLabel != "" {
		return transfer{}, false
	}
	// An instruction reaches one address space, and its other operands may be in another.
	if m := described.Of(fo.f.Target); m != nil && len(in.Mem) > 0 && m.SpaceOf(fo.f, &in.Mem[0]) != 0 {
		return transfer{}, false
	}
	t := transfer{effects.Plain(fo.hooks.Forms, in, plain), in, &in.Operands[plain.Value]}
	return t, fo.flow.tracks(t)
}

func (fo *folder) each(isStore bool, what string, fold func(transfer) error) {
	for in := range fo.f.Instrs() {
		if t, ok := fo.transfer(in, isStore); ok {
			if err := fold(t); err != nil && err != errNoCandidate && fo.Explain != nil {
				fo.Explain(in.Pos, fmt.Sprintf("this %s is not folded: %v", what, err))
			}
		}
	}
}

func (t transfer) operand() opforms.Value {
	return opforms.Value{Kind: backend.Memory, Operands: withoutKills(t.Address), Mem: t.Mem}
}

func withoutKills(operands []mir.Operand) []mir.Operand {
	operands = slices.Clone(operands)
	for i := range operands {
		operands[i].Flags &^= mir.Killed
	}
	return operands
}

// check returns why no instruction may take over t's access.
func (fo *folder) check(t transfer) error {
	switch {
	case t.IsAtomic():
		return errors.New("it is atomic")
	case t.value.Sub != 0:
		return errors.New("it moves only a part of its register")
	case fo.hooks.Forms.IsPinned(t.Address):
		return errors.New("the linker needs this very instruction")
	}
	return nil
}

// suits returns why place cannot do the access of t.
func suits(form *backend.Form, place backend.Place, t transfer) error {
	exact := place.Bytes == t.Bytes && !place.Narrower
	switch {
	case form.NoFold:
		return fmt.Errorf("%s does not do quite the same", form.Op.Name)
	case place.Bytes > t.Bytes:
		return fmt.Errorf("%s would access %d bytes instead of %d", form.Op.Name, place.Bytes, t.Bytes)
	case !exact && (t.IsStore || t.IsOrdered()):
		return fmt.Errorf("%s may access fewer than its %d bytes", form.Op.Name, t.Bytes)
	case place.Align > t.Align():
		return fmt.Errorf("%s needs an alignment of %d, and only %d is known", form.Op.Name, place.Align, t.Align())
	}
	return nil
}

func (fo *folder) open(in *mir.Instr) (*opforms.Draft, error) {
	if d := opforms.Open(fo.hooks, in); d != nil && !in.Op.Has(targets.Return) && !effects.InBundle(in) {
		return d, nil
	}
	return nil, fmt.Errorf("%s has no form with an operand in memory", fo.describe(in))
}

// describe names an instruction for a remark.
func (fo *folder) describe(in *mir.Instr) string {
	if fo.Explain == nil || in.Pos == mir.NoPos {
		return in.Op.Name
	}
	return fmt.Sprintf("%s on line %d", in.Op.Name, fo.f.Module.Source.Position(in.Pos).Line)
}
