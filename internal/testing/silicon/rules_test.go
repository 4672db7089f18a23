package silicon

import (
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A rule says which operands some opcodes take, where LLVM's tables do not. It is a
// line of a .operands file: a regular expression, and then any of
//
//	0..7,16,32..64/8   the values of the next immediate; the first rule with one for each counts
//	#2=-4..4 $rcx=0..8 the values of an explicit or an implicit register
//	#1=pointer         a register that points at the memory
//	#1=scratch         a result that holds nothing
//	reserves=LR_W      the load that must come before it
//	#3=$xzr            a register that half of the probes have there
//	virtual            llc expands it before it allocates registers
//	float              it reads floats, though LLVM does not say that it may raise exceptions
//	nan=32             it computes floats of so many bits, so any NaN stands for any other
//	x87                it works on the x87's stack
//	roams, aligned     it reaches memory away from its address; that is never misaligned
//	index=32           the index of its address is a vector, with lanes of so many bits
//	traps              it always stops the program
type rule struct {
	pattern    *regexp.Regexp
	immediates []values
	settings   map[string]string
	words      []string
}

// lines returns those of a file that are not comments.
func lines(t *testing.T, path string) (kept []string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			kept = append(kept, line)
		}
	}
	return kept
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")$") }

func (m *machine) readRules(t *testing.T, path string) (rules []rule) {
	bits := m.target.PointerBits()
	xlen := strings.NewReplacer("XLEN-16", strconv.Itoa(bits-16), "XLEN-1", strconv.Itoa(bits-1))
	for _, line := range lines(t, path) {
		fields := strings.Fields(xlen.Replace(line))
		r := rule{pattern: whole(fields[0]), settings: map[string]string{}}
		for _, field := range fields[1:] {
			if key, value, ok := strings.Cut(field, "="); ok {
				r.settings[key] = value
			} else if slices.Contains([]string{"virtual", "float", "nan", "traps", "x87", "chosen", "roams", "aligned"}, field) {
				r.words = append(r.words, field)
			} else {
				v, err := parseValues(field)
				require.NoError(t, err, "%s: %s", path, line)
				r.immediates = append(r.immediates, v)
			}
		}
		rules = append(rules, r)
	}
	return rules
}

// ruleFor merges the rules for an opcode with so many immediates.
func (m *machine) ruleFor(name string, immediates int) rule {
	merged := rule{settings: map[string]string{}}
	for _, r := range m.rules {
		if !r.pattern.MatchString(name) {
			continue
		}
		if merged.immediates == nil && len(r.immediates) == immediates {
			merged.immediates = r.immediates
		}
		for key, value := range r.settings {
			if merged.settings[key] == "" {
				merged.settings[key] = value
			}
		}
		merged.words = append(merged.words, r.words...)
	}
	return merged
}

func (r rule) says(word string) bool { return slices.Contains(r.words, word) }

func (r rule) namesRegister() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.settings)), func(value string) bool { return value[0] == '$' })
}

// values is a set of numbers.
type values []span

// A span is first, and so many steps after it.
type span struct {
	first, step int64
	steps       uint64
}

func (s span) at(i uint64) int64 { return s.first + int64(i)*s.step }

func parseValues(text string) (set values, err error) {
	number := func(text string) int64 {
		n, failed := strconv.ParseInt(text, 0, 64)
		if failed != nil {
			err = failed
		}
		return n
	}
	for part := range strings.SplitSeq(text, ",") {
		s := span{step: 1}
		part, step, stepped := strings.Cut(part, "/")
		if stepped {
			s.step = max(number(step), 1)
		}
		first, last, ranged := strings.Cut(part, "..")
		if s.first = number(first); ranged {
			s.steps = uint64(number(last)-s.first) / uint64(s.step)
		}
		set = append(set, s)
	}
	return set, err
}

func (v values) draw(random *rand.Rand) int64 {
	s := v[random.IntN(len(v))]
	return s.at(random.Uint64N(s.steps + 1))
}

// sample returns all the values if there are at most n, and else n of them, the ends of the spans first.
func (v values) sample(random *rand.Rand, n int) (picked []int64) {
	seen := map[int64]bool{}
	add := func(x int64) {
		if !seen[x] && len(picked) < n {
			seen[x] = true
			picked = append(picked, x)
		}
	}
	for _, s := range v {
		add(s.first)
		add(s.at(s.steps))
	}
	for range 4 * n {
		add(v.draw(random))
	}
	for _, s := range v {
		for i := range min(s.steps, uint64(n)) {
			add(s.at(i))
		}
	}
	random.Shuffle(len(picked), func(i, j int) { picked[i], picked[j] = picked[j], picked[i] })
	return picked
}
