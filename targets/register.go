package targets

import "github.com/mirrun/mirrun/internal/machine/targetdata"

// A Reg is a physical register, numbered as in LLVM, or a virtual one.
type Reg uint32

// NoReg is $noreg, which is neither physical nor virtual.
const NoReg Reg = 0

const virtualBit Reg = 1 << 31

// VirtualReg returns the virtual register with the given index.
func VirtualReg(index int) Reg { return Reg(index) | virtualBit }

// IsVirtual reports whether r is a virtual register.
func (r Reg) IsVirtual() bool { return r&virtualBit != 0 }

// IsPhysical reports whether r is a register of the machine.
func (r Reg) IsPhysical() bool { return r != NoReg && !r.IsVirtual() }

// Index returns r's number among the registers of its kind.
func (r Reg) Index() int { return int(r &^ virtualBit) }

// A Unit is an indivisible piece of register storage. Two physical registers
// overlap exactly when they share a unit.
type Unit uint32

type register struct {
	minimalClass       int
	constant           bool
	units              []Unit
	subRegs, superRegs []Reg
	subIndices         []int
}

func (m *machine) decodeRegister(id int) register {
	r := m.source.Register(id)
	return register{
		minimalClass: r.MinimalClass, constant: r.Constant, units: convert[Unit](r.Units),
		subRegs: convert[Reg](r.SubRegs), superRegs: convert[Reg](r.SuperRegs), subIndices: r.SubIndices,
	}
}

// physical treats a virtual or unknown register as $noreg, which has no parts.
func (m *machine) physical(r Reg) *register {
	if reg := m.register.at(int(r)); reg != nil {
		return reg
	}
	return m.register.at(int(NoReg))
}

// Reg finds a physical register by its name in MIR, in lower case and without
// the $. "noreg" gives [NoReg].
func (t *Target) Reg(name string) (Reg, bool) {
	id := t.registers.find(name)
	return Reg(max(id, 0)), id >= 0
}

// RegName is the inverse of [Target.Reg]. A virtual register has the name "".
func (t *Target) RegName(r Reg) string { return t.registers.of(int(r)) }

// NumRegs returns one more than the highest physical register.
func (t *Target) NumRegs() int { return t.register.count }

// Units returns r's units in ascending order.
func (t *Target) Units(r Reg) []Unit { return t.physical(r).units }

// NumUnits returns one more than the highest unit.
func (t *Target) NumUnits() int { return t.source.Count(targetdata.Units) }

// SubRegs returns all the registers that are a proper part of r, in LLVM's order.
func (t *Target) SubRegs(r Reg) []Reg { return t.physical(r).subRegs }

// SuperRegs returns all the registers that r is a proper part of, in LLVM's order.
func (t *Target) SuperRegs(r Reg) []Reg { return t.physical(r).superRegs }

// Overlap reports whether a and b are the same register or share storage.
func (t *Target) Overlap(a, b Reg) bool {
	if a == b {
		return true
	}
	for x, y := t.Units(a), t.Units(b); len(x) > 0 && len(y) > 0; {
		switch {
		case x[0] < y[0]:
			x = x[1:]
		case x[0] > y[0]:
			y = y[1:]
		default:
			return true
		}
	}
	return false
}

// SubReg returns the part of r at index, or [NoReg] if it has none. Index 0 gives r.
func (t *Target) SubReg(r Reg, index SubIndex) Reg {
	if index == 0 {
		return r
	}
	reg := t.physical(r)
	for i, candidate := range reg.subIndices {
		if candidate == int(index) {
			return reg.subRegs[i]
		}
	}
	return NoReg
}

// MinimalClass returns the smallest class that has r, or nil if none has.
func (t *Target) MinimalClass(r Reg) *Class { return t.class.at(t.physical(r).minimalClass) }

// RegBits returns the size of r's minimal class, or 0 if it has none.
func (t *Target) RegBits(r Reg) int { return nth(t.classSizes(), 3*t.physical(r).minimalClass) }

// DwarfNumber returns r's number in exception tables and CFI.
func (t *Target) DwarfNumber(r Reg) (int, bool) {
	number, ok := t.dwarfNumbers()[int(r)]
	return number, ok
}

// DwarfReg returns the register that a number from [Target.DwarfNumber] stands for.
func (t *Target) DwarfReg(number int) (Reg, bool) {
	r, ok := t.dwarfRegs()[number]
	return Reg(r), ok
}

// IsConstant reports whether r always reads the same, as a zero register does.
func (t *Target) IsConstant(r Reg) bool { return t.physical(r).constant }

// Reserved reports whether r is kept from allocation in every function.
func (t *Target) Reserved(r Reg) bool { return t.reserved().Test(uint(r)) }

// MayBeReserved reports whether r is kept from allocation in some functions,
// as a frame pointer is, or in all.
func (t *Target) MayBeReserved(r Reg) bool { return t.Reserved(r) || t.maybeReserved().Test(uint(r)) }
