package mir

import (
	"strings"

	"github.com/mirrun/mirrun/targets"
)

// Properties is a set of claims about a function. Passes require and set them,
// and the verifier holds a function to them.
type Properties uint16

const (
	IsSSA                 Properties = 1 << iota // no virtual register is defined twice or in part
	NoPHIs                                       // no instruction is a PHI
	NoVRegs                                      // there is no virtual register
	HasFakeUses                                  // FAKE_USE may occur
	TracksLiveness                               // live-ins and kill flags can be trusted
	Legalized                                    // GlobalISel's legalizer has run
	RegBankSelected                              // every generic register has a bank
	Selected                                     // no generic instruction is left
	FailedISel                                   // instruction selection gave up
	FailsVerification                            // the function is known to be malformed
	TracksDebugUserValues                        // debug values are kept up to date

	// Inferred holds the properties that follow from the body when the header
	// is silent about them.
	Inferred = IsSSA | NoPHIs | NoVRegs | HasFakeUses
)

var propertyKeys = [...]string{
	"isSSA", "noPhis", "noVRegs", "hasFakeUses", "tracksRegLiveness", "legalized",
	"regBankSelected", "selected", "failedISel", "failsVerification", "tracksDebugUserValues",
}

// Has reports whether p includes all of q.
func (p Properties) Has(q Properties) bool { return p&q == q }

// String returns the header keys of p's members, separated by commas.
func (p Properties) String() string {
	var keys []string
	for i, key := range propertyKeys {
		if p == 1<<i {
			return key
		}
		if p&(1<<i) != 0 {
			keys = append(keys, key)
		}
	}
	return strings.Join(keys, ", ")
}

// InferProperties returns those of the Inferred properties that hold of f's body
// as it stands, whatever f.Properties claims.
func (f *Function) InferProperties() Properties {
	p := IsSSA | NoPHIs
	if len(f.VRegs) == 0 {
		p |= NoVRegs
	}
	defined := make([]bool, len(f.VRegs))
	for in := range f.Instrs() {
		if in.IsPHI() {
			p &^= NoPHIs
		} else if in.Is(targets.FakeUse) {
			p |= HasFakeUses
		}
		for i := 0; i < len(in.Operands) && p&(IsSSA|NoVRegs) == IsSSA; i++ {
			if op := &in.Operands[i]; op.IsDef() && op.Reg.IsVirtual() {
				if defined[op.Reg.Index()] || op.Sub != 0 {
					p &^= IsSSA
				}
				defined[op.Reg.Index()] = true
			}
		}
	}
	return p
}
