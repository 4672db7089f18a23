package mir

// A CFI is a call-frame directive, the operand of CFI_INSTRUCTION. Which fields
// count depends on Op.
type CFI struct {
	Op        CFIOp
	Reg, Reg2 Reg
	Offset    int64
	AddrSpace int64
	Bytes     []byte // of CFIEscape
	Label     Optional[Label]
}

// CFIOp is the kind of a call-frame directive, named as in DWARF.
type CFIOp uint8

const (
	CFISameValue CFIOp = iota // Reg
	CFIRememberState
	CFIRestoreState
	CFIOffset          // Reg, Offset
	CFIRelOffset       // Reg, Offset
	CFIDefCFA          // Reg, Offset
	CFIDefCFARegister  // Reg
	CFIDefCFAOffset    // Offset
	CFIAdjustCFAOffset // Offset
	CFIDefAddrSpaceCFA // Reg, Offset, AddrSpace
	CFIEscape          // Bytes
	CFIRestore         // Reg
	CFIUndefined       // Reg
	CFIRegister        // Reg, Reg2
	CFIWindowSave
	CFINegateRAState
	CFINegateRAStateWithPC
)
