package passes_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/check/alloccheck"
	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/testing/mirgen"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

func describedMachines() []targets.Spec {
	return []targets.Spec{
		{Triple: "cpu74"},
		{Triple: "tce"},
		{Triple: "tcele"},
		{Triple: "tcele", Features: "-ld8,-ld16,-long-imm"},
		{Triple: "tce", Features: "+shifts,+mul,+div"},
		{Triple: "mem3"},
		{Triple: "toy", File: "../testdata/machines/toy.yaml", Features: "+mul"}, // short offsets, and no scratch register
	}
}

// forEachMachine tests each described machine with each of the allocators.
func forEachMachine(t *testing.T, test func(*testing.T, targets.Spec, allocator)) {
	t.Parallel()
	for _, spec := range describedMachines() {
		for _, a := range allocators() {
			t.Run(fmt.Sprint(spec.Triple, spec.Features, "/", a.name), func(t *testing.T) {
				t.Parallel()
				test(t, spec, a)
			})
		}
	}
}

// evenly draws one of choices. rapid favors small numbers, and so the start of a list.
func evenly[T any](t *rapid.T, label string, choices []T) T {
	return choices[rapid.IntRange(0, 1<<16).Draw(t, label)%len(choices)]
}

func targetOf(t *testing.T, spec targets.Spec) *targets.Target {
	target, err := targets.New(spec)
	require.NoError(t, err)
	return target
}

// An outcome is all that a caller can see of a run.
type outcome struct {
	value int64
	data  string
}

// A subject is a generated program on its way through the passes.
type subject struct {
	t    require.TestingT
	spec targets.Spec
	text string
	m    *mir.Module
	call interp.Call
	want outcome
}

func newSubject(t require.TestingT, spec targets.Spec, text string) *subject {
	s := &subject{t: t, spec: spec, text: text, call: interp.Call{Function: "f"}}
	for i := range int64(mirgen.RunnableArguments) {
		s.call.Arguments = append(s.call.Arguments, interp.Argument{Int: 1237*i*i - 4001})
	}
	s.m = s.parse()
	s.through(0)
	var err error
	s.want, err = s.run()
	require.NoError(t, err, text)
	return s
}

func (s *subject) parse() *mir.Module {
	m, err := mirparse.Parse("generated.mir", []byte(s.text), mirparse.Options{Target: s.spec})
	require.NoError(s.t, err, s.text)
	return m
}

func (s *subject) run() (outcome, error) {
	program, err := interp.Load(s.m, interp.Options{})
	if err != nil {
		return outcome{}, err
	}
	result, err := program.Run(s.call)
	if err != nil {
		return outcome{}, err
	}
	data, ok := result.Global("data")
	require.True(s.t, ok)
	return outcome{result.Value, string(data)}, nil
}

// String is for the message of a failure.
func (s *subject) String() string {
	text := s.text
	for _, f := range s.m.Functions {
		text += mirprint.Function(f, mirprint.Simplified)
	}
	return text
}

// through runs the passes, and requires the same outcome after each. With none, it verifies.
func (s *subject) through(optLevel int, names ...string) {
	pipeline := passes.Pipeline{Settings: passes.Settings{OptLevel: optLevel, NoWarnings: true}}
	if names == nil {
		_, err := pipeline.Run(s.m)
		require.NoError(s.t, err, "%s", s)
	}
	for _, name := range names {
		pass, ok := passes.Lookup(name)
		require.True(s.t, ok, name)
		pipeline.Passes = []passes.Pass{pass}
		_, err := pipeline.Run(s.m)
		require.NoError(s.t, err, "%s", s)
		got, err := s.run()
		require.NoError(s.t, err, "after %s\n%s", name, s)
		require.Equal(s.t, s.want, got, "after %s\n%s", name, s)
	}
}

func (s *subject) allocationFaults() (faults mir.Diagnostics) {
	for i, before := range s.parse().Functions {
		faults = append(faults, alloccheck.Check(before, s.m.Functions[i])...)
	}
	return faults
}

func (s *subject) isBroken() bool {
	got, err := s.run()
	return err != nil || got != s.want
}

func TestDescribedMachinesKeepMeaning(t *testing.T) {
	t.Parallel()
	programs := map[targets.Spec]*rapid.Generator[string]{}
	for _, spec := range describedMachines() {
		programs[spec] = mirgen.Runnable(targetOf(t, spec))
	}
	for _, a := range allocators() {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			harness.Property(t, func(t *rapid.T) {
				spec := evenly(t, "machine", describedMachines())
				t.Log(spec.Triple, spec.Features)
				s := newSubject(t, spec, programs[spec].Draw(t, "program"))
				s.through(a.optLevel, a.passes...)
				require.NoError(t, s.allocationFaults().Err(), "%s", s)
				s.through(rapid.IntRange(0, 2).Draw(t, "level"), "prologepilog", "postrapseudos")
			})
		})
	}
}

// sabotage requires that of ten allocated programs, three are caught once they are damaged.
// Not all need be: the damage may be to code that does not run.
func sabotage(t *testing.T, isCaught func(*subject) bool) {
	forEachMachine(t, func(t *testing.T, spec targets.Spec, a allocator) {
		programs, caught := mirgen.Runnable(targetOf(t, spec)), 0
		for seed := 0; seed < 10 && caught < 3; seed++ {
			s := newSubject(t, spec, programs.Example(seed))
			if s.through(a.optLevel, a.passes...); isCaught(s) {
				caught++
			}
		}
		require.Equal(t, 3, caught)
	})
}

// firstSpill returns the first store to a spill slot in f, and its frame index.
func (s *subject) firstSpill() (*mir.Instr, int) {
	for in := range s.m.Function("f").Instrs() {
		i := slices.IndexFunc(in.Operands, func(o mir.Operand) bool { return o.StackObject() != nil && o.StackObject().Kind == mir.SpillSlot })
		if access, ok := machines.Hooks(s.m.Target).Moves.SlotAccess(in); ok && access.IsStore && i >= 0 {
			return in, i
		}
	}
	return nil, 0
}

func TestDroppedSpillIsCaught(t *testing.T) {
	sabotage(t, func(s *subject) bool {
		spill, _ := s.firstSpill()
		if spill == nil {
			return false
		}
		spill.Erase()
		return s.isBroken() && s.allocationFaults().Err() != nil
	})
}

func TestShiftedFrameOffsetIsCaught(t *testing.T) {
	sabotage(t, func(s *subject) bool {
		spill, index := s.firstSpill()
		if spill == nil {
			return false
		}
		spill.Operands[index+1].Imm += int64(s.m.Target.PointerBits() / 8)
		lower, _ := passes.Lookup("prologepilog")
		_, err := passes.Pipeline{Passes: []passes.Pass{lower}, Settings: passes.Settings{NoVerify: true}}.Run(s.m)
		require.NoError(s.t, err)
		return s.isBroken()
	})
}

func TestFoldingKeepsMeaning(t *testing.T) {
	t.Parallel()
	spec := targets.Spec{Triple: "mem3"}
	programs := rapid.OneOf(mirgen.Aliasing(targetOf(t, spec)), mirgen.Runnable(targetOf(t, spec)))
	type route struct {
		name           string
		before, passes []string
	}
	routes := []route{
		{"fold", nil, []string{"fold-mem"}},
		{"unfold", nil, []string{"unfold-mem"}},
		{"fold then unfold", nil, []string{"fold-mem", "unfold-mem"}},
		{"unfold then fold", nil, []string{"unfold-mem", "fold-mem"}},
	}
	for _, a := range allocators() {
		routes = append(routes, route{"fold after " + a.name, a.passes, []string{"fold-mem"}})
	}
	steps, effective := map[string]int{}, map[string]int{}
	harness.Property(t, func(t *rapid.T) {
		r := evenly(t, "route", routes)
		t.Log(r.name)
		s := newSubject(t, spec, programs.Draw(t, "program"))
		s.through(2, r.before...)
		for _, name := range r.passes {
			before := s.length()
			s.through(2, name)
			if steps[name]++; name == "fold-mem" && s.length() < before || name == "unfold-mem" && s.length() > before {
				effective[name]++
			}
		}
	})
	for name, n := range steps {
		require.Greater(t, effective[name], n/2, "%s should change most programs", name)
	}
}

func (s *subject) length() (instructions int) {
	for _, f := range s.m.Functions {
		for range f.Instrs() {
			instructions++
		}
	}
	return instructions
}
