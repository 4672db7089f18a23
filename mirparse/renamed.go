package mirparse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/targets"
)

// renamings gives the opcodes of older releases of LLVM, and what they are called now.
var renamings = [...]struct{ old, now string }{
	{`^((?:L|I)?RETI?)Q$`, "${1}64"},
	{`^((?:L|I)?RETI?)L$`, "${1}32"},
	{`^((?:L|I)?RETI?)W$`, "${1}16"},
	{`^((?:ADD|SUB|AND|OR|XOR|CMP|ADC|SBB)64[rm]i)$`, "${1}32"},
	{`^G_GEP$`, string(gop.PtrAdd)},
	{`^G_PTR_MASK$`, string(gop.PtrMask)},
}

// conditional gives x86's opcodes that had a condition in their name.
var conditional = [...]struct{ old, now string }{
	{`^J([A-Z]+)(_[124])$`, "JCC${2}"},
	{`^SET([A-Z]+)([rm])$`, "SETCC${2}"},
	{`^CMOV([A-Z]+)(\d+r[rm])$`, "CMOV${2}"},
}

// conditions is in the order of the codes.
const conditions = "O NO B AE E NE BE A S NS P NP L GE LE G"

// renamed gives today's spelling of an old opcode.
func renamed(t *targets.Target, word string) advice {
	return func() remedy {
		for _, r := range renamings {
			if now := regexp.MustCompile(r.old).ReplaceAllString(word, r.now); t.Opcode(now) != nil {
				return respell("it is now called %s", word, now)()
			}
		}
		for _, r := range conditional {
			old := regexp.MustCompile(r.old)
			if match, now := old.FindStringSubmatch(word), old.ReplaceAllString(word, r.now); t.Opcode(now) != nil {
				if code := slices.Index(strings.Fields(conditions), match[1]); code >= 0 {
					return advise("it is now called %s, and takes the condition code %d as its last explicit operand", now, code)()
				}
			}
		}
		return remedy{}
	}
}
