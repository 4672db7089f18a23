package describe_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli/describe"
	"github.com/mirrun/mirrun/targets"
)

func show(t *testing.T, triple, name string) (string, error) {
	target, err := targets.New(targets.Spec{Triple: triple})
	require.NoError(t, err)
	var out strings.Builder
	err = describe.Write(&out, target, nil, name)
	return strings.Join(strings.Fields(out.String()), " "), err
}

func TestWrite(t *testing.T) {
	for _, c := range []struct{ triple, name, want string }{
		{"x86_64", "ADD32rr", "operand 0 def gr32 operand 1 gr32, tied to 0 operand 2 gr32 implicit defs $eflags"},
		{"x86_64", "ADD32rr", "form ADD32rm: register = register, memory"},
		{"x86_64", "ADD32mr", "operation ADD32 form ADD32rr: register = register, register"},
		{"x86_64", "G_ZEXT", "operand 0 def generic type 0 operand 1 generic type 1"},
		{"x86_64", "SETCCr", "operand 1 condition code"},
		{"x86_64", "ADD32rm", "operand names d, a, b:m32 meaning d = a + b addflags(a, b) where m32(b, s, i, o, g): mem32["},
		{"x86_64", "ADD32rm", "parity(r): ~popcount(r[7:0])[0]"},
		{"x86_64", "CQO", "meaning $rdx = ashr($rax, 63)"},
		{"x86_64", "PAUSE", "meaning does nothing"},
		{"x86_64", "SAHF", "meaning flags($ah[0]"},
		{"x86_64", "CPUID", "meaning none"},
		{"aarch64", "llvm.aarch64.neon.smax.v4i32", "operand names d, a, b meaning d = smax(a, b)"},
		{"riscv64", "LW", "operand 2 simm12"},
		{"aarch64", "SUBXrs", "operand 3 shift or extension of a register"},
		{"x86_64", "$eax", "$ax (sub_16bit)"},
		{"x86_64", "RBP", "64 bits, reserved in some functions DWARF number 6"},
		{"riscv32", "gpr", "spill slot 4 bytes, aligned to 4"},
		{"amdgcn", "vgpr40", " more"},
	} {
		got, err := show(t, c.triple, c.name)
		require.NoError(t, err)
		assert.Contains(t, got, c.want)
	}
}

func TestUnknownName(t *testing.T) {
	for name, want := range map[string]string{
		"add32rr":    `x86 has no opcode, register or class "add32rr"; did you mean ADD32rr?`,
		"$eflag":     `x86 has no register "$eflag"; did you mean $eflags?`,
		"qqqqqqqqqq": `x86 has no opcode, register or class "qqqqqqqqqq"`,
	} {
		got, err := show(t, "x86_64", name)
		assert.EqualError(t, err, want)
		assert.Empty(t, got)
	}
}
