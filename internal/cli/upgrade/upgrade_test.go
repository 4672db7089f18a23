package upgrade_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli/upgrade"
	"github.com/mirrun/mirrun/targets"
)

// sides returns the two texts that marked stands for. It shows each change as «old→new».
func sides(marked string) (old, now string) {
	for {
		before, rest, found := strings.Cut(marked, "«")
		if old, now = old+before, now+before; !found {
			return old, now
		}
		change, after, _ := strings.Cut(rest, "»")
		a, b, _ := strings.Cut(change, "→")
		old, now, marked = old+a, now+b, after
	}
}

// function has its first instruction in line 5, if header is empty.
func function(header string, lines ...string) string {
	return "---\nname: f\n" + header + "body: |\n  bb.0:\n    " + strings.Join(lines, "\n    ") + "\n...\n"
}

func run(t *testing.T, triple, text string) (result string, findings []string) {
	t.Helper()
	result, diagnostics, err := upgrade.File("t.mir", []byte(text), targets.Spec{Triple: triple})
	require.NoError(t, err)
	for _, d := range diagnostics {
		findings = append(findings, fmt.Sprintf("%d: %s: %s", d.Source.Position(d.Pos).Line, d.Severity, d.Message))
	}
	return result, findings
}

func x86(t *testing.T) *targets.Target {
	target, err := targets.New(targets.Spec{Triple: "x86_64"})
	require.NoError(t, err)
	return target
}

func TestChanges(t *testing.T) {
	gr32 := fmt.Sprint((x86(t).Class("gr32").ID+1)<<16 | 10)
	call := []string{
		"ADJCALLSTACKDOWN64 0, 0, 0, implicit-def $rsp, implicit-def $eflags, implicit-def $ssp, implicit $rsp, implicit $ssp",
		"ADJCALLSTACKUP64 0, 0, implicit-def $rsp, implicit-def $eflags, implicit-def $ssp, implicit $rsp, implicit $ssp",
	}
	for name, c := range map[string]struct{ triple, marked string }{
		"header": {"aarch64", function("«hasEHCatchret→hasEHContTarget»:   true # why\n"+
			"frameInfo:\n  savePoint: «'%bb.0'→[ { point: '%bb.0' } ]»\n  restorePoint:  «''→[]»\n"+
			"machineFunctionInfo: { «stackSizeSVE→stackSizeZPR»: 16 }\n", "RET_ReallyLR")},
		"header checks": {"x86_64", "# CHECK: «hasEHCatchret→hasEHContTarget»: false\n# «→COM: »CHECK-NEXT: savePoint: ''\n" +
			"# CHECK: restorePoint:« →{{[[:space:]]+}}- point: »'%bb.0'«→{{[[:space:]]+}}registers: []»\n" + function("", "RET64")},
		"opcodes": {"x86_64", "# RUN: llc -run-pass=«simple-register-coalescing→register-coalescer» %s | FileCheck --check-prefixes=A,B-C %s\n" + function("",
			"; RETQ is prose", "; B-C-NEXT: [[CMPSSrr:%[0-9]+]]:fr32 = «CMPSSrr→CMPSSrri» [[X]], {{.*}}", "; A: PINSRWrr", "; A: ADD64ri",
			"$k0  =  «KORWrr→KORWkk» $k1,$k2 ; KORWrr", "$eax = «CMOVE32rr→CMOV32rr» $eax, $ecx«→, 4», implicit $eflags",
			"$al = «SETNEr→SETCCr 5,» implicit $eflags", "«RETQ→RET64»")},
		"implicit operands": {"aarch64", function("",
			"; CHECK: [[A:%[0-9]+]]:fpr32 = nofpexcept FADDSrr [[B]], $s1«→, implicit $fpcr»{{$}}", "; CHECK: FADDSrr {{.*}}, $s1", "; CHECK: $s0 = FMULSrr $s0, $s0",
			"$s0 = FADDSrr $s0, $s1«→, implicit $fpcr», implicit-def $q0, debug-instr-number 1 ; sum",
			"FCMPSrr $s0, $s1, implicit-def dead $nzcv«→, implicit $fpcr»", "«CompilerBarrier 7→MEMBARRIER»", "CFI_INSTRUCTION def_cfa_offset «<mcsymbol >→»16")},
		"after other implicit ones": {"x86_64", function("", "CDQ implicit-def $eax, implicit-def $edx«→, implicit $eax»")},
		"riscv": {"riscv64", function("registers:\n  - { id: 0, class: «vm→vr» }\n",
			"; CHECK: $f1_d = FCVT_D_W $x10«→, 0»", "$f1_d = FCVT_D_W $x10«→, 0»", "$f1_d = FADD_D $f1_d, $f1_d, 7«→, implicit $frm»", "%1:«vm→vr» = COPY $v0",
			"PseudoCALL target-flags(«riscv-plt→riscv-call») &g, csr_ilp32_lp64, implicit-def $x1", "MRET« $x0, $x0→»")},
		"fallback": {"x86_64", function("", "%0:gr32 = BSF32rr «→undef %0, »$edi, implicit-def $eflags")},
		"inline assembly": {"x86_64", function("", "; CHECK: INLINEASM &\"\", 0, «65546→"+gr32+"» /* regdef:GR32 */, def [[A]]",
			"INLINEASM &\"\", 0 /* attdialect */, «65546→"+gr32+"» /* regdef:GR32 */, def $eax, «196654→262190» /* mem:m */, $rdi, 1, $noreg, 0, $noreg")},
		"call frames":        {"x86_64", function("isSSA: false\n«→frameInfo: { adjustsStack: true }\n»", call...)},
		"call frames in SSA": {"x86_64", function("", call...)},
		"call frames of 18":  {"x86_64", function("frameInfo:\n  adjustsStack: «false→true»\n  savePoint: «''→[]»\n", call...)},
		"module": {"x86_64", "--- |\n  @t = global ptr getelementptr ([2 x ptr], ptr @t, i32 0, «inrange →»i32 1)\n  @b = global ptr blockaddress(@f, %a)\n" +
			"  define void @f() \"target-features\"=\"+avx«,→»\" {\n    br label %a\n  a:\n    ret void\n  }\n...\n" +
			function("", "bb.1.a («address-taken→ir-block-address-taken %ir-block.a»):", "bb.2 («→machine-block-»address-taken):")},
	} {
		t.Run(name, func(t *testing.T) {
			old, now := sides(c.marked)
			for _, save := range []func(string) string{
				func(s string) string { return s },
				func(s string) string { return "\ufeff" + strings.TrimSpace(strings.ReplaceAll(s, "\n", "\r\n")) },
			} {
				for _, text := range []string{old, now} {
					result, findings := run(t, c.triple, save(text))
					assert.Equal(t, save(now), result)
					assert.Empty(t, findings)
				}
			}
		})
	}
}

func TestInstructionReferences(t *testing.T) {
	old, now := sides(function("«→debugInstrRef: true\n»",
		"DBG_INSTR_REF «1, 0, →»!7, !DIExpression(«→DW_OP_LLVM_arg, 0, »DW_OP_deref)«→, dbg-instr-ref(1, 0)», debug-location !8"))
	result, _ := run(t, "x86_64", old)
	assert.Equal(t, now, result)
}

func TestFindings(t *testing.T) {
	for _, c := range []struct{ marked, finding string }{
		{function("", "«RETQ→RET64»", "GONE"), "6: error: x86 has no instruction GONE"},
		{function("", "$rax = ADD64ri $rax, 1"), "5: error: x86 has no instruction ADD64ri"},
		{function("«hasEHCatchret→hasEHContTarget»: true\n", `INLINEASM &"", 0, 65546, def $al`), "6: warning: 65546 names the class GR8 in LLVM 22"},
		{function("", `INLINEASM &"", 0, 65546 /* regdef:GONE */, def $al`), "5: error: x86 has no GONE in LLVM 22"},
		{function("", "PATCHABLE_RET «1000→"+fmt.Sprint(x86(t).Opcode("RET64").ID)+"», $eax"), "so it became the number of RET64"},
		{function("", "PATCHABLE_TAIL_CALL 1000, &g"), "which PATCHABLE_TAIL_CALL cannot wrap"},
		{function("", "VERRr $ax«→, implicit-def $eflags»"), "5: warning: VERRr now writes $eflags"},
		{"# RUN: not llc %s\n" + function("", "VERRr $ax"), "6: warning: VERRr lacks the operand"},
		{"--- |\n  define void @f() \"frame-pointer\"=\"non-leaf«→-no-reserve»\" { ret void }\n...\n" + function("", "renamable $rbp = COPY $rdi", "«RETQ→RET64»"),
			"2: warning: non-leaf became"},
		{function("", "%0:gr64 = ADD64ri8 undef %0, 1, implicit-def $eflags", "«RETQ→RET64»"), "5: warning: LLVM 22 no longer selects ADD64ri8"},
		{"# CHECK: savePoint: ''\n" + function("", "RET64"), "1: warning: this pattern was left as it is"},
		{"--- |\n  @g = global i64 mul nsw (i64 ptrtoint (ptr @g to i64), i64 2)\n  define void @f() { ret void }\n...\n" + function("", "RET64"),
			"2: error: LLVM 22 has no constant expression mul"},
	} {
		old, now := sides(c.marked)
		result, findings := run(t, "x86_64", old)
		assert.Equal(t, now, result)
		assert.Contains(t, strings.Join(findings, "\n"), c.finding)
	}
}

func TestMaskWidthsAreDoubtedOnlyInOldFiles(t *testing.T) {
	const set = "$v0 = PseudoVMSET_M_B2 1, 0"
	_, findings := run(t, "riscv64", function("hasEHCatchret: false\n", set))
	assert.Equal(t, []string{"6: warning: in LLVM 19 and older, B2 in this name meant what is now B32"}, findings)
	_, findings = run(t, "riscv64", function("", set))
	assert.Empty(t, findings)
}

func FuzzFile(f *testing.F) {
	f.Add("# CHECK: [[A]] = CMPSSrr {{.*}}\n" + function("frameInfo: { savePoint: '' }\n", "%0:gr32 = BSF32rr $edi", "JE_1 %bb.0", "CDQ implicit $eax"))
	f.Add(function("", `INLINEASM &"", 0, 65546 /* regdef:GR32 */`, "DBG_INSTR_REF 1, 0, !7, !DIExpression()", "PATCHABLE_RET 1"))
	f.Fuzz(func(t *testing.T, text string) {
		if _, _, err := upgrade.File("t.mir", []byte(text), targets.Spec{Triple: "x86_64"}); err != nil {
			require.NotContains(t, err.Error(), "which is a bug")
		}
	})
}
