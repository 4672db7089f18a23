package prove

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// On any one input, the terms of a function say what the interpreter does.
func TestExecutionAgreesWithTheInterpreter(t *testing.T) {
	modules := []*mir.Module{parse(t, "aarch64"), parse(t, "x86_64")}
	require.NoError(t, filepath.WalkDir("../../../testdata/mir", func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); filepath.Ext(path) == ".mir" {
			if m, err := mirparse.Parse(path, text, mirparse.Options{}); err == nil {
				modules = append(modules, m)
			}
		}
		return err
	}))
	compared := 0
	for _, m := range modules {
		for _, f := range m.Functions {
			compared += compareRuns(t, f)
		}
	}
	t.Log(compared, " runs")
	require.Greater(t, compared, 500)
}

// compareRuns returns how many it has compared.
func compareRuns(t *testing.T, f *mir.Function) (compared int) {
	alone := *f.Module
	alone.Functions = []*mir.Function{f}
	program, err := interp.Load(&alone, interp.Options{Alone: true})
	if err != nil || f.Entry() == nil || f.IsOutlined {
		return 0
	}
	side := loaded{Side{program.Code, program.Code.Lower(f)}, program}
	p, err := New(side.Side, side.Side)
	if err != nil || len(side.Function.Opaques) > 0 || len(p.before.exposed) > 0 {
		return 0
	}
	roots := slices.Concat(slices.Collect(maps.Keys(p.registers)), slices.Collect(maps.Keys(p.epochs)))
	inputs := bitvec.Cone(roots...)
	for seed := range uint64(4) {
		r := &replay{Problem: p, t: t, name: f.Module.Source.Name + ": " + f.Name, seed: seed}
		if r.value(p.runnable()) == 0 || r.value(p.anyOf(p.before.abandoned)) == 1 {
			continue
		}
		in := p.inputsOf(inputs, bitvec.Evaluate(inputs, r.unknown))
		in.Listing = true
		if result, _ := side.run(in); r.check(result) {
			compared++
		}
	}
	return compared
}

// A replay gives the terms of Before their values on one input.
type replay struct {
	*Problem
	t       *testing.T
	name    string
	seed    uint64
	guessed bool // a value has needed an unknown function that is no input
}

func (r *replay) unknown(u term, values bitvec.Values) uint64 {
	if _, ok := r.registers[u]; ok {
		return interp.Draw(rand.NewPCG(r.seed, u.N).Uint64())
	} else if epoch, ok := r.epochs[u]; ok {
		return rand.NewPCG(r.seed+epoch<<32, values[u.Args[0]]).Uint64()
	}
	r.guessed = r.guessed || !slices.Contains(r.interferences, u) && u != r.before.returnAddress().bits
	return 0
}

func (r *replay) value(t term) uint64 { return bitvec.Evaluate(bitvec.Cone(t), r.unknown)[t] }

// check reports whether the run could be compared.
func (r *replay) check(result interp.Result) bool {
	var events []*event
	for _, candidates := range r.before.events {
		for _, v := range candidates {
			if r.value(v.guard) == 1 {
				events = append(events, v)
			}
		}
	}
	isDefined, calls := r.value(r.defined) == 1, 0
	for in, count := range result.Counts {
		if in.Op.Has(targets.Call) {
			calls += int(count)
		}
	}
	for _, o := range result.Observed {
		calls -= int(micro.Truth(o.Kind == interp.CallKind))
	}
	// The interpreter runs library routines, and knows of more undefined behaviour.
	if r.guessed || calls != 0 || result.End > interp.Trapped {
		return false
	}
	require.True(r.t, isDefined, "%s, seed %d", r.name, r.seed)
	require.Len(r.t, events, len(result.Observed), "%s, seed %d", r.name, r.seed)
	if len(result.Unrestored) > 0 {
		isUnrestored := func(k keeping) bool { return r.value(k.unrestored) == 1 }
		require.True(r.t, slices.ContainsFunc(events[len(events)-1].keepings, isUnrestored), "%s, seed %d", r.name, r.seed)
	}
	for i, o := range result.Observed {
		for _, v := range events[i].values {
			if want, ok := o.Value(v.key); ok && want.Raw == nil && (v.key != "stack" || r.before.Code.Word == 64) {
				for k, limb := range v.limbs {
					r.same(want.Limbs[k], limb, v.key)
				}
			}
		}
		for _, change := range o.Memory {
			if !r.before.isStack(change.Address) {
				r.same(change.Now, r.load(events[i].outside, span{r.before.address(change.Address), 1}), "memory")
			}
		}
	}
	return true
}

func (r *replay) same(want micro.Cell, c cell, what string) {
	r.guessed = false
	got := micro.Cell{Bits: r.value(c.bits), Undefined: r.value(r.settled(c).undefined)}
	if want = want.Cut(c.width()); !r.guessed && (got.Least() != want.Least() || got.Undefined != want.Undefined) {
		r.t.Errorf("%s, seed %d: %s is %x, not %x", r.name, r.seed, what, got, want)
	}
}
