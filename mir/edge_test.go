package mir_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

func TestRedirectFollowsJumpTables(t *testing.T) {
	const text = `name: f
jumpTable:
  kind: block-address
  entries:
    - { id: 0, blocks: [ '%%bb.2', '%%bb.3', '%%bb.2' ] }
    - { id: 1, blocks: [ '%%bb.2', '%%bb.4' ] }
body: |
  bb.0:
    successors: %%bb.2, %%bb.3
    %s
  bb.1:
    successors: %%bb.2, %%bb.3, %%bb.4
    JMP64m $noreg, 8, $rdi, %%jump-table.%d, $noreg
  bb.2:
  bb.3:
  bb.4:
    RET64
`
	const named = "JMP64m $noreg, 8, $rdi, %jump-table."
	for _, c := range []struct {
		jump, jumpAfter string
		otherTable      int
		tables          string
	}{
		{named + "0, $noreg", named + "0, $noreg", 1, "[[4 3 4] [2 4]]"},
		{named + "0, $noreg", named + "2, $noreg", 0, "[[2 3 2] [2 4] [4 3 4]]"},
		{"JMP64r $rax", "JMP64r $rax", 1, "[[4 3 4] [2 4]]"},
		{"JMP_1 %bb.2", "JMP_1 %bb.4", 0, "[[2 3 2] [2 4]]"},
	} {
		m, err := mirparse.Parse("t.mir", fmt.Appendf(nil, text, c.jump, c.otherTable), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
		require.NoError(t, err)
		f := m.Functions[0]
		blocks := slices.Collect(f.Blocks())
		blocks[0].Redirect(blocks[2], blocks[4])
		tables := make([][]int, len(f.JumpTables.Tables))
		for i, table := range f.JumpTables.Tables {
			for _, b := range table.Blocks {
				tables[i] = append(tables[i], slices.Index(blocks, b))
			}
		}
		assert.Equal(t, c.tables, fmt.Sprint(tables), c.jump)
		assert.Equal(t, c.jumpAfter, mirprint.Instr(blocks[0].First()))
	}
}

func TestCopiedJumpTableGetsAnIDThatReadsBack(t *testing.T) {
	opts := mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}}
	m, err := mirparse.Parse("t.mir", []byte(`name: f
jumpTable:
  kind: block-address
  entries:
    - { id: 4294967295, blocks: [ '%bb.2' ] }
body: |
  bb.0:
    successors: %bb.2
    JMP64m $noreg, 8, $rdi, %jump-table.4294967295, $noreg
  bb.1:
    successors: %bb.2
    JMP64m $noreg, 8, $rdi, %jump-table.4294967295, $noreg
  bb.2:
  bb.3:
    RET64
`), opts)
	require.NoError(t, err)
	f := m.Functions[0]
	blocks := slices.Collect(f.Blocks())
	blocks[0].Redirect(blocks[2], blocks[3])
	assert.Equal(t, "JMP64m $noreg, 8, $rdi, %jump-table.0, $noreg", mirprint.Instr(blocks[0].First()))
	_, err = mirparse.Parse("t.mir", []byte(mirprint.Function(f, mirprint.AsWritten)), opts)
	assert.NoError(t, err)
}
