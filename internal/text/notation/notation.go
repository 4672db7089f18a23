// Package notation holds the ways of writing an immediate that are code rather
// than data in LLVM: the comments after it, and mnemonics in its place.
package notation

import (
	"strconv"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Notation is how one target writes immediates.
type Notation struct {
	comment  func(t *targets.Target, in *mir.Instr, i int) string
	mnemonic func(op *targets.Opcode, n int64) string
	parse    func(op *targets.Opcode, word string) (int64, bool)
}

// For returns the notation of t.
func For(t *targets.Target) Notation {
	switch t.Name() {
	case "arm":
		return Notation{comment: armComment}
	case "riscv":
		return Notation{comment: riscvComment}
	case "amdgcn":
		return Notation{mnemonic: amdgpuMnemonic, parse: parseAMDGPUMnemonic}
	}
	return Notation{}
}

// Append appends the immediate that is operand i of in.
func (n Notation) Append(b []byte, t *targets.Target, in *mir.Instr, i int) []byte {
	value := in.Operands[i].Imm
	if n.mnemonic != nil {
		if word := n.mnemonic(in.Op, value); word != "" {
			return append(b, word...)
		}
	}
	if 0 <= value && value < 10 { // as most are
		b = append(b, '0'+byte(value))
	} else {
		b = strconv.AppendInt(b, value, 10)
	}
	comment := ""
	if in.IsInlineAsm() {
		comment = inlineAsmComment(t, in, i)
	} else if n.comment != nil && i < len(in.Op.Operands) {
		comment = n.comment(t, in, i)
	}
	if comment != "" {
		b = append(append(append(b, " /* "...), comment...), " */"...)
	}
	return b
}

// Parse reads a mnemonic, which starts with a dot, as an operand of op.
func (n Notation) Parse(op *targets.Opcode, word string) (int64, bool) {
	if n.parse == nil {
		return 0, false
	}
	return n.parse(op, word)
}

// pick returns words[i], or "" if there is none.
func pick(i int64, words ...string) string {
	if i < 0 || i >= int64(len(words)) {
		return ""
	}
	return words[i]
}
