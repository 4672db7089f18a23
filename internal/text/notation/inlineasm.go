package notation

import (
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func inlineAsmComment(t *targets.Target, in *mir.Instr, i int) string {
	if i == inlineasm.PropertiesOperand {
		return describeProperties(inlineasm.Properties(in.Operands[i].Imm))
	}
	for at, flag := range inlineasm.Groups(in) {
		if at == i {
			return describeGroup(t, flag)
		}
	}
	return ""
}

func describeProperties(p inlineasm.Properties) string {
	var words []string
	for _, property := range []struct {
		bit  inlineasm.Properties
		word string
	}{
		{inlineasm.SideEffects, "sideeffect"}, {inlineasm.MayLoad, "mayload"}, {inlineasm.MayStore, "maystore"},
		{inlineasm.Convergent, "isconvergent"}, {inlineasm.AlignStack, "alignstack"}, {inlineasm.MayUnwind, "unwind"},
	} {
		if p&property.bit != 0 {
			words = append(words, property.word)
		}
	}
	if p&inlineasm.IntelDialect == 0 { // llc has no word for the other dialect
		words = append(words, "attdialect")
	}
	return strings.Join(words, " ")
}

func describeGroup(t *targets.Target, flag inlineasm.Flag) string {
	text := pick(int64(flag.Kind()), "", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "mem")
	if id, ok := flag.ClassID(); ok && t.ClassByID(id) != nil {
		text += ":" + t.ClassByID(id).SourceName
	}
	if flag.Kind() == inlineasm.Mem {
		text += ":" + pick(int64(flag.MemConstraint()), "", "es", "i", "k", "m", "o", "v", "A", "Q", "R", "S", "T",
			"Um", "Un", "Uq", "Us", "Ut", "Uv", "Uy", "X", "Z", "ZB", "ZC", "Zy", "p", "ZQ", "ZR", "ZS", "ZT")
	}
	if group, ok := flag.TiedGroup(); ok {
		text += " tiedto:$" + strconv.Itoa(group)
	}
	if flag.Foldable() {
		text += " foldable"
	}
	return text
}
