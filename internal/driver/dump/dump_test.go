package dump

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/targets"
)

const fork = "i386 X86\nx86_64 X86\nriscv64 RISCV\nriscv128 RISCV\ntoy32 Toy\ntoy64 Toy\naarch64 AArch64\n"

func namesOf(machines []machine) (names []string) {
	for _, m := range machines {
		names = append(names, m.name)
	}
	return names
}

func TestMachinesOfAFork(t *testing.T) {
	all := machinesOf(fork)
	require.Equal(t, []string{"aarch64", "riscv", "x86", "toy"}, namesOf(all))
	assert.Equal(t, []string{"riscv128"}, all[1].novel)
	assert.Equal(t, []string{"toy32", "toy64"}, all[3].arches)

	for name, want := range map[string]string{
		"x86": "x86", "X86": "x86", "x86-64": "x86", "i686-linux": "x86", "arm64-apple-ios": "aarch64",
		"riscv128-elf": "riscv", "Toy": "toy", "toy64-none": "toy",
	} {
		chosen, err := choose(machinesOf(fork), []string{name, name})
		require.NoError(t, err, name)
		assert.Equal(t, []string{want}, namesOf(chosen), name)
	}
	_, err := choose(all, []string{"x86", "mips"})
	assert.Equal(t, &NoMachineError{"mips", []string{"aarch64", "riscv", "x86", "toy"}}, err)
}

func TestCacheFollowsTheBuild(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv("HOME", dir)
	llc, library, link := filepath.Join(dir, "llc"), filepath.Join(dir, "libLLVM.so"), filepath.Join(dir, "llc-1")
	rebuild := func(path, contents string) { require.NoError(t, os.WriteFile(path, []byte(contents), 0o666)) }
	store := func(name string) {
		text, err := os.ReadFile("../../../targets/data/" + name + ".txt")
		require.NoError(t, err)
		e, err := newEntry(&installation{config: "config", llc: llc, libraries: []string{library}})
		require.NoError(t, err)
		require.NoError(t, e.open())
		require.NoError(t, e.add(machine{name: name}, text))
	}
	expect := func(renewal string, dumps ...string) {
		t.Helper()
		folder, renew := Find(link)
		assert.Equal(t, renewal, renew)
		assert.Equal(t, dumps == nil, folder == "")
		var found []string
		for _, name := range targets.Names() {
			if _, err := os.Stat(filepath.Join(folder, name+".txt")); err == nil {
				found = append(found, name)
			}
		}
		assert.Equal(t, dumps, found)
	}
	rebuild(llc, "1")
	rebuild(library, "1")
	require.NoError(t, os.Symlink(llc, link))
	expect("")
	store("bpf")
	store("lanai")
	expect("", "bpf", "lanai")
	rebuild(llc, "22")
	expect("-llvm-config=config bpf lanai")
	store("lanai")
	expect("", "lanai")
	rebuild(library, "22")
	expect("-llvm-config=config lanai")
}
