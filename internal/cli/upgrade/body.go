package upgrade

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/machine/renamed"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/notation"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/targets"
)

// sightings is what a body holds that its header must tell of.
type sightings struct{ callFrame, oldInstrRef bool }

func (u *upgrader) body(function string, body *miryaml.Node) (seen sightings) {
	var line []token.Token
	flush := func() {
		if len(line) > 0 && line[0].Kind == token.Label {
			u.label(function, line)
		} else if in, op := u.line(line, false); op != nil {
			seen.callFrame = seen.callFrame || op.Has(targets.FrameSetup)
			seen.oldInstrRef = seen.oldInstrRef || op.Pseudo == targets.DbgInstrRef && isOldInstrRef(&in)
		}
		line = line[:0]
	}
	for t := range token.From(u.text[:body.End], body.Offset) {
		if t.Kind == token.Newline || t.Kind == token.Comment || t.Text == "{" || t.Text == "}" {
			flush()
		} else {
			line = append(line, t)
		}
	}
	flush()
	return seen
}

// label says who takes the block's address, which up to LLVM 15 was not told apart.
func (u *upgrader) label(function string, line []token.Token) {
	_, name, _ := strings.Cut(strings.TrimPrefix(line[0].Text, "bb."), ".")
	for _, t := range line {
		if other, ok := strings.CutPrefix(t.Text, "%ir-block."); ok {
			name = other
		}
	}
	for _, t := range line {
		switch {
		case t.Text != "address-taken":
		case u.addressed[irBlock{function, bare(name)}]:
			u.respell(t, "ir-block-address-taken %ir-block."+name)
		default:
			u.respell(t, "machine-block-address-taken")
		}
	}
}

// line upgrades a line of code or a pattern for one. It returns the instruction there
// and its opcode in LLVM 22, or nil.
func (u *upgrader) line(tokens []token.Token, inCheck bool) (instruction, *targets.Opcode) {
	u.names(tokens)
	in, ok := cutInstruction(tokens)
	if in.inCheck = inCheck; !ok {
		return in, nil
	}
	op, condition := u.target.Opcode(in.opcode.Text), ""
	if op == nil {
		c, ok := u.renamed.Lookup(renamed.Opcode, in.opcode.Text)
		if !ok || c.Doubtful {
			return in, nil
		}
		op, condition = u.target.Opcode(c.Now), c.Condition
		if condition != "" && in.numExplicit() != len(op.Operands)-1 {
			u.unfollowed(&in)
			return in, nil
		}
		// A pattern that ends in the start of the new name may be meant for several opcodes.
		if !inCheck || in.opcode != tokens[len(tokens)-1] || !strings.HasPrefix(c.Now, in.opcode.Text) {
			u.respell(in.opcode, c.Now)
		}
	}
	switch op.Pseudo {
	case targets.InlineAsm, targets.InlineAsmBr:
		u.groups(&in)
	case targets.PatchableRet, targets.PatchableTailCall, targets.PatchableOp, targets.FaultingOp:
		u.wrapper(&in, op)
	case targets.CFIInstruction:
		u.emptyLabel(&in)
	case targets.DbgInstrRef:
		u.instrRef(&in)
	default:
		u.operands(&in, op, condition)
		u.maskWidth(&in)
		u.shortImmediate(&in)
	}
	return in, op
}

// names renames all but opcodes.
func (u *upgrader) names(tokens []token.Token) {
	inFlags := false
	for i, t := range tokens {
		before := func(n int) string { return tokens[max(i-n, 0)].Text }
		switch {
		case t.Text == "target-flags" || t.Text == ")":
			inFlags = t.Text != ")"
		case t.Kind == token.PhysReg:
			u.rename(renamed.Register, t.Start+1, t.Text[1:])
		case t.Kind == token.Global && before(2) == "intrinsic":
			u.rename(renamed.Intrinsic, t.Start+1, t.Text[1:])
		case t.Kind != token.Word:
		case inFlags:
			u.rename(renamed.OperandFlag, t.Start, t.Text)
		case before(1) == ":":
			u.rename(renamed.Class, t.Start, t.Text)
		case before(1) == ",":
			u.rename(renamed.RegMask, t.Start, t.Text)
		}
	}
}

// groups makes the flags of inline assembly mean what their comments say.
func (u *upgrader) groups(in *instruction) {
	for _, o := range in.explicit[min(inlineasm.FirstGroup, len(in.explicit)):] {
		if len(o) != 2 || !o.isNumber() || o[1].Kind != token.Aside {
			continue
		}
		switch m, differs := notation.CheckGroup(u.target, o[0].Text, o[1].Text); {
		case !differs || strings.Contains(o[1].Text, hidden):
		case m.Flag != 0:
			u.respell(o[0], strconv.FormatUint(uint64(m.Flag), 10))
			if id, ok := m.Flag.ClassID(); ok && !strings.EqualFold(u.target.ClassByID(id).SourceName, m.Stated) {
				at := o[1].Start + strings.Index(o[1].Text, ":") + 1
				u.replace(at, at+len(m.Stated), u.target.ClassByID(id).SourceName)
			}
		case !in.inCheck:
			u.errorf(o.start(), "%s has no %s in LLVM 22, where %s means %s", u.target.Name(), m.Stated, o[0].Text, m.Actual).
				WithFix("name another in the comment, and upgrade again")
		}
	}
	if !in.inCheck {
		u.bareGroups(in)
	}
}

// bareGroups doubts the flags that hold a number of their release, and have no comment.
func (u *upgrader) bareGroups(in *instruction) {
	all := slices.Concat(in.explicit, in.implicit)
	slices.SortFunc(all, func(a, b operand) int { return a.start() - b.start() })
	for i := inlineasm.FirstGroup; i < len(all) && all[i].isNumber(); {
		n, _ := strconv.ParseUint(all[i][0].Text, 10, 32)
		flag := inlineasm.Flag(n)
		if id, ok := flag.ClassID(); ok && len(all[i]) == 1 {
			meaning := "no class"
			if class := u.target.ClassByID(id); class != nil {
				meaning = "the class " + class.SourceName
			}
			u.doubtf(all[i].start(), "%d names %s in LLVM 22, and has no comment to say what it named before", n, meaning).
				WithFix("add one, such as /* regdef:CLASS */ or /* reguse:CLASS */, and upgrade again")
		}
		i += 1 + flag.Operands()
	}
}

// wrapper deals with the pseudos that hold the number of an opcode, which differs in
// every release.
func (u *upgrader) wrapper(in *instruction, op *targets.Opcode) {
	at := 0
	switch op.Pseudo {
	case targets.PatchableOp:
		at = 1
	case targets.FaultingOp:
		at = 2
	}
	if at >= len(in.explicit) || !in.explicit[at].isNumber() {
		return
	}
	number, rest := in.explicit[at][0], in.explicit[at+1:]
	name, fits := "no opcode", false
	if id, err := strconv.Atoi(number.Text); err == nil && id >= 0 && id < u.target.NumOpcodes() {
		wrapped := u.target.OpcodeByID(targets.OpcodeID(id))
		name = wrapped.Name
		fits = wrapped.Has(targets.Return) || op.Pseudo == targets.PatchableOp || op.Pseudo == targets.FaultingOp
	}
	plain := u.target.ReturnOpcode()
	switch isRet := op.Pseudo == targets.PatchableRet && plain != nil; {
	case isRet && name == plain.Name || u.meantToFail:
	case isRet && !fits && u.target.Name() == "x86" && !slices.ContainsFunc(rest, operand.isNumber):
		u.respell(number, strconv.Itoa(int(plain.ID)))
		if !in.inCheck {
			u.warnf(number.Start, "%s is %s in LLVM 22, so it became the number of %s, the only return that XRay wraps here", number.Text, name, plain.Name)
		}
	case in.inCheck:
	case !fits:
		u.errorf(number.Start, "%s is %s in LLVM 22, which %s cannot wrap", number.Text, name, op.Name).WithFix(lookUpNumber)
	default:
		u.doubtf(number.Start, "%s is %s in LLVM 22, and may have been another opcode before", number.Text, name).WithFix(lookUpNumber)
	}
}

const lookUpNumber = "'mirrun describe OPCODE' shows the number of the one that is meant"

// maskWidth doubts RISC-V's pseudos on masks, whose names kept their spelling and changed
// their meaning. Nothing in a file says for sure which it has in mind.
func (u *upgrader) maskWidth(in *instruction) {
	if u.target.Name() != "riscv" || in.inCheck {
		return
	}
	if match := u.pattern(`^PseudoV\w+_B(1|2|4|16|32|64)(_MASK)?$`).FindStringSubmatch(in.opcode.Text); match != nil {
		n, _ := strconv.Atoi(match[1])
		u.doubtf(in.opcode.Start, "in LLVM 19 and older, B%d in this name meant what is now B%d", n, 64/n).
			WithFix("rename it if the test is that old")
	}
}

// shortImmediate doubts x86's additions of a byte to a virtual register. llc still reads
// them, and a test may be about them, but it has stopped selecting them.
func (u *upgrader) shortImmediate(in *instruction) {
	name := in.opcode.Text
	if u.target.Name() != "x86" || in.inCheck || u.doubted[name] || len(in.defs) == 0 || in.defs[0].register() < 0 ||
		in.defs[0][in.defs[0].register()].Kind != token.VirtReg || !u.pattern(`^(ADD|SUB)(16|32|64)ri8$`).MatchString(name) {
		return
	}
	u.doubted[name] = true
	u.doubtf(in.opcode.Start, "LLVM 22 no longer selects %s, and its two-address pass may crash on it", name).
		WithFix("if the test runs that pass, write %s throughout", strings.Replace(strings.TrimSuffix(name, "8"), "64ri", "64ri32", 1))
}

// emptyLabel drops what llc writes into some CFI of AArch64, and cannot read.
func (u *upgrader) emptyLabel(in *instruction) {
	const label = "<mcsymbol >"
	if len(in.explicit) > 0 && !in.inCheck && !u.meantToFail {
		o := in.explicit[0]
		if i := strings.Index(u.text[o.start():o.end()], label); i >= 0 {
			u.replace(o.start()+i, o.start()+i+len(label), "")
		}
	}
}

func isOldInstrRef(in *instruction) bool {
	return len(in.explicit) == 4 && in.explicit[0].isNumber() && in.explicit[1].isNumber() &&
		len(in.explicit[3]) >= 3 && in.explicit[3][0].Text == "!DIExpression"
}

// instrRef rewrites the form of LLVM 15 and older:
//
//	DBG_INSTR_REF 1, 0, !7, !DIExpression()
//	DBG_INSTR_REF !7, !DIExpression(DW_OP_LLVM_arg, 0), dbg-instr-ref(1, 0)
func (u *upgrader) instrRef(in *instruction) {
	if !isOldInstrRef(in) {
		if len(in.explicit) > 0 && in.explicit[0].isNumber() {
			u.unfollowed(in)
		}
		return
	}
	expression, argument := in.explicit[3], "DW_OP_LLVM_arg, 0"
	if len(expression) > 3 {
		argument += ", "
	}
	u.replace(in.explicit[0].start(), in.explicit[2].start(), "")
	u.insert(expression[1].End(), argument)
	u.insert(expression.end(), ", dbg-instr-ref("+in.explicit[0][0].Text+", "+in.explicit[1][0].Text+")")
}
