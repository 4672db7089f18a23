package smt

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/base/bitvec"
)

// read takes a line for each question, and then one for each of its unknowns. All
// else is an error: a solver that has not understood a line answers another question.
func read(output string, unknowns [][]*bitvec.Term) ([]Answer, error) {
	lines := strings.Split(strings.ReplaceAll(output, "\r", ""), "\n")
	answers := make([]Answer, len(unknowns))
	for i, list := range unknowns {
		if len(lines) <= len(list)+1 {
			return nil, errors.New("has ended before it answered")
		}
		status, values := lines[0], lines[1:len(list)+1]
		switch lines = lines[len(list)+1:]; status {
		case "unknown":
		case "unsat":
			answers[i].Status = Unsat
		case "sat":
			answers[i] = Answer{Sat, bitvec.Values{}}
			for k, text := range values {
				n, err := literal(text)
				if err != nil {
					return nil, fmt.Errorf("gives %.80q for a value", text)
				}
				answers[i].Model[list[k]] = n
			}
		default:
			return nil, fmt.Errorf("answers %.80q", status)
		}
	}
	return answers, nil
}

func literal(text string) (uint64, error) {
	if digits, ok := strings.CutPrefix(text, "#x"); ok {
		return strconv.ParseUint(digits, 16, 64)
	} else if digits, ok := strings.CutPrefix(text, "#b"); ok {
		return strconv.ParseUint(digits, 2, 64)
	}
	return 0, strconv.ErrSyntax
}
