package silicon

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/targets"
)

// Generic opcodes are compared with what llc selects for them on AArch64.
func TestGenericMeanings(t *testing.T) {
	t.Parallel()
	m := genericMachine()
	m.open(t)
	newBench(t, m, "-global-isel", "-global-isel-abort=1", "-start-before=legalizer").test(t, m.genericProbes)
}

func genericMachine() *machine {
	all := machines()
	m := all[slices.IndexFunc(all, func(m *machine) bool { return m.name == "aarch64" })]
	m.name, m.files = "generic", "generic"
	return m
}

// A genericType is spelled s32, p0 or 4xs32.
type genericType struct{ lanes, bits int }

func parseType(text string) (t genericType) {
	if text == "p0" {
		return genericType{}
	}
	lanes, bits, _ := strings.Cut(text, "s")
	t.lanes, _ = strconv.Atoi(strings.TrimSuffix(lanes, "x"))
	t.bits, _ = strconv.Atoi(bits)
	return t
}

func (t genericType) size() int {
	if t.bits == 0 {
		return 64
	}
	return max(t.lanes, 1) * t.bits
}

func (t genericType) String() string {
	switch {
	case t.bits == 0:
		return "p0"
	case t.lanes > 0:
		return fmt.Sprintf("<%d x s%d>", t.lanes, t.bits)
	}
	return fmt.Sprint("s", t.bits)
}

func (m *machine) genericProbes(name string, random *rand.Rand) (probes []*probe, err error) {
	if signatures := m.ruleFor(name, 0).settings["each"]; signatures != "" {
		return m.spelledProbes(name, signatures), nil
	} else if m.target.Opcode(name) == nil {
		return nil, errors.New("no line of testdata/generic.operands gives its types")
	}
	op, immediates := m.target.Opcode(name), 0
	for _, info := range op.Operands {
		if info.Type != targets.GenericOperand {
			immediates++
		}
	}
	r := m.ruleFor(name, immediates)
	if r.settings["types"] == "" || len(r.immediates) != immediates {
		return nil, errors.New("no line of testdata/generic.operands gives its types and immediates")
	}
	choices := []int64{0}
	if immediates > 0 {
		choices = r.immediates[0].sample(random, m.probeLimit)
	}
	for signature := range strings.SplitSeq(r.settings["types"], "|") {
		var types []genericType
		for text := range strings.SplitSeq(signature, ",") {
			types = append(types, parseType(text))
		}
		for _, immediate := range choices {
			probes = append(probes, m.genericProbe(op, r, types, immediate))
		}
	}
	return probes, nil
}

// spelledProbes are for what LLVM's tables do not describe. It has one result.
func (m *machine) spelledProbes(name, signatures string) (probes []*probe) {
	r := m.ruleFor(name, 0)
	for signature := range strings.SplitSeq(signatures, "|") {
		texts := strings.Split(signature, ",")
		p, operands := newGenericProbe(r, parseType(texts[0])), []string{}
		for i, text := range texts {
			if value, t, isConstant := strings.Cut(text, ":"); isConstant {
				operands = append(operands, fmt.Sprintf("%%%d:_(%s)", i, t))
				p.before = append(p.before, fmt.Sprintf("%s = G_CONSTANT i%s %s", operands[i], t[1:], value))
			} else if !strings.Contains(text, "s") {
				operands = append(operands, text)
			} else {
				operands = append(operands, p.genericRegister(m, i, parseType(text), i == 0, ""))
			}
		}
		head := name
		if m.target.Opcode(name) == nil {
			head = "G_INTRINSIC intrinsic(@" + name + "),"
		}
		p.instruction = fmt.Sprintf("%s = %s %s", operands[0], head, strings.Join(operands[1:], ", "))
		probes = append(probes, p)
	}
	return probes
}

func newGenericProbe(r rule, result genericType) *probe {
	p := &probe{mayStop: true, loose: r.says("chosen"), floats: r.says("float") || r.says("nan"), loads: r.settings["access"] != ""}
	if p.compareMemory(); r.says("nan") {
		p.nanBits = result.bits
	}
	return p
}

func (m *machine) genericProbe(op *targets.Opcode, r rule, types []genericType, immediate int64) *probe {
	p := newGenericProbe(r, types[0])
	typeOf := func(index int) genericType { return types[min(index, len(types)-1)] }
	var operands []string
	for i, info := range op.Operands {
		if info.Type == targets.GenericOperand {
			operands = append(operands, p.genericRegister(m, i, typeOf(info.TypeIndex), i < op.NumDefs, r.settings[fmt.Sprint("#", i)]))
		} else {
			operands = append(operands, genericImmediate(gop.Op(op.Name), immediate))
		}
	}
	p.instruction = op.Name + " " + strings.Join(operands[op.NumDefs:], ", ")
	if op.NumDefs > 0 {
		p.instruction = strings.Join(operands[:op.NumDefs], ", ") + " = " + p.instruction
	}
	if access := r.settings["access"]; access != "" { // its type comes last
		p.instruction += fmt.Sprintf(" :: (%s (%s))", strings.ReplaceAll(access, ",", " "), types[len(types)-1])
	}
	return p
}

func genericImmediate(op gop.Op, n int64) string {
	switch op {
	case gop.ICmp:
		return "intpred(" + strings.Fields("eq ne ugt uge ult ule sgt sge slt sle")[n] + ")"
	case gop.FCmp:
		return "floatpred(" + strings.Fields("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true")[n] + ")"
	}
	return fmt.Sprint(n)
}

// genericRegister moves operand i from or to the integer or vector register of that number.
func (p *probe) genericRegister(m *machine, i int, t genericType, isResult bool, role string) string {
	s, physical := m.registers[i], fmt.Sprint("$x", i)
	if t.bits > 0 && (p.floats || t.lanes > 0 || t.size() > 64) {
		s, physical = m.registers[len(strings.Fields(m.integers))+i], fmt.Sprint("$d", i)
	}
	if t.size() > 64 {
		physical = s.name
	}
	s = s.low((t.size() + 7) / 8)
	value, wide := fmt.Sprintf("%%%d:_(%s)", i, t), fmt.Sprintf("%%wide%d:_(s64)", i)
	switch {
	case isResult && t.size() < 64:
		p.after = append(p.after, wide+" = G_ANYEXT "+value, physical+" = COPY "+wide)
	case isResult:
		p.after = append(p.after, physical+" = COPY "+value)
	case t.size() < 64:
		p.before = append(p.before, wide+" = COPY "+physical, value+" = G_TRUNC "+wide)
	default:
		p.before = append(p.before, value+" = COPY "+physical)
	}
	if isResult {
		s.name = physical
		p.results = append(p.results, s)
		p.compare(s)
	} else {
		p.read(m, s, role)
	}
	return value
}
