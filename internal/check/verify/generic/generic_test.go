package generic_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/check/verify/generic"
	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

const triple = "aarch64--"

const prelude = `--- |
  define void @f() { ret void }
  !0 = !{i32 0, i32 9}
...
---
name: f
tracksRegLiveness: true
constants: [{ id: 0, value: i32 1 }]
jumpTable: { kind: block-address, entries: [{ id: 0, blocks: ['%bb.1'] }] }
body: |
  bb.0:
    liveins: $w0
    %b:_(s8) = G_IMPLICIT_DEF
    %w:_(s32) = G_IMPLICIT_DEF
    %x:_(s64) = G_IMPLICIT_DEF
    %p:_(p0) = G_IMPLICIT_DEF
    %v2:_(<2 x s32>) = G_IMPLICIT_DEF
    %v4:_(<4 x s32>) = G_IMPLICIT_DEF
    %fp:fpr(s32) = G_IMPLICIT_DEF
  bb.1:
    `

// Each case is an instruction that is wrong, with « where the error points, the
// error's message and fix, and an edit "from => to" that makes it right.
var cases = []struct{ instr, want, repair string }{
	{"%0:_(s32) = G_ADD %w, «%x", "G_ADD needs one type, but %0 is s32 and %x is s64", "%x => %w"},
	{"%0:_(s32) = G_ADD %w, «1", "operand 2 is not a register; put the number in a register with G_CONSTANT", "1 => %w"},
	{"%0:_(s32) = G_ADD %w, «$sp", "physical register $sp; COPY it", "$sp => %w"},
	{"%0:_(s32) = G_FREEZE %w, «implicit $sp", "remove this operand", "G_FREEZE => G_REV32"},
	{"«G_BR 0", "needs a block", "0 => %bb.1"},

	{"%0:_(s32) = G_CONSTANT «7", "write i32 7", "7 => i32 7"},
	{"%0:_(s32) = G_CONSTANT «i64 7", "has an i64, but %0 is s32; write i32 7", "s32 => p0"},
	{"%0:_(s32) = G_FCONSTANT «double 1.0", "a number of 64 bits", "double => float"},
	{"%0:_(s32) = G_PHI «%x, %bb.0", "%0 is s32 and %x is s64", "%x => %w"},
	{"%0:_(s32) = G_SELECT «%v2, %w, %w", "same number of lanes", "%v2 => %b"},
	{"%0:_(s1) = G_ICMP intpred(eq), «%v2, %v2", "same number of lanes", "s1 => <2 x s1>"},
	{"«%0:_(s1) = G_SCMP %w, %w", "2 bits or more", "s1 => s2"},
	{"%0:_(s1) = G_IS_FPCLASS %w, «1024", "from 0 to 1023, but it is 1024", "1024 => 1023"},
	{"%0:_(<2 x s32>) = G_SHL %v2, «%w", "two vectors or none", "%w => %v4"},
	{"«%0:_(p0) = G_UMIN %p, %p", "convert with G_PTRTOINT", "G_UMIN => G_AND"},
	{"«%0:_(s8) = G_BSWAP %b", "even number of bytes", "s8) = G_BSWAP %b => s32) = G_BSWAP %w"},
	{"«%0:_(<2 x s32>) = G_UBFX %v2, %w, %w", "a scalar or a pointer", "<2 x s32>) = G_UBFX %v2 => s32) = G_UBFX %w"},
	{"G_UBSANTRAP «128", "from -128 to 127", "128 => 127"},
	{"G_INTRINSIC_W_SIDE_EFFECTS «0", "intrinsic(@llvm.NAME)", "0 => intrinsic(@llvm.trap)"},

	{"%0:_(s32) = G_ZEXT «%w", "wider than its source, but %0 is s32 and %w is s32; use COPY", "%w => %b"},
	{"%0:_(s32) = G_TRUNC «%b", "narrower than its source", "%b => %x"},
	{"%0:_(s32) = G_SEXT_INREG %w, «32", "from 1 to 31", "%w, 32 => %w, 31"},
	{"%0:gpr(s32) = G_ASSERT_ZEXT «%fp, 8", "%fp must be in that bank", "gpr => _"},
	{"%0:gpr32(s32) = G_ASSERT_SEXT «%w, 8", "%w must have that class", "gpr32 => _"},
	{"%0:_(s64) = G_BITCAST «%p", "two pointers or none", "%p => %v2"},
	{"%0:_(s64) = G_BITCAST «%v4", "types of one size", "s64 => s128"},
	{"%0:_(s64) = G_BITCAST «%x", "use COPY", "%x => %v2"},
	{"«%0:_(s64) = G_INTTOPTR %x", "needs a pointer", "s64 => p0"},
	{"%0:_(s64) = G_PTRTOINT «%x", "needs a pointer", "%x => %p"},
	{"%0:_(p0) = G_ADDRSPACE_CAST «%p", "different address spaces", "p0 => p1"},
	{"%0:_(s64) = G_LROUND «%p", "needs a scalar", "%p => %w"},

	{"%0:_(p0) = G_PTR_ADD %p, «%w", "an offset of 64 bits for a p0, but %w is s32", "%w => %x"},
	{"%0:_(p0) = G_PTRMASK %p, «%p", "needs a scalar", ", %p => , %x"},
	{"%0:_(p0) = G_ASSERT_ALIGN %p, «0", "1 or more", ", 0 => , 1"},
	{"%0:_(p0) = G_DYN_STACKALLOC «%p, 8", "needs a scalar", "%p => %x"},
	{"%0:_(p0) = G_CONSTANT_POOL «1", "such as %const.0", "1 => %const.0"},
	{"%0:_(p0) = G_JUMP_TABLE «1", "such as %jump-table.0", "1 => %jump-table.0"},
	{"G_BRJT %p, %jump-table.0, «%p", "needs a scalar", "0, %p => 0, %x"},
	{"%0:_(p0) = G_PTRAUTH_GLOBAL_VALUE «%x, 0, %p, 0", "needs a pointer", "%x => %p"},

	{"%0:_(s32) = «G_LOAD %p", "end it with :: (load (s32))", "%p => %p :: (load (s8))"},
	{"%0:_(s32) = G_LOAD «%x :: (load (s32))", "needs a pointer", "%x => %p"},
	{"%0:_(s32) = G_LOAD %p :: «(load (s64))", "accesses s64 and %0 is s32", "s64 => s32"},
	{"%0:_(s32) = G_LOAD %p :: «(load unknown-size)", "the size of its access", "unknown-size => (s32)"},
	{"%0:_(s32) = G_LOAD %p :: «(load release (s32))", "cannot be release", "release => acquire"},
	{"%0:_(s64) = G_LOAD %p :: «(load (s64), !range !0)", "its !range is of i32", "load (s64 => load (s32"},
	{"%0:_(p0) = G_LOAD %p :: «(load (s32), !range !0)", "but %0 is p0", "p0 => s32"},
	{"%0:_(s32) = G_SEXTLOAD %p :: «(load (s32))", "use G_LOAD", "load (s32 => load (s8"},
	{"G_STORE %b, %p :: «(store (s32))", "accesses s32 and %b is s8", "%b => %x"},
	{"G_STORE %w, %p :: «(store acquire (s32))", "cannot be acquire", "acquire => release"},
	{"«G_MEMCPY_INLINE %p, %p, %x :: (store (s8))", "two memory operands", ")) => )), (load (s8))"},
	{"G_MEMCPY %p, %p, %x, 0 :: (store (s8)), «(store (s8))", "needs a load", ", (store => , (load"},
	{"G_MEMCPY %p, %p, %x, 0 :: (store (s8)), «(load (s32))", "stores s8 and loads s32", "s32 => s8"},
	{"G_MEMMOVE %p, %p, %x, «2 :: (store (s8)), (load (s8))", "tail-call flag", "2 => 1"},
	{"G_MEMSET %p, %b, %x, 0 :: «(store (s8), addrspace 1)", "address space 1, but %p is p0", ", addrspace 1 => "},
	{"G_PREFETCH %p, 0, «4, 0", "locality to be from 0 to 3", "4 => 3"},

	{"%0:_(s128) = «G_MERGE_VALUES %w, %w", "has 2 of s32 and %0 is s128", "s128 => s64"},
	{"«%0:_(<2 x s32>) = G_MERGE_VALUES %w, %w", "G_BUILD_VECTOR", "MERGE_VALUES => BUILD_VECTOR"},
	{"%0:_(s32), %1:_(s32) = «G_UNMERGE_VALUES %v4", "add up to the whole", "%v4 => %v2"},
	{"%0:_(<4 x s16>), %1:_(<4 x s16>) = G_UNMERGE_VALUES «%v4", "one element type", "<4 x s16> => <2 x s32>"},
	{"%0:_(<4 x s32>) = «G_BUILD_VECTOR %w, %w", "needs 4 lanes", "<4 => <2"},
	{"%0:_(<2 x s32>) = G_BUILD_VECTOR %w, «%x", "one type", "%x => %w"},
	{"%0:_(<2 x s32>) = G_BUILD_VECTOR_TRUNC «%w, %w", "sources wider", "%w => %x"},
	{"%0:_(<4 x s32>) = «G_CONCAT_VECTORS %v4, %v4", "but has 8", "%v4 => %v2"},
	{"%0:_(s32) = G_EXTRACT %x, «33", "from 0 to 32", "33 => 32"},
	{"%0:_(s32) = G_INSERT %w, «%w, 0", "smaller than the whole", "%w, 0 => %b, 0"},

	{"%0:_(s32) = G_EXTRACT_VECTOR_ELT %v2, «%w", "an index of 64 bits", "%w => %x"},
	{"%0:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v2, «%v2, %x", "a scalar or a pointer", "%v2, %x => %w, %x"},
	{"%0:_(<2 x s32>) = G_EXTRACT_SUBVECTOR %v4, «1", "a multiple of the part's 2 lanes", "1 => 2"},
	{"%0:_(<4 x s32>) = G_INSERT_SUBVECTOR %v4, %v2, «4", "from 0 to 2", ", 4 => , 2"},
	{"%0:_(<2 x s32>) = G_SHUFFLE_VECTOR %v2, %v2, «shufflemask(0, 4)", "picks lane 4", "4 => 3"},
	{"%0:_(<4 x s32>) = G_SHUFFLE_VECTOR %v2, %v2, «shufflemask(0, 1)", "a mask of 2 lanes", "<4 => <2"},
	{"«%0:_(<2 x s32>) = G_SPLAT_VECTOR %w", "a scalable vector", "<2 => <vscale x 2"},
	{"%0:_(<vscale x 2 x s32>) = G_STEP_VECTOR «i32 -1", "a step above 0", "-1 => 1"},
	{"%0:_(s32) = G_VSCALE «i32 0", "cannot multiply by 0", " 0 =>  2"},
	{"«%0:_(p0) = G_VECREDUCE_ADD %v2", "needs a scalar", "p0 => s32"},
	{"%0:_(s32) = G_VECREDUCE_SEQ_FADD %w, «%x", "needs a vector", "%x => %v2"},
}

// sources returns a function with the wrong instruction, and one with it repaired.
func sources(instr, repair string) (wrong, right string) {
	instr = strings.Replace(instr, "«", "", 1)
	from, to, _ := strings.Cut(repair, " => ")
	return prelude + instr + "\n", prelude + strings.ReplaceAll(instr, from, to) + "\n"
}

func parse(t *testing.T, text string) *mir.Function {
	m, err := mirparse.Parse("t.mir", []byte(text), mirparse.Options{Target: targets.Spec{Triple: triple}})
	require.NoError(t, err, text)
	return m.Functions[0]
}

func TestRules(t *testing.T) {
	for _, c := range cases {
		wrong, right := sources(c.instr, c.repair)
		assert.Empty(t, verify.Function(parse(t, right)), c.instr)
		if faults := verify.Function(parse(t, wrong)); assert.Len(t, faults, 1, c.instr) {
			assert.Contains(t, faults[0].Message+"; "+faults[0].Fix, c.want, c.instr)
			assert.Equal(t, strings.Index(c.instr, "«"), int(faults[0].Pos)-1-len(prelude), c.instr)
		}
	}
}

func TestRightInstructionsAllocateNothing(t *testing.T) {
	for _, c := range cases {
		_, right := sources(c.instr, c.repair)
		// A machine's own opcode has its error made and then dropped.
		if f := parse(t, right); generic.IsStandard(f.Target, f.LastBlock().Last().Op) {
			assert.Zero(t, testing.AllocsPerRun(5, func() { generic.Check(f.LastBlock().Last()) }), c.instr)
		}
	}
}

func TestLLCAgrees(t *testing.T) {
	llc := harness.Tool(t, "llc")
	accepts := func(text string) bool {
		cmd := exec.Command(llc, "-mtriple="+triple, "-run-pass=none", "-x", "mir", "-o", "-")
		cmd.Stdin, cmd.Env = strings.NewReader(text), []string{"LLVM_DISABLE_SYMBOLIZATION=1"}
		return cmd.Run() == nil
	}
	for i, c := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			wrong, right := sources(c.instr, c.repair)
			assert.False(t, accepts(wrong), c.instr)
			assert.True(t, accepts(right), c.instr)
		})
	}
}
