package irtranslate

import (
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/mir"
)

// emptyAssembly is inline assembly with no text, which programs use to hide a value from
// the optimizer. An output is the input that is tied to it, or else undefined.
func (t *translator) emptyAssembly(in *ir.Instr, asm *ir.InlineAsm) []mir.Reg {
	if strings.TrimSpace(asm.Text) != "" {
		t.refuse("inline assembly")
		return nil
	}
	results, arguments := t.undefined(in.Type), in.Args()
	var outputs []int // for each, its place among the results, or -1 if it is in memory
	direct := 0
	for constraint := range strings.SplitSeq(asm.Constraints, ",") {
		isOutput := strings.HasPrefix(constraint, "=")
		switch tied, err := strconv.Atoi(constraint); {
		case constraint == "" || constraint[0] == '~':
			continue
		case isOutput && !strings.Contains(constraint, "*"):
			outputs, direct = append(outputs, direct), direct+1
			continue
		case len(arguments) == 0:
			t.fail("the inline assembly has too few arguments for its constraints")
			return results
		case isOutput && constraint == "=*m":
			outputs = append(outputs, -1)
		case !isOutput && !strings.ContainsAny(constraint[:1], "0123456789") && !strings.Contains(constraint, "|"):
		case err == nil && uint(tied) < uint(len(outputs)) && uint(outputs[tied]) < uint(len(results)) && t.typeOf(results[outputs[tied]]) == t.simpleType(ir.TypeOf(arguments[0])):
			results[outputs[tied]] = t.reg(arguments[0])
		default:
			t.refuse("the constraint '%s' of inline assembly", constraint)
		}
		arguments = arguments[1:]
	}
	return results
}
