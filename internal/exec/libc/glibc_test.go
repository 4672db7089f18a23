package libc_test

// This test makes the same calls of our routines and of glibc's and libgcc's, on the same
// memory at the same address, and compares the result and the memory after.

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/libc"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/testing/harness"
)

// The arena has two strings, and then room for results.
const first, second, out = arena, arena + 128, arena + 256

type trial struct {
	name      string
	texts     [2]string
	arguments []libc.Value
	unnamed   []string // their types in C
}

// A record is what goes to the C program, and comes back with the result as its first value.
type record struct {
	Thunk, Errno uint64
	Values       [6]libc.Value
	Memory       [arenaSize]byte
}

const driver = `
struct { unsigned long thunk, error; unsigned __int128 v[6]; } r;
#define V(T, i) (*(T *)&r.v[i])
%s
int main(void) {
  char *arena = mmap((void *)%d, 4096, 3, 0x32, -1, 0);
  while (fread(&r, sizeof r, 1, stdin) && fread(arena, %[3]d, 1, stdin)) {
    errno = 0;
    switch (r.thunk) {%s}
    r.error = errno;
    fwrite(&r, sizeof r, 1, stdout), fwrite(arena, %[3]d, 1, stdout);
  }
}`

func cType(t *irconst.Type) string {
	if t == nil {
		return "void"
	}
	return map[string]string{
		"ptr": "char *", "i8": "unsigned char", "i16": "short", "i32": "int", "i64": "long", "i128": "__int128",
		"half": "_Float16", "float": "float", "double": "double", "x86_fp80": "long double", "fp128": "__float128",
	}[t.String()]
}

func (c trial) record() (r record) {
	copy(r.Values[:], c.arguments)
	copy(r.Memory[:], c.texts[0])
	copy(r.Memory[second-arena:], c.texts[1])
	copy(r.Memory[out-arena:], "old\x00xxxxxxxxxxxxxxxxxxxxxxxxxxxx")
	return r
}

func natively(t *testing.T, h *host, trials []trial) []record {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the reference is glibc on x86-64")
	}
	var declarations, cases string
	var input bytes.Buffer
	thunks := map[string]uint64{}
	for _, c := range trials {
		require.NotNil(t, h.Routine(c.name), c.name)
		key := fmt.Sprint(c.name, c.unnamed)
		if _, known := thunks[key]; !known {
			n, s := uint64(len(thunks)), h.Routine(c.name).Signature
			var types, values []string
			for _, p := range s.Params {
				types = append(types, cType(p.Type))
			}
			for i, typ := range slices.Concat(types, c.unnamed) {
				values = append(values, fmt.Sprintf("V(%s, %d)", typ, i))
			}
			if s.Variadic {
				types = append(types, "...")
			}
			call := fmt.Sprintf("((%s (*)(%s))f_%s)(%s)", cType(s.Result.Type), strings.Join(types, ", "), c.name, strings.Join(values, ", "))
			if s.Result.Type != nil {
				call = fmt.Sprintf("V(%s, 0) = %s", cType(s.Result.Type), call)
			}
			thunks[key] = n
			declarations += fmt.Sprintf("void f_%s(void) __asm__(%[1]q);\n", c.name)
			cases += fmt.Sprintf("case %d: %s; break;\n", n, call)
		}
		r := c.record()
		r.Thunk = thunks[key]
		require.NoError(t, binary.Write(&input, binary.LittleEndian, r))
	}
	program := filepath.Join(t.TempDir(), "driver")
	compile := exec.Command(harness.Tool(t, "clang"), "-w", "-fno-builtin", "-x", "c", "-", "-lm", "-o", program)
	compile.Stdin = strings.NewReader("#include <errno.h>\n#include <stdio.h>\n#include <sys/mman.h>\n" + fmt.Sprintf(driver, declarations, arena, arenaSize, cases))
	message, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", message)
	run := exec.Command(program)
	run.Stdin = &input
	output, err := run.Output()
	require.NoError(t, err)
	records := make([]record, len(trials))
	require.NoError(t, binary.Read(bytes.NewReader(output), binary.LittleEndian, records))
	return records
}

func number(v libc.Value, bits int) arith.Number {
	z := new(big.Int).SetUint64(v.High)
	z.Lsh(z, 64).Or(z, new(big.Int).SetUint64(v.Low))
	return arith.Number{Bits: bits, Value: z.Mod(z, new(big.Int).Lsh(big.NewInt(1), uint(bits)))}
}

func value(n arith.Number) libc.Value {
	b := n.Value.FillBytes(make([]byte, 16))
	return libc.Value{High: binary.BigEndian.Uint64(b), Low: binary.BigEndian.Uint64(b[8:])}
}

// result shows all that C fixes of one.
func result(name string, v libc.Value, t *irconst.Type) string {
	if t == nil {
		return "void"
	}
	n := number(v, map[bool]int{true: 64, false: int(t.PrimitiveBits())}[t.Kind == irconst.PointerType])
	switch {
	case t.Kind == irconst.FloatType && n.Float() == nil:
		return "NaN"
	case strings.HasSuffix(name, "cmp") || strings.HasSuffix(name, "tf2") && t.Kind == irconst.IntType:
		return fmt.Sprint(max(min(int32(v.Low), 1), -1))
	}
	return fmt.Sprintf("%#x", n.Value)
}

func TestAgreesWithGlibc(t *testing.T) {
	h := newHost(t)
	d := drawer{rand.New(rand.NewPCG(1, 1)), h}
	trials := slices.Concat(d.formats(), d.numerals(), d.strings(), d.computations())
	wrong := map[string]int{}
	for i, want := range natively(t, h, trials) {
		c, errno := trials[i], h.call("__errno_location")
		before, typ := c.record(), h.Routine(c.name).Signature.Result.Type
		copy(h.memory, before.Memory[:])
		h.Store(errno, 4, 0)
		show := func(v libc.Value, memory []byte, errno uint64) string {
			if !strings.HasPrefix(c.name, "strto") {
				errno = 0
			}
			return fmt.Sprintf("%s, errno %d, %q", result(c.name, v, typ), errno, bytes.FieldsFunc(memory, func(r rune) bool { return r == 0 }))
		}
		v := h.run(c.name, c.arguments)
		if got, want := show(v, h.memory[:arenaSize], h.Load(errno, 4)), show(want.Values[0], want.Memory[:], want.Errno); got != want {
			if wrong[c.name]++; wrong[c.name] <= 4 {
				t.Errorf("%s%x:\n got %s\nwant %s", c.name, c.arguments, got, want)
			}
		}
	}
}

// TestElementaryFunctions holds each to glibc's for 128 bits. That is a few units off at
// most, so rounded to a narrower format it is right.
func TestElementaryFunctions(t *testing.T) {
	h := newHost(t)
	d := drawer{rand.New(rand.NewPCG(2, 2)), h}
	var trials []trial
	for stem := range strings.FieldsSeq("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p cbrt pow atan2 hypot") {
		for range 200 {
			trials = append(trials, trial{name: stem + "f128", arguments: []libc.Value{converted(d.float(64), 64, 128), converted(d.float(64), 64, 128)}})
		}
	}
	for i, want := range natively(t, h, trials) {
		for suffix, bits := range map[string]int{"": 64, "l": 80} {
			name, a := strings.TrimSuffix(trials[i].name, "f128")+suffix, trials[i].arguments
			a, typ := []libc.Value{converted(a[0], 128, bits), converted(a[1], 128, bits)}, h.Routine(name).Signature.Result.Type
			assert.Equal(t, result(name, converted(want.Values[0], 128, bits), typ), result(name, h.run(name, a), typ), "%s%x", name, a)
		}
	}
}

func converted(v libc.Value, from, to int) libc.Value {
	return value(arith.FromFloat(number(v, from).Float(), to))
}

type drawer struct {
	*rand.Rand
	host *host
}

func (d drawer) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[d.IntN(len(all))]
}

func words(all ...uint64) (values []libc.Value) {
	for _, w := range all {
		values = append(values, libc.Value{Low: w})
	}
	return values
}

func (d drawer) integer(bits int) libc.Value {
	n := number(libc.Value{Low: d.Uint64(), High: d.Uint64()}, d.IntN(bits+1))
	if d.IntN(3) == 0 {
		n.Value.Mod(n.Value.Not(n.Value), new(big.Int).Lsh(big.NewInt(1), uint(bits)))
	}
	return value(n)
}

func (d drawer) float(bits int) libc.Value {
	x := new(big.Float).SetInt(number(d.integer(128), 128).Signed())
	switch d.IntN(6) {
	case 0:
		edges := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 1, -2, 0.5, 9.5, 999999.5, 1e-5, 1e22, 5e-324, math.MaxFloat64}
		return value(arith.FromFloat64(edges[d.IntN(len(edges))], bits))
	case 1:
		return value(arith.FromFloat64(float64(d.IntN(200)-100)/8, bits))
	case 2:
		least := map[int]int{16: -14, 32: -126, 64: -1022, 80: -16382, 128: -16382}[bits]
		if bits <= 64 || d.IntN(8) == 0 {
			x.SetMantExp(x, least-x.MantExp(nil)+3-d.IntN(12))
		}
	default:
		x.SetMantExp(x, d.IntN(60)-24-x.MantExp(nil))
	}
	return value(arith.FromFloat(x, bits))
}

func (d drawer) formats() (all []trial) {
	for range 4000 {
		verb, typ, v := d.pick("d|i|u|o|x|X|hhd|hu|c"), "int", d.integer(32)
		switch d.IntN(6) {
		case 0:
			verb, typ, v = d.pick("ld|llu|zx|jd|td|lo|p"), "long", d.integer(64)
		case 1:
			verb, typ, v = "s", "long", libc.Value{Low: second * min(d.Uint64N(8), 1)}
		case 2, 3:
			verb, typ, v = d.pick("a|e|f|g|A|E|F|G|lf"), "double", d.float(64)
		case 4:
			verb, typ, v = d.pick("La|Le|Lf|Lg"), "long double", d.float(80)
		}
		flags := d.pick("||-|+| |#|0") + d.pick("||-|+| |#|0")
		if strings.ContainsAny(verb, "gG") { // glibc loses zeros here when rounding carries
			flags = strings.ReplaceAll(flags, "#", "")
		}
		format := "<%" + flags + d.pick("||1|9|30") + d.pick("||.|.0|.1|.3|.17|.40") + verb + "%%>"
		all = append(all, trial{"snprintf", [2]string{format, "some text"}, append(words(out, 200>>(d.IntN(8)/7*5), first), v), []string{typ}})
	}
	return append(all,
		trial{"sprintf", [2]string{"%*.*d|"}, words(out, first, 1<<32-8, 3, 7), []string{"int", "int", "int"}},
		trial{"sprintf", [2]string{"%#g%hhn"}, words(out, first, math.Float64bits(1.5), second), []string{"double", "long"}})
}

func (d drawer) numerals() (all []trial) {
	const digits = "|0|1|7|08|19|ff|Z|2147483648|9223372036854775807|9223372036854775808|18446744073709551616|4940656458412465|000000000000000000001"
	for range 2000 {
		text := d.pick("|| \t|+|-| -") + d.pick("||||0x|0X|0b|inf|INFINITY|nan|nan(1)|nan(") + d.pick(digits) + d.pick("||.|."+d.pick(digits)) +
			d.pick("||e|e+|e5|E-20|e-324|e-339|e308|e-4950|e99999999999|p3|p-1074|e 1")
		name := d.pick("strtol|strtoul|strtoll|strtod|strtod|strtof|strtold|atoi|atol|atof")
		all = append(all, trial{name: name, texts: [2]string{text}, arguments: words(first, out, []uint64{0, 0, 10, 16, 2, 36}[d.IntN(6)])})
	}
	for range 500 {
		const fields = "%d|%hhu|%lx|%i|%3d|%s|%2s|%c|%[a-c1]|%[^,]|%*d|%lf|%f| %n|,"
		text := d.pick("|12|-7|abc| 1.5|017") + d.pick("| |,| ,") + d.pick("|345|b|2.25")
		all = append(all, trial{"sscanf", [2]string{text, d.pick(fields) + d.pick("| |,") + d.pick(fields)}, words(first, second, out, out+64), []string{"long", "long"}})
	}
	return all
}

func (d drawer) strings() (all []trial) {
	for range 60 {
		text := func() string { return d.pick("|a|ab|,|B") + d.pick("|a|b|, |\xe9") + d.pick("|ab|A") }
		texts, n, c := [2]string{text(), text()}, d.Uint64N(7), uint64(d.pick("a|b|,|\x00|\xe9")[0])
		add := func(names string, a ...uint64) {
			for name := range strings.FieldsSeq(names) {
				all = append(all, trial{name: name, texts: texts, arguments: words(a...)})
			}
		}
		add("memcpy mempcpy strcpy stpcpy strncpy stpncpy strcat strncat __strncat_chk __memcpy_chk", out, first, n, 99)
		add("memcmp strcmp strncmp strcasecmp strncasecmp strstr strspn strcspn strpbrk strtok", first, second, n)
		add("memset memchr memrchr strchr strrchr strchrnul", first, c, n)
		add("strlen strnlen bzero", first, n)
		add("memmove", first+1, first, n)
		add("memccpy", out, first, c, n)
		add("memmem", first, 6, second, n/3)
		add("strtok_r", first, second, out)
		add("rand random rand drand48 lrand48 mrand48 srand rand srand48", d.integer(32).Low)
	}
	for c := range uint64(257) {
		for name := range strings.FieldsSeq("isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower toupper") {
			all = append(all, trial{name: name, arguments: words(uint64(uint32(c - 1)))})
		}
	}
	return all
}

func (d drawer) computations() (all []trial) {
	names := strings.Fields(`abs labs div ldiv ffs ffsl __multi3 __divti3 __udivti3 __modti3 __umodti3 __udivmodti4 __negti2 __cmpti2 __ucmpti2
		__ashlti3 __lshrti3 __ashrti3 __popcountti2 __paritydi2 __ffsti2 __bswapsi2 __addtf3 __subtf3 __multf3 __divtf3 __negtf2
		__eqtf2 __lttf2 __letf2 __gttf2 __getf2 __unordtf2 __extendhfsf2 __extendsftf2 __extendxftf2 __truncsfhf2 __truncdfhf2 __trunctfdf2 __trunctfxf2
		__floatsitf __floatunditf __floattisf __floatuntidf __floattixf __powisf2 __powidf2 __powixf2 sqrtf128`)
	for stem := range strings.FieldsSeq("sqrt fmod fma floor ceil trunc round rint fabs copysign fdim remainder nextafter logb frexp ldexp __fpclassify __isinf __finite") {
		names = append(names, stem, stem+"f", stem+"l")
	}
	for _, name := range names {
		for range 60 {
			c := trial{name: name}
			for i, p := range d.host.Routine(name).Signature.Params {
				v := libc.Value{Low: out}
				switch bits := int(p.Type.PrimitiveBits()); {
				case p.Type.Kind == irconst.FloatType:
					v = d.float(bits)
				case i == 1 && bits == 32:
					v.Low = 1 + d.Uint64N(127)
				case p.Type.Kind == irconst.IntType:
					if v = d.integer(bits); i == 1 {
						v.Low |= 2
					}
				}
				c.arguments = append(c.arguments, v)
			}
			all = append(all, c)
		}
	}
	for range 100 { // these are fixed only for ordinary numbers
		x, y := math.Float64bits(float64(1+d.IntN(1<<20))/64), math.Float64bits(d.NormFloat64()*1e6)
		for name := range strings.FieldsSeq("fmin fmax lround llrint ilogb __fixdfti __fixunsdfdi") {
			all = append(all, trial{name: name, arguments: words(x, y)})
		}
		all = append(all, trial{name: "modf", arguments: words(y, out)})
	}
	return all
}
