package irindex

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sample = `  ; a comment with a " and a {
  target datalayout = "e-P1" target triple = "avr"
  module asm "} @x = "
  %pair = type { i32,
                 ptr }
  $shared = comdat any
  @"a\20b" = internal addrspace(3) constant { i8 } { i8 1 }, section ".data", comdat($shared), align 4
  @0 = external global target("t") @other = alias i8, ptr addrspace(3) @"a b"
  define void @""() { ret void } declare !dbg !1 i32 @printf(ptr, ...)
  define weak_odr fastcc noundef align 8 { i8, i8 } @f(ptr align 8 byval(%pair) %p,
      i32) nounwind "k"="header" #0 comdat align 16
      prefix { i8 } { i8 1 } personality ptr @printf !dbg !0 {
  entry: %slot = alloca { i8 } ; }
    call void asm "}", ""() /* } */ br label %"a:b"
  "a:b":
    unreachable
  }
  attributes #0 = { uwtable(sync) alignstack=8 "k"="a\22" "bare" }
  !llvm.module.flags = !{!2, !3}
  !0 = distinct !DISubprogram(name: "a, b)", scope: !DIFile(line: 1), line: 7)
  !1 = !DILocation(line: 2, expr: !DIExpression()
      ) ; (a comment)
  !2 = !{i32 8, !"PIC Level", i32 2} !3 = !{i32 1, !"abi", !"lp64"}
  !4000000000 = !{}
`

func scan(t *testing.T, text string) *Module {
	m, faults := Scan(text)
	require.Empty(t, faults)
	return m
}

// found turns the result of a lookup into one value.
func found(value string, ok bool) string {
	if !ok {
		return "<none>"
	}
	return value
}

func TestGlobals(t *testing.T) {
	m := scan(t, sample)
	assert.Equal(t, "avr", m.Triple)
	assert.Equal(t, "e-P1", m.DataLayout)
	assert.Equal(t, "{ i32,\n                 ptr }", found(m.NamedType("pair")))
	var rows []string
	for _, g := range m.Globals {
		rows = append(rows, fmt.Sprintf("%q %d kind=%d %s %q %q align=%d space=%d %t",
			g.Name, g.Number, g.Kind, g.Linkage(), g.Section(), g.Comdat(), g.Align(), g.AddrSpace(), g.IsConstant()))
	}
	assert.Equal(t, []string{
		`"a b" -1 kind=0 internal ".data" "shared" align=4 space=3 true`,
		`"" 0 kind=0 external "" "" align=0 space=0 false`,
		`"other" -1 kind=2 external "" "" align=0 space=3 false`,
		`"" 1 kind=1 external "" "" align=0 space=1 false`,
		`"printf" -1 kind=1 external "" "" align=0 space=1 false`,
		`"f" -1 kind=1 weak_odr "" "f" align=16 space=1 false`,
	}, rows)
	unnamed := m.NumberedGlobal(1)
	assert.Equal(t, `define void @""() { ret void }`, m.Text[unnamed.Start:unnamed.End])
}

func TestFunctionHeader(t *testing.T) {
	m := scan(t, sample)
	f, printf := m.Global("f").Function, m.Global("printf").Function
	assert.True(t, f.IsDefinition && f.HasPersonality() && printf.IsVariadic())
	assert.False(t, printf.IsDefinition || printf.HasPersonality() || f.IsVariadic())
	assert.Equal(t, "fastcc", f.CallingConv())
	assert.True(t, f.HasPersonality())
	assert.Equal(t, "{ i8, i8 }", f.ReturnType())
	assert.Equal(t, []Param{{"p", "ptr", []string{"align 8", "byval(%pair)"}}, {"", "i32", nil}}, f.Params())
	n, _ := printf.Subprogram()
	assert.Equal(t, 1, n)
	for name, want := range map[string]string{
		"nounwind": "", "uwtable": "sync", "alignstack": "8", "k": `a"`, "bare": "", "noundef": "<none>",
	} {
		assert.Equal(t, want, found(f.Attribute(name)), name)
	}
}

func TestNamedLocals(t *testing.T) {
	f := scan(t, sample).Global("f").Function
	assert.True(t, f.HasBlock("entry") && f.HasBlock("a:b") && f.HasValue("slot"))
	assert.True(t, f.HasValue("p") && f.HasValue("entry") && f.HasValue("slot"))
	assert.False(t, f.HasBlock("slot") || f.HasValue("pair"))
}

func TestSlots(t *testing.T) {
	for text, want := range map[string]string{
		"(i32, i32 %a, i32 %1) { ret void }":                                         "vvb",
		"() { e: ret void unreachable }":                                             "b",
		"() { e: %5 = add i8 1, 2 br label %9 9: ret void }":                         "vb",
		"() { e: tail call fastcc i8 @g() call void (...) @h() ret void }":           "v",
		"() { e: call void ()* @g() ret void }":                                      "v",
		"(ptr %p) { e: atomicrmw volatile add ptr %p, i8 1 seq_cst ret void }":       "v",
		"() { e: load i8, ptr getelementptr inbounds (i8, ptr @g, i8 1) ret void }":  "v",
		"() { switch i8 0, label %1 [ i8 1, label %1 ] ret void }":                   "bb",
		"() { e: invoke i8 @g() to label %e unwind label %1 landingpad i8 cleanup }": "vbv",
	} {
		f := scan(t, "define void @f"+text).Global("f").Function
		got := ""
		for n := 0; f.Slot(n) != NoSlot; n++ {
			got += map[SlotKind]string{ValueSlot: "v", BlockSlot: "b"}[f.Slot(n)]
		}
		assert.Equal(t, want, got, text)
	}
}

func TestMetadata(t *testing.T) {
	m := scan(t, sample)
	assert.Equal(t, []int{0, 1, 2, 3, 4000000000}, slices.Collect(m.MetadataNumbers()))
	assert.Equal(t, "!DILocation(line: 2, expr: !DIExpression()\n      )", found(m.Metadata(1)))
	assert.Equal(t, "<none>", found(m.Metadata(4)))
	assert.Equal(t, "DISubprogram", m.MetadataKind(0))
	assert.Empty(t, m.MetadataKind(2))
	assert.Equal(t, "7", found(m.MetadataField(0, "line")))
	assert.Equal(t, `"a, b)"`, found(m.MetadataField(0, "name")))
	assert.Equal(t, "<none>", found(m.MetadataField(0, "file")))
	assert.Equal(t, "2", found(m.ModuleFlag("PIC Level")))
	assert.Equal(t, "lp64", found(m.ModuleFlag("abi")))
}

func TestNilHasNothing(t *testing.T) {
	var m *Module
	var f *Function
	assert.Nil(t, m.Global("f"))
	assert.Nil(t, m.NumberedGlobal(0))
	assert.Empty(t, slices.Collect(m.MetadataNumbers()))
	assert.Equal(t, NoSlot, f.Slot(0))
	for _, got := range []string{
		found(m.NamedType("t")), found(m.ModuleFlag("f")), found(m.MetadataField(0, "k")), found(f.Attribute("a")),
	} {
		assert.Equal(t, "<none>", got)
	}
}

func TestErrors(t *testing.T) {
	// ‸ marks where the one error is expected.
	for marked, message := range map[string]string{
		"define void @f() ‸{ ret void":            "no closing '}'",
		"‸define void @f() declare void @g()":     "has no body",
		"‸declare void f()":                       "needs a name",
		`@s = constant [1 x i8] c‸"a`:             "no closing quote",
		"@g = global ‸[1 x i8":                    "never closed",
		"‸@g = i8 0":                              "needs one of",
		"‸ret void !0 = !{}":                      `found "ret"`,
		"‸%x = add i8 1, 2":                       "outside any function",
		"@f = global i8 0 declare void ‸@\"f\"()": "defined twice",
		"!0 = !{}\n‸!0 = !{}":                     "defined twice",
		"%t = type {} ‸%t = type {}":              "defined twice",
		"‸!0 =\n!1 = !{}":                         "expected a metadata node",
		"‸!0 = !{":                                "never closed",
		"‸attributes #0 = { nounwind":             "no closing '}'",
		"‸target triple":                          "expected 'target triple",
	} {
		_, faults := Scan(strings.Replace(marked, "‸", "", 1))
		require.Len(t, faults, 1, marked)
		assert.Contains(t, faults[0].Message, message, marked)
		assert.Equal(t, strings.Index(marked, "‸"), faults[0].Offset, marked)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(sample)
	for line := range strings.Lines(sample) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, faults := Scan(text)
		for _, fault := range faults {
			require.Less(t, fault.Offset, len(text))
		}
		for _, g := range m.Globals {
			require.NotEmpty(t, text[g.Start:g.End])
			require.NotEmpty(t, g.Linkage())
			require.Equal(t, NoSlot, g.Function.Slot(len(text)))
			g.Function.HasPersonality()
		}
		for n := range m.MetadataNumbers() {
			require.Contains(t, text, m.MetadataKind(n))
			m.MetadataField(n, "line")
		}
		m.ModuleFlag("abi")
	})
}

func BenchmarkScan(b *testing.B) {
	var module strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&module, "  ; Function Attrs: nounwind\n  define dso_local i32 @f%d(ptr noundef %%p) #0 !dbg !%d {\n", i, i)
		for n := range 50 {
			fmt.Fprintf(&module, "    %%%d = getelementptr inbounds i8, ptr %%p, i64 %d, !dbg !%d\n", n+1, n, i)
		}
		module.WriteString("    ret i32 0\n  }\n\n")
	}
	for n := range 50_000 {
		fmt.Fprintf(&module, "  !%d = !DILocalVariable(name: \"x\", scope: !%d, file: !1, line: %d, type: !2)\n", n, n/50, n)
	}
	b.SetBytes(int64(module.Len()))
	for b.Loop() {
		if _, faults := Scan(module.String()); faults != nil {
			b.Fatal(faults)
		}
	}
}
