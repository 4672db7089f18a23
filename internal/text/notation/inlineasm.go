package notation

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/machine/renamed"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

var (
	groupKinds     = [...]string{"", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "mem"}
	memConstraints = [...]string{"", "es", "i", "k", "m", "o", "v", "A", "Q", "R", "S", "T",
		"Um", "Un", "Uq", "Us", "Ut", "Uv", "Uy", "X", "Z", "ZB", "ZC", "Zy", "p", "ZQ", "ZR", "ZS", "ZT"}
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
	text := pick(int64(flag.Kind()), groupKinds[:]...)
	if id, ok := flag.ClassID(); ok && t.ClassByID(id) != nil {
		text += ":" + t.ClassByID(id).SourceName
	}
	if flag.Kind() == inlineasm.Mem {
		text += ":" + pick(int64(flag.MemConstraint()), memConstraints[:]...)
	}
	if group, ok := flag.TiedGroup(); ok {
		text += " tiedto:$" + strconv.Itoa(group)
	}
	if flag.Foldable() {
		text += " foldable"
	}
	return text
}

// A Mismatch is a group's flag whose number names another class or memory constraint
// than the comment after it, as happens when the two come from another release.
type Mismatch struct {
	Stated string         // the class or constraint in the comment
	Actual string         // what the number means, as llc would describe it
	Flag   inlineasm.Flag // the number that means Stated; 0 if the target has no such thing
}

// CheckGroup holds the number of a flag against its comment, such as /* regdef:GR32 */.
func CheckGroup(t *targets.Target, number, comment string) (m Mismatch, differs bool) {
	n, err := strconv.ParseUint(number, 10, 32)
	flag, words := inlineasm.Flag(n), strings.Fields(strings.Trim(comment, "/*"))
	if _, tied := flag.TiedGroup(); err != nil || tied || len(words) == 0 {
		return m, false
	}
	kind, stated, _ := strings.Cut(words[0], ":")
	m = Mismatch{Stated: stated, Actual: describeGroup(t, flag)}
	if actual, _, _ := strings.Cut(m.Actual, " "); stated == "" || kind != groupKinds[flag.Kind()] || strings.EqualFold(actual, words[0]) {
		return m, false
	}
	switch flag.Kind() {
	case inlineasm.Mem:
		if i := slices.Index(memConstraints[:], stated); i > 0 {
			m.Flag = flag.WithMemConstraint(i)
		}
	case inlineasm.RegUse, inlineasm.RegDef, inlineasm.RegDefEarlyClobber:
		name := strings.ToLower(stated)
		if t.Class(name) == nil {
			c, _ := renamed.For(t).Lookup(renamed.Class, name)
			name = c.Now
		}
		if class := t.Class(name); class != nil {
			m.Flag = flag.WithClassID(class.ID)
		}
	default:
		return m, false
	}
	return m, m.Flag != flag
}
