package silicon

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/targets"
)

// A probe is a function that does one instruction, with one choice of immediates.
type probe struct {
	name          string
	instruction   string
	before, after []string // move operands to and from virtual registers
	branches      bool
	liveIns       []string // other than the state's registers

	inputs        []input
	results       []slot // of its explicit definitions
	address       *address
	compared      state // the bits that count
	floats        bool  // it reads floats
	nanBits       int   // the width of the floats that it computes, or 0
	isX87         bool
	loads, stores bool
	roams         bool // it reaches memory away from its address
	aligned       bool // its address must be
	traps         bool // no run should finish
	loose         bool // what its meaning marks as chosen does not count
	mayStop       bool // its meaning may refuse inputs that hardware takes

	starts []state
	ends   []*state // on hardware
}

// reach returns the memory that the interpreter is given, which takes it time.
func (p *probe) reach() slot {
	switch {
	case p.address != nil && !p.isX87 && !p.roams:
		return slot{at: middleAt, size: 64 + misalignment}
	case p.loads || p.stores || p.isX87 || p.address != nil:
		return slot{at: memoryAt, size: len(state{}) - memoryAt}
	}
	return slot{}
}

// An input is a register that the instruction reads.
type input struct {
	slot
	pointer bool
	values  values // any, if nil
	lanes   int    // the bytes of each that has one of the values, or 0 for the whole
	boxed   bool   // the rest of the register must be ones
}

// An address is x86's base + scale × index + displacement.
type address struct {
	base, index         slot
	scale, displacement int64
}

// text returns the probe as MIR. For the interpreter it is a fragment, with no return.
func (p *probe) text(m *machine, returns bool) string {
	var live, kept []string
	for _, s := range m.registers {
		live = append(live, s.name)
	}
	liveIns := "liveins: " + strings.Join(append(live, p.liveIns...), ", ")
	body := slices.Concat([]string{"bb.0:", liveIns}, p.before, []string{p.instruction}, p.after)
	if p.branches {
		body = append(body, "bb.1:", liveIns, m.mark, "bb.2:", liveIns)
	}
	if returns {
		for _, s := range p.results {
			if s.reg != targets.NoReg && p.after != nil {
				kept = append(kept, "implicit "+s.name)
			}
		}
		if m.flagsName != "" { // or llc would take them for dead
			kept = append(kept, "implicit $"+m.flagsName)
		}
		body = append(body, m.ret+" "+strings.Join(kept, ", "))
	}
	return fmt.Sprintf("---\nname: %s\ntracksRegLiveness: true\nbody: |\n  %s\n...\n", p.name, strings.Join(body, "\n  "))
}

// probes returns those of an opcode, or why there can be none.
func (m *machine) probes(op *targets.Opcode, random *rand.Rand) ([]*probe, error) {
	immediates, memory, mostProbes := 0, m.addressOperand(op), m.probeLimit**effort
	for i, info := range op.Operands {
		if m.target.OperandClass(op, i) == nil && info.Type != targets.PCRelOperand && (memory < 0 || i < memory || i >= memory+5) {
			immediates++
		}
	}
	r := m.ruleFor(op.Name, immediates)
	if len(r.immediates) != immediates {
		return nil, fmt.Errorf("no line of testdata/%s.operands gives the values of its %d immediates", m.files, immediates)
	}
	count := 1
	if memory >= 0 && mostProbes > 2 || r.says("x87") || r.namesRegister() {
		count = 2
	}
	samples, combinations := make([][]int64, immediates), 1
	for i, v := range r.immediates {
		samples[i] = v.sample(random, mostProbes)
		combinations = min(combinations*len(samples[i]), mostProbes)
	}
	probes, flip := make([]*probe, max(count, combinations)), random.IntN(2)
	for n := range probes {
		b := builder{machine: m, op: op, rule: r, random: random, odd: (n+flip)%2 == 1, probe: &probe{}}
		period := 1 // so that short lists meet in every combination
		for _, sample := range samples {
			if period*len(sample) > mostProbes {
				period = 1
			}
			b.immediates = append(b.immediates, sample[n/period%len(sample)])
			period *= len(sample)
		}
		if err := b.build(memory); err != nil {
			return nil, err
		}
		probes[n] = b.probe
	}
	return probes, nil
}

// addressOperand returns the first of the five operands of an x86 address, or -1.
func (m *machine) addressOperand(op *targets.Opcode) int {
	for i := 4; i < len(op.Operands); i++ {
		if c := m.target.OperandClass(op, i); c != nil && c.Name == "segment_reg" && m.target.OperandClass(op, i-3) == nil {
			return i - 4
		}
	}
	return -1
}

// A builder chooses the operands of a probe.
type builder struct {
	*machine
	*probe
	op         *targets.Opcode
	rule       rule
	random     *rand.Rand
	odd        bool
	immediates []int64

	virtual bool
	taken   []slot
	chosen  []targets.Reg // by operand
}

func (b *builder) build(memory int) error {
	op := b.op
	b.virtual = b.rule.says("virtual")
	b.floats = op.Has(targets.MayRaiseFPException) || b.rule.says("float")
	b.nanBits, _ = strconv.Atoi(b.rule.settings["nan"])
	b.floats = b.floats || b.nanBits > 0
	b.loads, b.stores, b.traps = op.Has(targets.MayLoad), op.Has(targets.MayStore), b.rule.says("traps")
	b.roams, b.aligned = b.rule.says("roams"), b.rule.says("aligned")
	b.chosen = make([]targets.Reg, len(op.Operands))
	b.compareMemory()
	if !b.virtual {
		b.compareRegisters(b.machine)
	}
	implicit := b.implicitOperands()
	if b.rule.says("x87") {
		b.floats, b.isX87 = true, true
		for _, s := range b.registers {
			if s.size == 10 {
				b.read(b.machine, s, "")
			}
		}
	}
	var operands []string
	for i := 0; i < len(op.Operands); i++ {
		switch class := b.target.OperandClass(op, i); {
		case i == memory:
			operands = append(operands, b.addressOperands(i)...)
			i += 4
		case class != nil:
			text, err := b.register(i, class)
			if err != nil {
				return err
			}
			if op.Operands[i].EarlyClobber {
				text = "early-clobber " + text
			}
			operands = append(operands, text)
		case op.Operands[i].Type == targets.PCRelOperand:
			b.branches = true
			operands = append(operands, "%bb.2")
		default:
			if b.files == "riscv" && b.floats && b.immediates[0] == dynamicRounding {
				implicit = append(implicit, "implicit $frm")
			}
			operands = append(operands, fmt.Sprint(b.immediates[0]))
			b.immediates = b.immediates[1:]
		}
	}
	if load := b.rule.settings["reserves"]; load != "" {
		b.before = append(b.before, b.reservation(load, operands[len(operands)-1]))
	}
	b.instruction = strings.TrimSpace(op.Name + " " + strings.Join(slices.Concat(operands[op.NumDefs:], implicit), ", "))
	if op.NumDefs > 0 {
		b.instruction = strings.Join(operands[:op.NumDefs], ", ") + " = " + b.instruction
	}
	return nil
}

// reservation returns the load without which a conditional store would fail.
func (b *builder) reservation(load, pointer string) string {
	op := b.target.Opcode(load)
	results := make([]string, op.NumDefs)
	for i := range results {
		results[i] = "$" + b.target.RegName(b.free(b.target.OperandClass(op, i)))
	}
	return fmt.Sprintf("%s = %s %s", strings.Join(results, ", "), load, pointer)
}

const dynamicRounding = 7

func (p *probe) compare(s slot) {
	for i := range s.size {
		p.compared[s.at+i] = 0xff
	}
}

func (p *probe) compareMemory() { p.compare(slot{at: memoryAt, size: len(state{}) - memoryAt}) }

func (p *probe) compareRegisters(m *machine) {
	for _, s := range m.registers {
		if s.name != "$st3" && s.name != "$st4" { // which popping leaves empty
			p.compare(s)
		}
	}
	p.compared.put(flagsAt, 4, m.flagBits)
}

func (b *builder) implicitOperands() (operands []string) {
	for _, r := range b.op.ImplicitDefs {
		operands = append(operands, "implicit-def $"+b.target.RegName(r))
		b.taken = append(b.taken, b.slotsOf(r)...)
	}
	for _, r := range b.op.ImplicitUses {
		name := "$" + b.target.RegName(r)
		operands = append(operands, "implicit "+name)
		slots := b.slotsOf(r)
		b.taken = append(b.taken, slots...)
		if slots == nil && !b.target.Reserved(r) {
			b.liveIns = append(b.liveIns, name)
		} else if slots != nil && slots[0].at != flagsAt {
			b.read(b.machine, slots[0].low(b.target.RegBits(r)/8), b.rule.settings[name])
		}
	}
	return operands
}

// read makes s an input, with the values that a rule gives it.
func (p *probe) read(m *machine, s slot, role string) {
	in := input{slot: s, pointer: role == "pointer", boxed: m.files == "riscv" && !s.isInteger()}
	if role != "" && !in.pointer {
		in.values, _ = parseValues(role)
	}
	if in.pointer {
		in.size = m.target.PointerBits() / 8
	}
	p.inputs = append(p.inputs, in)
}

// free takes a register of the class that no other operand has.
func (b *builder) free(class *targets.Class) targets.Reg {
	for _, r := range class.Regs {
		slots, name := b.slotsOf(r), b.target.RegName(r)
		// llc would save $rbx, and cannot encode a high byte beside every register.
		if slots == nil || slots[0].name == "$rbx" || b.files == "x86" && strings.HasSuffix(name, "h") ||
			slices.ContainsFunc(slots, func(s slot) bool { return slices.Contains(b.taken, s) }) {
			continue
		}
		b.taken = append(b.taken, slots...)
		return r
	}
	return targets.NoReg
}

func (b *builder) register(i int, class *targets.Class) (string, error) {
	info, role := b.op.Operands[i], b.rule.settings[fmt.Sprint("#", i)]
	switch {
	case class.Name == "segment_reg":
		return "$noreg", nil
	case strings.HasPrefix(class.Name, "rst"):
		return fmt.Sprint("$st", 1+b.random.IntN(2)), nil
	case strings.HasPrefix(class.Name, "rfp"):
		return b.x87(i, class), nil
	case strings.HasPrefix(role, "$") && b.odd:
		return role, nil
	case strings.HasPrefix(role, "$"):
		role = ""
	case role == "" && b.op.Has(targets.MayLoad|targets.MayStore) && (info.Type == targets.MemoryOperand || class.Name == "gpr64sp"):
		role = "pointer"
	}
	if info.TiedTo >= 0 {
		b.chosen[i] = b.chosen[info.TiedTo]
	} else if b.chosen[i] = b.free(class); b.chosen[i] == targets.NoReg {
		return "", fmt.Errorf("the driver has no register of the class %s", class.Name)
	}
	name, slots := "$"+b.target.RegName(b.chosen[i]), b.slotsOf(b.chosen[i])
	for _, s := range slots {
		part := s.low(b.target.ClassBits(class) / 8 / len(slots))
		if i >= b.op.NumDefs {
			b.read(b.machine, part, role)
			continue
		}
		if role == "scratch" {
			clear(s.of(&b.compared))
			continue
		} else if b.virtual {
			part.name = name
		}
		b.results = append(b.results, part)
		if b.isScalarFloat(class) {
			clear(s.of(&b.compared))
		}
		b.compare(part)
	}
	if !b.virtual {
		return name, nil
	}
	virtual := fmt.Sprintf("%%%d:%s", i, class.Name)
	if i < b.op.NumDefs {
		b.after = append(b.after, name+" = COPY "+virtual)
	} else {
		b.before = append(b.before, virtual+" = COPY "+name)
	}
	return virtual, nil
}

// isScalarFloat reports whether a class is the low part of registers whose other bits LLVM never relies on.
func (b *builder) isScalarFloat(class *targets.Class) bool {
	return b.files == "x86" && strings.HasPrefix(class.Name, "fr") || b.files == "riscv" && (strings.HasPrefix(class.Name, "fpr") || strings.HasPrefix(class.Name, "gprf"))
}

// x87 passes an operand through memory, since llc makes a stack of these registers.
func (b *builder) x87(i int, class *targets.Class) string {
	bits := b.target.ClassBits(class)
	s := slot{at: memoryAt + 16*i, size: bits / 8}
	s.name = fmt.Sprintf("[%#x]", stateAddress+s.at)
	virtual := fmt.Sprintf("%%%d:%s", i, class.Name)
	where := fmt.Sprintf("$noreg, 1, $noreg, %d, $noreg", stateAddress+s.at)
	const status = "implicit-def $fpsw, implicit $fpcw"
	b.isX87, b.floats = true, true
	if i >= b.op.NumDefs {
		b.read(b.machine, s, "")
		b.before = append(b.before, fmt.Sprintf("%s = LD_Fp%dm %s, %s", virtual, bits, where, status))
		return virtual
	}
	store := map[int]string{32: "ST_Fp32m", 64: "ST_Fp64m", 80: "ST_FpP80m"}[bits]
	b.results, b.nanBits = append(b.results, s), bits
	b.after = append(b.after, fmt.Sprintf("%s %s, %s, %s", store, where, virtual, status))
	return virtual
}

// addressOperands gives half of the probes an index and a displacement.
func (b *builder) addressOperands(i int) []string {
	a := &address{scale: 1}
	take := func(i int) (string, slot) {
		r := b.free(b.target.OperandClass(b.op, i))
		s := b.slotsOf(r)[0]
		b.read(b.machine, s, "")
		return "$" + b.target.RegName(r), s
	}
	base, index := "", "$noreg"
	base, a.base = take(i)
	if lanes, _ := strconv.Atoi(b.rule.settings["index"]); lanes > 0 {
		index, _ = take(i + 2)
		last := &b.inputs[len(b.inputs)-1]
		last.lanes, last.values, a.scale = lanes/8, values{{first: -8, step: 1, steps: 16}}, 1<<b.random.IntN(4)
	} else if b.odd {
		index, a.index = take(i + 2)
		a.scale, a.displacement = 1<<b.random.IntN(4), int64(int32(b.random.Uint32()))>>b.random.IntN(32)
	}
	if b.op.Operands[i].Type == targets.MemoryOperand { // and not LEA's
		b.address = a
	}
	return []string{base, fmt.Sprint(a.scale), index, fmt.Sprint(a.displacement), "$noreg"}
}
