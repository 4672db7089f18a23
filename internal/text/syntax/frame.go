package syntax

import (
	"math"
	"reflect"
	"slices"

	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// unknownCallFrameSize is how the header says that maxCallFrameSize is absent.
const unknownCallFrameSize = math.MaxUint32

// isDefaultFrame reports whether frameInfo has nothing to say of fr.
func isDefaultFrame(fr *mir.Frame) bool {
	info := *fr
	info.Fixed, info.Objects, info.Written = nil, nil, 0
	return reflect.ValueOf(info).IsZero()
}

func mapFrame(m Mapper, fr *mir.Frame, foreign *written.Foreign) {
	m.BeginMap(written.Plain, &fr.Written, nil)
	boolKey(m, "isFrameAddressTaken", &fr.FrameAddressTaken)
	boolKey(m, "isReturnAddressTaken", &fr.ReturnAddressTaken)
	boolKey(m, "hasStackMap", &fr.HasStackMap)
	boolKey(m, "hasPatchPoint", &fr.HasPatchPoint)
	uintKey(m, "stackSize", Optional, 64, &fr.StackSize)
	intKey(m, "offsetAdjustment", 32, &fr.OffsetAdjustment)
	if m.Key("maxAlignment", Optional, fr.MaxAlign == 0) {
		m.Align(&fr.MaxAlign, 32)
	}
	boolKey(m, "adjustsStack", &fr.AdjustsStack)
	boolKey(m, "hasCalls", &fr.HasCalls)
	if m.Key("stackProtector", Optional, fr.StackProtector == nil) {
		m.StackObject(&fr.StackProtector)
	}
	if m.Key("functionContext", Optional, fr.FunctionContext == nil) {
		m.StackObject(&fr.FunctionContext)
	}
	if m.Key("maxCallFrameSize", Optional, !fr.MaxCallFrameSize.Present) {
		size := uint64(unknownCallFrameSize)
		if fr.MaxCallFrameSize.Present {
			size = fr.MaxCallFrameSize.Value
		}
		if m.Uint(&size, 32); size != unknownCallFrameSize {
			fr.MaxCallFrameSize = mir.Some(size)
		}
	}
	uintKey(m, "cvBytesOfCalleeSavedRegisters", Optional, 32, &fr.CodeViewSaveSize)
	boolKey(m, "hasOpaqueSPAdjustment", &fr.HasOpaqueSPAdjustment)
	boolKey(m, "hasVAStart", &fr.HasVAStart)
	boolKey(m, "hasMustTailInVarArgFunc", &fr.HasMustTailInVarArgs)
	boolKey(m, "hasTailCall", &fr.HasTailCall)
	boolKey(m, "isCalleeSavedInfoValid", &fr.CalleeSavedInfoValid)
	uintKey(m, "localFrameSize", Optional, 32, &fr.LocalFrameSize)
	single := foreign != nil && foreign.OneSavePoint // which only the printer can know
	savePointsKey(m, "savePoint", &fr.SavePoints, single)
	savePointsKey(m, "restorePoint", &fr.RestorePoints, single)
	m.EndMap()
}

func savePointsKey(m Mapper, name string, points *[]mir.SavePoint, single bool) {
	if !single || len(*points) > 1 {
		listKey(m, name, Rare, written.Plain, points, mapSavePoint)
	} else if m.Key(name, Rare, len(*points) == 0) {
		m.Block(&append(slices.Clip(*points), mir.SavePoint{})[0].Block)
	}
}

func mapSavePoint(m Mapper, p *mir.SavePoint) {
	m.BeginMap(written.Plain, &p.Written, nil)
	if m.Key("point", Required, false) {
		m.Block(&p.Block)
	}
	listKey(m, "registers", Optional, written.Plain, &p.Regs, Mapper.PhysReg)
	m.EndMap()
}

func mapFixedObject(m Mapper, p **mir.StackObject) {
	o := made(p)
	o.Fixed = true
	m.BeginMap(written.Flow, &o.Written, &o.Pos)
	idKey(m, &o.ID)
	wordKey(m, "type", Optional, &o.Kind, stackObjectKinds[:mir.VariableSized])
	intKey(m, "offset", 64, &o.Offset)
	uintKey(m, "size", Optional, 64, &o.Size)
	alignKey(m, &o.Align)
	stackIDKey(m, o)
	if o.Kind != mir.SpillSlot {
		boolKey(m, "isImmutable", &o.Immutable)
		boolKey(m, "isAliased", &o.Aliased)
	}
	calleeSavedKeys(m, o)
	debugVariableKeys(m, Optional, &o.Variables)
	m.EndMap()
}

func mapStackObject(m Mapper, p **mir.StackObject) {
	o := made(p)
	m.BeginMap(written.Flow, &o.Written, &o.Pos)
	idKey(m, &o.ID)
	if m.Key("name", Optional, o.Name == "") {
		m.AllocaName(&o.Name)
	}
	wordKey(m, "type", Optional, &o.Kind, stackObjectKinds)
	intKey(m, "offset", 64, &o.Offset)
	if o.Kind != mir.VariableSized {
		uintKey(m, "size", Required, 64, &o.Size)
	}
	alignKey(m, &o.Align)
	stackIDKey(m, o)
	calleeSavedKeys(m, o)
	if m.Key("local-offset", Rare, !o.LocalOffset.Present) {
		m.Int(&o.LocalOffset.Value, 64)
		o.LocalOffset.Present = true
	}
	debugVariableKeys(m, Optional, &o.Variables)
	m.EndMap()
}

func stackIDKey(m Mapper, o *mir.StackObject) {
	if m.Key("stack-id", Optional, o.StackID == mir.DefaultStack) {
		m.StackID(&o.StackID)
	}
}

func calleeSavedKeys(m Mapper, o *mir.StackObject) {
	if m.Key("callee-saved-register", Optional, o.CalleeSaved == mir.NoReg) {
		m.PhysReg(&o.CalleeSaved)
	}
	if m.Key("callee-saved-restored", Optional, !o.NotRestored) {
		restored := !o.NotRestored
		m.Bool(&restored)
		o.NotRestored = !restored
	}
}

var debugVariableFields = []struct {
	key, kind string
	of        func(*mir.DebugVariable) *mir.Metadata
}{
	{"debug-info-variable", "DILocalVariable", func(v *mir.DebugVariable) *mir.Metadata { return &v.Variable }},
	{"debug-info-expression", "DIExpression", func(v *mir.DebugVariable) *mir.Metadata { return &v.Expression }},
	{"debug-info-location", "DILocation", func(v *mir.DebugVariable) *mir.Metadata { return &v.Location }},
}

// debugVariableKeys maps a key for each field, which holds that field of every variable.
func debugVariableKeys(m Mapper, presence Presence, variables *[]mir.DebugVariable) {
	for _, field := range debugVariableFields {
		var nodes []mir.Metadata
		for i := range *variables {
			if node := *field.of(&(*variables)[i]); node != nil {
				nodes = append(nodes, node)
			}
		}
		if !m.Key(field.key, presence, nodes == nil) {
			continue
		}
		for i, node := range m.Metadata(nodes, field.kind) {
			if i == len(*variables) {
				*variables = append(*variables, mir.DebugVariable{})
			}
			*field.of(&(*variables)[i]) = node
		}
	}
}
