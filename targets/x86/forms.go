package x86

// An operation is an opcode that has only registers, its twin that takes an
// immediate, and the memory forms that LLVM's fold tables give for both.

import (
	"slices"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// families maps a *targets.Opcode to its []*backend.Form.
var families sync.Map

func (m machine) FormsOf(op *targets.Opcode) []*backend.Form {
	if known, ok := families.Load(op); ok {
		return known.([]*backend.Form)
	}
	root := op
	if form, ok := m.RegisterForm(op); ok {
		root = form.Register
	}
	if twin := m.twin(root, true); twin != nil {
		root = twin
	}
	operation := root.Name
	if stem := strings.TrimRight(operation, "r"); len(m.MemoryForms(root)) > 0 {
		operation = stem
	}
	forms := m.formsFrom(root, operation)
	if twin := m.twin(root, false); twin != nil {
		forms = append(forms, m.formsFrom(twin, operation)...)
	}
	if len(forms) < 2 || !slices.ContainsFunc(forms, func(f *backend.Form) bool { return f.Op == op }) {
		forms = nil
	}
	families.Store(op, forms)
	return forms
}

// twin returns the opcode that has a register where op has an immediate, or the reverse.
func (m machine) twin(op *targets.Opcode, toRegister bool) *targets.Opcode {
	stem := op.Name[:max(strings.IndexByte(op.Name, 'r'), 0)]
	if !slices.Contains([]string{"ADD", "SUB", "ADC", "SBB", "AND", "OR", "XOR", "CMP", "TEST", "MOV"}, strings.TrimRight(stem, "123468")) {
		return nil
	}
	from, to := stem+"rr", stem+"ri"
	if strings.HasSuffix(stem, "64") {
		to += "32"
	}
	if toRegister {
		from, to = to, from
	}
	if op.Name != from {
		return nil
	}
	return m.Opcode(to)
}

// formsFrom returns the form of op, which has no address, and its memory forms.
func (m machine) formsFrom(op *targets.Opcode, operation string) []*backend.Form {
	plain := &backend.Form{Operation: operation, Op: op, Results: op.NumDefs}
	for i := range op.Operands {
		place := backend.Place{Kind: backend.Immediate, Start: i, Len: 1}
		if place.Class = m.OperandClass(op, i); place.Class != nil {
			place.Kind = backend.Register
		}
		plain.Places = append(plain.Places, place)
	}
	forms := []*backend.Form{plain}
	for _, entry := range m.MemoryForms(op) {
		if form := m.memoryForm(plain, entry); form != nil {
			forms = append(forms, form)
		}
	}
	return forms
}

// memoryForm returns nil unless the entry changes nothing but one operand.
func (m machine) memoryForm(plain *backend.Form, entry targets.MemoryForm) *backend.Form {
	class, last := m.OperandClass(plain.Op, entry.Operand), entry.Operand
	if entry.TwoAddress {
		last++
	}
	if class == nil || last >= len(plain.Places) || entry.Store != (entry.Operand < plain.Results) ||
		entry.TwoAddress && plain.Op.Operands[last].TiedTo != entry.Operand {
		return nil
	}
	form := &backend.Form{Operation: plain.Operation, Op: entry.Memory, Results: plain.Results, NoFold: entry.NoFold}
	next := 0
	for i, place := range plain.Places {
		if place.Start = next; entry.Operand <= i && i <= last {
			place = backend.Place{
				Kind: backend.Memory, Start: entry.Operand, Len: addressLength, Bytes: (m.ClassBits(class) + 7) / 8,
				Narrower: entry.NoUnfold && !entry.TwoAddress && bytesMoved(entry.Memory.Name) == 0, Align: uint64(entry.Align),
			}
		}
		form.Places, next = append(form.Places, place), place.Start+place.Len
	}
	if next != len(entry.Memory.Operands) || m.addressStart(entry.Memory) != entry.Operand {
		return nil
	}
	return form
}

var plainAddress = [addressLength]mir.Operand{addressScale: {Kind: mir.ImmOperand, Imm: 1}, addressOffset: {Kind: mir.ImmOperand}}

func (m machine) Addressing() backend.Addressing {
	return backend.Addressing{Plain: plainAddress[:], Offset: addressOffset}
}

// IsPinned holds for thread-local addresses, whose instructions the linker rewrites.
func (m machine) IsPinned(address []mir.Operand) bool {
	direct, _, _ := m.OperandFlags()
	flag := uint32(address[addressOffset].TargetFlags)
	return flag != 0 && slices.ContainsFunc(direct, func(v targets.NamedValue) bool {
		return v.Value == flag && (strings.Contains(v.Name, "tpoff") || strings.Contains(v.Name, "tl"))
	})
}

func (m machine) PlainAccess(in *mir.Instr) (backend.PlainAccess, bool) {
	if len(in.Op.Operands) != addressLength+1 || len(in.Operands) <= addressLength {
		return backend.PlainAccess{}, false
	}
	access := backend.PlainAccess{Address: 1, Bytes: bytesMoved(in.Op.Name)}
	if in.Op.NumDefs == 0 {
		access.Value, access.Address, access.IsStore = addressLength, 0, true
	}
	return access, access.Bytes != 0 && in.Operands[access.Value].IsReg()
}

func (m machine) Transfer(reg mir.Operand, class *targets.Class, address []mir.Operand, align uint64) *mir.Instr {
	size, _ := m.SpillSize(class)
	operands := make([]mir.Operand, 0, 8)
	switch load, store := m.transferOpcodes(reg.Reg, class, align >= uint64(size)); {
	case load == "":
		return nil
	case reg.IsDef():
		return m.Instr(load, append(append(operands, reg), address...)...)
	default:
		return m.Instr(store, append(append(operands, address...), reg)...)
	}
}

func (m machine) MemoryIsCheap() bool { return false }
