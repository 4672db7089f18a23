package mirfmt_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/text/mirfmt"
)

const llcLine = "# RUN: llc -run-pass=none %s -o - | FileCheck %s\n"

const guardedCode = `--- |
  @unused = global i32 0
  define void @f() {
    %a = alloca i32
    ret void
  }
  define void @g() { ret void }
...
---
name: f
legalized: false
registers:
  - { id: 4, class: gr32, preferred-register: '' }
  - { id: 9, class: gr32, preferred-register: '' }
stack:
  - { id: 0, name: a, size: 4, alignment: 4 }
body: |
  bb.3:
    successors: %bb.5(0x80000000)
    %9 = MOV32ri 7
  bb.5:
    %4 = COPY %9
...
---
name: g
registers:
  - { id: 2, class: gr32 }
body: |
  bb.0:
    %2 = MOV32ri 7
...
`

const guardedLeast = `--- |
  @unused = global i32 0
  define void @f() {
    %a = alloca i32
    ret void
  }
  define void @g() { ret void }
...
---
name:            f
registers:
  - { id: 0, class: gr32 }
  - { id: 1, class: gr32 }
stack:
  - { id: 0, name: a, size: 4, alignment: 4 }
body:             |
  bb.0:
    %1:gr32 = MOV32ri 7
  bb.1:
    %0:gr32 = COPY %1
---
name:            g
body:             |
  bb.0:
    %0:gr32 = MOV32ri 7
...
`

func guarded(t *testing.T, text string) (result, warnings string) {
	t.Helper()
	result, omitted, err := mirfmt.FormatGuarded("t.mir", []byte(text), mirfmt.Options{Target: x86, Simplify: true, Renumber: true}, false)
	require.NoError(t, err)
	for _, d := range omitted {
		warnings += d.Error() + "\n"
	}
	return result, warnings
}

func TestATestOfLLCLosesOnlyWhatLLCCannotSee(t *testing.T) {
	for _, code := range []string{guardedCode, guardedLeast} {
		result, warnings := guarded(t, llcLine+code)
		assert.Equal(t, llcLine+guardedLeast, result)
		assert.Contains(t, warnings, "the IR is kept")
		assert.Contains(t, warnings, "'f' keeps its registers")
		assert.NotContains(t, warnings, "'g'")
	}
}

func TestLLCReadsAGuardedResultAlike(t *testing.T) {
	read := func(text string) string {
		cmd := exec.Command(harness.Tool(t, "llc"), "-mtriple=x86_64--", "-run-pass=none", "-x=mir", "-o", "-")
		cmd.Stdin = strings.NewReader(text)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	for _, code := range []string{guardedCode, threeWays, twoResults} {
		result, _ := guarded(t, llcLine+code)
		assert.Equal(t, read(code), read(result))
	}
}

const threeWays = `---
name: f
body: |
  bb.0:
    successors: %bb.1, %bb.2, %bb.3
    JCC_1 %bb.1, 4, implicit undef $eflags
    JCC_1 %bb.2, 5, implicit undef $eflags
    JMP_1 %bb.3
  bb.1:
  bb.2:
  bb.3:
`

func TestSharesThatLLCWouldRoundOtherwiseStay(t *testing.T) {
	result, warnings := guarded(t, llcLine+threeWays)
	assert.Contains(t, result, "successors: %bb.1, %bb.2, %bb.3")
	assert.Contains(t, warnings, "llc would read it differently")
}

const twoResults = `---
name: f
body: |
  bb.0:
    %0:_(s32) = G_IMPLICIT_DEF
    %1:_(s32), %rest:_(s32) = G_UDIVREM %0, %0
`

func TestEveryResultKeepsItsType(t *testing.T) {
	result, _ := guarded(t, twoResults)
	assert.Contains(t, result, "%1:_(s32), %rest:_(s32) = G_UDIVREM")
}

func TestATestThatSeesWordsIsOnlyLaidOut(t *testing.T) {
	for _, head := range []string{
		"# RUN: mirrun %s | FileCheck %s\n",
		llcLine + "# RUN: not --crash llc %s\n",
		llcLine + "# XFAIL: *\n",
		"# CHECK: MOV32ri\n",
		"# X86: %9:gr32\n",
	} {
		result, warnings := guarded(t, head+guardedCode)
		assert.Equal(t, format(t, head+guardedCode, mirfmt.Options{Target: x86}), result, head)
		assert.Contains(t, warnings, "only the layout may change", head)
	}
}

func TestATestThatSeesTextIsLeftAlone(t *testing.T) {
	for _, head := range []string{
		"# RUN: not llc %s\n",
		"# RUN: mirrun %s 2>&1 | FileCheck %s\n",
		"# RUN: mirrun -expect=out \\\r\n# RUN: %s\n",
		"# RUN: llc %s && sed s/7/8/ %s | llc -x mir\n",
		"# RUN: %{command}\n",
		"# RUN: FileCheck %s < %s\n",
		llcLine + "# CHECK: [[@LINE]]\n",
	} {
		result, warnings := guarded(t, head+guardedCode)
		assert.Equal(t, head+guardedCode, result)
		assert.Contains(t, warnings, "left as it is", head)
	}
}

func TestAFileThatIsNoTestIsSimplifiedInFull(t *testing.T) {
	result, warnings := guarded(t, "# TODO: a test\n"+guardedCode)
	assert.NotContains(t, result, "define")
	assert.NotContains(t, result, "registers:")
	assert.Empty(t, warnings)
}

func TestLifetimeMarkersKeepTheirAllocas(t *testing.T) {
	result, _ := guarded(t, strings.Replace(guardedCode, "%4 = COPY %9", "LIFETIME_START %stack.0.a", 1))
	assert.Contains(t, result, "%a = alloca i32")
	assert.Contains(t, result, "LIFETIME_START %stack.0.a")
}
