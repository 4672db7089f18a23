package driver

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func referenceOf(t *testing.T, text string, llcFlags ...string) (*mir.Module, map[string]*mir.Diagnostic) {
	target, err := targets.New(targets.Spec{Triple: "aarch64-linux-gnu"})
	require.NoError(t, err)
	m, refused, err := (&Job{LLCFlags: llcFlags}).Reference(t.Context(), Input{Name: "f.ll", Text: []byte(text)}, &mir.Module{Target: target})
	require.NoError(t, err)
	return m, refused
}

// Each body makes %r of %a. That is defined for the first argument, and not for the second.
func TestReferenceKeepsPromises(t *testing.T) {
	const module = `@g = global [4 x i8] c"\00\01\02\03"
@neighbours = global [64 x i8] zeroinitializer
define internal void @use(i8 %a) { ret void }
!0 = !{i8 0, i8 1, i8 3, i8 4}
`
	const at = "%p = getelementptr i8, ptr @g, i8 %a; "
	for _, c := range []struct {
		body             string
		good, gives, bad int64
		flag             string
	}{
		{body: "%r = add nsw i8 %a, 1", good: -1, gives: 0, bad: 127},
		{body: "%r = shl nuw i8 %a, 1", good: 63, gives: 126, bad: -1},
		{body: "%r = udiv exact i8 %a, 3", good: 6, gives: 2, bad: 7},
		{body: "%r = or disjoint i8 %a, 1", good: 2, gives: 3, bad: 1},
		{body: "%w = zext nneg i8 %a to i16; %r = trunc i16 %w to i8", good: 5, gives: 5, bad: -5},
		{body: "%n = trunc nuw i8 %a to i4; %r = zext i4 %n to i8", good: 15, gives: 15, bad: 16},
		{body: "%c = icmp samesign ult i8 %a, 3; %r = zext i1 %c to i8", good: 2, gives: 1, bad: -1},
		{body: "%r = call i8 @llvm.abs.i8(i8 %a, i1 true)", good: -127, gives: 127, bad: -128},
		{body: "%r = call i8 @llvm.cttz.i8(i8 %a, i1 true)", good: 8, gives: 3, bad: 0},
		{body: "%r = call range(i8 1, 3) i8 @llvm.ctpop.i8(i8 %a)", good: 3, gives: 2, bad: 7},
		{body: "%c = icmp eq i8 %a, 0; %s = select i1 %c, i8 poison, i8 undef; %r = and i8 %s, 0", good: 1, gives: 0, bad: 0},
		{body: "%c = icmp ne i8 %a, 9; call void @llvm.assume(i1 %c); %r = add i8 0, 1", good: 8, gives: 1, bad: 9},
		{body: "%s = add nuw i8 %a, 1; call void @use(i8 noundef %s); %r = add i8 0, 1", good: 0, gives: 1, bad: -1},
		{body: "switch i8 %a, label %no [i8 1, label %yes]; no: unreachable; yes: %r = add i8 0, 1", good: 1, gives: 1, bad: 2},
		{body: at + "%r = load i8, ptr %p", good: 3, gives: 3, bad: 48},
		{body: at + "%r = load i8, ptr %p, !range !0", good: 3, gives: 3, bad: 2},
		{body: at + "call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %p, i64 2, i1 false); %r = load i8, ptr @g", good: 2, gives: 2, bad: 1},
		{body: "%p = getelementptr inbounds i8, ptr inttoptr (i64 4 to ptr), i8 %a; %r = ptrtoint ptr %p to i8", good: -3, gives: 1, bad: -5},
		{body: "%v = shufflevector <1 x i8> <i8 7>, <1 x i8> undef, <2 x i32> <i32 0, i32 poison>; %e = extractelement <2 x i8> %v, i8 %a; %r = or i8 %e, -1", good: 0, gives: -1, bad: 1},
		{body: "%x = sitofp i8 %a to float; %q = fdiv ninf float 1.0, %x; %c = fcmp ogt float %q, 0.0; %r = zext i1 %c to i8", good: 1, gives: 1, bad: 0},
		{body: "%x = sitofp i8 %a to float; %q = fdiv float %x, %x; %c = fcmp ogt float %q, 0.0; %r = zext i1 %c to i8", good: 1, gives: 1, bad: 0, flag: "-enable-no-nans-fp-math"},
	} {
		m, refused := referenceOf(t, module+"define i8 @f(i8 %a) {\n"+strings.ReplaceAll(c.body, "; ", "\n")+"\nret i8 %r\n}", c.flag)
		require.Empty(t, refused, c.body)
		program, err := interp.Load(m, interp.Options{})
		require.NoError(t, err)
		run := func(n int64) (interp.Result, error) {
			return program.Run(interp.Call{Function: "f", Manner: interp.ByConvention, Arguments: []interp.Argument{{Int: n}}})
		}
		result, err := run(c.good)
		assert.NoError(t, err, c.body)
		assert.Equal(t, c.gives, result.Value, c.body)
		result, _ = run(c.bad)
		assert.Equal(t, interp.Misbehaved, result.End, c.body)
	}
}

func TestReferenceRefusesEachFunctionAlone(t *testing.T) {
	m, refused := referenceOf(t, `declare i32 @personality()
define internal void @throws() personality ptr @personality {
  invoke void @good() to label %a unwind label %b
a:
  ret void
b:
  %l = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %l
}
define void @scalable(<vscale x 2 x i64> %a) { ret void }
define ghccc void @haskell() { ret void }
define void @bundled() { call void @good() [ "deopt"() ]
  ret void }
define void @assembly() { call void asm "nop", ""()
  ret void }
define void @good() { call void @throws()
  ret void }
`)
	require.Len(t, m.Functions, 1)
	assert.Equal(t, "good", m.Functions[0].Name)
	for name, why := range map[string]string{
		"throws": "'personality'", "scalable": "<vscale x 2 x i64>", "haskell": "ghccc", "bundled": "operand bundle", "assembly": "inline assembly",
	} {
		require.Contains(t, refused, name)
		assert.Contains(t, refused[name].Message, why)
	}
}
