package targets

import (
	"strings"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// OpcodeFlags is a set of properties of an opcode.
type OpcodeFlags uint64

// The properties of an opcode. A dump stores these bits.
const (
	Generic             OpcodeFlags = 1 << iota // a G_* opcode, from before instruction selection
	Variadic                                    // takes operands beyond those listed
	VariadicDefs                                // the extra operands are definitions
	OptionalDef                                 // has a definition that may be $noreg
	IsPseudo                                    // has no encoding of its own
	Meta                                        // emits no code
	Return                                      // leaves the function
	EHScopeReturn                               // leaves an exception scope
	Call                                        // calls a function
	Barrier                                     // control never reaches the next instruction
	Terminator                                  // belongs at the end of a block
	Branch                                      // may jump
	IndirectBranch                              // jumps to a computed address
	Compare                                     // compares values
	MoveImm                                     // sets a register to a constant
	MoveReg                                     // copies a register
	DelaySlot                                   // is followed by a delay slot
	FoldableAsLoad                              // a load that a user may absorb
	MayLoad                                     // may read memory
	MayStore                                    // may write memory
	MayRaiseFPException                         // may raise a floating-point exception
	Predicable                                  // can be made conditional
	NotDuplicable                               // must not be copied
	SideEffects                                 // has effects that no other flag describes
	Commutable                                  // has operands that can be swapped
	Rematerializable                            // can be recomputed instead of spilled
	CheapAsMove                                 // costs no more than a copy
	Convergent                                  // must not come to depend on more control flow
	Trap                                        // stops the program
	FrameSetup                                  // opens a call frame
	FrameDestroy                                // closes a call frame
)

// String lists the flags: "call, may-load".
func (f OpcodeFlags) String() string {
	var names []string
	for bit, name := range targetdata.FlagNames {
		if f>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
