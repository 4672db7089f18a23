package generic

import "github.com/mirrun/mirrun/mir"

// A rule finds the error in an instruction whose listed registers have types that
// agree with their type indices.
type rule func(instr) *mir.Diagnostic

// ruleOf returns the rule of an opcode, or nil. A switch needs no setting up.
func ruleOf(opcode string) rule {
	switch opcode {
	// scalar.go
	case "G_CONSTANT":
		return intConstant
	case "G_FCONSTANT":
		return floatConstant
	case "G_PHI":
		return phi
	case "G_SELECT":
		return selection
	case "G_ICMP", "G_FCMP":
		return comparison
	case "G_SCMP", "G_UCMP":
		return threeWayComparison
	case "G_IS_FPCLASS":
		return floatClass
	case "G_SHL", "G_LSHR", "G_ASHR", "G_ROTL", "G_ROTR":
		return shift
	case "G_SMIN", "G_SMAX", "G_UMIN", "G_UMAX":
		return minMax
	case "G_BSWAP":
		return byteSwap
	case "G_SBFX", "G_UBFX":
		return bitfield
	case "G_UBSANTRAP":
		return sanitizerTrap
	case "G_INTRINSIC", "G_INTRINSIC_W_SIDE_EFFECTS", "G_INTRINSIC_CONVERGENT", "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS":
		return intrinsic

	// cast.go
	case "G_ANYEXT", "G_SEXT", "G_ZEXT", "G_FPEXT":
		return extension
	case "G_TRUNC", "G_FPTRUNC", "G_TRUNC_SSAT_S", "G_TRUNC_SSAT_U", "G_TRUNC_USAT_U":
		return truncation
	case "G_SEXT_INREG":
		return extensionInPlace
	case "G_ASSERT_SEXT", "G_ASSERT_ZEXT":
		return extensionHint
	case "G_BITCAST":
		return bitcast
	case "G_INTTOPTR":
		return intToPointer
	case "G_PTRTOINT":
		return pointerToInt
	case "G_ADDRSPACE_CAST":
		return addrSpaceCast
	case "G_LROUND", "G_LLROUND":
		return roundToInt

	// address.go
	case "G_PTR_ADD":
		return pointerAdd
	case "G_PTRMASK":
		return pointerMask
	case "G_ASSERT_ALIGN":
		return alignmentHint
	case "G_DYN_STACKALLOC":
		return stackAllocation
	case "G_CONSTANT_POOL":
		return constantAddress
	case "G_JUMP_TABLE":
		return jumpTableAddress
	case "G_BRJT":
		return jumpTableBranch
	case "G_PTRAUTH_GLOBAL_VALUE":
		return signedAddress

	// memory.go
	case "G_LOAD":
		return load
	case "G_SEXTLOAD", "G_ZEXTLOAD":
		return extendingLoad
	case "G_STORE":
		return store
	case "G_MEMCPY", "G_MEMMOVE":
		return copyCall
	case "G_MEMCPY_INLINE":
		return copyMemory
	case "G_MEMSET", "G_BZERO":
		return fillCall
	case "G_PREFETCH":
		return prefetch

	// parts.go
	case "G_MERGE_VALUES":
		return merge
	case "G_UNMERGE_VALUES":
		return unmerge
	case "G_BUILD_VECTOR":
		return buildVector
	case "G_BUILD_VECTOR_TRUNC":
		return buildVectorTruncating
	case "G_CONCAT_VECTORS":
		return concatVectors
	case "G_EXTRACT":
		return extractBits
	case "G_INSERT":
		return insertBits

	// vector.go
	case "G_EXTRACT_VECTOR_ELT":
		return extractElement
	case "G_INSERT_VECTOR_ELT":
		return insertElement
	case "G_EXTRACT_SUBVECTOR":
		return extractSubvector
	case "G_INSERT_SUBVECTOR":
		return insertSubvector
	case "G_SHUFFLE_VECTOR":
		return shuffle
	case "G_SPLAT_VECTOR":
		return splat
	case "G_STEP_VECTOR":
		return stepVector
	case "G_VSCALE":
		return vscale
	case "G_VECREDUCE_SEQ_FADD", "G_VECREDUCE_SEQ_FMUL":
		return orderedReduction
	case "G_VECREDUCE_FADD", "G_VECREDUCE_FMUL", "G_VECREDUCE_FMAX", "G_VECREDUCE_FMIN",
		"G_VECREDUCE_FMAXIMUM", "G_VECREDUCE_FMINIMUM", "G_VECREDUCE_ADD", "G_VECREDUCE_MUL",
		"G_VECREDUCE_AND", "G_VECREDUCE_OR", "G_VECREDUCE_XOR",
		"G_VECREDUCE_SMAX", "G_VECREDUCE_SMIN", "G_VECREDUCE_UMAX", "G_VECREDUCE_UMIN":
		return reduction
	}
	return nil
}
