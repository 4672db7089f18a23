package lsp

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

func TestHover(t *testing.T) {
	for place, wants := range map[string][]string{
		"ADD‸32rr":       {"operand 1", "tied to 0", "meaning"},
		"%0, %‸1,":       {"%1: gr32\nline 31: %1 = MOV32rm"},
		"COPY $e‸di":     {"$di (sub_16bit)"},
		"%wide:g‸r64":    {"register class"},
		"%stack.‸0.slot": {"{ id: 0, name: slot, size: 4 }"},
		"$noreg, @‸g":    {"line 3: @g = global i32 0"},
		`😀", ‸1`:         {"1: sideeffect attdialect"},
		"1‸2 /*":         {"12: clobber\ngroup $0, with 1 of"},
		"‸9, %2":         {"9: reguse\ngroup $1"},
		"; %‸1 stays":    nil,
		"MOV64ri ‸1":     nil,
	} {
		d, here := at(t, place, "")
		got := must(d.hover(protocol.HoverParams{TextDocumentPositionParams: here}))
		require.Equal(t, wants == nil, got == nil, place)
		for _, want := range wants {
			assert.Contains(t, got.Contents.(protocol.MarkupContent).Value, want, place)
		}
	}
	assert.Equal(t, "``````text\n```\n``````", verbatim("```").Value)
}

func TestNavigation(t *testing.T) {
	numbers := func(places []protocol.Location, _ error) (lines []int) {
		for _, p := range places {
			lines = append(lines, int(p.Range.Start.Line)+1)
		}
		return lines
	}
	for place, want := range map[string]struct{ definitions, uses []int }{
		"%0, %‸1,":       {[]int{31}, []int{33, 37}},
		"id: ‸0, class":  {[]int{30}, []int{18, 37}},
		"JMP_1 %bb.1‸":   {[]int{36}, []int{25, 28, 34}},
		"%stack.0.s‸lot": {[]int{20}, []int{33}},
		"from @‸g":       {[]int{3}, []int{6, 31, 31}},
		"name: ‸f":       {[]int{4}, []int{46}},
	} {
		d, here := at(t, place, "")
		assert.Equal(t, want.definitions, numbers(d.definition(protocol.DefinitionParams{TextDocumentPositionParams: here})), place)
		assert.Equal(t, want.uses, numbers(d.references(protocol.ReferenceParams{TextDocumentPositionParams: here})), place)
	}
	d, here := at(t, "COPY %‸2", "")
	marks := must(d.highlights(protocol.DocumentHighlightParams{TextDocumentPositionParams: here}))
	require.Len(t, marks, 3)
	assert.Equal(t, protocol.DocumentHighlightKindWrite, *marks[0].Kind)
	assert.Equal(t, protocol.DocumentHighlightKindRead, *marks[1].Kind)
}

func TestRename(t *testing.T) {
	for _, c := range []struct {
		place, name string
		changes     []string // old and new in turn, or a refusal
	}{
		{"COPY %‸2", "%sum", []string{"%2", "%sum"}},
		{"%‸0 =", "7", []string{"%0", "%7", "id: 0, class", "id: 7, class"}},
		{"%‸1 =", "x", []string{"  - { id: 1, class: gr32, preferred-register: '' }\n", "", "%1 =", "%x:gr32 =", ", %1", ", %x"}},
		{"b‸b.1:", "bb.5", []string{"bb.1", "bb.5"}},
		{"%stack.‸0", "%stack.3", []string{"%stack.0", "%stack.3", "id: 0, name", "id: 3, name"}},
		{"from @‸g", "@count", []string{"not @g", "not @g", "@g", "@count"}},
		{"i32 @‸f", "main", []string{"@f", "@main", "name: f", "name: main"}},
		{"COPY %‸2", "wide", []string{"%wide is taken: see line 32"}},
		{"COPY %‸2", "01", []string{"%1 is taken"}},
		{"b‸b.1:", "0", []string{"%bb.0 is taken"}},
		{"from @‸g", "h", []string{"@h is taken"}},
		{"%‸0 =", "x", []string{"line 18 of the header"}},
		{"COPY %‸2", "a.b", []string{"a register's name"}},
		{"COPY %‸2", "", []string{"a register's name"}},
		{"COPY %‸2", "99999999999999999999", []string{"cannot become"}},
		{"b‸b.1:", "loop", []string{"is a number"}},
		{"COPY $‸edi", "esi", []string{"the target's own"}},
	} {
		d, here := at(t, c.place, "")
		change, err := d.rename(protocol.RenameParams{TextDocumentPositionParams: here, NewName: c.name})
		if len(c.changes) == 1 {
			assert.ErrorContains(t, err, c.changes[0])
		} else if assert.NoError(t, err, c.place) {
			assert.Equal(t, strings.NewReplacer(c.changes...).Replace(sample), applied(d, change.Changes[uri]))
		}
	}
	d, here := at(t, "body: |\n  bb.0:\n", "oops\nbody: |\n  bb.‸0:\n")
	_, err := d.prepareRename(protocol.PrepareRenameParams{TextDocumentPositionParams: here})
	assert.ErrorContains(t, err, "cannot be read")
}

func TestCompletion(t *testing.T) {
	const jump, key = "JMP_1 %bb.1", "tracksRegLiveness: true"
	for _, c := range []struct{ old, new, wanted, unwanted string }{
		{jump, "%5:gr32 = add32r‸", "ADD32rr ADD32ri", "ADD64rr"},
		{jump, "%5:gr32 = ns‸", "nsw", "nuw"},
		{jump, "JMP‸", "JMP_1", "RET64"},
		{jump, "%5:gr32 = ADD32rr %0, $‸", "$eax $r8d", "$rax $al"},
		{jump, "$‸ = MOV8ri 1", "$al", "$eax"},
		{jump, "%5:gr32 = ADD32rr killed ‸", "%0 $ecx undef", "%wide $rcx"},
		{jump, "%5:gr32 = ADD32rr %0, %0, implicit-def $e‸", "$eflags", "$rax"},
		{jump, "MOV32mr %‸", "%wide %stack.0", "%0"},
		{jump, "JMP_1 %b‸", "%bb.0 %bb.1", "%0"},
		{jump, "%5:‸ = MOV32ri 1", "gr32 gr32_abcd", "gr64"},
		{jump, "%5:g‸", "gr64 gpr", "vr128"},
		{jump, "$al = COPY %0.sub_8‸", "sub_8bit", "sub_16bit"},
		{jump, "CALL64pcrel32 @‸", "@f @g @h", "%0"},
		{jump, "CALL64pcrel32 target-flags(‸", "x86-plt", "killed"},
		{jump, "NOOP :: (vol‸", "volatile", "load"},
		{jump, "; ADD‸", "", "ADD32rr"},
		{"bb.1:", "bb.1 (‸", "landing-pad align", "killed"},
		{key, "tr‸", "tracksRegLiveness:", "name:"},
		{key, "legalized: ‸", "true false", "name:"},
		{key, "legalized:‸", "", "true"},
		{key, "frameInfo:\n  has‸", "hasCalls:", "hasWinCFI:"},
		{key, "frameInfo: { hasCalls: true, ‸", "stackSize:", "true"},
		{"size: 4 }", "size: 4,\n      ‸", "alignment: offset:", "body:"},
		{"size: 4 }", "type: ‸", "spill-slot", "size:"},
		{"class: gr32 }", "class: gr6‸ }", "gr64", "gr32"},
		{"reg: '$edi'", "reg: '$ed‸'", "$edx", "$eax"},
		{"RET64\n...\n", "RET64\n...\n---\n‸", "name:", "RET64"},
	} {
		d, here := at(t, c.old, c.new)
		var labels []string
		for _, item := range must(d.complete(protocol.CompletionParams{TextDocumentPositionParams: here})).Items {
			labels = append(labels, item.Label)
		}
		assert.Subset(t, labels, strings.Fields(c.wanted), c.new)
		for unwanted := range strings.FieldsSeq(c.unwanted) {
			assert.NotContains(t, labels, unwanted, c.new)
		}
	}
}

func TestSignature(t *testing.T) {
	for line, want := range map[string]string{
		"%5‸ = ADD32rr":          "[gr32] = ADD32rr gr32 (tied to 0), gr32, implicit-def $eflags",
		"%5 = ADD32rr ‸":         "gr32 = ADD32rr [gr32 (tied to 0)], gr32, implicit-def $eflags",
		"ADD32rr %0(s32),‸":      "gr32 = ADD32rr gr32 (tied to 0), [gr32], implicit-def $eflags",
		"%5 = ADD32rr %0, %0, ‸": "gr32 = ADD32rr gr32 (tied to 0), gr32, [implicit-def $eflags]",
		"%5 = PHI %0, %bb.0, ‸":  "any = PHI [...]",
		"%5 = MOV32ri 1, ‸":      "gr32 = MOV32ri immediate",
	} {
		d, here := at(t, "JMP_1 %bb.1", line)
		help := must(d.signature(protocol.SignatureHelpParams{TextDocumentPositionParams: here}))
		got, parameters := help.Signatures[0].Label, help.Signatures[0].Parameters
		if parameters != nil {
			s := parameters[*help.ActiveParameter].Label.([2]int)
			got = got[:s[0]] + "[" + got[s[0]:s[1]] + "]" + got[s[1]:]
		}
		assert.Equal(t, want, got, line)
	}
}

func TestOutlineAndFolds(t *testing.T) {
	d := opened(sample + "# a\n# b\n")
	var names []string
	for _, f := range must(d.outline(protocol.DocumentSymbolParams{})) {
		names = append(names, f.Name)
		for _, b := range f.Children {
			names = append(names, b.Name)
		}
	}
	assert.Equal(t, []string{"f", "bb.0", "bb.1", "h", "bb.0"}, names)
	var folds [][2]protocol.UInteger
	for _, f := range must(d.folds(protocol.FoldingRangeParams{})) {
		folds = append(folds, [2]protocol.UInteger{f.StartLine + 1, f.EndLine + 1})
	}
	assert.Equal(t, [][2]protocol.UInteger{{2, 9}, {11, 40}, {14, 16}, {17, 18}, {19, 20}, {21, 25}, {27, 34}, {36, 40}, {42, 47}, {45, 47}, {49, 50}}, folds)
}

func TestColours(t *testing.T) {
	d := opened("# c\n--- |\n  @g = global i8 0 ; d\n---\nname: f\nbody: |\n  bb.0:\n    %0:_(s8) = nsw G_X &\"😀\", $al /* a\n b */ 1\n")
	var got []string
	var p protocol.Position
	for data := must(d.allColours(protocol.SemanticTokensParams{})).Data; len(data) > 0; data = data[5:] {
		if p.Line += data[0]; data[0] > 0 {
			p.Character = 0
		}
		p.Character += data[1]
		end := protocol.Position{Line: p.Line, Character: p.Character + data[2]}
		got = append(got, d.text[d.offset(p):d.offset(end)]+"="+legend().TokenTypes[data[3]])
	}
	assert.Equal(t, `# c=comment @g=macro global=keyword i8=type 0=number ; d=comment name=property f=macro body=property bb.0=namespace `+
		`%0=variable _=type s8=type nsw=keyword G_X=function &"😀"=macro $al=enumMember /* a=comment  b */=comment 1=number`, strings.Join(got, " "))
}
