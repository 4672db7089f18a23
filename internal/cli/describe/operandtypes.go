package describe

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/targets"
)

// LLVM neither installs nor exports the names of a machine's own operand types, and
// their numbers change with each release. So a line, "MACHINE OPCODE OPERAND NAME",
// names a type by an operand that has it.
//
//go:embed operandtypes.txt
var operandTypes string

func ownType(t *targets.Target, number int) string {
	for line := range strings.Lines(operandTypes) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 4)
		if fields[0] != t.Name() {
			continue
		}
		i, _ := strconv.Atoi(fields[2])
		if op := t.Opcode(fields[1]); op != nil && i < len(op.Operands) && op.Operands[i].TargetType == number {
			return fields[3]
		}
	}
	return fmt.Sprint("target operand type ", number)
}
