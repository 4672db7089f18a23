package passes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/exec/validate"
	"github.com/mirrun/mirrun/internal/testing/mirgen"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// TestRandomFunctionsAreValidated takes each from SSA form to finished code.
func TestRandomFunctionsAreValidated(t *testing.T) {
	const functions = 6 // for each target and allocator
	type source struct {
		spec      targets.Spec
		functions *rapid.Generator[string]
		first     []string
	}
	memoryForms := []string{"dead-mi-elimination", "unfold-mem", "fold-mem"}
	sources := []source{
		{targets.Spec{Triple: mirgen.Triple}, mirgen.Function(), memoryForms},
		{targets.Spec{Triple: mirgen.Triple}, mirgen.Awkward("x86_64"), nil},
		{targets.Spec{Triple: "aarch64-linux-gnu", Features: "+lse"}, mirgen.Awkward("aarch64"), nil},
		{targets.Spec{Triple: "riscv64-linux-gnu", Features: "+d"}, mirgen.Awkward("riscv64"), nil},
		{targets.Spec{Triple: "mem3"}, mirgen.Aliasing(targetOf(t, targets.Spec{Triple: "mem3"})), memoryForms},
	}
	for _, spec := range describedMachines() {
		sources = append(sources, source{spec, mirgen.Runnable(targetOf(t, spec)), nil})
	}
	for _, s := range sources {
		t.Run(s.spec.Triple+s.spec.Features, func(t *testing.T) {
			t.Parallel()
			agreed := 0
			for i, a := range allocators() {
				for n := range functions {
					text := s.functions.Example(i*functions + n)
					code := subject{t: t, spec: s.spec, text: text}
					before, after := code.parse(), code.parse()
					names := slices.Concat(s.first, a.passes, []string{"prologepilog"})
					if !strings.Contains(text, ":rfp") { // only LLVM's stackifier can copy the x87's registers
						names = append(names, "postrapseudos")
					}
					pipeline := passes.Pipeline{Settings: passes.Settings{OptLevel: a.optLevel, NoWarnings: true}}
					for _, name := range names {
						pass, _ := passes.Lookup(name)
						pipeline.Passes = append(pipeline.Passes, pass)
					}
					_, err := pipeline.Run(after)
					require.NoError(t, err, text)
					v := validate.Functions(t.Context(), before, after, []string{"f"}, validate.Options{Brief: true})[0]
					require.NotEqual(t, validate.Differs, v.Kind, "%s%s\n%s\n%s", a.name, v.Summary, v.Details, text)
					agreed += v.Inputs
				}
			}
			require.NotZero(t, agreed, "some function should be decided")
		})
	}
}
