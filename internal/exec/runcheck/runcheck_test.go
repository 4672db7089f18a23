package runcheck

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

func find(text string) (Lines, error) {
	target, err := targets.New(targets.Spec{Triple: "mem3"})
	if err != nil {
		return nil, err
	}
	return Find(&mir.Source{Name: "f.ll", Text: text}, target)
}

func TestCanonical(t *testing.T) {
	for text, want := range map[string]string{"010": "10", "-0x1e": "-30", "1.50": "1.5", "2.0": "2", "void": "void", "NaN": "NaN"} {
		assert.Equal(t, want, canonical(text))
	}
}

func TestOnlyWholeCommentLinesCount(t *testing.T) {
	lines, err := find("; RUN: x\nrun: x\n; a dry run: x\nRET ; run: x\n  ;; run: @f() == 1\n#run:@g(1)")
	require.NoError(t, err)
	assert.Len(t, lines, 2)
}

func TestMalformedLines(t *testing.T) {
	for text, want := range map[string]string{
		"; run:":               "f.ll:1:7: error: the run line ends too soon",
		"\n; run: f() == 1":    "f.ll:2:8: error: unexpected 'f() == 1'",
		"; run: @f() ==":       "f.ll:1:15: error: the run line ends too soon",
		"; run: @f() = 1":      "f.ll:1:13: error: unexpected '= 1'",
		"; run: @f() == one":   "f.ll:1:16: error: unexpected 'one'",
		"; run: @f() == 1 2":   "f.ll:1:18: error: unexpected '2'",
		"; run: @f(1,,2) == 1": "f.ll:1:8: error: ",
	} {
		_, err := find(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestSourceNeedNotBeTheModules(t *testing.T) {
	const seven = "---\nname: f\nbody: |\n  bb.0:\n    $r0 = MOV32_IMM_REG 7\n    RET implicit $r0\n"
	m, err := mirparse.Parse("f.mir", []byte(seven), mirparse.Options{Target: targets.Spec{Triple: "mem3"}})
	require.NoError(t, err)
	lines, err := find("; run: @f() == 0x7\n; run: @f()  ==  8 ; why\n; run: @f() \n")
	require.NoError(t, err)
	assert.NoError(t, lines[:1].Check(m, "", nil))
	assert.ErrorContains(t, lines.Check(m, "p", nil), "f.ll:2:18: error: after pass 'p', @f() gives 7, not 8")

	corrections, err := lines.Correct(m, nil)
	require.NoError(t, err)
	assert.Equal(t, "\ufeff; run: @f() == 0x7\r\n; run: @f()  ==  7 ; why\n; run: @f() == 7 \r\n",
		corrections.Apply("\ufeff; run: @f() == 0x7\r\n; run: @f()  ==  8 ; why\n; run: @f() \r\n"))
}

func FuzzFind(f *testing.F) {
	f.Add("; run: @f(1, -2, @g) == 0x3 ; why\n# run: @\"a)\"()")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := find(text); err != nil {
			for _, fault := range err.(mir.Diagnostics) {
				require.Positive(t, fault.Position().Line)
			}
		}
	})
}
