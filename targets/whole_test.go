package targets_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/targets"
)

// askEverything decodes all of a target and returns the names that lead astray.
func askEverything(t *targets.Target) (astray []string) {
	expect := func(ok bool, name string) {
		if !ok {
			astray = append(astray, name)
		}
	}
	for id := range targets.OpcodeID(t.NumOpcodes()) {
		op := t.OpcodeByID(id)
		expect(t.Opcode(t.OpcodeName(id)) == op, op.Name)
		for i, info := range op.Operands {
			expect(t.OperandClass(op, i) == nil || info.Type != targets.GenericOperand, op.Name)
		}
		for _, form := range t.MemoryForms(op) {
			expect(form.Register == op, op.Name)
		}
	}
	for r := range targets.Reg(t.NumRegs()) {
		found, ok := t.Reg(t.RegName(r))
		expect(ok && t.RegName(found) == t.RegName(r), t.RegName(r))
		expect(t.MinimalClass(r) == nil || t.MinimalClass(r).Contains(r), t.RegName(r))
		expect(!t.Reserved(r) || t.MayBeReserved(r), t.RegName(r))
		for _, sub := range t.SubRegs(r) {
			expect(t.Overlap(r, sub), t.RegName(r))
		}
	}
	for _, c := range t.Classes() {
		expect(t.Class(c.Name) == c && c.HasSubClass(c), c.Name)
		for _, r := range t.AllocationOrder(c) {
			expect(c.Contains(r), c.Name)
		}
		for index := range targets.SubIndex(t.NumSubIndices()) {
			if with := t.SubClassWith(c, index); with != nil && len(with.Regs) > 0 && c.HasSubClass(with) {
				expect(t.SubReg(with.Regs[0], index) != targets.NoReg, c.Name)
			}
		}
	}
	for p := targets.Phi; p <= targets.MemBarrier; p++ {
		expect(t.Pseudo(p) != nil && t.Pseudo(p).Pseudo == p, "a pseudo")
	}
	for _, mask := range t.RegMasks() {
		expect(t.RegMask(mask.Name) == mask, mask.Name)
	}
	return astray
}

func TestEveryMachineIsConsistent(t *testing.T) {
	for _, name := range targets.Names() {
		target := open(t, targets.Spec{Arch: name})
		assert.Equal(t, name, target.Name())
		assert.NotEmpty(t, target.DataLayout(), name)
		assert.Empty(t, askEverything(target), name)
	}
}

func TestRacingReadersGetOnePointer(t *testing.T) {
	target := open(t, targets.Spec{File: "data/msp430.txt"})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { assert.Empty(t, askEverything(target)) })
	}
	group.Wait()
}

// FuzzDump damages one byte. A dump that still loads must answer without a panic.
func FuzzDump(f *testing.F) {
	clean, err := os.ReadFile("data/bpf.txt")
	require.NoError(f, err)
	for at := 0; at < len(clean); at += len(clean) / 50 {
		f.Add(uint(at), byte('0'+at%10))
	}
	f.Fuzz(func(t *testing.T, at uint, b byte) {
		data := append([]byte(nil), clean...)
		data[at%uint(len(data))] = b
		path := filepath.Join(t.TempDir(), "dump.txt")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		if target, err := targets.New(targets.Spec{File: path}); err != nil {
			assert.Regexp(t, `dump\.txt:\d+:`, err.Error())
		} else {
			askEverything(target)
		}
	})
}

func BenchmarkOpcodeAndOperandClass(b *testing.B) {
	x86 := on(b, "x86_64")
	for b.Loop() {
		x86.OperandClass(x86.Opcode("MOV32rm"), 1)
	}
}
