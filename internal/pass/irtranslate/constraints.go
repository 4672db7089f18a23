package irtranslate

// Inline assembly on a described machine. Each constraint becomes a group of operands,
// whose registers are copied from and to generic ones:
//
//	%r = call i32 asm "", "=r,0"(i32 %a)   =>   %1:gpr = COPY %0(s32)
//	                                            INLINEASM &"", 0, regdef, def %2:gpr, reguse, %1(tied-def 3)
//	                                            %3:_(s32) = COPY %2

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A holder is the registers that a constraint gives a value.
type holder struct {
	class *targets.Class // nil if the constraint names a register
	named mir.Reg
	count int
	whole bool // one register holds it as a float or vector, and not as words
}

type output struct {
	holder
	as    mir.Type // not valid if it is in memory
	first int      // among the operands
	tied  bool
	to    ir.Value // the address that it is stored at, if it is no result
}

type assembler struct {
	inWords
	asm     *mir.Instr
	outputs []output
	named   [][2]mir.Reg // the copies to physical registers, which come last
}

func (t *translator) assembly(in *ir.Instr, asm *ir.InlineAsm) (results []mir.Reg) {
	a := &assembler{inWords: inWords{t}, asm: mir.NewInstr(t.F.Target.Pseudo(targets.InlineAsm), mir.Ref(mir.ExternalSymbol(asm.Text)), mir.Imm(0))}
	if asm.Flags.Has("sideeffect") {
		a.allow(inlineasm.SideEffects)
	}
	arguments, attrs, parts := in.Args(), t.siteOf(in).arguments, t.parts(in.Type)
	for constraint := range strings.SplitSeq(asm.Constraints, ",") {
		code := strings.TrimLeft(constraint, "=&*%~")
		switch marks := constraint[:len(constraint)-len(code)]; {
		case constraint == "" || t.Err != nil:
		case strings.Contains(code, "|"):
			t.refuse("the constraint '%s' of inline assembly", constraint)
		case marks == "~":
			a.clobber(code)
		case strings.Contains(marks, "=") && !strings.Contains(marks, "*"):
			if len(parts) == 0 {
				t.fail("the inline assembly has too few results for its constraints")
			} else {
				a.output(code, parts[0].Type, strings.Contains(marks, "&"))
				parts = parts[1:]
			}
		case len(arguments) == 0:
			t.fail("the inline assembly has too few arguments for its constraints")
		case strings.Contains(marks, "*"):
			pointee, _ := attrs[len(attrs)-len(arguments)].Get("elementtype")
			if strings.Contains(marks, "=") && strings.ContainsAny(code, "rg{") && pointee.Type != nil && len(t.parts(pointee.Type)) == 1 {
				a.output(code, t.parts(pointee.Type)[0].Type, strings.Contains(marks, "&"))
				a.outputs[len(a.outputs)-1].to = arguments[0]
			} else {
				a.inMemory(code, arguments[0], strings.Contains(marks, "="))
			}
			arguments = arguments[1:]
		default:
			a.input(code, arguments[0])
			arguments = arguments[1:]
		}
	}
	if len(parts)+len(arguments) > 0 {
		t.fail("the inline assembly has too few constraints for its results and arguments")
	}
	if t.Err != nil {
		return nil
	}
	for _, c := range a.named {
		t.Copy(c[0], c[1])
	}
	t.Add(a.asm)
	return a.results()
}

func (a *assembler) allow(p inlineasm.Properties) {
	a.asm.Operands[inlineasm.PropertiesOperand].Imm |= int64(p)
}

// group adds a flag and its operands, and returns the index of the first of those.
func (a *assembler) group(flag inlineasm.Flag, operands ...mir.Operand) int {
	a.asm.Add(mir.Imm(int64(flag)))
	a.asm.Add(operands...)
	return len(a.asm.Operands) - len(operands)
}

func (h holder) flag(kind inlineasm.Kind) inlineasm.Flag {
	if h.class == nil {
		return inlineasm.NewFlag(kind, h.count)
	}
	return inlineasm.NewFlag(kind, h.count).WithClassID(int(h.class.ID))
}

// register returns the one that "{name}" stands for.
func (a *assembler) register(code string) mir.Reg {
	name := a.Machine.RegisterNamed(strings.Trim(code, "{}"))
	if name == "" {
		a.fail("%s has no register %s", a.Machine.Description.Name, code)
		return mir.NoReg
	} else if slices.Contains(a.Machine.Description.Reserved, name) {
		a.fail("inline assembly cannot have %s, for $%s is reserved", code, name)
	}
	return a.Machine.R(name)
}

// holderOf takes the first letter of code that stands for registers.
func (a *assembler) holderOf(code string, as mir.Type) holder {
	m := a.Machine
	h := holder{count: m.WordsIn(as.Bits())}
	if strings.HasPrefix(code, "{") {
		h.named = a.register(code)
		if h.whole = a.Err == nil && !m.HoldsIn(a.F, h.named, as.Bits()).IsWord(); h.whole {
			h.count = 1
		} else if h.count > 1 {
			a.fail("a value of %d bits does not fit %s", as.Bits(), code)
		}
		return h
	}
	for _, letter := range code {
		var holds meaning.Type
		if class := m.Assembly.Constraints[letter]; class != nil {
			if h.class, holds = m.Class(class.Name), class.Holds; as.Bits() > class.Bits || !holds.IsWord() && as.Bits() != holds.Bits() {
				a.fail("a value of %d bits does not suit the constraint '%c'", as.Bits(), letter)
			}
		} else if letter != 'r' && letter != 'g' {
			continue
		} else if h.class = m.General(); as.IsVector() {
			holds = meaning.Type{Lanes: int(as.Lanes), LaneBits: int(as.ElementBits)}
			h.class = cmp.Or(m.ClassFor(holds), h.class)
		}
		switch {
		case holds.IsWord() || m.General().HasSubClass(h.class):
		case m.ClassFor(holds) == nil:
			a.fail("with these features, no instruction takes the registers of the constraint '%c'", letter)
		default:
			h.whole, h.count = true, 1
		}
		return h
	}
	a.fail("%s has no registers for the constraint '%s'", m.Description.Name, code)
	return h
}

func (a *assembler) registers(h holder) []mir.Reg {
	if h.class == nil {
		return []mir.Reg{h.named}
	}
	regs := make([]mir.Reg, h.count)
	for i := range regs {
		regs[i] = a.F.NewVReg(h.class)
	}
	return regs
}

func (a *assembler) output(code string, as mir.Type, early bool) {
	h, kind := a.holderOf(code, as), inlineasm.RegDef
	if h.class == nil && slices.ContainsFunc(a.outputs, func(o output) bool { return o.as.IsValid() && o.named == h.named }) {
		a.fail("two outputs of the inline assembly are in %s", code)
	}
	var defs []mir.Operand
	for _, r := range a.registers(h) {
		def := mir.Def(r)
		if early {
			def, kind = def.With(mir.EarlyClobber), inlineasm.RegDefEarlyClobber
		}
		defs = append(defs, def)
	}
	a.outputs = append(a.outputs, output{holder: h, as: as, first: a.group(h.flag(kind), defs...)})
}

// fill returns registers of h that hold value.
func (a *assembler) fill(h holder, value mir.Reg) (uses []mir.Operand) {
	var words []mir.Reg
	if h.whole {
		words = []mir.Reg{a.bitsOf(value)}
	} else if a.typeOf(value).Bits() == 1 {
		words = a.wordsOf(value, gop.ZExt)
	} else {
		words = a.wordsOf(value, gop.AnyExt)
	}
	if len(words) != h.count {
		a.fail("an input of the inline assembly needs %d registers, but the output that it is tied to has %d", len(words), h.count)
		return nil
	}
	for i, r := range a.registers(h) {
		if uses = append(uses, mir.Use(r)); r.IsVirtual() {
			a.Copy(r, words[i])
		} else if slices.ContainsFunc(a.named, func(c [2]mir.Reg) bool { return c[0] == r }) {
			a.fail("two inputs of the inline assembly are in %s", a.F.RegName(r))
		} else {
			a.named = append(a.named, [2]mir.Reg{r, words[i]})
		}
	}
	return uses
}

func (a *assembler) input(code string, v ir.Value) {
	if n, err := strconv.Atoi(code); err == nil {
		a.tie(n, a.reg(v))
		return
	} else if !strings.HasPrefix(code, "{") && strings.ContainsAny(code, "ing") {
		if o, ok := a.encoded(v); ok {
			a.group(inlineasm.NewFlag(inlineasm.Imm, 1), o)
			return
		} else if n := ir.IntOf(v); strings.Trim(code, "in") == "" && n != nil {
			a.fail("%v does not fit an immediate of %s, as the constraint '%s' needs", n, a.Machine.Description.Name, code)
		} else if strings.Trim(code, "in") == "" {
			a.fail("the constraint '%s' needs a constant that fits an immediate of %s", code, a.Machine.Description.Name)
		}
	}
	value := a.reg(v)
	h := a.holderOf(code, a.typeOf(value))
	a.group(h.flag(inlineasm.RegUse), a.fill(h, value)...)
}

func (a *assembler) tie(n int, value mir.Reg) {
	if uint(n) >= uint(len(a.outputs)) || !a.outputs[n].as.IsValid() || a.outputs[n].tied {
		a.fail("the constraint '%d' needs an output in registers that no other input is tied to", n)
		return
	}
	o := &a.outputs[n]
	if o.tied = true; o.whole && a.typeOf(value).Bits() != o.as.Bits() {
		a.fail("an input of the inline assembly has another size than the output that it is tied to")
	}
	uses := a.fill(o.holder, value)
	first := a.group(inlineasm.NewFlag(inlineasm.RegUse, o.count).TiedTo(n), uses...)
	for i := range uses {
		a.asm.Tie(o.first+i, first+i)
	}
}

// encoded returns v as an immediate, if the machine has one for it.
func (a *assembler) encoded(v ir.Value) (mir.Operand, bool) {
	if n := ir.IntOf(v); n != nil && n.IsInt64() {
		value := n.Int64()
		if ir.TypeOf(v).Bits == 1 {
			value &= 1
		}
		return mir.Imm(value), a.Machine.Encodes(value, value)
	} else if c, ok := v.(ir.Const); ok {
		if g, ok := c.Value.(irconst.GlobalRef); ok {
			global := mir.Global(irName(g.Name))
			return mir.Ref(global), a.Machine.Encodes(0, a.Machine.Space(described.SpaceNumber(a.F.Module, global)).Last)
		}
	}
	return mir.Operand{}, false
}

// inMemory passes the address in a register.
func (a *assembler) inMemory(code string, address ir.Value, isOutput bool) {
	if strings.HasPrefix(code, "{") || !strings.ContainsAny(code, "mg") {
		a.refuse("the constraint '*%s' of inline assembly", code)
	} else if a.allow(inlineasm.MayLoad); isOutput {
		a.allow(inlineasm.MayStore)
		a.outputs = append(a.outputs, output{})
	}
	flag := inlineasm.NewFlag(inlineasm.Mem, 1).WithMemConstraint(inlineasm.AnyMemory)
	a.group(flag, a.fill(holder{class: a.Machine.General(), count: 1}, a.reg(address))...)
}

func (a *assembler) clobber(code string) {
	switch {
	case code == "{memory}":
		a.allow(inlineasm.MayLoad | inlineasm.MayStore)
	case code == "{cc}": // no value is kept in flags
	default:
		a.group(inlineasm.NewFlag(inlineasm.Clobber, 1), mir.Def(a.register(code)).With(mir.Implicit|mir.EarlyClobber))
	}
}

// results reads all the registers before it computes anything.
func (a *assembler) results() (results []mir.Reg) {
	var read []mir.Reg
	for _, o := range a.outputs {
		as := a.Word()
		if o.whole {
			as = mir.Scalar(o.as.Bits())
		}
		for _, def := range a.asm.Operands[o.first:][:o.count] {
			read = append(read, a.Read(def.Reg, as))
		}
	}
	next := func(mir.Type) (r mir.Reg) {
		r, read = read[0], read[1:]
		return r
	}
	for _, o := range a.outputs {
		var value mir.Reg
		if !o.as.IsValid() {
			continue
		} else if o.whole {
			value = a.fromBits(next(o.as), o.as)
		} else {
			value = a.fromWords(o.as, next)
		}
		if o.to != nil {
			a.Store(value, a.reg(o.to), memoryAt(o.to, 1))
		} else {
			results = append(results, value)
		}
	}
	return results
}

// checkNamedRegisters comes last, when it is known whether the function has a frame pointer.
func (t *translator) checkNamedRegisters() {
	for _, reserved := range t.Machine.Reserved(t.F) {
		for in := range t.F.Instrs() {
			if t.Pos = in.Pos; in.IsInlineAsm() && slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Reg == reserved }) {
				t.fail("inline assembly cannot have %s, which is this function's frame pointer", t.F.RegName(reserved))
			}
		}
	}
}
