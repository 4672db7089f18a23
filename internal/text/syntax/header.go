package syntax

import (
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// A Header is a function, and what its header lists but the model keeps elsewhere.
type Header struct {
	*mir.Function
	Registers     []mir.Reg // those that the registers: list has
	CallSites     []CallEntry[mir.CallSite]
	CalledGlobals []CallEntry[mir.CalledGlobal]

	// Stated holds those of the mir.Inferred properties whose keys were mapped.
	Stated mir.Properties
	// Evident holds those that need no key to be true. Only the printer sets it.
	Evident mir.Properties

	scratch mir.VReg
}

// A CallEntry is an entry about the call at a place in the body.
type CallEntry[T any] struct {
	Block, Offset int // both count in layout order from 0
	Pos           mir.Pos
	Info          T
}

// MapHeader shows m every key of a function's document, in llc's order.
func MapHeader(m Mapper, h *Header) {
	m.BeginMap(written.Plain, &h.Written, &h.Pos)
	if m.Key("name", Required, false) {
		m.Text(&h.Name)
	}
	alignKey(m, &h.Align)
	boolKey(m, "exposesReturnsTwice", &h.ExposesReturnsTwice)
	h.propertyKeys(m, mir.Legalized, mir.RegBankSelected, mir.Selected, mir.FailedISel, mir.TracksLiveness)
	boolKey(m, "hasWinCFI", &h.HasWinCFI)
	h.propertyKeys(m, mir.NoPHIs, mir.IsSSA, mir.NoVRegs, mir.HasFakeUses)
	boolKey(m, "callsEHReturn", &h.CallsEHReturn)
	boolKey(m, "callsUnwindInit", &h.CallsUnwindInit)
	boolKey(m, "hasEHContTarget", &h.HasEHContTarget)
	boolKey(m, "hasEHScopes", &h.HasEHScopes)
	boolKey(m, "hasEHFunclets", &h.HasEHFunclets)
	boolKey(m, "isOutlined", &h.IsOutlined)
	boolKey(m, "debugInstrRef", &h.UsesDebugInstrRef)
	h.propertyKeys(m, mir.FailsVerification, mir.TracksDebugUserValues)

	repetitiveKey(m, "registers", &h.Registers, m.Register, h.mapRegister)
	listKey(m, "liveins", Optional, written.Plain, &h.LiveIns, mapArgument)
	if m.Key("calleeSavedRegisters", Rare, h.CalleeSaved == nil) {
		h.CalleeSaved = append([]mir.Reg{}, h.CalleeSaved...) // empty is not nil
		mapList(m, written.Flow, &h.CalleeSaved, Mapper.PhysReg)
	}
	if m.Key("frameInfo", Optional, isDefaultFrame(&h.Frame)) {
		mapFrame(m, &h.Frame, written.Open(h.Dialect))
	}
	listKey(m, "fixedStack", Optional, written.Plain, &h.Frame.Fixed, mapFixedObject)
	repetitiveKey(m, "stack", &h.Frame.Objects, m.Object, mapStackObject)
	listKey(m, "entry_values", Optional, written.Plain, &h.EntryValues, mapEntryValue)
	listKey(m, "callSites", Optional, written.Plain, &h.CallSites, mapCallSite)
	listKey(m, "debugValueSubstitutions", Optional, written.Plain, &h.DebugSubstitutions, mapSubstitution)
	listKey(m, "constants", Optional, written.Plain, &h.Constants, mapConstant)
	if m.Key("machineFunctionInfo", Computed, len(h.TargetInfo.Items) == 0) {
		m.Setting(&h.TargetInfo)
	}
	if m.Key("jumpTable", Rare, len(h.JumpTables.Tables) == 0) {
		mapJumpTables(m, &h.JumpTables)
	}
	listKey(m, "machineMetadataNodes", Rare, written.Plain, &h.MetadataNodes, Mapper.MetadataNode)
	listKey(m, "calledGlobals", Rare, written.Plain, &h.CalledGlobals, mapCalledGlobal)
	if m.Key("body", Optional, h.Entry() == nil) {
		m.Body()
	}
	m.EndMap()
}

func (h *Header) propertyKeys(m Mapper, properties ...mir.Properties) {
	for _, p := range properties {
		presence, holds := Optional, h.Properties.Has(p)
		if mir.Inferred.Has(p) {
			presence = Computed
		}
		if !m.Key(p.String(), presence, holds == h.Evident.Has(p)) {
			continue
		}
		h.Stated |= p & mir.Inferred
		if m.Bool(&holds); holds {
			h.Properties |= p
		}
	}
}

func (h *Header) mapRegister(m Mapper, r *mir.Reg) {
	// The parser adds registers as it goes, which moves h.VRegs.
	if *r == mir.NoReg {
		h.scratch = mir.VReg{}
	} else {
		h.scratch = *h.VReg(*r)
	}
	v := &h.scratch
	m.BeginMap(written.Flow, &v.Written, nil)
	if m.Key("id", Required, false) {
		m.RegID(r)
	}
	if m.Key("class", Required, false) {
		m.RegClass(*r)
	}
	if m.Key("preferred-register", Optional, v.Hint == mir.NoReg) {
		m.AnyReg(&v.Hint)
	}
	listKey(m, "flags", Optional, written.Flow, &v.Flags, Mapper.RegFlag)
	m.EndMap()
	if *r != mir.NoReg {
		stored := h.VReg(*r)
		stored.Hint, stored.Flags, stored.Written = v.Hint, v.Flags, v.Written
	}
}

func mapArgument(m Mapper, a *mir.Argument) {
	m.BeginMap(written.Flow, &a.Written, &a.Pos)
	if m.Key("reg", Required, false) {
		m.PhysReg(&a.Reg)
	}
	if m.Key("virtual-reg", Optional, a.Virtual == mir.NoReg) {
		m.VirtReg(&a.Virtual)
	}
	m.EndMap()
}

func mapEntryValue(m Mapper, e *mir.EntryValue) {
	m.BeginMap(written.Flow, nil, nil)
	if m.Key("entry-value-register", Required, false) {
		m.PhysReg(&e.Reg)
	}
	debugVariableKeys(m, Required, &e.Variables)
	m.EndMap()
}

func (e *CallEntry[T]) placeKeys(m Mapper) {
	if m.Key("bb", Required, false) {
		m.ID(&e.Block)
	}
	if m.Key("offset", Required, false) {
		m.ID(&e.Offset)
	}
}

func mapCallSite(m Mapper, e *CallEntry[mir.CallSite]) {
	m.BeginMap(written.Flow, &e.Info.Written, &e.Pos)
	e.placeKeys(m)
	listKey(m, "fwdArgRegs", Optional, written.Plain, &e.Info.Arguments, func(m Mapper, a *mir.ForwardedArgument) {
		m.BeginMap(written.Flow, nil, nil)
		uintKey(m, "arg", Required, 16, &a.Index)
		if m.Key("reg", Required, false) {
			m.PhysReg(&a.Reg)
		}
		m.EndMap()
	})
	listKey(m, "calleeTypeIds", Rare, written.Flow, &e.Info.CalleeTypeIDs, func(m Mapper, id *uint64) { m.Uint(id, 64) })
	m.EndMap()
}

func mapCalledGlobal(m Mapper, e *CallEntry[mir.CalledGlobal]) {
	m.BeginMap(written.Plain, nil, &e.Pos)
	e.placeKeys(m)
	if m.Key("callee", Required, false) {
		m.Text(&e.Info.Callee)
	}
	uintKey(m, "flags", Required, 32, &e.Info.Flags)
	m.EndMap()
}

func mapSubstitution(m Mapper, s *mir.DebugSubstitution) {
	m.BeginMap(written.Flow, nil, nil)
	uintKey(m, "srcinst", Required, 32, &s.From.Instr)
	uintKey(m, "srcop", Required, 32, &s.From.Operand)
	uintKey(m, "dstinst", Required, 32, &s.To.Instr)
	uintKey(m, "dstop", Required, 32, &s.To.Operand)
	uintKey(m, "subreg", Required, 32, &s.SubIndex)
	m.EndMap()
}

func mapConstant(m Mapper, p **mir.Constant) {
	c := made(p)
	m.BeginMap(written.Plain, &c.Written, &c.Pos)
	idKey(m, &c.ID)
	if m.Key("value", Required, false) {
		m.Text(&c.Value)
	}
	alignKey(m, &c.Align)
	boolKey(m, "isTargetSpecific", &c.TargetSpecific)
	m.EndMap()
}

func mapJumpTables(m Mapper, j *mir.JumpTables) {
	m.BeginMap(written.Plain, &j.Written, nil)
	wordKey(m, "kind", Required, &j.Kind, jumpTableKinds)
	listKey(m, "entries", Optional, written.Plain, &j.Tables, func(m Mapper, p **mir.JumpTable) {
		t := made(p)
		m.BeginMap(written.Plain, &t.Written, &t.Pos)
		idKey(m, &t.ID)
		listKey(m, "blocks", Optional, written.Flow, &t.Blocks, Mapper.Block)
		m.EndMap()
	})
	m.EndMap()
}
