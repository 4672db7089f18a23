package lsp

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	protocol "github.com/tliron/glsp/protocol_3_16"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

func TestAHalfWrittenLineSpoilsNothingElse(t *testing.T) {
	require.Empty(t, opened(sample).findings())
	faulty := strings.Replace(sample, "MOV64ri @f", "MOV64ri @f, 1", 1)
	theOther := opened(faulty).errors()
	require.Len(t, theOther, 1)
	for after, half := range map[string]string{
		"    JMP_1 %bb.1\n":   "    %7:gr32 = ADD32rr %0, $\n",
		"  bb.1:\n":           "%7 = \n",
		"stack:\n":            "  - { id: \n",
		"name: f\n":           "align\n",
		"global i32 0\n":      "  define void @new( {\n",
		"--- |\n":             "  @s = constant [1 x i8] c\"\n",
		"ptr @g ; not @g\n":   " ret\n",
		"  @g = global i32 0": "\ndeclare",
	} {
		d := opened(faulty)
		d.setText(strings.Replace(faulty, after, after+half, 1))
		d.check()
		errors := d.errors()
		require.GreaterOrEqual(t, len(errors), 2, half)
		assert.Equal(t, theOther[0], errors[len(errors)-1], half)
		assert.Len(t, d.functions[len(d.functions)-1].found, 1, half)
	}
}

func TestABrokenHeaderStillDeclaresItsFunction(t *testing.T) {
	d := opened("---\nname: f\nalign\nbody: |\n---\nname: g\nbody: |\n  bb.0:\n    $rax = MOV64ri @f\n    RET64\n")
	assert.Len(t, d.errors(), 1)
}

func TestOnlyTheEditedFunctionIsRead(t *testing.T) {
	d := opened(sample)
	d.setText(strings.Replace(sample, "MOV64ri @f", "MOV64ri 2", 1))
	d.unsettle()
	text, _ := d.abridge()
	assert.NotContains(t, string(text), "ADD32rr")
	assert.Contains(t, string(text), "MOV64ri 2")
}

func TestErrorsPastTheParsersLimitAreNotForgotten(t *testing.T) {
	rest := "---\nname: g\nbody: |\n  bb.0:\n    WRONG\n"
	d := opened("---\nname: f\nbody: |\n  bb.0:\n" + strings.Repeat("    ?\n", 150) + rest)
	d.setText("---\nname: f\n" + rest)
	d.check()
	assert.Equal(t, []string{"x86 has no instruction WRONG"}, d.errors())
}

func TestEditingFindsWhatOpeningDoes(t *testing.T) {
	start := sample + "---\nname: h\n"
	start = strings.Replace(start, "    RET64\n", "    %1:gr64 = MOV64ri 2\n    %2:gr32 = COPY %9:gr32\n    RET64\n", 1)
	start = strings.Replace(start, "name: h\n", "name: h\nisSSA: true\n", 1)
	harness.Property(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{start, strings.TrimSuffix(start, "---\nname: h\n")}).Draw(t, "text")
		d := opened(text)
		for range 4 {
			all := strings.SplitAfter(text, "\n")
			line := &all[rapid.IntRange(0, len(all)-1).Draw(t, "line")]
			*line = rapid.SampledFrom([]string{"", *line + *line, *line + "\n", (*line)[:len(*line)*2/3] + "\n"}).Draw(t, "new")
			text = strings.ToValidUTF8(strings.Join(all, ""), "")
			d.setText(text)
			if d.check(); d.general == nil { // or else the earlier findings stay
				require.Equal(t, opened(text).findings(), d.findings())
			}
		}
	})
}

// askAll makes every request, and checks what holds of any answer.
func askAll(t *testing.T, d *document, offsets ...int) {
	for _, offset := range offsets {
		here := protocol.TextDocumentPositionParams{Position: d.position(offset)}
		must(d.hover(protocol.HoverParams{TextDocumentPositionParams: here}))
		must(d.signature(protocol.SignatureHelpParams{TextDocumentPositionParams: here}))
		must(d.complete(protocol.CompletionParams{TextDocumentPositionParams: here}))
		must(d.definition(protocol.DefinitionParams{TextDocumentPositionParams: here}))
		for _, name := range []string{"fresh", "987654"} {
			if change, _ := d.rename(protocol.RenameParams{TextDocumentPositionParams: here, NewName: name}); change != nil {
				require.Contains(t, applied(d, change.Changes[uri]), name)
			}
		}
	}
	for _, f := range must(d.outline(protocol.DocumentSymbolParams{})) {
		require.LessOrEqual(t, d.offset(f.SelectionRange.End), d.offset(f.Range.End))
	}
	must(d.folds(protocol.FoldingRangeParams{}))
	require.Zero(t, len(must(d.allColours(protocol.SemanticTokensParams{})).Data)%5)
	for _, f := range d.findings() {
		require.NotContains(t, f.Message, "internal error")
	}
}

func FuzzRequests(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		cut := random.IntN(len(sample))
		f.Add(sample[:cut], uint(cut))
		f.Add(sample[:cut]+sample[min(len(sample), cut+random.IntN(30)):], uint(cut))
	}
	f.Fuzz(func(t *testing.T, text string, offset uint) {
		d := opened(strings.ToValidUTF8(text, "?")) // as JSON delivers it
		askAll(t, d, int(offset%uint(len(d.text)+1)))
	})
}

// TestFolder opens each .mir file, whole and cut off, under $MIRRUN_CORPUS or else among our tests.
func TestFolder(t *testing.T) {
	folder, count := os.Getenv("MIRRUN_CORPUS"), 0
	if folder == "" {
		folder = "../../../testdata"
	}
	require.NoError(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) != ".mir" {
			return err
		}
		count++
		text := string(must(os.ReadFile(path)))
		random := rand.New(rand.NewPCG(1, uint64(len(text))))
		d := &document{uri: uri}
		for _, size := range []int{len(text), random.IntN(len(text) + 1), random.IntN(len(text) + 1)} {
			require.NotPanics(t, func() {
				d.setText(strings.ToValidUTF8(text[:size], "?"))
				d.check()
				askAll(t, d, len(d.text), random.IntN(len(d.text)+1))
				for range 10 {
					d.explain(random.IntN(len(d.text) + 1))
				}
			}, "%s, cut at %d", path, size)
		}
		return nil
	}))
	require.NotZero(t, count)
	t.Log(count, "files")
}
