package interp

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

// A sample is one generic instruction, in which %0, %1 and so on are the inputs.
type sample struct {
	*Program
	inputs []string
}

// newSample takes the types of the results, as in "s8, s1", and the rest, as in "G_UADDO s8, s8".
func newSample(t *testing.T, results, rest string) sample {
	var s sample
	types := regexp.MustCompile(`<\d+ x s\d+>|\b[sp]\d+\b`)
	rest, memory, hasMemory := strings.Cut(rest, " :: ")
	if rest = types.ReplaceAllStringFunc(rest, func(typ string) string {
		s.inputs = append(s.inputs, fmt.Sprintf("%%%d", len(s.inputs)))
		return s.inputs[len(s.inputs)-1] + ":_(" + typ + ")"
	}); hasMemory {
		rest += " :: " + memory
	}
	var used []string
	results = types.ReplaceAllStringFunc(results, func(typ string) string {
		used = append(used, fmt.Sprintf("%%%d", len(s.inputs)+len(used)))
		return used[len(used)-1] + ":_(" + typ + ")"
	})
	s.Program = load(t, "aarch64", fn("f", "", results+" = "+rest+"; RET_ReallyLR implicit "+strings.Join(used, ", implicit ")))
	return s
}

// run returns each result in hexadecimal, with a ~ if another would be right; or "poison", "undefined" or "stops".
func (s sample) run(t *testing.T, inputs ...*big.Int) string {
	call := Call{Function: "f", Manner: Bare}
	for i, name := range s.inputs {
		call.Registers = append(call.Registers, Setting{Register: name, Value: inputs[i]})
	}
	result, err := s.Run(call)
	if result.End == Misbehaved {
		return "stops"
	}
	require.NoError(t, err)
	var texts []string
	for _, v := range result.Observed[len(result.Observed)-1].Values {
		var all micro.Cell
		for _, limb := range v.Limbs {
			all.Marks, all.Undefined = all.Marks|limb.Marks, all.Undefined|limb.Undefined
		}
		switch text := micro.Big(v.Limbs).Text(16); {
		case !strings.HasPrefix(v.Name, "%"):
		case all.Marks&micro.Poisoned != 0:
			texts = append(texts, "poison")
		case all.Undefined != 0:
			texts = append(texts, "undefined")
		case all.Marks&micro.Chosen != 0:
			texts = append(texts, "~"+text)
		default:
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " ")
}

// Each case is "INPUTS: RESULTS", in hexadecimal. These are what LLVM's constant folder cannot vouch for.
func TestGenericOpcodes(t *testing.T) {
	for instruction, cases := range map[string][]string{
		"s8 = nsw G_ADD s8, s8":                                     {"7e 1: 7f", "7f 1: poison", "ff 1: 0"},
		"s8 = nuw G_ADD s8, s8":                                     {"7f 1: 80", "ff 1: poison"},
		"s11 = nsw G_SUB s11, s11":                                  {"0 1: 7ff", "400 1: poison"},
		"s11 = nuw G_SUB s11, s11":                                  {"400 1: 3ff", "0 1: poison"},
		"s72 = nsw G_MUL s72, s72":                                  {"400000000 1000000000: 400000000000000000", "800000000 1000000000: poison"},
		"s72 = nuw G_MUL s72, s72":                                  {"800000000 1000000000: 800000000000000000", "1000000000 1000000000: poison"},
		"s8 = nsw G_SHL s8, s8":                                     {"ff 7: 80", "1 7: poison"},
		"s8 = nuw G_SHL s8, s8":                                     {"1 7: 80", "ff 1: poison"},
		"s8 = G_SHL s8, s64":                                        {"1 100: poison"},
		"s256 = G_LSHR s256, s8":                                    {"ff0 4: ff", "1 ff: 0"},
		"s8 = exact G_ASHR s8, s8":                                  {"84 2: e1", "84 3: poison"},
		"s8 = exact G_SDIV s8, s8":                                  {"fa 3: fe", "7 2: poison", "80 ff: stops", "1 0: stops"},
		"s8, s8 = G_SDIVREM s8, s8":                                 {"f9 2: fd ff", "80 ff: stops"},
		"s8, s8 = G_UDIVREM s8, s8":                                 {"80 ff: 0 80"},
		"s8 = disjoint G_OR s8, s8":                                 {"5 2: 7", "5 4: poison"},
		"s16 = nneg G_ZEXT s8":                                      {"7f: 7f", "80: poison"},
		"s8 = nuw G_TRUNC s16":                                      {"ff: ff", "100: poison"},
		"s8 = nsw G_TRUNC s16":                                      {"ff80: 80", "80: poison"},
		"s1 = samesign G_ICMP intpred(ult), s8, s8":                 {"80 81: 1", "1 80: poison"},
		"s32 = G_ICMP intpred(eq), s8, s8":                          {"1 1: 1"},
		"p0 = nusw G_PTR_ADD p0, s32":                               {"10 fffffff8: 8", "4 fffffff8: poison"},
		"p0 = nuw G_PTR_ADD p0, s64":                                {"10 fffffffffffffff8: poison"},
		"p0 = G_PTRMASK p0, s32":                                    {"1000000ff fffffff0: f0"},
		"s16 = G_ASSERT_SEXT s16, 8":                                {"ff80: ff80", "80: poison"},
		"s16 = G_ASSERT_ZEXT s16, 8":                                {"80: 80", "100: poison"},
		"p0 = G_ASSERT_ALIGN p0, 16":                                {"20: 20", "28: poison"},
		"s16 = G_ANYEXT s8":                                         {"1: undefined"},
		"s8 = G_TRUNC_SSAT_S s16":                                   {"100: 7f", "ff00: 80", "fffe: fe"},
		"s8 = G_TRUNC_SSAT_U s16":                                   {"100: ff", "ff00: 0", "80: 80"},
		"s8 = G_TRUNC_USAT_U s16":                                   {"ff00: ff", "80: 80"},
		"s8 = G_ABDS s8, s8":                                        {"80 7f: ff", "1 ff: 2"},
		"s8 = G_ABDU s8, s8":                                        {"80 7f: 1", "1 ff: fe"},
		"s8 = G_SAVGFLOOR s8, s8":                                   {"80 7f: ff", "7f 7e: 7e"},
		"s8 = G_UAVGCEIL s8, s8":                                    {"ff fe: ff", "0 1: 1"},
		"s8, s1 = G_UADDE s8, s8, s1":                               {"ff 0 1: 0 1", "ff ff 1: ff 1", "1 2 0: 3 0"},
		"s8, s1 = G_USUBE s8, s8, s1":                               {"0 0 1: ff 1", "0 ff 1: 0 1", "3 2 1: 0 0"},
		"s8, s1 = G_SADDE s8, s8, s1":                               {"7f 0 1: 80 1", "80 ff 1: 80 0"},
		"s64, s1 = G_SSUBE s64, s64, s1":                            {"8000000000000000 0 1: 7fffffffffffffff 1", "7fffffffffffffff ffffffffffffffff 1: 7fffffffffffffff 0"},
		"s8 = G_SSHLSAT s8, s8":                                     {"1 7: 7f", "fe 7: 80", "ff 7: 80", "3 2: c", "0 8: poison"},
		"s8 = G_USHLSAT s8, s8":                                     {"3 7: ff", "1 7: 80"},
		"s8 = G_SBFX s8, s8, s8":                                    {"2d 1 5: f6", "80 0 8: 80", "1 4 5: poison", "1 0 0: poison"},
		"s8 = G_UBFX s8, s8, s8":                                    {"f3 2 3: 4"},
		"s11 = G_ROTL s11, s4":                                      {"401 1: 3", "401 c: 3"},
		"s11 = G_ROTR s11, s32":                                     {"3 1: 401"},
		"s8 = G_SMULFIX s8, s8, 1":                                  {"3 2: 3", "3 fd: ~fb", "7f 7f: stops"},
		"s8 = G_UMULFIXSAT s8, s8, 4":                               {"20 18: 30", "f0 f0: ff"},
		"s8 = G_SDIVFIX s8, s8, 1":                                  {"6 4: 3", "3 fc: ~fe", "1 0: stops"},
		"s8 = G_SDIVFIXSAT s8, s8, 7":                               {"80 ff: 7f", "40 c0: 80"},
		"s8 = G_UDIVFIX s8, s8, 8":                                  {"40 80: 80", "80 40: stops"},
		"s16 = nnan G_FSUB s16, s16":                                {"7c00 3c00: 7c00", "7c00 7c00: poison"},
		"s16 = ninf G_FDIV s16, s16":                                {"3c00 4000: 3800", "3c00 7c00: poison", "3c00 0: poison"},
		"s1 = nnan G_FCMP floatpred(uno), s16, s16":                 {"0 0: 0", "7e00 0: poison"},
		"s16 = nnan G_SELECT s1, s16, s16":                          {"0 7e00 1: 1", "1 7e00 1: poison"},
		"s16 = G_FMINNUM s16, s16":                                  {"0 8000: ~8000", "7d00 3c00: ~3c00", "7e00 3c00: 3c00"},
		"s16 = G_FMAXNUM_IEEE s16, s16":                             {"0 8000: 0", "7d00 3c00: ~7e00", "7e00 3c00: 3c00"},
		"s16 = G_FMAD s16, s16, s16":                                {"3c01 3c01 bc02: 0"},
		"s16 = G_FPOWI s16, s32":                                    {"c000 fffffffd: ~b000"},
		"s16 = G_FLDEXP s16, s32":                                   {"3c00 ffffffff: 3800", "3c00 10000: 7c00"},
		"s16, s32 = G_FFREXP s16":                                   {"4600: 3a00 3", "1: 3800 ffffffe9", "8000: 8000 0", "7c00: 7c00 ~0"},
		"s16, s16 = G_FMODF s16":                                    {"c100: b800 c000", "fc00: 8000 fc00", "c000: 8000 c000"},
		"s16, s16 = G_FSINCOS s16":                                  {"0: 0 3c00"},
		"s16 = G_FCOPYSIGN s16, s32":                                {"3c00 80000000: bc00"},
		"s16 = G_INTRINSIC_FPTRUNC_ROUND s32, 2":                    {"3f800001: 3c01", "bf800001: bc00"},
		"s8 = G_LROUND s16":                                         {"c100: fd", "5c00: ~7f"},
		"s8 = G_INTRINSIC_LRINT s16":                                {"c100: fe"},
		"<2 x s8> = G_ICMP intpred(slt), <2 x s8>, <2 x s8>":        {"01ff 0000: ff"},
		"<3 x s8> = G_SELECT <3 x s1>, <3 x s8>, <3 x s8>":          {"5 111111 222222: 112211"},
		"<2 x s8> = G_SELECT s1, <2 x s8>, <2 x s8>":                {"1 1111 2222: 1111"},
		"<2 x s16> = G_SEXT <2 x s8>":                               {"8001: ff800001"},
		"<3 x s8> = G_SPLAT_VECTOR s32":                             {"1234: 343434"},
		"s8 = G_VECREDUCE_ADD <3 x s8>":                             {"ff0203: 4"},
		"s32 = G_VECREDUCE_SMIN <2 x s8>":                           {"ff02: undefined"},
		"s8 = G_VECREDUCE_SMAX <4 x s8>":                            {"ff7f0280: 7f"},
		"s16 = G_VECREDUCE_FADD <3 x s16>":                          {"3c0040004200: ~4600"},
		"s16 = G_VECREDUCE_SEQ_FMUL s16, <2 x s16>":                 {"4000 40004200: 4a00"},
		"s16 = G_VECREDUCE_FMAXIMUM <2 x s16>":                      {"80000000: 0"},
		"s16 = nnan G_VECREDUCE_FMIN <2 x s16>":                     {"7e003c00: poison"},
		"<4 x s8> = G_VECTOR_COMPRESS <4 x s8>, <4 x s1>, <4 x s8>": {"44332211 a ddccbbaa: ddcc4422"},
	} {
		results, rest, _ := strings.Cut(instruction, " = ")
		s := newSample(t, results, rest)
		for _, c := range cases {
			given, want, _ := strings.Cut(c, ": ")
			var inputs []*big.Int
			for digits := range strings.FieldsSeq(given) {
				n, _ := new(big.Int).SetString(digits, 16)
				inputs = append(inputs, n)
			}
			assert.Equal(t, want, s.run(t, inputs...), "%s of %s", instruction, given)
		}
	}
}

// A kind is a type of LLVM IR.
type kind struct {
	name string
	bits int
}

func integer(bits int) kind { return kind{fmt.Sprint("i", bits), bits} }

func (k kind) isFloat() bool { return k.name[0] != 'i' }

func (k kind) draw(r *rand.Rand) *big.Int {
	one := big.NewInt(1)
	if k.isFloat() {
		tiny := []float64{0, 0, 0.5, 1, 1.5, 2.5, 0.3, 127, 128, 255.5, 1023.5, 1024, 1025, 1 << 31, 1 << 32, 1 << 63, 1e30, 1e300, 6e-8, 1e-40, 1e-310}
		n := arith.FromFloat64(tiny[r.IntN(len(tiny))], k.bits).Value
		if r.IntN(12) == 0 {
			n = arith.FromFloat(nil, k.bits).Value
		}
		return new(big.Int).SetBit(n, k.bits-1, r.UintN(2))
	}
	n := big.NewInt(r.Int64N(4) - 2)
	switch r.IntN(4) {
	case 0:
		n.Add(n, new(big.Int).Lsh(one, uint(k.bits-1)))
	case 1:
		n.SetInt64(r.Int64N(int64(k.bits) + 2))
	case 2:
		n.Lsh(big.NewInt(r.Int64()), 50).Add(n, big.NewInt(r.Int64())).Rsh(n, r.UintN(20))
	}
	return n.Mod(n, new(big.Int).Lsh(one, uint(k.bits)))
}

// A twin is a generic opcode, and the same in LLVM IR.
type twin struct {
	generic, ir string
	from, to    kind
	arity       int
}

// twins spells IR with T for the operands' type, U for the result's, and A, B and C for the operands.
func twins() (all []twin) {
	add := func(from, to kind, arity int, generic, ir, names string) {
		for name := range strings.FieldsSeq(names) {
			opcode, spelled, differs := strings.Cut(name, "=")
			if !differs {
				spelled = strings.ToLower(opcode)
			}
			all = append(all, twin{strings.ReplaceAll(generic, "*", opcode), strings.ReplaceAll(ir, "*", spelled), from, to, arity})
		}
	}
	flag := integer(1)
	for _, k := range []kind{flag, integer(11), integer(32), integer(64), integer(100)} {
		add(k, k, 2, "G_*", "* T A, B", "ADD SUB MUL SDIV UDIV SREM UREM AND OR XOR SHL LSHR ASHR")
		add(k, k, 2, "G_*", "call U @llvm.*(T A, T B)", "SMIN SMAX UMIN UMAX SADDSAT=sadd.sat UADDSAT=uadd.sat SSUBSAT=ssub.sat USUBSAT=usub.sat")
		add(k, k, 3, "G_*", "call U @llvm.*(T A, T B, T C)", "FSHL FSHR")
		add(k, k, 1, "G_*", "call U @llvm.*(T A)", "CTPOP BITREVERSE")
		add(k, k, 1, "G_*", "call U @llvm.*(T A, i1 0)", "CTLZ CTTZ ABS")
		add(k, k, 1, "G_*_ZERO_UNDEF", "call U @llvm.*(T A, i1 1)", "CTLZ CTTZ")
		add(k, integer(8), 2, "G_*", "call U @llvm.*(T A, T B)", "SCMP UCMP")
		add(k, flag, 2, "G_ICMP intpred(*),", "icmp * T A, B", "eq ne ult ule ugt uge slt sle sgt sge")
		add(k, flag, 2, "G_*O", "call {T, i1} @llvm.*.with.overflow(T A, T B)", "SADD UADD SSUB USUB SMUL UMUL")
	}
	for _, k := range []kind{{"half", 16}, {"float", 32}, {"double", 64}, {"x86_fp80", 80}, {"fp128", 128}} {
		add(k, k, 2, "G_*", "* T A, B", "FADD FSUB FMUL FDIV FREM")
		add(k, k, 2, "G_F*", "call U @llvm.*(T A, T B)", "MINNUM MAXNUM MINIMUM MAXIMUM MINIMUMNUM MAXIMUMNUM COPYSIGN")
		add(k, k, 3, "G_*", "call U @llvm.*(T A, T B, T C)", "FMA")
		add(k, k, 1, "G_*", "* T A", "FNEG")
		add(k, k, 1, "G_*", "call U @llvm.*(T A)", "FABS FFLOOR=floor FCEIL=ceil FRINT=rint INTRINSIC_TRUNC=trunc INTRINSIC_ROUND=round INTRINSIC_ROUNDEVEN=roundeven")
		add(k, flag, 2, "G_FCMP floatpred(*),", "fcmp * T A, B", "oeq ogt ole one ord ueq uge ult uno")
		add(k, flag, 1, "G_IS_FPCLASS #*", "call U @llvm.is.fpclass(T A, i32 *)", "682 204 240 769")
		for _, n := range []kind{flag, integer(8), integer(11), integer(32), integer(64), integer(100)} {
			add(k, n, 1, "G_*", "* T A to U", "FPTOSI FPTOUI")
			add(k, n, 1, "G_*_SAT", "call U @llvm.*.sat(T A)", "FPTOSI FPTOUI")
			add(n, k, 1, "G_*", "* T A to U", "SITOFP UITOFP")
		}
	}
	return all
}

func (w twin) sample(t *testing.T) sample {
	opcode, last, hasLast := strings.Cut(w.generic, " #")
	rest, results := opcode+strings.Repeat(fmt.Sprintf(", s%d", w.from.bits), w.arity)[1:], fmt.Sprint("s", w.to.bits)
	if hasLast {
		rest += ", " + last
	} else if strings.Contains(w.ir, "overflow") {
		results = fmt.Sprintf("s%d, s1", w.from.bits)
	}
	return newSample(t, results, rest)
}

// function returns one whose result is the bits of the last result.
func (w twin) function(number int, inputs []*big.Int) string {
	words := []string{"T", w.from.name, "U", w.to.name}
	for i, n := range inputs {
		words = append(words, "ABC"[i:i+1], fmt.Sprintf("bitcast (i%d %v to %s)", w.from.bits, n, w.from.name))
	}
	last := "bitcast U %r to " + integer(w.to.bits).name
	if strings.Contains(w.ir, "overflow") {
		last = "extractvalue {T, i1} %r, 1"
	}
	return strings.NewReplacer(words...).Replace(fmt.Sprintf("define i%d @f%d() {\n%%r = %s\n%%s = %s\nret i%[1]d %%s\n}\n", w.to.bits, number, w.ir, last))
}

func TestGenericOpcodesAgreeWithLLVMsFolder(t *testing.T) {
	const each = 16
	opt, all, r := harness.Tool(t, "opt"), twins(), rand.New(rand.NewPCG(1, 2))
	var module strings.Builder
	inputs := make([][]*big.Int, each*len(all))
	for i := range inputs {
		for range all[i/each].arity {
			inputs[i] = append(inputs[i], all[i/each].from.draw(r))
		}
		module.WriteString(all[i/each].function(i, inputs[i]))
	}
	cmd := exec.Command(opt, "-S", "-passes=instsimplify")
	cmd.Stdin = strings.NewReader(module.String())
	folded, err := cmd.CombinedOutput()
	require.NoError(t, err, "%.500s", folded)
	answers := regexp.MustCompile(`(?m)^  ret i\d+ (\S+)$`).FindAllStringSubmatch(strings.NewReplacer("true", "1", "false", "0").Replace(string(folded)), -1)
	require.Len(t, answers, len(inputs))
	unfolded := 0
	for k, w := range all {
		s := w.sample(t)
		for i := k * each; i < (k+1)*each; i++ {
			results := strings.Fields(s.run(t, inputs[i]...))
			got, want, what := results[len(results)-1], answers[i][1], fmt.Sprintf("%v of %x", w, inputs[i])
			n, isNumber := new(big.Int).SetString(want, 10)
			switch chosen, isChosen := new(big.Int).SetString(strings.TrimPrefix(got, "~"), 16); {
			case want == "%s":
				unfolded++
			case got == "stops": // the folder makes anything of undefined behaviour
				assert.Regexp(t, "DIV|REM", w.generic, what)
				assert.True(t, want == "poison" || w.from.bits == 1, what)
			case !isNumber:
				assert.Equal(t, want, got, what)
			case isChosen && w.to.isFloat() && arith.Number{Bits: w.to.bits, Value: chosen}.Float() == nil:
				assert.Nil(t, arith.Number{Bits: w.to.bits, Value: n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(w.to.bits)))}.Float(), what)
			default:
				assert.Equal(t, n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(w.to.bits))).Text(16), strings.TrimPrefix(got, "~"), what)
			}
		}
	}
	assert.Less(t, unfolded, len(inputs)/10)
}
