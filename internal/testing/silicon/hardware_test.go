package silicon

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

// A processor runs a program on its input, and returns its output.
type processor func(program string, input []byte) ([]byte, error)

func native(program string, input []byte) ([]byte, error) { return output(input, program) }

func qemu(t *testing.T, m *machine) processor {
	emulator := harness.Emulator(t, m.arch)
	return func(program string, input []byte) ([]byte, error) {
		return output(input, emulator, "-cpu", cmp.Or(*cpu, m.qemuCPU), program)
	}
}

// A bench compiles probes with llc and runs them.
type bench struct {
	*machine
	llc, linker string
	driver      string // an object file
	llcFlags    []string
	processors  []processor // each gets what those before it find illegal
}

func newBench(t *testing.T, m *machine, llcFlags ...string) *bench {
	b := &bench{
		machine: m, llc: harness.Tool(t, "llc"), linker: harness.Tool(t, "ld.lld"),
		driver: filepath.Join(t.TempDir(), "driver.o"), llcFlags: llcFlags,
	}
	if m.arch == "x86_64" && runtime.GOARCH == "amd64" && runtime.GOOS == "linux" {
		b.processors = append(b.processors, native)
	}
	if m.qemuCPU != "" {
		b.processors = append(b.processors, qemu(t, m))
	} else {
		b.processors = append(b.processors, bochs(t))
	}
	flags := []string{"--target=" + m.triple(), "-O2", "-ffreestanding", "-fno-pic", "-fno-stack-protector", "-c", "testdata/driver.c", "-o", b.driver}
	_, err := output(nil, harness.Tool(t, "clang"), append(flags, strings.Fields(m.driverFlags)...)...)
	require.NoError(t, err)
	return b
}

func output(input []byte, program string, arguments ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "TERM=dumb")
	out, complaints := bytes.NewBuffer(make([]byte, 0, len(input)+bytes.MinRead)), &bytes.Buffer{}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), out, complaints
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%.2500s", filepath.Base(program), err, complaints)
	}
	return out.Bytes(), nil
}

// module returns the MIR of all the probes.
func (m *machine) module(subjects []*subject, returns bool) []byte {
	var text []byte
	for _, s := range subjects {
		for _, p := range s.probes {
			text = append(text, p.text(m, returns)...)
		}
	}
	return text
}

// run gives each subject its ends, or a failure. If the tools refuse the lot, it finds which are to blame.
func (b *bench) run(dir string, subjects []*subject) {
	if len(subjects) == 0 {
		return
	}
	err := b.runTogether(dir, subjects)
	if err == nil {
		return
	}
	if len(subjects) == 1 {
		subjects[0].failure = fmt.Errorf("cannot run %s\n%w", subjects[0].probes[0].instruction, err)
		return
	}
	cut := len(subjects) / 2
	if named := regexp.MustCompile(`probe\d+_([\w.]+)`).FindStringSubmatch(err.Error()); named != nil {
		cut = max(slices.IndexFunc(subjects, func(s *subject) bool { return s.name == named[1] }), 0)
	}
	b.run(dir, subjects[:cut])
	b.run(dir, subjects[cut:cut+1])
	b.run(dir, subjects[cut+1:])
}

func (b *bench) runTogether(dir string, subjects []*subject) error {
	object, program := filepath.Join(dir, "probes.o"), filepath.Join(dir, "probes")
	flags := []string{"-x=mir", "-O0", "-mtriple=" + b.triple(), "-mattr=" + b.features, "-x86-use-vzeroupper=0", "-filetype=obj", "-o", object}
	if _, err := output(b.module(subjects, true), b.llc, append(flags, b.llcFlags...)...); err != nil {
		return err
	}
	if _, err := output(nil, b.linker, "--threads=1", fmt.Sprintf("--section-start=.state=%#x", stateAddress), b.driver, object, "-o", program); err != nil {
		return err
	}
	addresses, err := symbols(program)
	if err != nil {
		return err
	}
	for _, s := range subjects {
		for _, p := range s.probes {
			for k := range p.starts {
				p.starts[k].put(0, 8, addresses[p.name])
			}
		}
	}
	for _, run := range b.processors {
		if err := execute(subjects, program, run); err != nil {
			return err
		}
		subjects = slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return !s.always(syscall.SIGILL) })
	}
	return nil
}

func symbols(program string) (map[string]uint64, error) {
	file, err := elf.Open(program)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	all, err := file.Symbols()
	addresses := map[string]uint64{}
	for _, s := range all {
		if strings.HasPrefix(s.Name, "probe") {
			addresses[s.Name] = s.Value
		}
	}
	return addresses, err
}

func execute(subjects []*subject, program string, run processor) error {
	var starts bytes.Buffer
	for _, s := range subjects {
		for _, p := range s.probes {
			for i := range p.starts {
				starts.Write(p.starts[i][:])
			}
		}
	}
	if starts.Len() == 0 {
		return nil
	}
	ends, err := run(program, starts.Bytes())
	if err != nil {
		return err
	} else if len(ends) != starts.Len() {
		return errors.New("the driver ended early")
	}
	for _, s := range subjects {
		for _, p := range s.probes {
			p.ends = make([]*state, len(p.starts))
			for i := range p.ends {
				p.ends[i], ends = (*state)(ends), ends[len(state{}):]
			}
		}
	}
	return nil
}
