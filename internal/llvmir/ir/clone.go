package ir

import "slices"

// Clone returns a copy of f that is in no module. It shares with f only types,
// constants and lists of attributes, and names the same metadata.
func (f *Function) Clone() *Function {
	clone, copies := *f, copies{}
	clone.Attachments = slices.Clone(f.Attachments)
	clone.Params, clone.Blocks = copyAll(copies, f.Params), copyAll(copies, f.Blocks)
	for _, block := range clone.Blocks {
		block.Instrs = copyAll(copies, block.Instrs)
	}
	for instr := range clone.Instrs() {
		instr.Operands, instr.Incoming = mapAll(copies, instr.Operands), mapAll(copies, instr.Incoming)
		instr.ArgAttrs, instr.Attachments = slices.Clone(instr.ArgAttrs), slices.Clone(instr.Attachments)
		instr.Debug = slices.Clone(instr.Debug)
		for i, record := range instr.Debug {
			instr.Debug[i] = &DebugRecord{record.Kind, mapAll(copies, record.Args)}
		}
	}
	return &clone
}

// copies leads from the values of a function to those of its clone.
type copies map[Value]Value

func copyAll[T any, P interface {
	*T
	Value
}](c copies, list []P) []P {
	list = slices.Clone(list)
	for i, original := range list {
		list[i] = new(*original)
		c[original] = list[i]
	}
	return list
}

func mapAll[V Value](c copies, list []V) []V {
	list = slices.Clone(list)
	for i, v := range list {
		if m, ok := Value(v).(*Metadata); ok {
			list[i] = Value(&Metadata{m.Node, mapAll(c, m.Values), m.IsList}).(V)
		} else if copied, ok := c[v]; ok {
			list[i] = copied.(V)
		}
	}
	return list
}
