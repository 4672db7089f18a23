package edit_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

func TestRewriteReadsAsAsked(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		saved := rapid.StringMatching("\ufeff?([ab]{1,2}(\n|\r\n|\r|\r\r\n)){0,6}a?").Draw(t, "saved")
		text := rapid.StringMatching("([ab]{0,2}\n){0,6}a?").Draw(t, "text")
		require.Equal(t, text, textfile.Clean(edit.Rewrite(saved, text)))
		require.Equal(t, saved, edit.Rewrite(saved, textfile.Clean(saved)))
	})
}

func TestRewriteKeepsOtherLines(t *testing.T) {
	assert.Equal(t, "\ufeffx\r\nb\nc\r\n", edit.Rewrite("\ufeffa\r\nb\nc\r\n", "x\nb\nc\n"))
}

func TestApplyRefusesBadEdits(t *testing.T) {
	for _, edits := range [][]mir.Edit{{{}}, {{Pos: 1, End: 9}}, {{Pos: 2, End: 1}}, {{Pos: 1, End: 3}, {Pos: 2, End: 2}}} {
		_, err := edit.Apply("abc", edits)
		assert.Error(t, err, "%v", edits)
	}
}

func faults(text string) (ds mir.Diagnostics) {
	m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
	if errors.As(err, &ds) {
		return ds
	}
	return verify.Function(m.Functions[0])
}

func TestEditsRemoveTheirDiagnostic(t *testing.T) {
	const head = "name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $edi\n    "
	const add = "$edi = ADD32rr $edi, $edi"
	cases := map[string]string{
		"name: f\ntracksRegLivenes: true\n":    "name: f\ntracksRegLiveness: true\n",
		head + "RET64 $esi":                    strings.Replace(head, "$edi", "$esi, $edi", 1) + "RET64 $esi",
		head + "\n  bb.1: ; é\n    RET64 $edi": head + "\n  bb.1: ; é\n    liveins: $edi\n    RET64 $edi",
	}
	for bad, good := range map[string]string{
		"RETQ\n  bb.1:\n    RETQ":                         "RET64\n  bb.1:\n    RET64",
		"$eax = MOV32rrr $edi":                            "$eax = MOV32rr $edi",
		"$eflagz = IMPLICIT_DEF":                          "$eflags = IMPLICIT_DEF",
		"$eax = COPY %edi":                                "$eax = COPY $edi",
		"$eax = COPY EDI":                                 "$eax = COPY $edi",
		"$eax = MOV32rr killed $rdi":                      "$eax = MOV32rr killed $edi",
		"%0:gr32 = COPY $edi\n    $al = COPY %0:sub_8bit": "%0:gr32 = COPY $edi\n    $al = COPY %0.sub_8bit",
		"killed $eax = COPY $edi":                         "dead $eax = COPY $edi",
		"undef %0:gr32 = COPY $edi":                       "%0:gr32 = COPY $edi",
		"$eax = COPY killed $edi\n    RET64 $edi":         "$eax = COPY $edi\n    RET64 $edi",
		"JMP_1 %bb.1.x\n  bb.1:":                          "JMP_1 %bb.1\n  bb.1:",
		"$eax = MOV32r0 ; c":                              "$eax = MOV32r0 implicit-def $eflags ; c",
		add + ", debug-instr-number 1":                    add + ", implicit-def $eflags, debug-instr-number 1",
	} {
		cases[head+bad] = head + good
	}
	for bad, good := range cases {
		for _, save := range []func(string) string{
			strings.Clone,
			func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			ds := faults(save(bad))
			require.NotEmpty(t, ds, bad)
			assert.Greater(t, ds[0].End, ds[0].Pos, bad)
			got, err := edit.Apply(save(bad), ds[0].Edits())
			require.NoError(t, err)
			assert.Equal(t, save(good), got, ds[0].Error())
			assert.Empty(t, faults(got), got)
		}
	}
}
