package generic

import (
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// A rule finds the error in an instruction whose listed registers have types that
// agree with their type indices.
type rule func(instr) *mir.Diagnostic

// ruleOf returns the rule of an opcode, or nil. A switch needs no setting up.
func ruleOf(opcode gop.Op) rule {
	switch opcode {
	// scalar.go
	case gop.Constant:
		return intConstant
	case gop.FConstant:
		return floatConstant
	case gop.Phi:
		return phi
	case gop.Select:
		return selection
	case gop.ICmp, gop.FCmp:
		return comparison
	case gop.SCmp, gop.UCmp:
		return threeWayComparison
	case gop.IsFPClass:
		return floatClass
	case gop.Shl, gop.LShr, gop.AShr, gop.RotL, gop.RotR:
		return shift
	case gop.SMin, gop.SMax, gop.UMin, gop.UMax:
		return minMax
	case gop.BSwap:
		return byteSwap
	case gop.SBFX, gop.UBFX:
		return bitfield
	case gop.UBSanTrap:
		return sanitizerTrap
	case gop.Intrinsic, gop.IntrinsicWSideEffects, gop.IntrinsicConvergent, gop.IntrinsicConvergentWSideEffects:
		return intrinsic

	// cast.go
	case gop.AnyExt, gop.SExt, gop.ZExt, gop.FPExt:
		return extension
	case gop.Trunc, gop.FPTrunc, gop.TruncSSatS, gop.TruncSSatU, gop.TruncUSatU:
		return truncation
	case gop.SExtInReg:
		return extensionInPlace
	case gop.AssertSExt, gop.AssertZExt:
		return extensionHint
	case gop.BitCast:
		return bitcast
	case gop.IntToPtr:
		return intToPointer
	case gop.PtrToInt:
		return pointerToInt
	case gop.AddrSpaceCast:
		return addrSpaceCast
	case gop.LRound, gop.LLRound:
		return roundToInt

	// address.go
	case gop.PtrAdd:
		return pointerAdd
	case gop.PtrMask:
		return pointerMask
	case gop.AssertAlign:
		return alignmentHint
	case gop.DynStackAlloc:
		return stackAllocation
	case gop.ConstantPool:
		return constantAddress
	case gop.JumpTable:
		return jumpTableAddress
	case gop.BrJT:
		return jumpTableBranch
	case gop.PtrAuthGlobalValue:
		return signedAddress

	// memory.go
	case gop.Load:
		return load
	case gop.SExtLoad, gop.ZExtLoad:
		return extendingLoad
	case gop.Store:
		return store
	case gop.MemCpy, gop.MemMove:
		return copyCall
	case gop.MemCpyInline:
		return copyMemory
	case gop.MemSet, gop.BZero:
		return fillCall
	case gop.Prefetch:
		return prefetch

	// parts.go
	case gop.MergeValues:
		return merge
	case gop.UnmergeValues:
		return unmerge
	case gop.BuildVector:
		return buildVector
	case gop.BuildVectorTrunc:
		return buildVectorTruncating
	case gop.ConcatVectors:
		return concatVectors
	case gop.Extract:
		return extractBits
	case gop.Insert:
		return insertBits

	// vector.go
	case gop.ExtractVectorElt:
		return extractElement
	case gop.InsertVectorElt:
		return insertElement
	case gop.ExtractSubvector:
		return extractSubvector
	case gop.InsertSubvector:
		return insertSubvector
	case gop.ShuffleVector:
		return shuffle
	case gop.SplatVector:
		return splat
	case gop.StepVector:
		return stepVector
	case gop.VScale:
		return vscale
	case gop.VecReduceSeqFAdd, gop.VecReduceSeqFMul:
		return orderedReduction
	case gop.VecReduceFAdd, gop.VecReduceFMul, gop.VecReduceFMax, gop.VecReduceFMin,
		gop.VecReduceFMaximum, gop.VecReduceFMinimum, gop.VecReduceAdd, gop.VecReduceMul,
		gop.VecReduceAnd, gop.VecReduceOr, gop.VecReduceXor,
		gop.VecReduceSMax, gop.VecReduceSMin, gop.VecReduceUMax, gop.VecReduceUMin:
		return reduction
	}
	return nil
}
