package mirgen

import (
	"sync"

	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/inlineasm"
	"github.com/mirrun/mirrun/targets"
)

const deadFlags = "implicit-def dead $eflags"

// instruction emits one instruction, or a few that belong together.
func (g *generator) instruction() {
	rapid.SampledFrom([]func(){
		func() { g.define(abcd, "ADD32rr %s, %s, "+deadFlags, g.pick(abcd), g.pick(abcd)) },
		func() { g.define(abcd, "SUB32rr %s, %s, "+deadFlags, g.pick(gr32), g.pick(abcd)) },
		func() { g.define(gr32, "IMUL32rr %s, %s, "+deadFlags, g.pick(gr32), g.pick(abcd)) },
		func() { g.define(gr64, "XOR64rr %s, %s, "+deadFlags, g.pick(gr64), g.pick(gr64)) },
		func() { g.define(gr8, "SUB8rr %s, %s, "+deadFlags, g.pick(gr8), g.pick(gr8)) },
		func() { g.define(abcd, "MOV32ri %d", g.upTo(9, "constant")) },
		func() { g.define(gr32, "MOV32rm %s, 1, $noreg, 0, $noreg :: (load (s32))", g.pick(gr64)) },
		func() { g.define(abcd, "COPY %s", g.pick(gr32)) },
		func() { g.define(gr32, "COPY %s.sub_32bit", g.pick(gr64)) },
		func() { g.define(gr8, "COPY %s.sub_8bit", g.pick(abcd)) },
		func() { g.define(abcd, "MOVZX32rr8_NOREX %s", g.define(gr8NoREX, "COPY %s.sub_8bit_hi", g.pick(abcd))) },
		func() { g.define(gr32, "INSERT_SUBREG %s, %s, %%subreg.sub_8bit", g.pick(gr32), g.pick(gr8)) },
		func() {
			g.define(gr64, "SUBREG_TO_REG 0, %s, %%subreg.sub_32bit", g.define(gr32, "MOV32rr %s", g.pick(gr32)))
		},
		func() { g.define(vr128, "PSUBDrr %s, %s", g.pick(vr128), g.pick(vr128)) },
		func() { g.define(vr128, "MOVDI2PDIrr %s", g.pick(gr32)) },
		func() { g.define(gr32, "MOVPDI2DIrr %s", g.pick(vr128)) },
		func() { g.define(gr32, "MOV32r0 "+deadFlags) },
		func() { g.define(gr64, "LEA64r $rip, 1, $noreg, &symbol%d, $noreg", g.upTo(2, "symbol")) },
		func() {
			g.define(gr64, "MOV64rm $rip, 1, $noreg, target-flags(x86-gotpcrel) &far, $noreg :: (load (s64) from got)")
		},
		func() {
			g.define(gr64, "SUBREG_TO_REG 0, %s, %%subreg.sub_32bit", g.define(gr32, "MOV32ri %d", g.upTo(9, "constant")))
		},
		func() {
			g.define(gr64, "SUBREG_TO_REG 0, %s, %%subreg.sub_32bit", g.define(gr32, "INC32r %s, "+deadFlags, g.pick(gr32)))
		},
		func() { g.define(gr64, "ADD64rr %s, %s, "+deadFlags, g.pick(gr64), g.pick(gr64)) },
		func() { g.define(gr64, "ADD64ri32 %s, %d, "+deadFlags, g.pick(gr64), g.upTo(9, "constant")) },
		func() { g.define(gr32, "SHL32ri %s, %d, "+deadFlags, g.pick(gr32), 1+g.upTo(3, "count")) },
		func() { g.define(gr64, "COPY $rsp") },
		g.choose, g.setByCondition, g.shift, g.call, g.earlyClobber, g.keepAlive,
	}).Draw(g.t, "instruction")()
}

func (g *generator) choose() {
	g.emit("CMP32rr %s, %s, implicit-def $eflags", g.pick(gr32), g.pick(abcd))
	g.define(gr32, "CMOV32rr %s, %s, %d, implicit $eflags", g.pick(gr32), g.pick(gr32), g.upTo(15, "condition"))
}

func (g *generator) setByCondition() {
	whole := g.pick(gr32)
	g.emit("CMP32rr %s, %s, implicit-def $eflags", g.pick(gr32), g.pick(abcd))
	part := g.newReg()
	g.emit("%s:gr8 = SETCCr 4, implicit $eflags", part)
	g.define(gr32, "INSERT_SUBREG %s, %s, %%subreg.sub_8bit", whole, part)
}

func (g *generator) shift() {
	g.emit("$cl = COPY %s", g.pick(gr8))
	g.define(gr32, "SHL32rCL %s, "+deadFlags+", implicit $cl", g.pick(gr32))
}

func (g *generator) call() {
	const stack = "implicit-def dead $rsp, " + deadFlags + ", implicit-def dead $ssp, implicit $rsp, implicit $ssp"
	g.emit("ADJCALLSTACKDOWN64 0, 0, 0, " + stack)
	g.emit("$edi = COPY %s", g.pick(abcd))
	g.emit("$rsi = COPY %s", g.pick(gr64))
	g.emit("$xmm0 = COPY %s", g.pick(vr128))
	g.emit("CALL64pcrel32 &callee, csr_64, implicit $rsp, implicit $ssp, implicit $edi, implicit $rsi, implicit $xmm0, " +
		"implicit-def $rsp, implicit-def $ssp, implicit-def $eax")
	g.emit("ADJCALLSTACKUP64 0, 0, " + stack)
	g.define(gr32, "COPY $eax")
}

var abcdID = sync.OnceValue(func() int {
	t, err := targets.New(targets.Spec{Triple: Triple})
	if err != nil {
		panic(err)
	}
	return t.Class(string(abcd)).ID
})

func (g *generator) earlyClobber() {
	flag := func(kind inlineasm.Kind) int { return int(kind) | 1<<3 | (abcdID()+1)<<16 }
	reg, use := g.newReg(), flag(inlineasm.RegUse)
	g.emit(`INLINEASM &"", 1, %d, def early-clobber %s:%s, %d, %s, %d, %s`,
		flag(inlineasm.RegDefEarlyClobber), reg, abcd, use, g.pick(abcd), use, g.pick(abcd))
	g.scope[abcd] = append(g.scope[abcd], reg)
}

// keepAlive stores every register of a class, so that all are live at once.
func (g *generator) keepAlive() {
	store := map[class]string{gr8: "MOV8mr", gr32: "MOV32mr", abcd: "MOV32mr", gr64: "MOV64mr", vr128: "MOVUPSmr"}
	c, address := g.anyClass(), g.pick(gr64)
	for _, reg := range g.scope[c] {
		g.emit("%s %s, 1, $noreg, 0, $noreg, %s", store[c], address, reg)
	}
}
