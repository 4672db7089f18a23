package verify_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// Each instruction is right with the first value for its "?", and wrong with the second.
var machineCases = []struct{ triple, instr, right, wrong, want string }{
	{"x86_64", "$eax = MOV32rm $rdi, ?, $rsi, 0, $noreg", "8", "3", "scaled by 3"},
	{"x86_64", "$rax = LEA64r $rdi, 1, $noreg, ?, $noreg", "-2147483648", "2147483648", "32 signed bits"},
	{"aarch64", "$x0 = LDRXui $x0, ?", "4095", "4096", "units of 8 bytes"},
	{"aarch64", "$x0 = LDRXui ?, -34", "%stack.0", "$x0", "cannot encode"},
	{"aarch64", "STPXi $x0, $x1, ?, 64", "%stack.0", "$sp", "cannot encode"},
	{"aarch64", "STURBBi $w0, $x0, ?", "-256", "-257", "-256 to 255"},
	{"aarch64", "STPQi $q0, $q1, $x0, ?", "63", "64", "units of 16 bytes"},
	{"aarch64", "$w0 = UMOVvi8_idx0 $q0, ?", "0", "1", "only 0"},
	{"aarch64", "$d0 = MOVIv2s_msl 1, ?", "264", "8", "masking shift"},
	{"armv7", "$r0 = COPY ?", "$r5", "$r4", "holds no value"}, // only $r4 is saved
	{"riscv64", "$x10 = ADDI $x10, ?", "-2048", "2048", "-2048 to 2047"},
	{"riscv64", "$x10 = SLLI $x10, ?", "63", "64", "0 to 63"},
	{"riscv32", "$x10 = SLLI $x10, ?", "31", "32", "0 to 31"},
	{"riscv64", "$x10 = C_LW $x10, ?", "124", "2", "multiple of 4"},
	{"riscv64", "$f0_d = FADD_D $f0_d, $f0_d, ?", "7", "5", "rounding mode"},
	{"riscv64", "$v8 = PseudoVFADD_VV_M1_E32 $v8, $v8, $v8, 7, 1, 5, ?", "0, implicit $frm", "0", "implicit $frm"},
}

func withValue(instr, value string) string {
	header := "stack: [{ id: 0, size: 8 }]"
	if strings.Contains(instr, "COPY") {
		header = "tracksRegLiveness: true\nstack: [{ id: 0, size: 4, callee-saved-register: '$r4' }]"
	}
	return "name: f\n" + header + "\nbody: |\n  bb.0:\n    " + strings.Replace(instr, "?", value, 1) + "\n"
}

func TestMachineRules(t *testing.T) {
	for _, c := range machineCases {
		faults := func(value string) (text string) {
			m, err := mirparse.Parse("t.mir", []byte(withValue(c.instr, value)), mirparse.Options{Target: targets.Spec{Triple: c.triple}})
			require.NoError(t, err)
			for _, d := range verify.Function(m.Functions[0]) {
				text += d.Message + "; " + d.Fix
			}
			return text
		}
		assert.Empty(t, faults(c.right), c.instr)
		assert.Contains(t, faults(c.wrong), c.want, c.instr)
	}
}

func TestLLCAgreesOnMachineRules(t *testing.T) {
	llc := harness.Tool(t, "llc")
	for _, c := range machineCases {
		for value, accepts := range map[string]bool{c.right: true, c.wrong: false} {
			cmd := exec.Command(llc, "-mtriple="+c.triple, "-run-pass=none", "-x", "mir", "-o", "-")
			cmd.Stdin, cmd.Env = strings.NewReader(withValue(c.instr, value)), []string{"LLVM_DISABLE_SYMBOLIZATION=1"}
			assert.Equal(t, accepts, cmd.Run() == nil, "%s with %s", c.instr, value)
		}
	}
}
