package mirparse_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

const someIR = "--- |\n  @g = global i32 0\n  define void @f(ptr %p) {\n  a:\n    ret void\n  \"a:b\":\n    ret void\n  }\n  !0 = !{}\n...\n---\n"

func parseFor(arch, text string) (*mir.Module, error) {
	return mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: targets.Spec{Arch: arch}})
}

// Any mixture of what a body can say comes back word for word. The text is not made
// by the printer, which would leave out whatever the model cannot hold.
func TestAllThatIsReadIsKept(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		// some picks from each group at most one choice, and fills its holes.
		some := func(separator string, groups ...[]string) string {
			var picked []string
			for _, group := range groups {
				if choice := rapid.SampledFrom(append([]string{""}, group...)).Draw(t, "choice"); choice != "" {
					picked = append(picked, strings.NewReplacer(
						"#", rapid.SampledFrom([]string{"1", "7", "2147483647"}).Draw(t, "number"),
						"~", "<mcsymbol "+rapid.SampledFrom([]string{"", ".L0", `"a b"`, `"\22>"`}).Draw(t, "label")+">",
					).Replace(choice))
				}
			}
			return strings.Join(picked, separator)
		}
		one := func(choices ...string) []string { return choices }
		operands := one("-#", "i64 #", "double 5.000000e-01", "@g + #", `&"" - #`, "~", "~ + #", "%bb.0", "!0", "csr_64",
			"blockaddress(@f, %ir-block.a) + #", "target-flags(x86-plt) @g", "CustomRegMask()", "liveout($eax)", "lanemask(0x0000000000000000)",
			"intpred(eq)", "floatpred(false)", "shufflemask(#, undef)", "intrinsic(@llvm.ctpop.i32)", "dbg-instr-ref(0, #)",
			"!DIExpression(DW_OP_plus_uconst, 0)", "offset ~$rbx, -#", "llvm_def_aspace_cfa $rsp, 0, #",
			"internal killed undef debug-use renamable $eax", "def dead early-clobber $eax", "undef %0.sub_8bit:gr32", "%x:_(<vscale x 2 x p1>)")
		header := "bb.0.a:b (" + some(", ", one("machine-block-address-taken"), one("ir-block-address-taken %ir-block.a"), one("landing-pad"),
			one("inlineasm-br-indirect-target"), one("ehfunclet-entry"), one("ehscope-entry"), one("align 16"),
			one("bbsections Cold", "bbsections #"), one("bb_id 0", "bb_id # #"), one("call-frame-size #")) + "):"
		header = strings.Replace(header, " ()", "", 1)
		line := some(" ", syntax.InstrFlags) + " KILL 0, " + some(", ", operands, operands,
			one("pre-instr-symbol ~"), one("post-instr-symbol ~"), one("heap-alloc-marker !0"), one("pcsections !0"), one("mmra !0"),
			one("cfi-type #"), one("deactivation-symbol @g"), one("debug-instr-number #"),
			one("debug-location !DILocation(line: 0, column: #, scope: !0, isImplicitCode: true, atomGroup: #, atomRank: 1)"))
		access := "(" + some(" ", syntax.MemFlags) + " load " + some(" ", one(`syncscope("x")`), one("acquire", "seq_cst monotonic")) +
			rapid.SampledFrom(one(" (s8) ", " (s0) ", " unknown-size ")).Draw(t, "size") +
			some("", one("from %ir.p", "from @g + 8", "from `ptr null`", "from got", "from call-entry &f", `from custom ""`, "from unknown-address - 8")) +
			", align 2" + some("", one(", !tbaa !0"), one(", !noalias.addrspace !0"), one(", addrspace 5")) + ")"
		line = strings.TrimSuffix(line, ", ") + " :: " + access

		m, err := parse(someIR + "name: f\nbody: |\n  " + header + "\n    " + line + "\n")
		require.NoError(t, err)
		assert.Contains(t, withoutSpaces(mirprint.Function(m.Functions[0], mirprint.AsWritten)), withoutSpaces(line))
		assert.Contains(t, mirprint.Function(m.Functions[0], mirprint.AsWritten), header)
	})
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }

func TestEveryTargetsFlagsAreKept(t *testing.T) {
	for _, arch := range targets.Names() {
		target, err := targets.New(targets.Spec{Arch: arch})
		require.NoError(t, err)
		direct, bitmask, _ := target.OperandFlags()
		for _, flags := range [][]targets.NamedValue{direct, bitmask} {
			for _, flag := range flags {
				if m, err := parseFor(arch, withBody("KILL target-flags("+flag.Name+") &f")); flag.Value != 0 && assert.NoError(t, err) {
					printed := mirprint.Function(m.Functions[0], mirprint.AsWritten)
					again, err := parseFor(arch, printed)
					if assert.NoError(t, err, flag.Name) {
						assert.Equal(t, flag.Value, uint32(again.Functions[0].Entry().First().Operands[0].TargetFlags), flag.Name)
					}
				}
			}
		}
	}
}

func TestOtherSpellings(t *testing.T) {
	const constant = "name: f\nconstants:\n- id: 0\n  value: "
	for text, want := range map[string]string{
		withBody("KILL &f + -4, &f - -4"):                                 "KILL &f - 4, &f + 4",
		withBody("%0:_(s8), %1:_(s8) = G_SDIVREM %2:_(s8), %2"):           "%1:_(s8) = G_SDIVREM %2:_(s8)",
		withBody("KILL intrinsic(@llvm.experimental.stepvector)"):         "intrinsic(@llvm.stepvector)",
		"# c\n%YAML 1.2\n%TAG ! x\n---\nname: f\n":                        "name: f",
		"name: g\n...\n%YAML 1.2\n---\nname: f\n":                         "name: f",
		"name: f\nstack: ~\nliveins: null\n":                              "liveins: [] stack: []",
		"name: f\nframeInfo: { savePoint: ~ }\n":                          "frameInfo: {}",
		"name: f\nisSSA: <none>\ncalleeSavedRegisters: <none>\n":          "name: f ...",
		"name: f\nstack: [{ id: 0, size: 1, local-offset: <none> }]\n":    "size: 1 }",
		constant + "i32\n    1\n  alignment: 4\n":                         "value: i32 1 alignment: 4",
		constant + "\"i3\\\n    2 1\"\n":                                  "value: i32 1",
		constant + ">-\n    i32\n    1\n  alignment: 4\n":                 "value: i32 1 alignment: 4",
		"name: f\nconstants: [{ id: 0, value: i32\n 1,\n alignment: 4 }]": "value: i32 1 alignment: 4",
	} {
		m, err := parse(text)
		if assert.NoError(t, err, text) {
			assert.Contains(t, strings.Join(strings.Fields(print(t, m, mirprint.AsWritten)), " "), want, text)
		}
	}
}

func TestNumbersAfterTheLastAreReadable(t *testing.T) {
	const last = math.MaxUint32
	m, err := parse(fmt.Sprintf("name: f\nstack: [{ id: 0, size: 1 }, { id: %[1]d, size: 1 }]\nbody: |\n  bb.%[1]d:\n    %%%[1]d:gr32 = COPY undef %%0:gr32\n", last))
	require.NoError(t, err)
	f := m.Functions[0]
	for range 3 {
		slot := mir.Ref(f.Frame.NewObject(mir.SpillSlot, 4, 4))
		f.NewBlock(f.LastBlock()).Append(mir.NewInstr(f.Target.Pseudo(targets.Kill), mir.Def(f.NewVReg(f.Target.Class("gr8"))), slot))
	}
	again, err := parse(print(t, m, mirprint.AsWritten))
	require.NoError(t, err)
	assert.Len(t, again.Functions[0].VRegs, 5)
}

// In each case « marks where the one error must point.
func TestWhatAMachineLacks(t *testing.T) {
	const info = "name: f\nmachineFunctionInfo:\n  "
	for _, c := range []struct{ arch, text, message string }{
		{"x86_64", withBody("KILL intrinsic(«@llvm.trap.i32)"), "no intrinsic"},
		{"x86_64", withBody("KILL intrinsic(«@llvm.ctpopp)"), "did you mean @llvm.ctpop?"},
		{"x86_64", withBody("KILL !DIExpression(«DW_OP_dref)"), "did you mean DW_OP_deref?"},
		{"x86_64", withBody("CFI_INSTRUCTION register $rbx, «$eax"), "name the whole register, $rax"},
		{"x86_64", withBody("CFI_INSTRUCTION def_cfa_offset «4294967296"), "too large"},
		{"x86_64", withBody("KILL debug-instr-number 1, «debug-instr-number 2"), "given twice"},
		{"x86_64", "name: f\nframeInfo: { offsetAdjustment: «2147483648 }", "32 bits"},
		{"x86_64", "name: f\nframeInfo: { localFrameSize: «4294967296 }", "to 4294967295"},
		{"x86_64", "name: f\nstack: [{ id: 0, size: 1, stack-id: «wasm-local }]", "x86 has no stack called wasm-local"},
		{"riscv", "name: f\nfixedStack: [{ id: 0, stack-id: «noalloc }]", "write one of default, scalable-vector"},
		{"x86_64", "name: f\nregisters: [{ id: 0, class: gr32, flags: [«WWM_REG] }]", "no register flag"},
		{"x86_64", info + "«hasRedZone: true", "not a key here"},
		{"aarch64", info + "hasRedZone: «maybe", "true or false"},
		{"aarch64", withBody("KILL target-flags(aarch64-nc, «aarch64-page) &f"), "must come first"},
		{"amdgcn", info + "dynLDSAlign: «0", "a power of two"},
		{"amdgcn", info + "argumentInfo: { firstKernArgPreloadReg: { «offset: 4 } }", "not a key here"},
		{"amdgcn", info + "scavengeFI: «0", "a stack object"},
		{"amdgcn", info + "frameOffsetReg: '«'", "a physical register"},
		{"amdgcn", info + "wwmReservedRegs: [«1]", "a physical register"},
		{"amdgcn", info + "scratchRSrcReg: '«$sgpr0'", "class sgpr_128"},
		{"amdgcn", info + "argumentInfo: { queuePtr: «{ mask: 1 } }", "either reg: or offset:"},
		{"x86_64", withBody("%0:gr32 = IMPLICIT_DEF", "$al = COPY %0:«sub_8bit"), "write %0.sub_8bit"},
		{"x86_64", withBody("$eax = MOV32rr «$xsi"), "did you mean $esi?"},
		{"x86_64", withBody("«$xsi = MOV64ri 1"), "did you mean $rsi?"},
		{"x86_64", withBody("%0:«gr34 = MOV64ri 1"), "did you mean gr64?"},
		{"x86_64", withBody("$eax = «MOV32rx $edi"), "did you mean MOV32rr?"},
	} {
		before, after, _ := strings.Cut(c.text, "«")
		_, err := parseFor(c.arch, before+after)
		var found mir.Diagnostics
		require.ErrorAs(t, err, &found, c.text)
		require.Len(t, found, 1, "%v", err)
		assert.Equal(t, mir.Pos(len(before)+1), found[0].Pos, "%v", err)
		assert.Contains(t, found[0].Message+" "+found[0].Fix, c.message)
	}
}
