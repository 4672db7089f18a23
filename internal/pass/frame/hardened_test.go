package frame_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

// hardenedFunctions returns IR whose frames lie around the sizes at which probing changes.
func hardenedFunctions() string {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var ir strings.Builder
	ir.WriteString("declare void @g(ptr, ...)\n")
	for pages := range 11 {
		for _, more := range []int{8, 1000, 1040, 2032, 2500, 4072, 4096} {
			fmt.Fprintf(&ir, `define void @f%d.%d(i64 %%n) "probe-stack"="inline-asm" %s %s %s %s {
  %%a = alloca [%d x i8], align %s
  store volatile i8 1, ptr %%a
  %s
  %s
  ret void
}
`, pages, more, pick("uwtable", "nounwind", ""), pick(`"frame-pointer"="all"`, "", ""), pick(`"stack-probe-size"="2048"`, "", "", ""),
				pick(`"sign-return-address"="all"`, `"sign-return-address"="non-leaf"`, ""),
				pages*4096+more, pick("8", "8", "8", "64", "8192"),
				pick("%d = alloca i8, i64 %n\n  store volatile i8 1, ptr %d", "", ""),
				pick("call void (ptr, ...) @g(ptr %a)", "call void (ptr, ...) @g(ptr %a, [12 x i64] zeroinitializer)", ""))
		}
	}
	return ir.String()
}

func TestHardenedFramesAreLLCs(t *testing.T) {
	for _, arch := range []string{"x86_64", "aarch64", "riscv64"} {
		t.Run(arch, func(t *testing.T) {
			t.Parallel()
			llc := func(input string, args ...string) string {
				cmd := exec.Command(harness.Tool(t, "llc"), args...)
				cmd.Stdin = strings.NewReader(input)
				out, err := cmd.Output()
				require.NoError(t, err)
				return string(out)
			}
			input := llc(hardenedFunctions(), "-mtriple="+arch+"-linux-gnu", "-no-x86-call-frame-opt", "-stop-before=prologepilog")
			var got, stderr strings.Builder
			status := cli.Main(cli.Invocation{
				Args: []string{"-llc-compat", "-run-pass=prologepilog", "-"}, Stdin: strings.NewReader(input),
				Stdout: &got, Stderr: &stderr, Getenv: func(string) string { return "" },
			})
			require.Zero(t, status, stderr.String())
			assert.Equal(t, llc(input, "-x=mir", "-run-pass=prologepilog"), got.String())
		})
	}
}
