package notation_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

func TestImmediates(t *testing.T) {
	for _, c := range []struct{ triple, written, printed string }{
		{"armv7", "BX_RET 1, $cpsr", "BX_RET 1 /* CC::ne */, $cpsr"},
		{"riscv64", "$x1 = PseudoVSETVLI $x2, 15", "$x1 = PseudoVSETVLI $x2, 15 /* e16, mf2, tu, mu */"},
		{"amdgcn", "S_DELAY_ALU 145", "S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_VALU_DEP_1"},
		{"amdgcn", "S_DELAY_ALU .id0_TRANS32_DEP_2", "S_DELAY_ALU .id0_TRANS32_DEP_2"},
		{"x86_64", `INLINEASM &"", 0, 262158, $rax`, `INLINEASM &"", 0 /* attdialect */, 262158 /* mem:m */, $rax`},
		{"x86_64", `INLINEASM &"", 5`, `INLINEASM &"", 5 /* sideeffect */`},
		{"riscv64", `INLINEASM &"", 0, 720905, $x5`, `INLINEASM &"", 0 /* attdialect */, 720905 /* reguse:GPRNoX0 */, $x5`},
	} {
		text := "name: f\nbody: |\n  bb.0:\n    " + c.written
		m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: c.triple}})
		require.NoError(t, err)
		assert.Equal(t, c.printed, mirprint.Instr(m.Functions[0].Entry().First()))
	}
}
