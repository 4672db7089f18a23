package describe

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/targets"
)

func TestEachOperandTypeHasOneName(t *testing.T) {
	for _, machine := range targets.Names() {
		target, err := targets.New(targets.Spec{Arch: machine})
		require.NoError(t, err)
		seen := map[int]bool{}
		for id := range targets.OpcodeID(target.NumOpcodes()) {
			op := target.OpcodeByID(id)
			for i, info := range op.Operands {
				if info.Type == targets.TargetOperand && target.OperandClass(op, i) == nil && !seen[info.TargetType] {
					seen[info.TargetType] = true
					assert.NotContains(t, ownType(target, info.TargetType), "target operand type", "%s %s %d", machine, op.Name, i)
				}
			}
		}
		assert.Len(t, seen, strings.Count("\n"+operandTypes, "\n"+machine+" "), machine)
	}
}
