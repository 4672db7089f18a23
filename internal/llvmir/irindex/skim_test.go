package irindex

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSkimmingTellsOnlyWhatIsTrue(t *testing.T) {
	const block, value = BlockSlot, ValueSlot
	for _, c := range []struct {
		body  string
		slots []SlotKind
		names int
	}{
		{"{\n  %1 = load i8, ptr @g\n  br label %2\n2:  ; preds = %0\n  %x = add i8 %1, 1\n  %3 = add i8 %x, 1\n  ret void\n}", []SlotKind{block, value, block, value}, 1},
		{"{\n\"a b\":\n  %0 = call i8 asm \"\", \"=r\"()\n  ret void\n}", []SlotKind{value}, 1},
		{"{\n  call i8 @f()\n  br label %2\n2:\n  ret void\n}", []SlotKind{block}, 0},
		{"{\n  %1 = add i8 0, 0 br label %2 2:\n  %3 = add i8 0, 0\n  ret void\n}", []SlotKind{block, value}, 0},
		{"{\n  br label %5\n5:\n  ret void\n}", []SlotKind{block}, 0},
		{"{\n  call void asm \"\n%1 = \nx:\n\", \"\"()\n  ret void\n}", []SlotKind{block}, 0},
		{"{\n  ret void /*\n%1 = \nx:\n*/ }", nil, 0},
		{"{\n  ret void, !dbg !DILocation(\n    line: 1, scope: !0)\n}", []SlotKind{block}, 0},
	} {
		skimmed, all := locals{named: map[string]localKind{}}, locals{named: map[string]localKind{}}
		skimmed.skim(c.body)
		all.read(c.body)
		assert.Equal(t, c.slots, skimmed.slots, c.body)
		assert.Len(t, skimmed.named, c.names, c.body)
		assert.Subset(t, all.named, skimmed.named, c.body)
		for n, kind := range skimmed.slots {
			assert.Equal(t, all.slots[n], kind, c.body)
		}
	}
}
