package x86_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
	"github.com/mirrun/mirrun/targets/x86"
)

// A value that crosses to another block is spilled and reloaded by regallocfast.
const crossesBlocks = `---
name: %[1]s_%[2]d
tracksRegLiveness: true
frameInfo: {maxAlignment: %[2]d}
body: |
  bb.0:
    INLINEASM &"", 1, 10, def %%0:%[1]s
  bb.1:
    INLINEASM &"", 1, 9, %%0
    RET64
...
`

func TestSpillsAndReloadsAreThoseOfLLVM(t *testing.T) {
	llc := harness.Tool(t, "llc")
	for features, classes := range map[string]string{
		"+sse2":               "gr8 gr8_abcd_h gr16 gr32 gr64_nosp fr16 fr32 fr64 vr128 vr64 rfp32 rfp64 rfp80",
		"+avx":                "fr16 fr32 fr64 vr128 vr256",
		"+avx512f":            "fr16x fr32x fr64x vr128 vr128x vr256x vr512 vk1 vk8wm vk16 vk16pair vk2pair",
		"+avx512vl,+avx512bw": "vr128x vr256 vk32 vk64",
		"+avx512fp16,+egpr":   "fr16x vk16 vk32 vk64",
	} {
		t.Run(features, func(t *testing.T) {
			var input strings.Builder
			for class := range strings.FieldsSeq(classes) {
				fmt.Fprintf(&input, crossesBlocks, class, 1)
				fmt.Fprintf(&input, crossesBlocks, class, 64)
			}
			cmd := exec.Command(llc, "-x=mir", "-mtriple=x86_64-linux-gnu", "-mattr="+features, "-run-pass=regallocfast", "-o=-")
			cmd.Stdin = strings.NewReader(input.String())
			output, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", output)
			m, err := mirparse.Parse("llc.mir", output, mirparse.Options{Target: targets.Spec{Features: features}})
			require.NoError(t, err)
			for _, f := range m.Functions {
				class := f.Target.Class(f.Name[:strings.LastIndex(f.Name, "_")])
				moves, slot := backend.Open(x86.Hooks(f.Target)).Moves, f.Frame.Objects[0]
				store, load := f.Entry().Last(), f.LastBlock().First()

				spill, err := moves.Spill(f, store.Operands[5], class, slot)
				require.NoError(t, err)
				assert.Equal(t, shapeOf(store), shapeOf(spill), f.Name)
				reload, err := moves.Reload(f, load.Operands[0].Reg, class, slot)
				require.NoError(t, err)
				assert.Equal(t, shapeOf(load), shapeOf(reload), f.Name)

				bytes := int(slot.Size)
				if store.Op.Name == "VMOVSHZmr" {
					bytes = 2
				}
				access, _ := moves.SlotAccess(spill)
				assert.Equal(t, backend.SlotAccess{Slot: slot, Operand: 5, Bytes: bytes, IsStore: true}, access, f.Name)
				access, _ = moves.SlotAccess(reload)
				assert.Equal(t, backend.SlotAccess{Slot: slot, Bytes: bytes}, access, f.Name)
			}
		})
	}
}

func shapeOf(in *mir.Instr) string {
	shape := in.Op.Name
	for _, o := range in.Operands {
		shape += fmt.Sprint(",", o.Kind, o.Flags, o.Reg, o.Imm, o.Value)
	}
	for _, m := range in.Mem {
		shape += fmt.Sprint("::", m.Flags, m.Type, m.Base, m.Align())
	}
	return shape
}

func TestOnlyPlainMovesAreSlotAccesses(t *testing.T) {
	m, err := mirparse.Parse("t.mir", []byte(`name: f
stack: [{id: 0, size: 16}]
body: |
  bb.0:
    $eax = MOV32rm %stack.0, 1, $noreg, 4, $noreg
    $eax = MOV32rm %stack.0, 1, $rcx, 0, $noreg
    $eax = MOV32rm %stack.0, 1, $noreg, 0, $fs
    $eax = MOV32rm $rdi, 1, $noreg, 0, $noreg
    $eax = MOVZX32rm8 %stack.0, 1, $noreg, 0, $noreg
    $rax = LEA64r %stack.0, 1, $noreg, 0, $noreg
    MOV32mi %stack.0, 1, $noreg, 0, $noreg, 7
    ADD32mr %stack.0, 1, $noreg, 0, $noreg, $eax, implicit-def $eflags
`), mirparse.Options{Target: targets.Spec{Triple: "x86_64-linux-gnu"}})
	require.NoError(t, err)
	for in := range m.Functions[0].Instrs() {
		_, ok := backend.Open(x86.Hooks(m.Target)).Moves.SlotAccess(in)
		assert.False(t, ok, m.Source.Position(in.Pos))
	}
}
