package mirgen

const (
	gpr32  class = "gpr32"
	gpr64  class = "gpr64common"
	fpr64  class = "fpr64"
	fpr128 class = "fpr128"
	dd     class = "dd"
	qq     class = "qq"
	qqq    class = "qqq"
	xPair  class = "xseqpairsclass"
)

func (g *generator) aarch64() dialect {
	return dialect{
		classes: []class{qq, qqq, dd, xPair, fpr128, fpr64, gpr32, gpr64}, instructions: g.aarch64Instructions(), jump: "B", pointer: gpr64,
		enter: func() {
			g.emit("liveins: $x0, $w1, $x2_x3, $d0, $q1, $d2_d3, $q4_q5")
			g.define(gpr64, "COPY $x0")
			g.define(gpr32, "COPY $w1")
			g.define(xPair, "COPY $x2_x3")
			g.define(fpr64, "COPY $d0")
			g.define(fpr128, "COPY $q1")
			g.define(dd, "COPY $d2_d3")
			g.define(qq, "COPY $q4_q5")
			g.define(qqq, "LD3Threev16b %s", g.pick(gpr64))
		},
		leave: func() {
			g.emit("$q0_q1 = COPY %s", g.pick(qq))
			g.emit("RET_ReallyLR implicit $q0_q1")
		},
		branch: func(to *block) { g.emit("CBZW %s, %s", g.pick(gpr32), to.name) },
		store: func(c class, reg, address string) {
			g.emit(map[class]string{
				gpr32: "STRWui %s, %s, 0", gpr64: "STRXui %s, %s, 0", fpr64: "STRDui %s, %s, 0", fpr128: "STRQui %s, %s, 0",
				dd: "ST2Twov8b %s, %s", qq: "ST2Twov16b %s, %s", qqq: "ST3Threev16b %s, %s", xPair: "STPXi %[1]s.subo64, %[1]s.sube64, %s, 0",
			}[c], reg, address)
		},
	}
}

func (g *generator) aarch64Instructions() []func() {
	return []func(){
		func() {
			g.emit("$x0 = COPY %s", g.pick(gpr64))
			g.emit("$q0 = COPY %s", g.pick(fpr128))
			g.emit("BL &callee, csr_aarch64_aapcs, implicit-def dead $lr, implicit $sp, implicit $x0, implicit $q0, implicit-def $w0")
			g.define(gpr32, "COPY $w0")
		},
		g.keepAlive,
		func() { g.writePart(qq, g.oneName("qsub1", "qsub0"), "NOTv16i8 "+g.source(fpr128)) },
		func() { g.writePart(qqq, "qsub1_qsub2", "COPY "+g.pick(qq)) },
		func() { g.writePart(dd, "dsub1", "COPY "+g.pick(dd)+".dsub0") },
		func() { g.define(fpr128, "COPY %s.%s", g.pick(qq), g.oneName("qsub1", "qsub0")) },
		func() { g.define(fpr128, "COPY %s.%s", g.pick(qqq), g.oneName("qsub2", "qsub1", "qsub0")) },
		func() { g.define(qq, "COPY %s.%s", g.pick(qqq), g.oneName("qsub1_qsub2", "qsub0_qsub1")) },
		func() { g.define(fpr64, "COPY %s.%s", g.pick(dd), g.oneName("dsub1", "dsub0")) },
		func() { g.define(gpr64, "COPY %s.%s", g.pick(xPair), g.oneName("subo64", "sube64")) },
		func() { g.define(fpr64, "COPY %s.dsub", g.pick(fpr128)) },
		func() { g.define(gpr32, "COPY %s.sub_32", g.pick(gpr64)) },
		func() {
			g.define(qq, "REG_SEQUENCE %s, %%subreg.qsub0, %s, %%subreg.qsub1", g.source(fpr128), g.source(fpr128))
		},
		func() {
			g.define(qq, "REG_SEQUENCE %s.qsub1, %%subreg.qsub0, %s.qsub0, %%subreg.qsub1", g.pick(qq), g.pick(qq))
		},
		func() {
			g.define(dd, "REG_SEQUENCE %s, %%subreg.dsub1, %s, %%subreg.dsub0", g.source(fpr64), g.source(fpr64))
		},
		func() {
			g.define(xPair, "REG_SEQUENCE %s, %%subreg.sube64, %s, %%subreg.subo64", g.pick(gpr64), g.pick(gpr64))
		},
		func() {
			g.define(qqq, "INSERT_SUBREG %s, %s, %%subreg.%s", g.source(qqq), g.pick(fpr128), g.oneName("qsub0", "qsub1", "qsub2"))
		},
		func() { g.define(qq, "LD2Twov16b %s", g.pick(gpr64)) },
		func() { g.define(qq, "LD2i8 %s, 1, %s", g.source(qq), g.pick(gpr64)) },
		func() { g.define(xPair, "CASPX %s, %s, %s", g.pick(xPair), g.pick(xPair), g.pick(gpr64)) },
		func() { g.define(fpr128, "TBLv16i8Three %s, %s", g.source(qqq), g.source(fpr128)) },
		func() { g.define(fpr128, "SUBv16i8 %s.qsub1, %s", g.pick(qq), g.source(fpr128)) },
		func() { g.define(fpr128, "MLAv16i8 %s.qsub1, %s, %s", g.pick(qq), g.pick(fpr128), g.pick(fpr128)) },
		func() { g.define(fpr128, "MLAv16i8 %[1]s, %[1]s, %[1]s", g.source(fpr128)) },
		func() { g.define(gpr32, "EORWrr %[1]s, %[1]s", g.undefined(gpr32)) },
		func() { g.define(gpr32, "MOVi32imm %d", g.upTo(9, "constant")) },
		func() {
			g.define(gpr64, "SUBREG_TO_REG 0, %s, %%subreg.sub_32", g.define(gpr32, "ORRWrr $wzr, %s", g.pick(gpr32)))
		},
		func() {
			status := g.newReg()
			g.emit("early-clobber %s:%s = STXRX %s, %s", status, gpr32, g.source(gpr64), g.source(gpr64))
			g.scope[gpr32] = append(g.scope[gpr32], status)
		},
		func() {
			next := g.newReg()
			g.emit("early-clobber %s:%s = STRXpost %s, %s, 8", next, gpr64, g.source(gpr64), g.pick(gpr64))
			g.scope[gpr64] = append(g.scope[gpr64], next)
		},
		func() { g.earlyClobber(qq, g.source(qq), g.source(qq), "undef $q1_q2") },
	}
}
