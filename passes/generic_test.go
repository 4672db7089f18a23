package passes_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

// Each operation computes %r, of type T, from %a and %b. N is T's width, and K is below that.
var integerOperations = slices.Concat(
	forEach("%r:_(T) = G_? %a, %b", "ADD SUB MUL AND OR XOR SMIN SMAX UMIN UMAX SMULH UMULH SADDSAT UADDSAT SSUBSAT USUBSAT ROTL ROTR"),
	forEach("%r:_(T) = G_? %a", "ABS BITREVERSE CTPOP CTLZ CTTZ"),
	forEach("%r:_(T) = G_? %a, %b, %a", "FSHL FSHR"),
	forEach("%k:_(T) = G_CONSTANT iN 2|%d:_(T) = G_OR %b, %k|%e:_(T) = G_LSHR %d, %k|%f:_(T) = G_OR %e, %k|%r:_(T) = G_? %a, %f", "SDIV UDIV SREM UREM"),
	forEach("%k:_(T) = G_CONSTANT iN N|%n:_(T) = G_UREM %b, %k|%r:_(T) = G_? %a, %n", "SHL LSHR ASHR"),
	forEach("%n:_(T) = G_CONSTANT iN K|%r:_(T) = G_? %a, %n", "SHL LSHR ASHR MUL ROTL ROTR"),
	forEach("%c:_(s1) = G_ICMP intpred(?), %a, %b|%r:_(T) = G_SELECT %c, %a, %b", "eq ne ult ule ugt uge slt sle sgt sge"),
	forEach("%c:_(s1) = G_ICMP intpred(?), %a, %b|%r:_(T) = G_SEXT %c", "eq ne ule sgt"),
	forEach("%c:_(s1) = G_ICMP intpred(?), %a, %b|G_BRCOND %c, %bb.2|bb.1:|bb.2:|%r:_(T) = G_PHI %a, %bb.0, %b, %bb.1", "eq ne ult ule ugt uge slt sle sgt sge"),
	forEach("%s:_(T), %c:_(s1) = G_? %a, %b|%r:_(T) = G_SELECT %c, %s, %b", "SADDO UADDO SSUBO USUBO SMULO UMULO"),
	forEach("%t:_(s3) = G_TRUNC %a|%r:_(T) = G_? %t", "SEXT ZEXT"),
	forEach("%r:_(T) = G_? %a, %b", "SCMP UCMP"),
)

var floatOperations = slices.Concat(
	forEach("%r:_(T) = G_? %a, %b", "FADD FSUB FMUL FDIV FCOPYSIGN"),
	forEach("%r:_(T) = G_? %a", "FNEG FABS"),
	forEach("%m:_(T) = G_FABS %a|%r:_(T) = G_? %m", "FSQRT FFLOOR"),
	forEach("%s:_(T) = G_FADD %a, %b|%c:_(s1) = G_FCMP floatpred(olt), %a, %b|G_BRCOND %c, %bb.2|bb.1:|bb.2:|%t:_(T) = G_PHI %s, %bb.0, %b, %bb.1|%r:_(T) = G_? %t, %a, %b", "FMA"),
	forEach("%f:_(T) = G_UITOFP %a|%r:_(T) = G_? %f", "FNEG"),
	forEach("%i:_(s8) = G_TRUNC %a|%f:_(T) = G_UITOFP %i(s8)|%j:_(?) = G_FPTOUI %f|%r:_(T) = G_UITOFP %j", "s8 s32 s64"),
	forEach("%c:_(s1) = G_FCMP floatpred(?), %a, %b|%r:_(T) = G_ZEXT %c", "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"),
	forEach("%i:_(s8) = G_TRUNC %a|%f:_(T) = G_? %i(s8)|%r:_(T) = G_FPTOSI %f", "SITOFP UITOFP"),
)

func forEach(pattern, words string) (all []string) {
	for word := range strings.FieldsSeq(words) {
		all = append(all, strings.Replace(pattern, "?", word, 1))
	}
	return all
}

// operationSource takes the operands from memory, and leaves the result there, at any alignment.
func operationSource(operation string, bits int, a, b int64, random *rand.Rand) string {
	const frame = `--- |
  @in = global <{ i8, i64, i64, i64 }> <{ i8 0, i64 %d, i64 %d, i64 %[1]d }>, align 4
  @words = global [3 x i64] [i64 %[1]d, i64 %[2]d, i64 %[1]d], align 4
  @out = global [2 x i64] zeroinitializer, align 4
  define void @f() { ret void }
...
name: f
tracksRegLiveness: true
body: |
  bb.0:
    %%p:_(p0) = G_GLOBAL_VALUE %[3]s
    %%eight:_(sW) = G_CONSTANT iW 8
    %%q:_(p0) = G_PTR_ADD %%p, %%eight
    %%a:_(T) = G_LOAD %%p :: (load (T), align %[4]d)
    %%b:_(T) = G_LOAD %%q :: (load (T), align %[4]d)
    %[5]s
    %%out:_(p0) = G_GLOBAL_VALUE @out
    G_STORE %%r, %%out :: (store (T), align %[4]d)
`
	source, align := "@words", 4
	if random.IntN(4) == 0 {
		source, align = "@in + 1", 1
	}
	return strings.NewReplacer("(T)", fmt.Sprintf("(s%d)", bits), "iN N", fmt.Sprintf("i%d %[1]d", bits), "iN K", fmt.Sprintf("i%d %d", bits, random.IntN(bits)),
		"iN", fmt.Sprint("i", bits)).Replace(fmt.Sprintf(frame, a, b, source, align, strings.ReplaceAll(operation, "|", "\n    ")))
}

// TestGenericCodeKeepsItsMeaning runs each operation before it is legal, and after each pass.
func TestGenericCodeKeepsItsMeaning(t *testing.T) {
	for _, spec := range []targets.Spec{
		{Triple: "cpu74"}, {Triple: "mem3"}, {Triple: "tcele"}, {Triple: "tcele", Features: "-ld8,-ld16,-long-imm"},
		{Triple: "tce", Features: "-ld8,-ld16,+shifts,+mul,+div"}, {File: "../testdata/machines/toy.yaml"},
		{Triple: "tcele64"}, {Triple: "tcele64", Features: "-ld8,-long-imm,+shifts,+rotate,+mul,+div,+float"}, {Triple: "tce", Features: "+rotate,+float,+half"},
		{File: "../testdata/machines/fpu.yaml"}, {File: "../testdata/machines/fpu.yaml", Features: "+double"},
	} {
		t.Run(fmt.Sprint(spec), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, 2))
			pick := func(values ...int64) int64 { return values[random.IntN(len(values))] }
			for range 2 {
				for _, operation := range integerOperations {
					a := pick(0, -1, math.MinInt64, 0x7fff, 0x80008000, random.Int64(), -random.Int64())
					b := pick(a, a+1, a^1<<40, 0, -1, random.Int64(), -random.Int64())
					checkOperation(t, spec, operationSource(operation, int(pick(8, 13, 16, 24, 32, 33, 64)), a, b, random))
				}
			}
			for _, operation := range floatOperations {
				const finite = ^(1<<62 | 1<<30 | 1<<14 | 1<<46) // at every width, in either byte order
				a, b, bits := int64(random.Uint64())&finite, int64(random.Uint64())&finite, int(pick(16, 32, 64))
				if strings.Contains(operation, "G_ZEXT") { // which NaN an operation gives is not fixed
					b = pick(a, b, b, -1)
				}
				checkOperation(t, spec, operationSource(operation, bits, a, b, random))
			}
		})
	}
}

// In these, V is a vector as wide as T, M has a truth value for each of its lanes, and E is a lane.
var vectorOperations = slices.Concat(
	forEach("%v:_(V) = G_? %x, %y", "ADD SUB MUL AND OR XOR"),
	forEach("%k:_(E) = G_CONSTANT iE 5|%n:_(V) = G_BUILD_VECTOR ALL(%k)|%v:_(V) = G_? %x, %n", "SHL LSHR ASHR"),
	forEach("%c:_(M) = G_ICMP intpred(?), %x, %y|%v:_(V) = G_SEXT %c", "eq ne ult ule ugt uge slt sle sgt sge"),
	forEach("%c:_(M) = G_ICMP intpred(?), %x, %y|G_BRCOND %t, %bb.2|bb.1:|%d:_(M) = G_ICMP intpred(eq), %x, %y|bb.2:|"+
		"%e:_(M) = G_PHI %c, %bb.0, %d, %bb.1|%v:_(V) = G_SELECT %e, %x, %y", "slt uge"),
	forEach("%s:_(V) = G_? %x, %y|G_BRCOND %t, %bb.2|bb.1:|bb.2:|%v:_(V) = G_PHI %s, %bb.0, %y, %bb.1", "SUB"),
	forEach("%s:_(V) = G_SUB %x, %y|LANES(%l#:_(E)) = G_UNMERGE_VALUES ?|%w:_(V) = G_BUILD_VECTOR BACK(%l#)|%v:_(V) = G_ADD %w, %s", "%s %x"),
	forEach("%k:_(E) = G_CONSTANT iE ?|%j:_(E) = G_CONSTANT iE 1|%n:_(V) = G_BUILD_VECTOR %kREST(, %j)|%v:_(V) = G_ADD %x, %n", "0 1 -3 127 -128"),
	forEach("%k:_(E) = G_? %b|%n:_(V) = G_BUILD_VECTOR ALL(%k)|%v:_(V) = G_ADD %x, %n", "TRUNC"),
)

// forVector spells out an operation on vectors as one from %a and %b to %r.
func forVector(operation string, lanes, laneBits int) string {
	operation = "%x:_(V) = G_BITCAST %a|%y:_(V) = G_BITCAST %b|%t:_(s1) = G_TRUNC %b|" + operation + "|%r:_(T) = G_BITCAST %v"
	var each []string
	for i := range lanes {
		each = append(each, fmt.Sprint("%l", i))
	}
	defs := strings.Join(each, ":_(E), ") + ":_(E)"
	slices.Reverse(each)
	operation = strings.NewReplacer("LANES(%l#:_(E))", defs, "BACK(%l#)", strings.Join(each, ", "),
		"ALL(%k)", "%k"+strings.Repeat(", %k", lanes-1), "REST(, %j)", strings.Repeat(", %j", lanes-1)).Replace(operation)
	return strings.NewReplacer("(V)", fmt.Sprintf("(<%d x s%d>)", lanes, laneBits), "(M)", fmt.Sprintf("(<%d x s1>)", lanes),
		"(E)", fmt.Sprintf("(s%d)", laneBits), "iE", fmt.Sprint("i", laneBits)).Replace(operation)
}

func TestVectorInstructionsKeepTheMeaning(t *testing.T) {
	for _, spec := range []targets.Spec{{Triple: "tce", Features: "+simd,+shifts"}, {Triple: "tcele", Features: "+simd,+shifts,-long-imm"}} {
		t.Run(fmt.Sprint(spec), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(3, 4))
			for _, shape := range [][2]int{{4, 8}, {2, 16}, {4, 32}} {
				for _, operation := range vectorOperations {
					a := int64(random.Uint64())
					b := a ^ int64(random.Uint64())&[...]int64{-1, 0xffff, -1 << 48}[random.IntN(3)]
					checkOperation(t, spec, operationSource(forVector(operation, shape[0], shape[1]), shape[0]*shape[1], a, b, random))
				}
			}
		})
	}
}

func checkOperation(t *testing.T, spec targets.Spec, source string) {
	target, err := targets.New(spec)
	require.NoError(t, err)
	word, leave := fmt.Sprint(target.PointerBits()), "RET"
	if target.Opcode(leave) == nil {
		leave = "RETL"
	}
	source = strings.NewReplacer("sW", "s"+word, "iW", "i"+word).Replace(source) + "    " + leave + "\n"
	m, err := mirparse.Parse("t.mir", []byte(source), mirparse.Options{Target: spec})
	require.NoError(t, err, source)
	want := finalOutput(t, m)
	for _, name := range strings.Fields("legalizer instruction-select phi-node-elimination twoaddressinstruction regallocfast prologepilog postrapseudos") {
		pass, _ := passes.Lookup(name)
		_, err := passes.Pipeline{Passes: []passes.Pass{pass}}.Run(m)
		require.NoError(t, err, "%s\n%s", name, source)
		if got := finalOutput(t, m); !slices.Equal(want, got) {
			t.Fatalf("after %s: %x, not %x\n%s\n%s", name, got, want, source, mirprint.Function(m.Functions[0], mirprint.Minimal))
		}
	}
}

func finalOutput(t *testing.T, m *mir.Module) []byte {
	program, err := interp.Load(m, interp.Options{})
	require.NoError(t, err)
	result, err := program.Run(interp.Call{Function: "f"})
	if err != nil {
		t.Fatalf("%v\n%s", err, mirprint.Function(m.Functions[0], mirprint.Minimal))
	}
	output, _ := result.Global("out")
	return output
}

func TestSelectionIgnoresTheOrderOfTheDescription(t *testing.T) {
	text, err := os.ReadFile("../internal/machine/machinedesc/machines/cpu74.yaml")
	require.NoError(t, err)
	source, err := os.ReadFile("../testdata/mir/instruction-select/cpu74.mir")
	require.NoError(t, err)
	selected := func(spec targets.Spec) string {
		m, err := mirparse.Parse("t.mir", source, mirparse.Options{Target: spec})
		require.NoError(t, err)
		pass, _ := passes.Lookup("instruction-select")
		_, err = passes.Pipeline{Passes: []passes.Pass{pass}}.Run(m)
		require.NoError(t, err)
		var out strings.Builder
		require.NoError(t, mirprint.Print(&out, m, mirprint.AsWritten))
		return out.String()
	}
	for seed := range uint64(5) {
		var root yaml.Node
		require.NoError(t, yaml.Unmarshal(text, &root))
		resolveAliases(&root)
		keys := root.Content[0].Content
		entries := keys[len(keys)-1].Content
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		shuffled, err := yaml.Marshal(&root)
		require.NoError(t, err)
		file := filepath.Join(t.TempDir(), "shuffled.yaml")
		require.NoError(t, os.WriteFile(file, shuffled, 0o666))
		assert.Equal(t, selected(targets.Spec{Triple: "cpu74"}), selected(targets.Spec{File: file}))
	}
}

func resolveAliases(n *yaml.Node) {
	if n.Alias != nil {
		*n = *n.Alias
	}
	n.Anchor = ""
	for _, child := range n.Content {
		resolveAliases(child)
	}
}
