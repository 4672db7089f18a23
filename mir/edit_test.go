package mir_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// function parses a body whose lines are separated by "|".
func function(t *testing.T, body string) *mir.Function {
	t.Helper()
	text := "name: f\nstack:\n  - { id: 9, size: 4 }\n  - { id: 2, size: 4 }\nbody: |\n  " + strings.ReplaceAll(body, "|", "\n  ")
	m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
	require.NoError(t, err)
	return m.Functions[0]
}

func body(f *mir.Function) string {
	_, text, _ := strings.Cut(mirprint.Function(f, mirprint.AsWritten), "|\n")
	var lines []string
	for line := range strings.Lines(strings.TrimSuffix(text, "...\n")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "|")
}

func TestNewInstrFollowsItsOpcode(t *testing.T) {
	f := function(t, "bb.0:|%40:gr32 = MOV32ri 1")
	one := f.Entry().First()
	sum := f.NewVReg(f.Target.Class("gr32"))
	add := mir.NewInstr(f.Target.Opcode("ADD32ri"), mir.Def(sum), mir.Use(one.Operands[0].Reg), mir.Imm(2))
	one.InsertAfter(add)
	assert.Equal(t, "%41:gr32 = ADD32ri %40, 2, implicit-def $eflags", mirprint.Instr(add))
	use, tied := add.TiedUse(0)
	assert.True(t, tied && use == 1)

	add.RemoveOperand(0)
	_, tied = add.Operands[0].TiedDef()
	assert.False(t, tied)
}

func TestEditingWhileIterating(t *testing.T) {
	f := function(t, "bb.0:|NOOP|INT3|NOOP|RET64")
	for in := range f.Instrs() {
		switch in.Op.Name {
		case "NOOP":
			in.Replace(mir.NewInstr(f.Target.Opcode("PAUSE")), in.Clone())
		case "INT3":
			in.Erase()
		}
	}
	assert.Equal(t, "bb.0:|PAUSE|NOOP|PAUSE|NOOP|RET64", body(f))
}

func TestEditsKeepBundlesWhole(t *testing.T) {
	f := function(t, "bb.0:|PAUSE|BUNDLE {|NOOP|INT3|}")
	head := f.Entry().First().Next()
	head.Next().InsertAfter(mir.NewInstr(f.Target.Opcode("TRAP")))
	head.Erase()
	assert.Equal(t, "bb.0:|PAUSE|NOOP {|TRAP|INT3|}", body(f))
}

func TestSplitMovesSuccessorsAndPHIs(t *testing.T) {
	f := function(t, "bb.5:|%0:gr32 = MOV32ri 1|JMP_1 %bb.1|bb.1:|%1:gr32 = PHI %0, %bb.5|RET64")
	tail := f.Entry().SplitBefore(f.Entry().FirstTerminator())
	assert.Equal(t, "bb.5:|%0:gr32 = MOV32ri 1|bb.6:|JMP_1 %bb.1|bb.1:|%1:gr32 = PHI %0, %bb.6|RET64", body(f))
	assert.Equal(t, []*mir.Block{tail}, f.LastBlock().Preds())
	assert.Same(t, tail, tail.First().Block())
}

func TestEraseBlockDropsItsEdges(t *testing.T) {
	f := function(t, "bb.0:|bb.1:|bb.2:|RET64")
	f.Entry().Next().Erase()
	assert.Empty(t, f.Entry().Succs())
	assert.Empty(t, f.LastBlock().Preds())
	assert.Same(t, f.LastBlock(), f.Entry().Next())
}

func TestNewObjectsGetFreeIDs(t *testing.T) {
	frame := &function(t, "bb.0:").Frame
	assert.Equal(t, "%stack.10", frame.NewObject(mir.SpillSlot, 8, 8).String())
	assert.Equal(t, "%stack.11", frame.NewObject(mir.SpillSlot, 16, 16).String())
	assert.Equal(t, "%fixed-stack.0", frame.NewFixedObject(mir.DefaultObject, 8, 8, 8).String())
	assert.Equal(t, uint64(16), frame.MaxAlign)
}

func TestInferredProperties(t *testing.T) {
	for text, want := range map[string]mir.Properties{
		"bb.0:|RET64": mir.IsSSA | mir.NoPHIs | mir.NoVRegs,
		"bb.0:|%0:gr32 = MOV32ri 1|%0 = MOV32ri 2":        mir.NoPHIs,
		"bb.0:|undef %0.sub_32bit:gr64 = MOV32ri 1":       mir.NoPHIs,
		"bb.0:|bb.1:|%0:gr32 = PHI %0, %bb.0|FAKE_USE %0": mir.IsSSA | mir.HasFakeUses,
	} {
		assert.Equal(t, want, function(t, text).Properties, text)
	}
}
