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
	"github.com/mirrun/mirrun/internal/testing/harness"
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
		{"frames.c", "aarch64", "-O0", []stand{fastStand, lowerStand}},
		{"frames.c", "aarch64", "-O2", []stand{frameStand}},
		// RISC-V runs each allocator twice, the first time for vector registers only.
		{"frames.c", "riscv64", "-O0", []stand{{fastStand.before, fastStand.passes, "regallocfast,1"}, lowerStand}},
		{"frames.c", "riscv64", "-O2", []stand{frameStand}},
		{"frames.c", "riscv64", "-O2", []stand{{"phi-node-elimination", "regalloc", "virtregrewriter,1"}}},
		{"frames.c", "x86_64", "-O2", []stand{{"phi-node-elimination", "regalloc", "virtregrewriter"}}},
		{"aliasing.c", "x86_64", "-O2", []stand{{"dead-mi-elimination,1", "unfold-mem", "peephole-opt"}}},
		{"aliasing.c", "x86_64", "-O2", []stand{{"dead-mi-elimination,1", "unfold-mem,fold-mem", "peephole-opt"}}},
	} {
		t.Run(strings.Join([]string{c.program, c.arch, c.level, c.stands[0].passes}, " "), func(t *testing.T) {
			t.Parallel()
			b := builder{t, c.arch, c.level}
			b.needEmulation()
			ir := b.tool(nil, "clang", b.target(), b.jumpTables(), "-O2", "-ffp-contract=off", "-S", "-emit-llvm", "-o", "-", "../testdata/c/"+c.program)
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

func (b builder) isForeign() bool { return b.arch != "x86_64" }

// jumpTables turns them off where MIR does not record the size of their entries.
func (b builder) jumpTables() string {
	if b.arch == "aarch64" {
		return "-fno-jump-tables"
	}
	return "-fjump-tables"
}

// needEmulation skips the test if a program for another machine cannot be linked or run.
func (b builder) needEmulation() {
	if !b.isForeign() {
		return
	}
	_, err := exec.LookPath("qemu-" + b.arch)
	for _, library := range []string{"libc.a", "libgcc.a"} {
		if err == nil {
			_, err = os.Stat(strings.TrimSpace(string(b.tool(nil, "clang", b.target(), "-print-file-name="+library))))
		}
	}
	if err != nil && os.Getenv("CI") != "true" {
		b.Skipf("needs qemu and the C library for %s: %v", b.arch, err)
	}
	require.NoError(b, err, "CI needs qemu and the C library for %s", b.arch)
}

func (b builder) tool(input []byte, name string, args ...string) []byte {
	var messages strings.Builder
	cmd := exec.Command(harness.Tool(b, name), args...)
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
	require.Zero(b, cli.Main(cli.Invocation{Args: args, Stdin: bytes.NewReader(input), Stdout: &output, Stderr: &messages, Getenv: func(string) string { return "" }}), "%s", &messages)
	return output.Bytes()
}

func (b builder) execute(object []byte) string {
	program := filepath.Join(b.TempDir(), "program")
	require.NoError(b, os.WriteFile(program+".o", object, 0o666))
	b.tool(nil, "clang", b.target(), "-static", "-fuse-ld=lld", program+".o", "-o", program)
	cmd := exec.Command(program)
	if b.isForeign() {
		cmd = exec.Command("qemu-"+b.arch, program)
	}
	output, err := cmd.Output()
	require.NoError(b, err)
	return string(output)
}
