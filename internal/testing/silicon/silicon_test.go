package silicon

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/targets"
)

var (
	only    = flag.String("opcodes", ".*", "test only the opcodes that this regular expression matches whole")
	effort  = flag.Int("effort", 1, "multiplies the probes of each opcode, and its runs")
	despite = flag.String("despite", "^$", "also test the opcodes whose excuse has a reason that this regular expression matches")
	cpu     = flag.String("qemu-cpu", "", "the processor of a newer QEMU, if that comes first in PATH")
	seed    = flag.Uint64("seed", 1, "the seed of immediates and states")
)

// A subject is an opcode under test.
type subject struct {
	name    string
	probes  []*probe
	failure error
}

// always reports whether every run on hardware ended with the signal.
func (s *subject) always(signal syscall.Signal) bool {
	return !slices.ContainsFunc(s.probes, func(p *probe) bool {
		return slices.ContainsFunc(p.ends, func(end *state) bool { return end.signal() != signal })
	})
}

// randomFor gives an opcode the same draws whichever others are tested.
func randomFor(name string) *rand.Rand {
	h := fnv.New64()
	h.Write([]byte(name))
	return rand.New(rand.NewPCG(*seed, h.Sum64()))
}

func (m *machine) newSubject(name string, probes []*probe, random *rand.Rand) *subject {
	for i, p := range probes {
		p.name = fmt.Sprintf("probe%d_%s", i, name)
		p.starts = make([]state, max(m.runs**effort/len(probes), m.runs/8))
		for i := range p.starts {
			p.deal(m, random, &p.starts[i])
		}
	}
	return &subject{name: name, probes: probes}
}

// opcodes returns those that are for m to test. The generic machine has what every target
// has, and what AArch64 adds to generic code.
func (m *machine) opcodes(t *testing.T) (names []string) {
	generic, err := targets.New(targets.Spec{Triple: genericMachine().triple()})
	require.NoError(t, err)
	takes, leaves := whole(cmp.Or(m.takes, ".*")), whole(m.leaves)
	for id := range targets.OpcodeID(m.target.NumOpcodes()) {
		name := m.target.OpcodeName(id)
		shared := generic.Opcode(name)
		isGeneric := shared != nil && (shared.ID < generic.Opcode("G_ADD").ID || strings.HasPrefix(name, gop.Prefix))
		if isGeneric == (m.files == "generic") && takes.MatchString(name) && !leaves.MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

// withMeaning returns the opcodes and intrinsics that are for m to test, and have a meaning.
func (m *machine) withMeaning(t *testing.T) []string {
	set, err := isa.For(m.target, nil)
	require.NoError(t, err)
	intrinsics := slices.DeleteFunc(set.Intrinsics(), func(name string) bool {
		return m.files != "generic" && (m.files == "aarch64" || m.takes != "" || !strings.HasPrefix(name, "llvm."+m.files))
	})
	return append(slices.DeleteFunc(m.opcodes(t), func(name string) bool { return set.Of(name) == nil }), intrinsics...)
}

// An excuse is a line of an .untested file. If it starts with "ARCHITECTURE: ", it is for that one only.
type excuse struct {
	pattern      *regexp.Regexp
	line, reason string
}

func (m *machine) excuses(t *testing.T) (excuses []excuse) {
	for _, line := range lines(t, "testdata/"+m.files+".untested") {
		if name, rest, ok := strings.Cut(line, ": "); ok && !strings.Contains(name, " ") {
			if line = rest; name != m.arch {
				continue
			}
		}
		pattern, reason, _ := strings.Cut(line, " ")
		require.NotEmpty(t, reason, "%s has no reason", pattern)
		excuses = append(excuses, excuse{whole(pattern), line, strings.TrimSpace(reason)})
	}
	return excuses
}

func excuseOf(excuses []excuse, name string) int {
	return slices.IndexFunc(excuses, func(e excuse) bool { return e.pattern.MatchString(name) })
}

// testable leaves out the opcodes that have an excuse.
func (m *machine) testable(t *testing.T, names []string) []string {
	excuses := slices.DeleteFunc(m.excuses(t), func(e excuse) bool { return regexp.MustCompile(*despite).MatchString(e.reason) })
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return excuseOf(excuses, name) >= 0 })
}

func TestMeanings(t *testing.T) {
	t.Parallel()
	for _, m := range machines() {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			m.open(t)
			newBench(t, m, "-global-isel=0", "-start-before=finalize-isel").test(t, func(name string, random *rand.Rand) ([]*probe, error) {
				return m.probes(m.target.Opcode(name), random)
			})
		})
	}
}

// batch is how many opcodes go to one run of llc. It bounds the memory that states take.
const batch = 400

func (b *bench) test(t *testing.T, probesOf func(string, *rand.Rand) ([]*probe, error)) {
	wanted, dir, failed := whole(*only), t.TempDir(), []string{}
	names := slices.DeleteFunc(b.testable(t, b.withMeaning(t)), func(name string) bool { return !wanted.MatchString(name) })
	fail := func(name string, err error) {
		failed = append(failed, name)
		t.Errorf("%s: %v", name, err)
	}
	for some := range slices.Chunk(names, batch) {
		var subjects []*subject
		for _, name := range some {
			random := randomFor(name)
			if probes, err := probesOf(name, random); err != nil {
				fail(name, err)
			} else {
				subjects = append(subjects, b.newSubject(name, probes, random))
			}
		}
		program, err := b.load(subjects)
		require.NoError(t, err)
		b.run(dir, subjects)
		for _, s := range subjects {
			if s.failure == nil {
				s.failure = b.judge(program, s)
			}
			if errors.Is(s.failure, errIllegal) {
				s.failure = fmt.Errorf("%w; if the emulator lacks it, list it in testdata/%s.untested", s.failure, b.files)
			}
			if s.failure != nil {
				fail(s.name, s.failure)
			}
		}
	}
	t.Logf("%d of %d opcodes agree with hardware", len(names)-len(failed), len(names))
	if len(failed) > 0 {
		t.Logf("these do not: %s", strings.Join(failed, " "))
	}
}

func TestEveryExcuseIsNeeded(t *testing.T) {
	t.Parallel()
	needed := map[string]bool{}
	for _, m := range append(machines(), genericMachine()) {
		m.open(t)
		excuses := m.excuses(t)
		for _, e := range excuses {
			if _, seen := needed[e.line]; !seen {
				needed[e.line] = false
			}
		}
		for _, name := range m.withMeaning(t) {
			if i := excuseOf(excuses, name); i >= 0 {
				needed[excuses[i].line] = true
			}
		}
	}
	for line, isNeeded := range needed {
		assert.True(t, isNeeded, "no opcode with a meaning needs the line %s", line)
	}
}
