package mirgen

const (
	gpr   class = "gpr"
	gprC  class = "gprc" // the eight that compress
	fpr32 class = "fpr32"
)

func (g *generator) riscv() dialect {
	return dialect{
		classes: []class{gprC, gpr, fpr64, fpr32}, jump: "PseudoBR", pointer: gpr,
		enter: func() {
			g.emit("liveins: $x10, $x11, $f10_d, $f11_f")
			g.define(gpr, "COPY $x10")
			g.define(gprC, "COPY $x11")
			g.define(fpr64, "COPY $f10_d")
			g.define(fpr32, "COPY $f11_f")
		},
		leave: func() {
			g.emit("$x10 = COPY %s", g.pick(gpr))
			g.emit("PseudoRET implicit $x10")
		},
		branch: func(to *block) { g.emit("BNE %s, %s, %s", g.source(gpr), g.pick(gprC), to.name) },
		store: func(c class, reg, address string) {
			g.emit("%s %s, %s, 0", map[class]string{gpr: "SD", gprC: "SD", fpr64: "FSD", fpr32: "FSW"}[c], reg, address)
		},
		instructions: []func(){
			func() {
				g.emit("$x10 = COPY %s", g.pick(gprC))
				g.emit("PseudoCALL target-flags(riscv-call) &callee, csr_ilp32_lp64, implicit-def dead $x1, implicit $x10, implicit-def $x10")
				g.define(gpr, "COPY $x10")
			},
			g.keepAlive,
			func() { g.define(gprC, "SUB %s, %s", g.source(gpr), g.source(gprC)) },
			func() { g.define(gpr, "XOR %[1]s, %[1]s", g.undefined(gprC)) },
			func() { g.define(gpr, "ADDI $x0, %d", g.upTo(9, "constant")) },
			func() { g.define(gpr, "COPY $x0") },
			func() { g.define(gprC, "COPY %s", g.source(gpr)) },
			func() { g.define(fpr32, "COPY %s.sub_32", g.pick(fpr64)) },
			func() { g.define(fpr32, "FSGNJ_S %s.sub_32, %s", g.source(fpr64), g.pick(fpr32)) },
			func() { g.define(fpr64, "INSERT_SUBREG %s, %s, %%subreg.sub_32", g.undefined(fpr64), g.pick(fpr32)) },
			func() { g.define(fpr64, "FMV_D_X %s", g.pick(gpr)) },
			func() { g.earlyClobber(gprC, g.source(gprC), g.source(gprC)) },
			func() { g.earlyClobber(gpr, "undef $x10", g.source(gpr)) },
		},
	}
}
