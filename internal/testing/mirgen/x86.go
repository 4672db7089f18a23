package mirgen

import "fmt"

const (
	gr8      class = "gr8"
	gr8NoREX class = "gr8_norex"
	gr32     class = "gr32"
	abcd     class = "gr32_abcd"
	gr64     class = "gr64"
	vr128    class = "vr128"
	rfp80    class = "rfp80"
)

const deadFlags = "implicit-def dead $eflags"

func (g *generator) x86() dialect {
	return dialect{
		classes: []class{abcd, gr32, gr64, gr8, vr128}, instructions: g.x86Instructions(), jump: "JMP_1", pointer: gr64,
		enter: func() {
			g.emit("liveins: $edi, $esi, $rdx, $cl, $xmm0")
			g.define(gr32, "COPY $edi")
			g.define(abcd, "COPY $esi")
			g.define(gr64, "COPY $rdx")
			g.define(gr8, "COPY $cl")
			g.define(vr128, "COPY $xmm0")
		},
		leave: func() {
			g.emit("$eax = COPY %s", g.pick(gr32))
			g.emit("RET 0, $eax")
		},
		branch: func(to *block) {
			g.emit("CMP32rr %s, %s, implicit-def $eflags", g.pick(gr32), g.pick(abcd))
			g.emit("JCC_1 %s, 5, implicit $eflags", to.name)
		},
		store: func(c class, reg, address string) {
			opcode := map[class]string{gr8: "MOV8mr", gr32: "MOV32mr", abcd: "MOV32mr", gr64: "MOV64mr", vr128: "MOVUPSmr", rfp80: "ST_FpP80m"}[c]
			if c == rfp80 {
				reg += x87State
			}
			g.emit("%s %s, 1, $noreg, 0, $noreg, %s", opcode, address, reg)
		},
	}
}

func (g *generator) x86Instructions() []func() {
	return []func(){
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
		g.choose, g.setByCondition, g.shift, g.call, func() { g.earlyClobber(abcd, g.pick(abcd), g.pick(abcd)) }, g.keepAlive,
	}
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

const x87State = ", implicit-def dead $fpsw, implicit $fpcw"

func (g *generator) awkwardX86() dialect {
	d := g.x86()
	enter := d.enter
	load := func() { g.define(rfp80, "LD_Fp80m %s, 1, $noreg, 0, $noreg"+x87State, g.pick(gr64)) }
	twice := func(c class, format string) func() {
		return func() { g.define(c, "%s", fmt.Sprintf(format, g.undefined(c))) }
	}
	d.classes, d.enter = append(d.classes, rfp80), func() { enter(); load() }
	d.instructions = append([]func(){
		load, g.call, g.keepAlive,
		func() { g.writePart(abcd, "sub_8bit", "MOV8rr "+g.source(gr8)) },
		func() { g.define(rfp80, "SUB_Fp80 %s, %s"+x87State, g.pick(rfp80), g.pick(rfp80)) },
		twice(gr32, "SUB32rr %[1]s, %[1]s, "+deadFlags), twice(abcd, "XOR32rr %[1]s, %[1]s, "+deadFlags), twice(vr128, "PCMPEQDrr %[1]s, %[1]s"),
		func() { g.define(gr32, "ADD32rr %s, %s, "+deadFlags, g.source(gr32), g.source(gr32)) },
		func() { g.define(gr32, "INSERT_SUBREG %s, %s, %%subreg.sub_8bit", g.source(gr32), g.source(gr8)) },
		func() {
			g.define(gr32, "IMUL32rr %s, %s.sub_32bit, "+deadFlags, g.pick(gr32), g.define("gr64_nosp", "COPY %s", g.source(gr64)))
		},
		func() { g.define(gr64, "COPY %s", g.undefined(gr64)) },
		func() { g.earlyClobber(abcd, g.source(abcd), g.source(abcd)) },
		func() { g.earlyClobber(abcd, "undef $eax", g.source(abcd)) },
	}, d.instructions...)
	return d
}
