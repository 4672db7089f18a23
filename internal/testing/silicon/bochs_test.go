package silicon

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

// These are as in testdata/rom.s.
const (
	bochsEntry = 0x100000
	bochsState = 0x600000 // where the page at stateAddress is
	bochsInput = 0x800000
)

// No network, sound or timer is wanted, and an unknown instruction is the program's affair.
const bochsConfig = `cpu: model=tigerlake, ips=2000000000, reset_on_triple_fault=0
memory: guest=256, host=256
romimage: file=%[1]s/rom
vgaromimage: file=%[1]s/vga
optramimage1: file=%[1]s/memory, address=%#[2]x
display_library: term
plugin_ctrl: speaker=0, parallel=0, serial=0, gameport=0
sound: driver=dummy
magic_break: enabled=1
log: %[1]s/log
info: action=ignore
error: action=ignore
panic: action=fatal
`

// bochs returns a processor with AVX-512. Its debugger writes the output.
func bochs(t *testing.T) processor {
	dir, emulator := t.TempDir(), harness.Bochs(t)
	in := func(name string) string { return filepath.Join(dir, name) }
	_, err := output(nil, harness.Tool(t, "clang"), "--target=x86_64-linux-gnu", "-c", "testdata/rom.s", "-o", in("rom.o"))
	require.NoError(t, err)
	_, err = output(nil, harness.Tool(t, "llvm-objcopy"), "-O", "binary", in("rom.o"), in("rom"))
	require.NoError(t, err)
	return func(program string, input []byte) ([]byte, error) {
		image, err := memoryImage(program, input)
		if err != nil {
			return nil, err
		}
		for name, content := range map[string][]byte{
			"memory": image, "output": nil, "vga": make([]byte, 512),
			"config":   fmt.Appendf(nil, bochsConfig, dir, bochsEntry),
			"commands": fmt.Appendf(nil, "continue\nwritemem %q %#x %d\nquit\n", in("output"), bochsInput, len(input)),
		} {
			if err := os.WriteFile(in(name), content, 0o600); err != nil {
				return nil, err
			}
		}
		if _, err := output(nil, emulator, "-q", "-f", in("config"), "-rc", in("commands")); err != nil {
			return nil, err
		}
		return os.ReadFile(in("output"))
	}
}

// memoryImage returns the memory from bochsEntry on, with the program and its input.
func memoryImage(program string, input []byte) ([]byte, error) {
	file, err := elf.Open(program)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	image := append(make([]byte, bochsInput-bochsEntry, bochsInput+len(input)), input...)
	binary.LittleEndian.PutUint64(image, file.Entry)
	binary.LittleEndian.PutUint64(image[8:], uint64(len(input)))
	for _, segment := range file.Progs {
		at := segment.Vaddr
		if segment.Type != elf.PT_LOAD || segment.Filesz == 0 {
			continue
		} else if at >= stateAddress {
			at -= stateAddress - bochsState
		}
		if _, err := segment.ReadAt(image[at-bochsEntry:][:segment.Filesz], 0); err != nil {
			return nil, err
		}
	}
	return image, nil
}
