package irtranslate

// A few bytes of IR can name a value of a million words, and each word takes
// instructions of its own. These limits keep the code in proportion to the text.

import (
	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

const (
	maxIntBits = 1<<16 - 32 // in whole words, it still fits a scalar of MIR
	maxLanes   = 1 << 12
	maxMembers = 1 << 14 // of an aggregate that is held in registers

	// A value of more than smallWords is large. Each use and def of one counts
	// against the module's maxLargeWords.
	smallWords    = 64
	lanesInWord   = 4
	maxLargeWords = 1 << 17
)

func (s *shared) isExhausted() bool { return s.largeWords > maxLargeWords }

// afford accounts for a value before any code is made for it, and reports whether to go on.
func (t *translator) afford(words int) bool {
	if words > smallWords {
		t.largeWords += words
	}
	if t.isExhausted() {
		t.refuse("a module whose values of more than %d words add up to more than %d", smallWords, maxLargeWords)
	}
	return t.Err == nil
}

// affordType leaves a type that has no machine form to its user, who may drop it or word a better refusal.
func (t *translator) affordType(of *ir.Type) bool {
	switch t.module.Underlying(of).Kind {
	case irconst.IntType, irconst.StructType, irconst.ArrayType:
		return t.afford(t.wordsIn(of))
	case irconst.VectorType:
		return t.Machine != nil && t.Err == nil || t.afford(max(t.wordsIn(of), int(t.simpleType(of).Lanes)/lanesInWord))
	}
	return t.Err == nil
}

func (t *translator) affordSignature() bool {
	for _, p := range t.function.Params {
		t.affordType(p.Type)
	}
	return t.affordType(t.function.Result)
}

func (t *translator) affordInstr(in *ir.Instr) bool {
	onlyRenames := in.Op == ir.ExtractValue || in.Op == ir.InsertValue
	for _, v := range in.Operands {
		if _, isConst := v.(ir.Const); isConst || !onlyRenames {
			t.affordType(ir.TypeOf(v))
		}
	}
	if in.Op == ir.InsertValue { // it copies a list of registers, which costs far less than code
		return t.afford(len(t.parts(in.Type)) / smallWords)
	}
	return t.affordType(in.Type)
}

// sizeOf returns the bytes that a type takes in memory.
func (t *translator) sizeOf(of *ir.Type) uint64 {
	size := t.module.SizeOf(of)
	if of.Scalable {
		t.refuse("the type %s", of)
	}
	if size >= irconst.TooLarge {
		t.refuse("a type as large as %s", of)
	}
	return size
}
