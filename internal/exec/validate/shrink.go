package validate

// From an input that shows a difference to a small one, and the verdict that tells of it.

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// maxAttempts bounds the inputs that are tried on the way to a small one.
const maxAttempts = 2000

type shrinker struct {
	*pair
	best     interp.Inputs
	attempts int
	spent    int64
}

// adopt makes in the best, if it shows a difference too.
func (s *shrinker) adopt(in interp.Inputs) bool {
	if s.attempts++; s.attempts > maxAttempts || s.spent > maxWork {
		return false
	}
	t := s.try(in)
	if s.spent += s.work(t); t.outcome == differed {
		s.best = in
	}
	return t.outcome == differed
}

// shrink starts from zeros for all that the sides do not read, if it can.
func (p *pair) shrink(in interp.Inputs) interp.Inputs {
	s := &shrinker{pair: p, best: in}
	spelled := p.sample(in).Inputs
	for _, seed := range []uint64{0, in.Seed} {
		if spelled.Seed = seed; s.adopt(spelled) {
			break
		}
	}
	for range 2 {
		s.drop()
		for i := range placesOf(s.best) {
			s.lower(i)
		}
	}
	s.drop()
	return s.best
}

func (s *shrinker) drop() {
	for i := len(s.best.Memory) - 1; i >= 0; i-- {
		in := clone(s.best)
		in.Memory = slices.Delete(in.Memory, i, i+1)
		s.adopt(in)
	}
	// A register that is left to a seed holds a large number, unseen. So a few stay, to be lowered.
	const few = 4
	for i := len(s.best.Registers) - 1; i >= 0 && (s.best.Seed == 0 || len(s.best.Registers) > few); i-- {
		in := clone(s.best)
		in.Registers = slices.Delete(in.Registers, i, i+1)
		s.adopt(in)
	}
}

// lower makes the ith place simple. If it is a pointer, what it points to moves along.
func (s *shrinker) lower(i int) {
	value := func() *big.Int { return placesOf(s.best)[i].get() }
	try := func(n *big.Int) bool {
		in, old := clone(s.best), value().Uint64()
		if placesOf(in)[i].set(n); s.adopt(in) {
			return true
		}
		in, moves := clone(in), false
		for k, p := range placesOf(in) {
			if other := p.get(); k != i && old > nearby && isNear(other.Uint64(), old) {
				p.set(new(big.Int).SetUint64(other.Uint64() - old + n.Uint64()))
				moves = true
			}
			if p.memory != nil && isNear(p.memory.Address, old) {
				p.memory.Address, moves = p.memory.Address-old+n.Uint64(), true
			}
		}
		return moves && s.adopt(in)
	}
	if placesOf(s.best)[i].bits() == 0 {
		return
	}
	for _, n := range []int64{0, 1, -1, 2, 0x10000} {
		if simple := big.NewInt(n); n >= 0 && simple.Cmp(value()) >= 0 || try(simple) {
			return
		}
	}
	for width := value().BitLen(); width > 0; width /= 2 {
		for at := (value().BitLen() - 1) / width * width; at >= 0; at -= width {
			mask := new(big.Int).Lsh(big.NewInt(1), uint(width))
			if n := new(big.Int).AndNot(value(), mask.Lsh(mask.Sub(mask, big.NewInt(1)), uint(at))); n.Cmp(value()) != 0 {
				try(n)
			}
		}
	}
}

func (s *search) differs() Verdict {
	in := s.shrink(*s.witness)
	t := s.try(in)
	v := Verdict{Kind: Differs, Summary: ": " + t.mismatch.String(), Vague: t.mismatch.isVague}
	v.Flags = []string{"-call=@" + irconst.Name{Text: s.before.source.Name}.String(), "-alone", fmt.Sprint("-seed=", in.Seed)}
	var registers, all []string
	for _, r := range in.Registers {
		registers = append(registers, r.String())
	}
	if all = slices.Clone(registers); registers != nil {
		v.Flags = append(v.Flags, "-set="+strings.Join(registers, ","))
	}
	for _, m := range in.Memory {
		v.Flags, all = append(v.Flags, "-mem="+m.String()), append(all, "memory "+m.String())
	}
	rest := fmt.Sprint("as seed ", in.Seed, " has it")
	if in.Seed == 0 {
		rest = "0"
	}
	if all == nil {
		v.Details = []string{"input: all " + rest}
	} else {
		v.Details = []string{"input: " + strings.Join(all, ", ") + ", all else " + rest}
	}
	if t.after.Lapse != nil {
		v.Details = append(v.Details, "in After, "+t.after.Lapse.Message)
	}
	return v
}
