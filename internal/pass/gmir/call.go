package gmir

import (
	"slices"

	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
)

// VarArgsKey is the key of machineFunctionInfo that gives the offset of a variadic
// function's first unnamed argument.
const VarArgsKey = "varArgsOffset"

// An Argument is the words of a value, the low one first. Each is a register of the
// size of a word, unless it is one whole vector that goes on the stack.
type Argument struct {
	Words    []mir.Reg
	InMemory bool // an aggregate or vector, which goes on the stack
}

// Call adds a call, and returns the words of its result. callee is a symbol or a register.
// Nothing between the two pseudos needs a call of its own to be made legal.
func (b *Builder) Call(callee mir.Operand, arguments []Argument, variadic bool, resultWords int) []mir.Reg {
	m, word := b.Machine, uint64(b.Machine.WordBytes())
	resultRegs, fits := m.Results(resultWords)
	var resultSlot *mir.StackObject
	if !fits {
		resultSlot = b.F.Frame.NewObject(mir.DefaultObject, uint64(resultWords)*word, word)
		arguments = slices.Insert(slices.Clip(arguments), 0, Argument{Words: []mir.Reg{b.Value(gop.FrameIndex, b.Pointer(), mir.Ref(resultSlot))}})
	}
	results := b.CallInto(callee, arguments, variadic, resultRegs, b.Word())
	for i := 0; i < resultWords && !fits; i++ {
		access := mir.MemOperand{Base: resultSlot, Offset: m.ResultOffset(i, resultWords), BaseAlign: word}
		results = append(results, b.Load(b.Word(), b.Offset(b.Value(gop.FrameIndex, b.Pointer(), mir.Ref(resultSlot)), access.Offset), access))
	}
	return results
}

// CallInto adds a call that leaves its result in regs, and returns copies of them with type t.
func (b *Builder) CallInto(callee mir.Operand, arguments []Argument, variadic bool, regs []mir.Reg, t mir.Type) (results []mir.Reg) {
	m, shapes := b.Machine, make([]described.Argument, len(arguments))
	for i, a := range arguments {
		if shapes[i] = (described.Argument{Words: len(a.Words), InMemory: a.InMemory}); len(a.Words) == 1 {
			shapes[i].Words = max(m.WordsIn(b.F.VReg(a.Words[0]).Type.Bits()), 1)
		}
	}
	locations, size := m.Assign(shapes, variadic)
	b.F.Frame.HasCalls, b.F.Frame.AdjustsStack = true, true
	b.Do(gop.Op(m.Stack.Open), mir.Imm(size), mir.Imm(0))
	used := b.passArguments(arguments, locations)
	call := b.transfer(meaning.Call, "that calls this", callee)
	call.Add(mir.Ref(mir.RegMask{RegMask: m.CallMask()}))
	for _, r := range used {
		call.Add(mir.Use(r).With(mir.Implicit))
	}
	for _, r := range regs {
		call.Add(mir.Def(r).With(mir.Implicit))
		results = append(results, b.Read(r, t))
	}
	b.Do(gop.Op(m.Stack.Close), mir.Imm(size), mir.Imm(0))
	return results
}

// passArguments fills the stack and then the registers, and returns the latter.
func (b *Builder) passArguments(arguments []Argument, locations [][]described.Location) (used []mir.Reg) {
	for i, a := range arguments {
		for j, at := range locations[i][:len(a.Words)] {
			if at.OnStack {
				address := b.Offset(b.Read(b.Machine.R(b.Machine.Stack.Pointer), b.Pointer()), at.Offset)
				b.Store(a.Words[j], address, mir.MemOperand{Base: mir.StackRegion, Offset: at.Offset, BaseAlign: uint64(b.Machine.WordBytes())})
			}
		}
	}
	for i, a := range arguments {
		for j, at := range locations[i] {
			if at.Reg != mir.NoReg {
				b.Copy(at.Reg, a.Words[j])
				used = append(used, at.Reg)
			}
		}
	}
	return used
}

// Return adds a return of the words, which must fit the result registers.
func (b *Builder) Return(words []mir.Reg) {
	regs, _ := b.Machine.Results(len(words))
	b.ReturnIn(regs, words)
}

// ReturnIn adds a return with each value in its register.
func (b *Builder) ReturnIn(regs, values []mir.Reg) {
	for i, r := range regs {
		b.Copy(r, values[i])
	}
	in := b.transfer(meaning.Return, "that returns")
	for _, r := range regs {
		in.Add(mir.Use(r).With(mir.Implicit))
	}
}

// transfer adds the smallest instruction that does just the action with the operands.
func (b *Builder) transfer(action meaning.Action, what string, operands ...mir.Operand) *mir.Instr {
	if len(operands) > 0 && operands[0].IsReg() {
		target := b.F.NewVReg(b.Machine.General())
		b.Copy(target, operands[0].Reg)
		operands = []mir.Operand{mir.Use(target)}
	}
	for _, v := range b.Machine.Variants {
		if v.Selectable && len(v.Does) == 1 && v.Has(action) && len(v.Operands) == len(operands) &&
			(len(operands) == 0 || b.Machine.Fits(b.Block, &v.Operands[0], &operands[0])) {
			return b.Do(gop.Op(v.Name), operands...)
		}
	}
	b.Lack(what)
	return b.Do("KILL")
}
