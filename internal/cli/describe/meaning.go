package describe

import (
	"strings"

	"github.com/mirrun/mirrun/internal/machine/isa"
)

// meaning adds what an instruction does, and the definitions that it needs for that.
func (s *sheet) meaning(meanings *isa.Set, m *isa.Meaning) {
	operands, statements, _ := strings.Cut(m.String(), ": ")
	if len(m.Operands) == 0 && !m.Variadic {
		operands, statements = "", m.String()
	}
	s.row("operand names", operands)
	if statements == "" {
		statements = "does nothing"
	}
	s.lines("meaning", statements)
	label := "where"
	for _, d := range meanings.Needs(m) {
		head := d.Name
		if len(d.Params) > 0 {
			head += "(" + strings.Join(d.Params, ", ") + ")"
		}
		s.lines(label, head+": "+strings.ReplaceAll(d.Text, "\n", "\n  "))
		label = ""
	}
}
