package fppromote

// This file promotes one function, in two walks. The first gives each
// instruction its new type, and notes the type that it wants of each operand.
// The second converts the operands that have another, just before their use.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

type function struct {
	*pass
	isClone bool
	memory  map[ir.Value]bool     // the pointers into allocas that are now wide
	was     map[ir.Value]*ir.Type // the old type of each value that is now wide
	lifted  map[*ir.Instr]bool    // the instructions that want their narrow operands wide
	dropped map[ir.Value]ir.Value // the casts between formats, with their operands
	made    map[conversion]ir.Value
	shadows map[*ir.Instr]*ir.Block // the conversions of a value that only debug records use
}

type conversion struct {
	block *ir.Block
	value ir.Value
	to    irconst.FloatFormat
}

func (p *pass) promote(f *ir.Function, isClone bool) {
	fn := &function{
		pass: p, isClone: isClone, memory: p.widenAllocas(f), was: map[ir.Value]*ir.Type{},
		lifted: map[*ir.Instr]bool{}, dropped: map[ir.Value]ir.Value{}, made: map[conversion]ir.Value{},
		shadows: map[*ir.Instr]*ir.Block{},
	}
	if isClone {
		f.Result = promoted(f.Result)
		for _, param := range f.Params {
			fn.was[param], param.Type = param.Type, promoted(param.Type)
		}
	}
	for instr := range f.Instrs() {
		if fn.lift(instr) {
			fn.lifted[instr] = true
			fn.was[instr], instr.Type = instr.Type, promoted(instr.Type)
		}
	}
	for _, block := range f.Blocks {
		fn.convertOperands(block)
	}
	for _, block := range f.Blocks {
		fn.convertPhis(block)
		fn.placeShadows(block)
	}
}

// lift reports whether instr can work on wide values, and readies it to.
func (fn *function) lift(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FNeg, ir.FCmp, ir.Select, ir.Phi, ir.Freeze,
		ir.FPToSI, ir.FPToUI, ir.SIToFP, ir.UIToFP:
		return true
	case ir.FPExt, ir.FPTrunc:
		if promoted(instr.Type).Equal(promoted(ir.TypeOf(instr.Operands[0]))) {
			fn.dropped[instr] = instr.Operands[0]
		}
	case ir.Load, ir.Store:
		if fn.memory[instr.Operands[len(instr.Operands)-1]] {
			instr.Align = wideAlign
			return true
		}
	case ir.Ret:
		return fn.isClone
	case ir.Call:
		callee := fn.wideCallee(instr)
		if callee == nil {
			return false
		}
		instr.Operands[len(instr.Operands)-1] = ir.Address(callee.Name)
		instr.Signature, instr.Flags = promotedSignature(instr.Signature), forWide(instr.Flags)
		for i, attrs := range instr.ArgAttrs {
			instr.ArgAttrs[i] = forWide(attrs)
		}
		return true
	}
	return false
}

func (fn *function) oldType(v ir.Value) *ir.Type {
	if t := fn.was[v]; t != nil {
		return t
	}
	return ir.TypeOf(v)
}

func (fn *function) convertOperands(block *ir.Block) {
	instrs := block.Instrs
	block.Instrs = nil
	var orphans []*ir.DebugRecord // of dropped instructions
	for _, instr := range instrs {
		if fn.dropped[instr] != nil {
			orphans = append(orphans, instr.Debug...)
			continue
		}
		instr.Debug, orphans = append(orphans, instr.Debug...), nil
		for _, record := range instr.Debug {
			fn.convertDebug(block, instr, record.Args, record.Kind == "#dbg_declare")
		}
		if instr.Op != ir.Phi {
			fn.convertUses(block, instr)
		}
		block.Instrs = append(block.Instrs, instr)
	}
}

func (fn *function) convertUses(block *ir.Block, instr *ir.Instr) {
	var metadata []*ir.Metadata
	for i, operand := range instr.Operands {
		want := fn.oldType(operand)
		if m, ok := operand.(*ir.Metadata); ok {
			metadata = append(metadata, m)
		} else if fn.lifted[instr] {
			want = promoted(want)
		}
		instr.Operands[i] = fn.convert(block, instr, operand, want)
	}
	if metadata != nil && instr.Op == ir.Call {
		callee := fn.Callee(instr)
		fn.convertDebug(block, instr, metadata, callee != nil && callee.Name.Text == "llvm.dbg.declare")
	}
}

// convertPhis converts each incoming value at the end of the block that it comes from.
func (fn *function) convertPhis(block *ir.Block) {
	for _, phi := range block.Instrs {
		if phi.Op != ir.Phi {
			return
		}
		for i, from := range phi.Incoming {
			branch := from.Terminator()
			from.Instrs = from.Instrs[:len(from.Instrs)-1]
			phi.Operands[i] = fn.convert(from, branch, phi.Operands[i], phi.Type)
			from.Instrs = append(from.Instrs, branch)
		}
	}
}

// convertDebug keeps a debug record true: a value keeps the type that its
// variable has, and a variable in wide memory gets a wide type or no location.
func (fn *function) convertDebug(block *ir.Block, user *ir.Instr, args []*ir.Metadata, isDeclare bool) {
	for _, arg := range args {
		for i, v := range arg.Values {
			switch {
			case !fn.memory[v]:
				arg.Values[i] = fn.shadow(block, user, v)
			case isDeclare && len(args) > 2 && args[2].Node == "!DIExpression()" && fn.debug.widenVariable(args[1]):
			default:
				arg.Values[i] = poison(ir.TypeOf(v))
			}
		}
	}
}

// shadow returns v in its old type. A debug record may name a value that does
// not dominate it, so the conversion goes with the value and not the record.
func (fn *function) shadow(block *ir.Block, user *ir.Instr, v ir.Value) ir.Value {
	if def, ok := fn.source(v).(*ir.Instr); ok {
		if fn.shadows[def] == nil {
			fn.shadows[def] = &ir.Block{}
		}
		block, user = fn.shadows[def], def
	}
	return fn.convert(block, user, v, fn.oldType(v))
}

func (fn *function) placeShadows(block *ir.Block) {
	var instrs, waiting []*ir.Instr
	for _, instr := range block.Instrs {
		if instr.Op != ir.Phi {
			instrs, waiting = append(instrs, waiting...), nil
		}
		if instrs = append(instrs, instr); fn.shadows[instr] != nil {
			waiting = append(waiting, fn.shadows[instr].Instrs...)
		}
	}
	block.Instrs = instrs
}

func poison(t *ir.Type) ir.Const {
	return ir.Const{Constant: &irconst.Constant{Type: t, Value: irconst.Poison}}
}

// source looks through dropped casts.
func (fn *function) source(v ir.Value) ir.Value {
	operand := fn.dropped[v]
	if operand == nil {
		return v
	}
	fn.dropped[v] = poison(wide()) // in dead code, casts may form a cycle
	operand = fn.source(operand)
	fn.dropped[v] = operand
	return operand
}

// convert returns v as a value of type want. It appends to block what that takes.
func (fn *function) convert(block *ir.Block, user *ir.Instr, v ir.Value, want *ir.Type) ir.Value {
	if v = fn.source(v); ir.TypeOf(v).Equal(want) {
		return v
	}
	op := ir.FPExt
	if isNarrow(want) {
		op, v = ir.FPTrunc, fn.convert(block, user, v, wide())
	} else if c, ok := v.(ir.Const); ok {
		if extended := widenConstant(c.Constant); extended != nil {
			return ir.Const{Constant: extended}
		}
	}
	key := conversion{block, v, want.Format}
	if fn.made[key] == nil {
		location := slices.DeleteFunc(slices.Clone(user.Attachments), func(a ir.Attachment) bool { return a.Kind != "!dbg" })
		cast := &ir.Instr{Pos: user.Pos, Op: op, Type: want, Operands: []ir.Value{v}, Attachments: location}
		block.Instrs, fn.made[key] = append(block.Instrs, cast), cast
	}
	return fn.made[key]
}
