package mir

import (
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/targets"
)

// A Reg is a physical register of the target or a virtual register of a function.
type Reg = targets.Reg

// NoReg is the absent register, $noreg.
const NoReg = targets.NoReg

// A VReg describes a virtual register. One with no class is generic: it has a
// type, and perhaps a bank.
type VReg struct {
	Number  int    // as in %7; not shown if there is a name
	Name    string // as in %sum
	Class   *targets.Class
	Bank    *targets.Bank
	Type    Type
	Hint    Reg      // the register it would best share, or NoReg
	Pos     Pos      // its first mention
	Flags   []string // the target's own, such as AMDGPU's WWM_REG
	Written written.Keys
}

// VReg returns the description of the virtual register r. The pointer is good
// until the next register is added.
func (f *Function) VReg(r Reg) *VReg { return &f.VRegs[r.Index()] }

// NewVReg makes a virtual register of class c, with a number above all others,
// unless the highest that MIR allows is taken.
func (f *Function) NewVReg(c *targets.Class) Reg {
	return f.AddVReg(VReg{Number: f.freeVRegNumber(), Class: c})
}

// NewGenericVReg makes a virtual register of type t, with no class or bank.
func (f *Function) NewGenericVReg(t Type) Reg {
	return f.AddVReg(VReg{Number: f.freeVRegNumber(), Type: t})
}

// AddVReg adds v to f. Its name, or else its number, must not be taken.
func (f *Function) AddVReg(v VReg) Reg {
	if v.Name == "" {
		f.vregNumbers.take(v.Number)
	}
	if len(f.VRegs) == cap(f.VRegs) { // append would take smaller steps, and copy five times as much
		f.VRegs = slices.Grow(f.VRegs, len(f.VRegs))
	}
	f.VRegs = append(f.VRegs, v)
	return targets.VirtualReg(len(f.VRegs) - 1)
}

// RegName returns r as its author knows it: $eax, %7 or %sum.
func (f *Function) RegName(r Reg) string {
	switch {
	case r == NoReg:
		return "$noreg"
	case r.IsPhysical():
		return "$" + f.Target.RegName(r)
	case f.VReg(r).Name != "":
		return "%" + f.VReg(r).Name
	}
	return "%" + strconv.Itoa(f.VReg(r).Number)
}
