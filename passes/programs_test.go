package passes_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/internal/llvmtest"
)

// A stand is a stretch of llc's pipeline for which our passes stand in.
type stand struct{ before, passes, after string }

var (
	fastStand  = stand{"phi-node-elimination", "phi-node-elimination,twoaddressinstruction,regallocfast", "regallocfast"}
	frameStand = stand{"prologepilog", "prologepilog", "prologepilog"}
	lowerStand = stand{"prologepilog", "prologepilog,postrapseudos", "postrapseudos"}
)

// TestProgramsRun builds C programs with and without our passes, and runs them.
func TestProgramsRun(t *testing.T) {
	for _, c := range []struct {
		program, arch, level string
		stands               []stand
	}{
		{"frames.c", "x86_64", "-O0", []stand{fastStand, lowerStand}},
		{"frames.c", "x86_64", "-O2", []stand{frameStand}},
		{"frames.c", "x86_64", "-O2", []stand{{"phi-node-elimination", "regalloc", "virtregrewriter"}}},
		{"aliasing.c", "x86_64", "-O2", []stand{{"dead-mi-elimination,1", "unfold-mem", "peephole-opt"}}},
		{"aliasing.c", "x86_64", "-O2", []stand{{"dead-mi-elimination,1", "unfold-mem,fold-mem", "peephole-opt"}}},
	} {
		t.Run(strings.Join([]string{c.program, c.arch, c.level, c.stands[0].passes}, " "), func(t *testing.T) {
			t.Parallel()
			b := builder{t, c.arch, c.level}
			ir := b.tool(nil, "clang", b.target(), "-O2", "-ffp-contract=off", "-S", "-emit-llvm", "-o", "-", "../testdata/c/"+c.program)
			want := b.execute(b.llc(ir, "-filetype=obj"))
			require.NotEmpty(t, want)

			code, start := ir, []string{}
			for _, s := range c.stands {
				code = b.mirrun(b.llc(code, append(start, "-stop-before="+s.before)...), s.passes)
				start = []string{"-x", "mir", "-start-after=" + s.after}
			}
			assert.Equal(t, want, b.execute(b.llc(code, append(start, "-filetype=obj")...)))
		})
	}
}

type builder struct {
	*testing.T
	arch, level string
}

func (b builder) target() string { return "--target=" + b.arch + "-linux-gnu" }

func (b builder) tool(input []byte, name string, args ...string) []byte {
	var messages strings.Builder
	cmd := exec.Command(llvmtest.Tool(b, name), args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &messages
	output, err := cmd.Output()
	require.NoError(b, err, "%s %s\n%s", name, args, &messages)
	return output
}

func (b builder) llc(input []byte, args ...string) []byte {
	return b.tool(input, "llc", append(args, b.level, "-relocation-model=pic", "-no-x86-call-frame-opt", "-o", "-")...)
}

func (b builder) mirrun(input []byte, passes string) []byte {
	var output, messages bytes.Buffer
	args := []string{b.level, "-run-pass", passes, "-fold-all-users"}
	require.Zero(b, cli.Main(cli.Invocation{Args: args, Stdin: bytes.NewReader(input), Stdout: &output, Stderr: &messages, Getenv: os.Getenv}), "%s", &messages)
	return output.Bytes()
}

func (b builder) execute(object []byte) string {
	program := filepath.Join(b.TempDir(), "program")
	require.NoError(b, os.WriteFile(program+".o", object, 0o666))
	b.tool(nil, "clang", b.target(), "-static", "-fuse-ld=lld", program+".o", "-o", program)
	output, err := exec.Command(program).Output()
	require.NoError(b, err)
	return string(output)
}
