package targets

// Pseudo names an opcode that every machine has, so that a pass can use it
// without knowing the machine.
type Pseudo uint8

// LLVM's target-independent opcodes.
const (
	NotPseudo               Pseudo = iota // any other opcode
	Phi                                   // PHI
	GenericPhi                            // G_PHI
	InlineAsm                             // INLINEASM
	InlineAsmBr                           // INLINEASM_BR
	CFIInstruction                        // CFI_INSTRUCTION
	EHLabel                               // EH_LABEL
	GCLabel                               // GC_LABEL
	AnnotationLabel                       // ANNOTATION_LABEL
	Kill                                  // KILL
	ExtractSubreg                         // EXTRACT_SUBREG
	InsertSubreg                          // INSERT_SUBREG
	ImplicitDef                           // IMPLICIT_DEF
	InitUndef                             // INIT_UNDEF
	SubregToReg                           // SUBREG_TO_REG
	CopyToRegClass                        // COPY_TO_REGCLASS
	DbgValue                              // DBG_VALUE
	DbgValueList                          // DBG_VALUE_LIST
	DbgInstrRef                           // DBG_INSTR_REF
	DbgPhi                                // DBG_PHI
	DbgLabel                              // DBG_LABEL
	RegSequence                           // REG_SEQUENCE
	Copy                                  // COPY
	CopyLaneMask                          // COPY_LANEMASK
	Bundle                                // BUNDLE
	LifetimeStart                         // LIFETIME_START
	LifetimeEnd                           // LIFETIME_END
	PseudoProbe                           // PSEUDO_PROBE
	StackMap                              // STACKMAP
	FEntryCall                            // FENTRY_CALL
	PatchPoint                            // PATCHPOINT
	LoadStackGuard                        // LOAD_STACK_GUARD
	Statepoint                            // STATEPOINT
	LocalEscape                           // LOCAL_ESCAPE
	FaultingOp                            // FAULTING_OP
	PatchableOp                           // PATCHABLE_OP
	PatchableFunctionEnter                // PATCHABLE_FUNCTION_ENTER
	PatchableRet                          // PATCHABLE_RET
	PatchableFunctionExit                 // PATCHABLE_FUNCTION_EXIT
	PatchableTailCall                     // PATCHABLE_TAIL_CALL
	PatchableEventCall                    // PATCHABLE_EVENT_CALL
	PatchableTypedEventCall               // PATCHABLE_TYPED_EVENT_CALL
	FakeUse                               // FAKE_USE
	MemBarrier                            // MEMBARRIER
)

var pseudoNames = [...]string{
	Phi:                     "PHI",
	GenericPhi:              "G_PHI",
	InlineAsm:               "INLINEASM",
	InlineAsmBr:             "INLINEASM_BR",
	CFIInstruction:          "CFI_INSTRUCTION",
	EHLabel:                 "EH_LABEL",
	GCLabel:                 "GC_LABEL",
	AnnotationLabel:         "ANNOTATION_LABEL",
	Kill:                    "KILL",
	ExtractSubreg:           "EXTRACT_SUBREG",
	InsertSubreg:            "INSERT_SUBREG",
	ImplicitDef:             "IMPLICIT_DEF",
	InitUndef:               "INIT_UNDEF",
	SubregToReg:             "SUBREG_TO_REG",
	CopyToRegClass:          "COPY_TO_REGCLASS",
	DbgValue:                "DBG_VALUE",
	DbgValueList:            "DBG_VALUE_LIST",
	DbgInstrRef:             "DBG_INSTR_REF",
	DbgPhi:                  "DBG_PHI",
	DbgLabel:                "DBG_LABEL",
	RegSequence:             "REG_SEQUENCE",
	Copy:                    "COPY",
	CopyLaneMask:            "COPY_LANEMASK",
	Bundle:                  "BUNDLE",
	LifetimeStart:           "LIFETIME_START",
	LifetimeEnd:             "LIFETIME_END",
	PseudoProbe:             "PSEUDO_PROBE",
	StackMap:                "STACKMAP",
	FEntryCall:              "FENTRY_CALL",
	PatchPoint:              "PATCHPOINT",
	LoadStackGuard:          "LOAD_STACK_GUARD",
	Statepoint:              "STATEPOINT",
	LocalEscape:             "LOCAL_ESCAPE",
	FaultingOp:              "FAULTING_OP",
	PatchableOp:             "PATCHABLE_OP",
	PatchableFunctionEnter:  "PATCHABLE_FUNCTION_ENTER",
	PatchableRet:            "PATCHABLE_RET",
	PatchableFunctionExit:   "PATCHABLE_FUNCTION_EXIT",
	PatchableTailCall:       "PATCHABLE_TAIL_CALL",
	PatchableEventCall:      "PATCHABLE_EVENT_CALL",
	PatchableTypedEventCall: "PATCHABLE_TYPED_EVENT_CALL",
	FakeUse:                 "FAKE_USE",
	MemBarrier:              "MEMBARRIER",
}
