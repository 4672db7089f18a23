// Package dialect says which words the MIR of LLVM's machines may hold, beyond
// those in their dumps: intrinsics, stack IDs, flags of virtual registers and the
// keys of machineFunctionInfo.
package dialect

import "github.com/mirrun/mirrun/mir"

// A Dialect is what one machine's headers may say.
type Dialect struct {
	StackIDs     []mir.StackID // besides the default
	RegFlags     []string
	FunctionInfo []Field
}

// A Field is a key of machineFunctionInfo, or of a mapping inside it.
type Field struct {
	Key      string
	Kind     Kind
	Optional bool     // <none> stands for leaving it out
	Words    []string // of a Word; of a Reg, those allowed outside Class
	Class    string   // of a Reg, or "" for any
	Fields   []Field  // of a Map or an Argument
}

// Kind is the type of a Field's value.
type Kind uint8

const (
	Opaque Kind = iota // not checked
	Bool
	Int32
	Uint32
	Uint64
	Align
	Word
	Reg
	RegOrEmpty
	RegList
	StackObject
	Map
	Argument // a Map with either reg or offset
)

// Of returns the dialect of the built-in machine of LLVM's that has the given name.
func Of(machine string) *Dialect {
	d := &Dialect{StackIDs: []mir.StackID{mir.NoAllocStack}}
	switch machine {
	case "aarch64":
		d.StackIDs = append(d.StackIDs, mir.ScalableVectorStack, mir.ScalablePredicateStack)
		d.FunctionInfo = append(
			each(Field{Kind: Bool, Optional: true}, "hasRedZone", "hasStackFrame", "hasStreamingModeChanges"),
			// stackSizeSVE is LLVM 21's.
			each(Field{Kind: Uint64, Optional: true}, "stackSizeZPR", "stackSizePPR", "stackSizeSVE")...)
	case "amdgcn":
		d.StackIDs = append(d.StackIDs, mir.SGPRSpillStack)
		d.RegFlags, d.FunctionInfo = []string{"WWM_REG"}, amdgcnInfo()
	case "arm":
		d.FunctionInfo = each(Field{Kind: Bool}, "isLRSpilled")
	case "hexagon":
		d.FunctionInfo = each(Field{Kind: RegOrEmpty}, "stackAlignBaseReg")
	case "riscv":
		d.StackIDs = []mir.StackID{mir.ScalableVectorStack}
		d.FunctionInfo = each(Field{Kind: Int32}, "varArgsFrameIndex", "varArgsSaveSize")
	case "wasm":
		d.StackIDs = append(d.StackIDs, mir.WasmLocalStack)
		d.FunctionInfo = append(each(Field{}, "params", "results", "wasmEHFuncInfo"), Field{Key: "isCFGStackified", Kind: Bool})
	case "x86":
		d.FunctionInfo = each(Field{Kind: Word, Words: []string{"None", "DirectReg", "ManagedRA"}}, "amxProgModel")
	}
	return d
}

// each returns a copy of f for each of keys.
func each(f Field, keys ...string) []Field {
	fields := make([]Field, len(keys))
	for i, key := range keys {
		fields[i] = f
		fields[i].Key = key
	}
	return fields
}
