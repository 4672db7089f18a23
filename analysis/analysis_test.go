package analysis_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/analysis"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/testing/mirgen"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

func TestCanSwap(t *testing.T) {
	const (
		load  = "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg"
		other = "$ecx = MOV32rm $rsi, 1, $noreg, 0, $noreg"
		plain = " :: (load (s32))"
		one   = "$edx = MOV32ri 1"
	)
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{load + plain, other + plain, true},
		{load, one, true},
		{load, other, false}, // either may be volatile
		{load + " :: (volatile load (s32))", other + plain, true},
		{load + " :: (load acquire (s32))", other + plain, false},
		{load + plain, "MOV8mi $rdi, 1, $noreg, 3, $noreg, 0 :: (store (s8))", false},
		{load + " :: (invariant load (s32))", "MOV8mi $rsi, 1, $noreg, 0, $noreg, 0 :: (store (s8))", true},
		{load + plain, "$rsp = COPY $rbx", false},
		{load + plain, "$di = MOV16ri 1", false},
		{load + plain, "$ah = MOV8ri 1", false},
		{one, "$bl = COPY $dl", false},
		{one, "RET 0", false},
		{one, "CALL64r $rax, csr_64, implicit $rsp, implicit $ssp", false},
		{one, "INLINEASM &nop, 1", false},
		{one, "DBG_VALUE $edx, $noreg", true},
		{"$xmm0 = DIVSSrr $xmm0, $xmm1, implicit $mxcsr", "MOV8mi $rsi, 1, $noreg, 0, $noreg, 0 :: (store (s8))", false},
		{"$xmm0 = nofpexcept DIVSSrr $xmm0, $xmm1, implicit $mxcsr", "MOV8mi $rsi, 1, $noreg, 0, $noreg, 0 :: (store (s8))", true},
	} {
		b := parse("\n  bb.0:\n    " + c.a + "\n    " + c.b).Entry()
		assert.Equal(t, c.want, analysis.CanSwap(b.First(), b.Last()), "%s, %s", c.a, c.b)
		assert.Equal(t, c.want, analysis.CanSwap(b.Last(), b.First()), "%s, %s", c.b, c.a)
	}
}

func TestPhysicalLiveness(t *testing.T) {
	f := parse(`
  bb.0:
    BUNDLE {
      $eax = COPY $ebx
      $ebx = COPY $eax
    }
    $ecx = MOV32ri 0`)
	isLive := func(s *analysis.LiveSet, name string) bool {
		r, _ := f.Target.Reg(name)
		return s.Has(r)
	}
	in := analysis.NewLiveness(f).In(f.Entry())
	assert.True(t, isLive(in, "rax"), "a bundle reads before it writes")
	assert.True(t, isLive(in, "rsp"), "reserved")
	assert.False(t, isLive(in, "edx"))

	f.Properties &^= mir.TracksLiveness
	in = analysis.NewLiveness(f).In(f.Entry())
	assert.True(t, isLive(in, "edx"), "nothing says that it is dead")
	assert.False(t, isLive(in, "ecx"))
}

func TestAgreesWithASearchOfTheFunction(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		m, err := mirparse.Parse("f.mir", []byte(mirgen.Function().Draw(t, "text")), mirparse.Options{Target: targets.Spec{Triple: mirgen.Triple}})
		require.NoError(t, err)
		f := m.Functions[0]
		if len(f.VRegs) == 0 {
			return
		}
		r := targets.VirtualReg(rapid.IntRange(0, len(f.VRegs)-1).Draw(t, "register"))
		du, liveness := analysis.NewDefUse(f), analysis.NewLiveness(f)

		var want, got [2][]*mir.Operand // defs, uses
		for in := range f.Instrs() {
			for i := range in.Operands {
				if o := &in.Operands[i]; o.Reg == r && o.IsDef() {
					want[0] = append(want[0], o)
				} else if o.Reg == r {
					want[1] = append(want[1], o)
				}
			}
		}
		for in, i := range du.Defs(r) {
			got[0] = append(got[0], &in.Operands[i])
		}
		for in, i := range du.Uses(r) {
			got[1] = append(got[1], &in.Operands[i])
		}
		require.ElementsMatch(t, want[0], got[0])
		require.ElementsMatch(t, want[1], got[1])

		for b := range f.Blocks() {
			for in, live := range liveness.Backward(b) {
				require.Equal(t, isRead(r, b, in.Next(), map[*mir.Block]bool{}), live.Has(r))
			}
		}
	})
}

// isRead reports whether some path from next, in b, reads r before it writes it.
func isRead(r mir.Reg, b *mir.Block, next *mir.Instr, seen map[*mir.Block]bool) bool {
	for in := next; in != nil; in = in.Next() {
		if !in.IsPHI() && !in.IsDebug() && slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.Reads() }) {
			return true
		} else if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == r && o.IsDef() }) {
			return false
		}
	}
	return slices.ContainsFunc(b.Succs(), func(e mir.Edge) bool {
		for phi := e.To.First(); phi != nil && phi.IsPHI(); phi = phi.Next() {
			for pair := range slices.Chunk(phi.Operands[1:], 2) {
				if pair[0].Reg == r && pair[0].Reads() && pair[1].Block() == b {
					return true
				}
			}
		}
		isNew := !seen[e.To]
		seen[e.To] = true
		return isNew && isRead(r, e.To, e.To.First(), seen)
	})
}
