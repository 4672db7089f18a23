package dialect

import "slices"

func amdgcnInfo() []Field {
	arguments := func(class string, keys ...string) []Field {
		place := []Field{{Key: "reg", Kind: Reg, Class: class}, {Key: "offset", Kind: Uint32}, {Key: "mask", Kind: Uint32, Optional: true}}
		return each(Field{Kind: Argument, Optional: true, Fields: place}, keys...)
	}
	return slices.Concat(
		each(Field{Kind: Bool}, "isEntryFunction", "isChainFunction", "noSignedZerosFPMath", "memoryBound", "waveLimiter",
			"hasSpilledSGPRs", "hasSpilledVGPRs", "returnsVoid", "hasInitWholeWave", "isWholeWaveFunction"),
		each(Field{Kind: Uint32}, "ldsSize", "gdsSize", "numWaveDispatchSGPRs", "numWaveDispatchVGPRs", "bytesInStackArgArea",
			"psInputAddr", "psInputEnable", "maxMemoryClusterDWords", "highBitsOf32BitAddress", "occupancy",
			"dynamicVGPRBlockSize", "scratchReservedForDynamicVGPRs", "numKernargPreloadSGPRs"),
		each(Field{Kind: Align}, "maxKernArgAlign", "dynLDSAlign"),
		each(Field{Kind: RegOrEmpty}, "vgprForAGPRCopy", "sgprForEXECCopy", "longBranchReservedReg"),
		each(Field{Kind: RegList}, "spillPhysVGPRs", "wwmReservedRegs"),
		[]Field{
			{Key: "explicitKernArgSize", Kind: Uint64},
			{Key: "scratchRSrcReg", Kind: Reg, Class: "sgpr_128", Words: []string{"$private_rsrc_reg"}},
			{Key: "frameOffsetReg", Kind: Reg, Class: "sgpr_32", Words: []string{"$fp_reg"}},
			{Key: "stackPtrOffsetReg", Kind: Reg, Class: "sgpr_32", Words: []string{"$sp_reg"}},
			{Key: "scavengeFI", Kind: StackObject, Optional: true},
			{Key: "mode", Kind: Map, Fields: each(Field{Kind: Bool}, "ieee", "dx10-clamp", "fp32-input-denormals",
				"fp32-output-denormals", "fp64-fp16-input-denormals", "fp64-fp16-output-denormals")},
			{Key: "argumentInfo", Kind: Map, Optional: true, Fields: slices.Concat(
				arguments("sgpr_128", "privateSegmentBuffer"),
				arguments("sreg_64", "dispatchPtr", "queuePtr", "kernargSegmentPtr", "dispatchID", "flatScratchInit",
					"implicitArgPtr", "implicitBufferPtr"),
				arguments("sgpr_32", "privateSegmentSize", "workGroupIDX", "workGroupIDY", "workGroupIDZ",
					"workGroupInfo", "LDSKernelId", "privateSegmentWaveByteOffset"),
				[]Field{{Key: "firstKernArgPreloadReg", Kind: Argument, Optional: true, Fields: []Field{
					{Key: "reg", Kind: Reg, Class: "sgpr_32"}, {Key: "mask", Kind: Uint32, Optional: true},
				}}},
				arguments("vgpr_32", "workItemIDX", "workItemIDY", "workItemIDZ"))},
		})
}
