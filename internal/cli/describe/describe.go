// Package describe shows a target's opcodes, registers and classes to a person.
package describe

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/mirrun/mirrun/internal/base/spell"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/targets"
)

// Write shows everything that has the name: an opcode, a register, a class, or
// several. With a leading $ only a register is meant. An intrinsic, or an opcode that
// t lacks, is shown if it has a meaning. own has the user's meanings, or is nil.
func Write(w io.Writer, t *targets.Target, own *isa.File, name string) error {
	meanings, err := isa.For(t, own)
	if err != nil {
		return err
	}
	var sheets []string
	switch op, m := t.Opcode(name), meanings.Of(name); {
	case op != nil:
		if m = meanings.With(name, len(op.Operands)); m != nil && m.Err != nil {
			return m.Err
		}
		sheets = append(sheets, opcode(t, op, meanings, m))
	case m != nil && m.Err != nil && m.IsOwn:
		return m.Err
	case m != nil && (m.IsOwn || strings.HasPrefix(name, "llvm.")):
		var s sheet
		s.title("%s: not among the opcodes of %s", name, t.Name())
		s.meaning(meanings, m)
		sheets = append(sheets, s.String())
	}
	lower := strings.ToLower(name)
	if r, _ := t.Reg(strings.TrimPrefix(lower, "$")); r.IsPhysical() {
		sheets = append(sheets, register(t, r))
	}
	if c := t.Class(lower); c != nil {
		sheets = append(sheets, class(t, c))
	}
	if sheets == nil {
		return unknown(t, name)
	}
	_, err = io.WriteString(w, strings.Join(sheets, "\n"))
	return err
}

func unknown(t *targets.Target, name string) error {
	var near []string
	suggest := func(sigil string, names iter.Seq[string]) {
		if found, ok := spell.Nearest(strings.TrimPrefix(name, "$"), names); ok {
			near = append(near, sigil+found)
		}
	}
	kind := "register"
	if !strings.HasPrefix(name, "$") {
		kind = "opcode, register or class"
		suggest("", each(t.NumOpcodes(), func(i int) string { return t.OpcodeName(targets.OpcodeID(i)) }))
		suggest("", each(len(t.Classes()), func(i int) string { return t.ClassByID(i).Name }))
	}
	suggest("$", each(t.NumRegs()-1, func(i int) string { return t.RegName(targets.Reg(i + 1)) }))
	if near == nil {
		return fmt.Errorf("%s has no %s %q", t.Name(), kind, name)
	}
	return fmt.Errorf("%s has no %s %q; did you mean %s?", t.Name(), kind, name, strings.Join(near, " or "))
}

func each(count int, name func(int) string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < count && yield(name(i)); i++ {
		}
	}
}
