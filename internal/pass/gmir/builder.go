// Package gmir builds generic machine code: G_* instructions, and the calls and returns
// of a described machine.
package gmir

import (
	"math/big"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A Builder adds instructions at one place in a function.
type Builder struct {
	Machine *described.Machine // nil for one of LLVM's
	F       *mir.Function
	Block   *mir.Block
	Before  *mir.Instr // nil for the end of Block
	Pos     mir.Pos    // of what is added
	Err     error      // the first instruction that the machine turned out to lack
}

// Word returns the type of a register.
func (b *Builder) Word() mir.Type { return mir.Scalar(b.F.Target.PointerBits()) }

// Pointer returns the type of an address.
func (b *Builder) Pointer() mir.Type { return b.PointerTo(0) }

// PointerTo returns the type of an address in the space with that number.
func (b *Builder) PointerTo(space int) mir.Type { return mir.Pointer(space, b.F.Target.PointerBits()) }

// Add inserts in and returns it.
func (b *Builder) Add(in *mir.Instr) *mir.Instr {
	if in.Pos = b.Pos; b.Before != nil {
		in.DebugLoc = b.Before.DebugLoc
	}
	b.Block.InsertBefore(b.Before, in)
	return in
}

// Do adds an instruction.
func (b *Builder) Do(opcode gop.Op, operands ...mir.Operand) *mir.Instr {
	return b.Add(backend.Builder{Target: b.F.Target}.Instr(string(opcode), operands...))
}

// Value adds an instruction that defines one new register of type t, and returns that.
func (b *Builder) Value(opcode gop.Op, t mir.Type, sources ...mir.Operand) mir.Reg {
	r := b.F.NewGenericVReg(t)
	b.Do(opcode, append([]mir.Operand{mir.Def(r)}, sources...)...)
	return r
}

// Constant adds a G_CONSTANT. n must be within the signed range of t.
func (b *Builder) Constant(t mir.Type, n int64) mir.Reg {
	return b.Value(gop.Constant, t, mir.Ref(mir.TypedInt{Bits: t.Bits(), Value: big.NewInt(n)}))
}

// Offset returns the address n bytes after base.
func (b *Builder) Offset(base mir.Reg, n int64) mir.Reg {
	if n == 0 {
		return base
	}
	return b.Value(gop.PtrAdd, b.F.VReg(base).Type, mir.Use(base), mir.Use(b.Constant(b.Word(), n)))
}

// Load adds a G_LOAD of type t. access need give only what is known of the address.
func (b *Builder) Load(t mir.Type, address mir.Reg, access mir.MemOperand) mir.Reg {
	r := b.F.NewGenericVReg(t)
	access.Flags, access.Type, access.AddrSpace = access.Flags|mir.Load, t, int(b.F.VReg(address).Type.AddrSpace)
	b.Do(gop.Load, mir.Def(r), mir.Use(address)).Mem = []mir.MemOperand{access}
	return r
}

// Store is like Load.
func (b *Builder) Store(value, address mir.Reg, access mir.MemOperand) {
	access.Flags, access.Type, access.AddrSpace = access.Flags|mir.Store, b.F.VReg(value).Type, int(b.F.VReg(address).Type.AddrSpace)
	b.Do(gop.Store, mir.Use(value), mir.Use(address)).Mem = []mir.MemOperand{access}
}

// Copy adds a COPY.
func (b *Builder) Copy(to, from mir.Reg) {
	b.Add(mir.NewInstr(b.F.Target.Pseudo(targets.Copy), mir.Def(to), mir.Use(from)))
}

// Read returns a new register of type t that holds what the physical register r does.
func (b *Builder) Read(r mir.Reg, t mir.Type) mir.Reg {
	value := b.F.NewGenericVReg(t)
	b.Copy(value, r)
	return value
}

// Lack records that the machine has no instruction for what is described.
func (b *Builder) Lack(what string) {
	if b.Err == nil {
		b.Err = b.F.Unsupportedf(b.Pos, "%s has no instruction %s", b.Machine.Description.Name, what)
	}
}
