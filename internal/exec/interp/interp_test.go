package interp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// fn spells a function whose lines are separated by semicolons.
func fn(name, header, body string) string {
	body = strings.NewReplacer("; bb.", "\n  bb.", "; ", "\n    ").Replace(body)
	return fmt.Sprintf("---\nname: %s\n%s\nbody: |\n  bb.0:\n    %s\n...\n", name, header, body)
}

func ir(lines ...string) string { return "--- |\n  " + strings.Join(lines, "\n  ") + "\n...\n" }

func load(t testing.TB, triple, text string) *Program {
	m, err := mirparse.Parse("f.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: triple}})
	require.NoError(t, err, text)
	p, err := Load(m, Options{MaxSteps: 10_000_000})
	require.NoError(t, err)
	return p
}

// outcome returns the result or the error.
func outcome(t testing.TB, p *Program, text string) string {
	call, err := ParseCall(text)
	require.NoError(t, err)
	result, err := p.Run(call)
	if err != nil {
		return err.Error()
	}
	return result.String()
}

// sums add the numbers from 1 to their argument.
var sums = map[string]string{
	"mem3": "%0:gpr = COPY $r0; %1:gpr = MOV32_IMM_REG 0; bb.1:; %2:gpr = PHI %0, %bb.0, %5, %bb.1; %3:gpr = PHI %1, %bb.0, %4, %bb.1; " +
		"%4:gpr = ADD32_REG_REG_REG %3, %2; %5:gpr = SUB32_REG_IMM_REG %2, 1; BNE32_REG_IMM %5, 0, %bb.1; bb.2:; $r0 = COPY %4; RET implicit $r0",
	"cpu74": "$r1 = MOVkr16_core 0; bb.1:; $r1 = ADDrrr16 $r1, $r0, implicit-def dead $sr; $r0 = SUBkr16_core $r0, 1, implicit-def $sr; " +
		"BRCC_pfix %bb.1, 1, implicit $sr; bb.2:; $r0 = MOVrr16 $r1; RET implicit $r0",
	"tce": "$i4 = MOVI32ri 0; bb.1:; $i4 = ADDrrr $i4, $ires0; $ires0 = SUBrri $ires0, 1; $b0 = EQbri $ires0, 0; TCEBRICOND $b0, %bb.1; " +
		"bb.2:; $ires0 = MOVI32rr $i4; RETL implicit $ra, implicit $ires0",
}

func TestEachMachine(t *testing.T) {
	for triple, body := range sums {
		assert.Equal(t, "55", outcome(t, load(t, triple, fn("f", "", body)), "@f(10)"), triple)
	}
}

func BenchmarkRun(b *testing.B) {
	for triple, body := range sums {
		b.Run(triple, func(b *testing.B) {
			p, steps := load(b, triple, fn("f", "", body)), int64(0)
			for b.Loop() {
				result, err := p.Run(Call{Function: "f", Arguments: []Argument{{Int: 30000}}})
				require.NoError(b, err)
				steps += result.Steps
			}
			b.ReportMetric(float64(steps)/b.Elapsed().Seconds()/1e6, "Minstr/s")
		})
	}
}

func TestGeneric(t *testing.T) {
	for code, want := range map[string]int{ // %a is -100 and %b is 35
		"G_SDIV %a, %b": -2, "G_UREM %a, %b": 16, "G_SMULH %a, %b": -14, "G_UMULH %a, %b": 21, "G_SSUBSAT %a, %b": -128,
		"G_SADDSAT %b, %b": 70, "G_UADDSAT %a, %a": -1, "G_USUBSAT %b, %a": 0, "G_SMIN %a, %b": -100, "G_UMIN %a, %b": 35, "G_ABS %a": 100,
		"G_ROTL %a, %b(s8)": -28, "G_FSHR %a, %b, %b(s8)": -124, "G_CTLZ %b(s8)": 2, "G_CTTZ %a(s8)": 2, "G_BITREVERSE %a": 57,
		"G_SCMP %a(s8), %b": -1, "G_UCMP %a(s8), %b": 1, "G_SEXT_INREG %b, 2": -1, "G_ICMP intpred(sgt), %b(s8), %a": 1,
	} {
		body := "%a:_(s8) = G_CONSTANT i8 -100; %b:_(s8) = G_CONSTANT i8 35; %c:_(s8) = " + code + "; %d:_(s32) = G_SEXT %c(s8); $r0 = COPY %d(s32); RET implicit $r0"
		assert.Equal(t, fmt.Sprint(want), outcome(t, load(t, "mem3", fn("f", "", body)), "@f()"), code)
	}
}

func TestGlobals(t *testing.T) {
	text := ir("%S = type { i8, [2 x i16] }", "@s = global %S { i8 1, [2 x i16] [i16 2, i16 772] }, align 4",
		"@p = constant ptr getelementptr (%S, ptr @s, i32 0, i32 1, i32 1)", "define void @f() { ret void }") +
		fn("f", "", "%0:_(p0) = G_GLOBAL_VALUE @p; %1:_(p0) = G_LOAD %0(p0) :: (load (p0)); %2:_(s32) = G_ZEXTLOAD %1(p0) :: (load (s8)); "+
			"G_STORE %2(s32), %1(p0) :: (store (s16)); $ires0 = COPY %2(s32); RETL implicit $ra, implicit $ires0")
	for triple, want := range map[string][]byte{"tce": {0, 2, 0, 3}, "tcele": {2, 0, 4, 0}} {
		p := load(t, triple, text)
		for range 2 {
			result, err := p.Run(Call{Function: "f"})
			require.NoError(t, err)
			bytes, _ := result.Global("s")
			assert.Equal(t, want, bytes[2:6], triple)
		}
	}
}

func TestConvention(t *testing.T) {
	for _, c := range []struct{ triple, header, body, call, want string }{
		{"cpu74", "i32 @f(i32 %a, i32 %b)", "CALL_pfix &__mulsi3, csr, implicit-def $sr, implicit $sp, implicit-def $r0, implicit-def $r1; RET", "@f(-1000, 0x1000)", "-4096000"},
		{"mem3", "double @f(double %a, double %b)", "CALL &__divdf3, csr, implicit-def $r0, implicit-def $r1; RET", "@f(1.5, 4)", "0.375"},
		{"tce", "i64 @f(i32 %a)", "%0:_(p0) = COPY $ires0; %1:_(p0) = G_FRAME_INDEX %fixed-stack.0; %2:_(s64) = G_SEXTLOAD %1(p0) :: (load (s32)); " +
			"G_STORE %2(s64), %0(p0) :: (store (s64), align 4); RETL implicit $ra", "@f(-7)", "-7"},
		{"mem3", "i32 @f(i32 %a, ...)", "%0:_(p0) = G_FRAME_INDEX %stack.0; G_VASTART %0(p0) :: (store (p0)); %1:_(s64) = G_VAARG %0(p0), 4; " +
			"%2:_(s32) = G_VAARG %0(p0), 4; $r0 = COPY %2(s32); RET", "@f(1, 2, 3, 4)", "4"},
	} {
		text := ir("define "+c.header+" { unreachable }") + fn("f", "stack: [{id: 0, size: 4}]\nfixedStack: [{id: 0, offset: 4, size: 4}]", c.body)
		assert.Equal(t, c.want, outcome(t, load(t, c.triple, text), c.call))
	}
}

func TestReports(t *testing.T) {
	const slot, lowered = "stack: [{id: 0, size: 4, alignment: 4}]", "frameInfo: {stackSize: 2}"
	module := ir("@k = constant i32 1", "define void @f() { ret void }", "define void @g() { ret void }")
	for _, c := range []struct{ triple, header, body, want string }{
		{"mem3", "", "$r0 = COPY $r4; RET", `:11:\d+: error: COPY reads \$r4, which is undefined`},
		{"mem3", "", "CALL &strlen, csr; RET", "outside the globals and the live stack"},
		{"mem3", "", "$r1 = COPY $r0; CALL @g, csr; $r0 = COPY $r1; RET", `reads \$r1, which was clobbered by CALL at line 12`},
		{"mem3", slot, "$r0 = MOV32_MEM_REG %stack.0, 0; RET", ":11:.*reads undefined memory, which decides the result"},
		{"mem3", slot, "STORE8 %stack.0, 0, $r0; $r0 = MOV32_MEM_REG %stack.0, 0; $r0 = SHL32_REG_IMM_REG $r0, 24; RET", "^16777216$"},
		{"mem3", "", "$r0 = IMPLICIT_DEF; $r0 = LOADU8 $r0, 0; RET", "IMPLICIT_DEF gives an undefined value, which decides an address"},
		{"mem3", slot, "$r0 = MOV32_MEM_REG %stack.0, 1; RET", "misaligned"},
		{"mem3", "", "$r0 = LOADU8 $sp, -1; RET", "outside the globals and the live stack"},
		{"mem3", "", "$r1 = MOV32_IMM_REG @k; STORE8 $r1, 0, $r0; RET", "constant memory"},
		{"mem3", "", "CALL @f, csr; RET", "stack overflow"},
		{"mem3", "", "CALL &exit, csr; RET", "exits with status 1"},
		{"mem3", "", "%0:_(s32) = COPY $r0; %1:_(s32) = G_READCYCLECOUNTER; RET", "G_READCYCLECOUNTER cannot be run"},
		{"cpu74", "", "CALL_pfix @f, csr, implicit-def $sr, implicit $sp; RET", "stack overflow"},
		{"cpu74", lowered, "PUSH16r $r4, implicit-def $sp, implicit $sp; $r4 = MOVkr16_core 1; $r4 = POP16r implicit-def $sp, implicit $sp; RET", "^1$"},
		{"cpu74", lowered, "$r4 = MOVkr16_core 1; RET", `register \$r4 not restored`},
		{"cpu74", lowered, "PUSH16r $r4, implicit-def $sp, implicit $sp; RET", "stack pointer not restored: it is off by -2"},
		{"cpu74", lowered, "MOVrq16_core $r0, $sp, 0; RET", "return address not restored"},
		{"tce", lowered, "CALL @g, csr, implicit-def $ra; RETL implicit $ra", "return address not restored: it was clobbered by CALL"},
	} {
		g := "RET"
		if c.triple == "tce" {
			g = "RETL implicit $ra"
		}
		assert.Regexp(t, c.want, outcome(t, load(t, c.triple, module+fn("f", c.header, c.body)+fn("g", "", g)), "@f(1)"))
	}
}

func FuzzParseCall(f *testing.F) {
	f.Add("@f(1, -2, 0x10, @global, 1.5)")
	f.Fuzz(func(t *testing.T, text string) {
		if call, err := ParseCall(text); err == nil {
			assert.NotEmpty(t, call.Function)
		}
	})
}
