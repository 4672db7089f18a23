package mirfmt_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/text/mirfmt"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

var x86 = targets.Spec{Triple: "x86_64--"}

const untidy = `# RUN: llc -mtriple=x86_64-- %s
--- |
  ; ModuleID = 'a.c'
  target triple = "x86_64--"
  @unused = global i32 0
  ; CHECK: café
  define i32 @f(ptr %p) {
  entry:
    %v = load i32, ptr %p
    ret i32 %v
  }
...
---
name: f   # the name
legalized: false
registers:
    # in between
    - {id: 7,class: gr64}
    - {id: 9,class: gr32}
body: |
    bb.4.entry:
     successors:%bb.8
     liveins:$rdi


     ; first
     %7=COPY   $rdi  ; why
    bb.8:
     %9 = MOV32rm %7 , 1,$noreg, 0, $noreg::( load (s32) from %ir.p )
     $eax = COPY %9 /* kept */
     RET64 $eax
# last
...
`

const tidy = `# RUN: llc -mtriple=x86_64-- %s
--- |
  ; ModuleID = 'a.c'
  target triple = "x86_64--"
  @unused = global i32 0
  ; CHECK: café
  define i32 @f(ptr %p) {
  entry:
    %v = load i32, ptr %p
    ret i32 %v
  }
...
---
name:            f   # the name
legalized:       false
registers:
  # in between
  - { id: 7, class: gr64 }
  - { id: 9, class: gr32 }
body:             |
  bb.4.entry:
    successors: %bb.8
    liveins: $rdi

    ; first
    %7 = COPY $rdi  ; why
  bb.8:
    %9 = MOV32rm %7, 1, $noreg, 0, $noreg :: (load (s32) from %ir.p)
    $eax = COPY %9 /* kept */
    RET64 $eax
# last
...
`

const least = `# RUN: llc -mtriple=x86_64-- %s
# CHECK: café
---
name:            f # the name
# in between
body:             |
  bb.0:
    liveins: $rdi
    ; first
    %0:gr64 = COPY $rdi ; why
  bb.1:
    %1:gr32 = MOV32rm %0, 1, $noreg, 0, $noreg :: (load (s32))
    $eax = COPY %1 ; /* kept */
    RET64 $eax
# last
...
`

func format(t *testing.T, text string, opts mirfmt.Options) string {
	t.Helper()
	out, err := mirfmt.Format("t.mir", []byte(text), opts)
	require.NoError(t, err)
	return out
}

func TestLayout(t *testing.T) {
	for _, text := range []string{
		untidy, tidy, "\ufeff" + untidy, strings.TrimSuffix(untidy, "\n"),
		strings.ReplaceAll(untidy, "\n", "\r\n"), strings.ReplaceAll(untidy, "\n", "  \n"),
	} {
		assert.Equal(t, tidy, format(t, text, mirfmt.Options{}))
	}
}

func TestChecksThatCountLinesKeepThem(t *testing.T) {
	text := strings.Replace(untidy, "; first", "; CHECK: [[@LINE-3]]", 1)
	assert.Equal(t, strings.Count(text, "\n"), strings.Count(format(t, text, mirfmt.Options{}), "\n"))
}

func TestSimplifyAndRenumber(t *testing.T) {
	both := mirfmt.Options{Simplify: true, Renumber: true}
	assert.Equal(t, least, format(t, untidy, both))
	assert.Equal(t, least, format(t, least, both))
}

func TestSimplifyKeepsWhatIsNeeded(t *testing.T) {
	for _, c := range []struct{ from, to, kept string }{
		{"RET64 $eax", "RET64 $eax, implicit $rdi :: (load (s32) from @unused)", "@unused = global"},
		{"ptr %p) {", "ptr %p) nounwind {", "nounwind { unreachable }"},
		{"define i32", "define fastcc i32", "define fastcc"},
		{"-mtriple=x86_64--", "", "target triple"},
		{"; first", "; CHECK: %ir.p", "%v = load"},
	} {
		assert.Contains(t, format(t, strings.Replace(untidy, c.from, c.to, 1), mirfmt.Options{Simplify: true}), c.kept)
	}
}

func FuzzFormat(f *testing.F) {
	f.Add(untidy)
	f.Add(least)
	f.Fuzz(func(t *testing.T, text string) {
		once, err := mirfmt.Format("t.mir", []byte(text), mirfmt.Options{Target: x86})
		if err != nil {
			require.ErrorAs(t, err, new(mir.Diagnostics))
			return
		}
		require.Equal(t, once, format(t, once, mirfmt.Options{Target: x86}))
	})
}
