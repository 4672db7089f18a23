package compat_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/text/compat"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
)

const sample = `--- |
  target triple = "aarch64"
  define void @first() noredzone { ret void }
  define void @bodiless() { ret void }
  define available_externally void @elsewhere() { ret void }
  define void @second() { ret void }
...
---
name: second
body: |
  bb.4:
    CFI_INSTRUCTION offset $lr, -8
    %0:_(s32) = COPY $w0
    %1:_(s32) = G_INTRINSIC intrinsic(@llvm.aarch64.sdiv.i32), %0, %0
    RET_ReallyLR
...
---
name: first
fixedStack:
  - { id: 0, offset: 0, size: 8 }
  - { id: 1, offset: 8, size: 8, alignment: 8 }
stack:
  - { id: 6, size: 4, alignment: 32 }
constants:
  - { id: 0, value: 'double 1.5' }
  - { id: 1, value: 'double 1.50' }
body: |
  bb.7:
    successors: %bb.3(1), %bb.9(2)
    ADJCALLSTACKDOWN 16, 0, implicit-def $sp, implicit $sp
    ADJCALLSTACKUP 16, 0, implicit-def $sp, implicit $sp
    %named:gpr64 = LDRXui %fixed-stack.0, 0
    %50:gpr64common = ADRP %const.0
    CBZX %named, %bb.9
  bb.3:
  bb.9:
    RET_ReallyLR
...
`

func applied(t *testing.T, style mirprint.Style) (text string) {
	m, err := mirparse.Parse("t.mir", []byte(sample), mirparse.Options{})
	require.NoError(t, err)
	reader := compat.NewReader(m)
	for _, f := range m.Functions {
		reader.Apply(f)
	}
	compat.AddBodiless(m)
	for _, f := range m.Functions {
		text += mirprint.Function(f, style)
	}
	return text
}

func TestApply(t *testing.T) {
	text := applied(t, mirprint.Full)
	for _, want := range []string{
		"name:            bodiless", "(@llvm.aarch64.sdiv)", "hasRedZone:      false", "maxAlignment:    32", "maxCallFrameSize: 16", "offset $w30, -8",
		"%bb.1(0x2aaaaaab), %bb.2(0x55555555)", "LDRXui %fixed-stack.1, 0", "%1:gpr64common = ADRP %const.0",
	} {
		assert.Contains(t, text, want)
	}
	assert.Regexp(t, `^---\nname: +first`, text)
}

func TestSameAsLLC(t *testing.T) {
	for flag, style := range map[string]mirprint.Style{"-simplify-mir=0": mirprint.Full, "-simplify-mir": mirprint.Simplified} {
		llc := exec.Command(harness.Tool(t, "llc"), flag, "-run-pass=none", "-x", "mir", "-o", "-")
		llc.Stdin = strings.NewReader(sample)
		out, err := llc.Output()
		require.NoError(t, err)
		assert.Equal(t, regexp.MustCompile(`(?s)---\nname:.*`).FindString(string(out)), applied(t, style), flag)
	}
}
