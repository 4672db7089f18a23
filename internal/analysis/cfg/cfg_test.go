package cfg_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
)

// graph builds a function of n blocks, block i having the successors succs(i).
func graph(n int, succs func(i int) []int) (*mir.Function, []*mir.Block) {
	f := new(mir.Function)
	blocks := make([]*mir.Block, n)
	for i := range blocks {
		blocks[i] = f.NewBlock(f.LastBlock())
	}
	for i, b := range blocks {
		for _, j := range succs(i) {
			b.AddSucc(mir.Edge{To: blocks[j]})
		}
	}
	return f, blocks
}

func randomGraph(t *rapid.T) (*mir.Function, []*mir.Block) {
	n := rapid.IntRange(1, 14).Draw(t, "blocks")
	return graph(n, func(int) []int { return rapid.SliceOfN(rapid.IntRange(0, n-1), 0, 3).Draw(t, "successors") })
}

// reaches reports whether a path leads from one block to another without avoid.
func reaches(from, to, avoid *mir.Block) bool {
	seen := map[*mir.Block]bool{avoid: true}
	var visit func(b *mir.Block) bool
	visit = func(b *mir.Block) bool {
		if seen[b] {
			return false
		}
		seen[b] = true
		return b == to || slices.ContainsFunc(b.Succs(), func(e mir.Edge) bool { return visit(e.To) })
	}
	return visit(from)
}

func TestOrderPutsBlocksBeforeTheirSuccessors(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		f, blocks := randomGraph(t)
		o := cfg.NewOrder(f)
		for _, b := range blocks {
			i := slices.Index(o.ReversePostorder(), b)
			require.Equal(t, reaches(f.Entry(), b, nil), o.Reachable(b))
			require.Equal(t, o.Reachable(b), i >= 0)
			for _, e := range b.Succs() {
				require.True(t, i < slices.Index(o.ReversePostorder(), e.To) || i < 0 || reaches(e.To, b, nil))
			}
		}
	})
}

func TestDominatorsMeetTheDefinition(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		f, blocks := randomGraph(t)
		o := cfg.NewOrder(f)
		d := cfg.NewDominators(o)
		for _, b := range blocks {
			parent := d.Immediate(b)
			require.Equal(t, o.Reachable(b) && b != f.Entry(), parent != nil)
			for _, a := range blocks {
				require.Equal(t, !reaches(f.Entry(), b, a), d.Dominates(a, b), "%s over %s", a, b)
				if parent != nil {
					require.Equal(t, a != b && d.Dominates(a, b), d.Dominates(a, parent))
				}
			}
		}
	})
}

func TestLoopsMeetTheDefinition(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		f, blocks := randomGraph(t)
		o := cfg.NewOrder(f)
		d := cfg.NewDominators(o)
		loops := cfg.NewLoops(d)
		for _, b := range blocks {
			var want, got []int
			for _, header := range blocks {
				if o.Reachable(b) && slices.ContainsFunc(header.Preds(), func(latch *mir.Block) bool {
					return o.Reachable(latch) && d.Dominates(header, latch) && (b == header || reaches(b, latch, header))
				}) {
					want = append(want, header.Number)
				}
			}
			for loop := loops.Innermost(b); loop != nil; loop = loop.Parent {
				got = append(got, loop.Header.Number)
				require.Less(t, slices.Index(loops.All(), loop.Parent), slices.Index(loops.All(), loop))
			}
			require.ElementsMatch(t, want, got, "headers around %s", b)
			require.Equal(t, len(want), loops.Depth(b))
		}
	})
}

func analyse(f *mir.Function) *cfg.Loops { return cfg.NewLoops(cfg.NewDominators(cfg.NewOrder(f))) }

func TestFunctionWithoutBlocks(t *testing.T) {
	assert.Empty(t, analyse(new(mir.Function)).All())
}

// nest is a chain whose second half branches back to the first, in mirror image,
// and whose every block also branches to one exit.
func nest(n int) (*mir.Function, []*mir.Block) {
	return graph(n+1, func(i int) []int {
		switch {
		case i == n:
			return nil
		case i < n/2:
			return []int{i + 1, n}
		}
		return []int{i + 1, n - 1 - i, n}
	})
}

func TestDeepNest(t *testing.T) {
	f, blocks := nest(100_000)
	assert.Equal(t, 50_000, analyse(f).Depth(blocks[50_000]))
}

func BenchmarkDeepNest(b *testing.B) {
	f, _ := nest(100_000)
	for b.Loop() {
		analyse(f)
	}
}
