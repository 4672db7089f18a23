package upgrade

// Operands that an opcode gained or lost.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/renamed"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A reshaping is a change to explicit operands that leaves no doubt about their values.
type reshaping uint8

const (
	unchanged    reshaping = iota
	addRounding            // a conversion that is always exact has a rounding mode, and llc writes 0
	addFallback            // a bit scan takes the result for a zero input, which was undefined
	dropOperands           // they said nothing
)

// reshapings has the opcodes by their names in LLVM 22, and how many operands they gained.
var reshapings = [...]struct {
	machine, opcodes string
	gained           int
	how              reshaping
}{
	{"riscv", `^FCVT_(D_(S|H|W|WU)|S_H)(_INX|_IN32X)?$`, 1, addRounding},
	{"riscv", `^([DMS]RET|WFI|SFENCE_W_INVAL|SFENCE_INVAL_IR)$`, -2, dropOperands},
	{"x86", `^BS[FR]\d\dr[rm]$`, 1, addFallback},
	{"aarch64", `^MEMBARRIER$`, -1, dropOperands},
}

func (u *upgrader) reshapingOf(in *instruction, op *targets.Opcode) reshaping {
	for _, r := range reshapings {
		if r.machine == u.target.Name() && in.numExplicit()+r.gained == len(op.Operands) && u.pattern(r.opcodes).MatchString(op.Name) {
			return r.how
		}
	}
	return unchanged
}

// operands gives in the operands of op. A condition is an explicit one to add.
func (u *upgrader) operands(in *instruction, op *targets.Opcode, condition string) {
	end, separator := in.explicitEnd()
	if condition != "" {
		if len(in.explicit) == 0 && len(in.implicit) > 0 {
			condition += ","
		}
		u.insert(end, separator+condition)
		return
	}
	how := u.reshapingOf(in, op)
	if u.meantToFail {
		return
	} else if in.inCheck && (in.isVague() || how == addFallback || how != unchanged && !u.reshaped[op.Name]) {
		if u.reshaped[op.Name] && in.numExplicit() != len(op.Operands) && len(in.explicit) > 0 {
			u.unfollowed(in)
		}
		return
	}
	switch how {
	case unchanged:
		if in.numExplicit() < len(op.Operands) { // where would the others go?
			return
		}
	case addRounding:
		u.insert(end, separator+"0")
	case dropOperands:
		if len(in.implicit) > 0 {
			u.replace(in.explicit[0].start(), max(end, in.implicit[0].start()), "")
		} else {
			u.replace(in.opcode.End(), end, "")
		}
	case addFallback:
		if len(in.defs) != 1 || in.defs[0].register() < 0 {
			return
		}
		result, _, _ := strings.Cut(u.text[in.defs[0][in.defs[0].register()].Start:in.defs[0].end()], ":")
		u.insert(in.explicit[0].start(), "undef "+result+", ")
	}
	if how != unchanged {
		u.reshaped[op.Name] = true
	}
	if how != dropOperands && (!in.inCheck || u.completed[op.Name]) {
		u.implicitOperands(in, op)
	}
}

// isVague reports whether a regular expression stands for some of in's operands.
func (in *instruction) isVague() bool {
	return slices.ContainsFunc(slices.Concat(in.explicit, in.implicit), func(o operand) bool {
		return slices.ContainsFunc(o, func(t token.Token) bool { return t.Kind == token.String && strings.Contains(t.Text, hidden) })
	})
}

// implicitOperands adds those that in lacks, each where llc would put it. Every release
// insists on all that it knows of, so one that is missing is new. A call's are up to its
// convention.
func (u *upgrader) implicitOperands(in *instruction, op *targets.Opcode) {
	if op.Has(targets.Call | targets.Variadic) {
		return
	}
	at, separator := in.explicitEnd()
	require := func(r mir.Reg, isDef bool) {
		name := "$" + strings.ToLower(u.target.RegName(r))
		is := func(o operand) bool {
			return u.isRegister(o, name) && isDef == (o.has(syntax.ImplicitDef) || o.has("def"))
		}
		if i := slices.IndexFunc(in.implicit, is); i >= 0 {
			at, separator = in.implicit[i].end(), ", "
			return
		} else if slices.ContainsFunc(in.explicit, is) || isDef && slices.ContainsFunc(in.defs, func(o operand) bool { return o.has(name) }) {
			return
		}
		word := "implicit"
		if isDef {
			if word = syntax.ImplicitDef; in.inCheck { // a pass may mark it dead
				u.unfollowed(in)
				return
			}
			u.warnf(in.opcode.Start, "%s now writes %s", op.Name, name).WithFix("see that no value is kept in it across this instruction")
		}
		if u.completed[op.Name] = true; separator == " " && len(in.implicit) > 0 {
			u.insert(in.implicit[0].start(), word+" "+name+", ")
		} else {
			u.insert(at, separator+word+" "+name)
			separator = ", "
		}
	}
	for _, r := range op.ImplicitDefs {
		require(r, true)
	}
	for _, r := range op.ImplicitUses {
		require(r, false)
	}
	if frm, ok := u.target.Reg("frm"); ok && u.roundsDynamically(in, op) && !slices.Contains(op.ImplicitUses, frm) {
		require(frm, false)
	}
}

// isRegister reports whether o is the named physical register, under any of its names.
func (u *upgrader) isRegister(o operand, name string) bool {
	i := o.register()
	if i < 0 || o[i].Kind != token.PhysReg {
		return false
	}
	c, _ := u.renamed.Lookup(renamed.Register, o[i].Text[1:])
	return o[i].Text == name || c.Now == name[1:]
}

// roundsDynamically reports whether in is of RISC-V, and takes its rounding mode from $frm.
func (u *upgrader) roundsDynamically(in *instruction, op *targets.Opcode) bool {
	const dynamic = "7"
	return u.target.Name() == "riscv" && len(in.explicit) > 0 && in.explicit[len(in.explicit)-1][0].Text == dynamic &&
		u.pattern(`^F(ADD|SUB|MUL|DIV|SQRT|N?MADD|N?MSUB|CVT|ROUND|ROUNDNX)_`).MatchString(op.Name)
}
