package x86

import (
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// expandSmallConstants makes a push and a pop, 3 bytes in all, of each MOV*ImmSExti8.
// It takes the whole function at once, so as to examine the frame only once.
func (m machine) expandSmallConstants(f *mir.Function) {
	push, pop, class, bytes := "PUSH32i", "POP32r", "gr32", int64(4)
	if m.is64Bit() {
		push, pop, class, bytes = "PUSH64i32", "POP64r", "gr64", 8
	}
	mayPush := !hasObjectBelowStackPointer(f, bytes)
	describe := !needsOf(f).framePointer && m.describesStackPointer(f)
	for in := range f.Instrs() {
		switch name := in.Op.Name; {
		case name != "MOV32ImmSExti8" && name != "MOV64ImmSExti8":
		case !mayPush:
			m.become(in, name[:len("MOV32")]+"ri")
		default:
			in.InsertBefore(m.Instr(push, in.Operands[1]).At(in))
			in.RemoveOperand(1)
			rename(&in.Operands[0], m.widenedTo(class, in.Operands[0].Reg))
			in.Op = m.Opcode(pop)
			in.Add(m.Instr(pop).Operands...)
			if describe {
				in.InsertBefore(m.stackMovedBy(bytes).At(in))
				in.InsertAfter(m.stackMovedBy(-bytes).At(in))
			}
		}
	}
}

// hasObjectBelowStackPointer reports whether a push would overwrite something in the
// red zone. MIR has no key for that, so llc, given MIR, pushes all the same.
func hasObjectBelowStackPointer(f *mir.Function, returnAddressBytes int64) bool {
	bottom := -returnAddressBytes - int64(f.Frame.StackSize)
	return slices.ContainsFunc(f.Frame.Objects, func(o *mir.StackObject) bool { return o.Offset < bottom })
}

// describesStackPointer reports whether f gets DWARF call-frame directives.
func (m machine) describesStackPointer(f *mir.Function) bool {
	if m.is64Bit() && m.Triple().ObjectFormat() == "coff" {
		return false
	}
	ir := irindex.FunctionOf(f.Module.IR, f.Name)
	_, hasDebugInfo := ir.Subprogram()
	return hasDebugInfo || ir.HasPersonality() || backend.HasAttribute(f, "uwtable") || !backend.HasAttribute(f, "nounwind")
}

func (m machine) stackMovedBy(bytes int64) *mir.Instr {
	return mir.NewInstr(m.Pseudo(targets.CFIInstruction), mir.Ref(&mir.CFI{Op: mir.CFIAdjustCFAOffset, Offset: bytes}))
}

// readFlags marks the flags as undef, since the program may read them before any write.
func (m machine) readFlags(in *mir.Instr, bits string) {
	push := m.Instr("PUSHF" + bits).At(in)
	for i := range push.Operands {
		if o := &push.Operands[i]; o.Reg == m.R("eflags") || o.Reg == m.R("df") {
			o.Set(mir.Undef, true)
		}
	}
	in.InsertBefore(push)
	m.become(in, "POP"+bits+"r")
	// RDFLAGS64 says that it writes $esp. LLVM leaves that, and cannot read the result.
	for i := range in.Operands {
		if o := &in.Operands[i]; bits == "64" && o.Reg == m.R("esp") {
			o.Reg = m.R("rsp")
		}
	}
}

// xorWithFrame mixes the address of the frame into a stack guard.
func (m machine) xorWithFrame(in *mir.Instr, opcode, framePointer, stackPointer string) {
	frame := stackPointer
	if needsOf(in.Block().Function()).framePointer {
		frame = framePointer
	}
	m.become(in, opcode, undefined(m.R(frame)))
}

// loadStackGuard loads the guard's address from the GOT, and then the guard.
func (m machine) loadStackGuard(in *mir.Instr) error {
	var guard mir.Global
	named := len(in.Mem) > 0
	if named {
		guard, named = in.Mem[0].Base.(mir.Global)
	}
	r, none := in.Operands[0].Reg, mir.Use(mir.NoReg)
	if !named || m.fileOf(r) != gr64File {
		return in.Block().Function().Unsupportedf(in.Pos, "LOAD_STACK_GUARD needs a 64-bit register and a memory operand that names the guard")
	}
	entry := mir.Ref(guard)
	flags, _, _ := m.OperandFlags()
	entry.TargetFlags = uint16(flags[slices.IndexFunc(flags, func(v targets.NamedValue) bool { return v.Name == "x86-gotpcrel" })].Value)
	address := m.Instr("MOV64rm", mir.Def(r), mir.Use(m.R("rip")), mir.Imm(1), none, entry, none).At(in)
	address.Mem = []mir.MemOperand{{Flags: mir.Load | mir.Dereferenceable | mir.Invariant, Type: mir.Scalar(64), Base: mir.GOTRegion, BaseAlign: 8}}
	in.InsertBefore(address)
	m.become(in, "MOV64rm", mir.Use(r).With(mir.Killed), mir.Imm(1), none, mir.Imm(0), none)
	return nil
}
