package mirparse

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/dialect"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// maxIntBits is the width of the widest typed integer, and maxIntDigits bounds its
// decimal digits.
const (
	maxIntBits   = 1 << 16
	maxIntDigits = maxIntBits/3 + 1
)

// typedInt reads the number after a type such as i32.
func (p *parser) typedInt(typeName string, pos mir.Pos) mir.TypedInt {
	bits, err := strconv.Atoi(typeName[1:])
	if typeName[0] != 'i' || err != nil || bits < 1 || bits > maxIntBits {
		p.fail(pos, advise("integer types go from i1 to i%d", maxIntBits), "%s is not an integer type", typeName)
	}
	n, word := new(big.Int), p.peekWord()
	if word == "true" || word == "false" {
		if bits != 1 {
			p.fail(pos, nil, "only an i1 can be %s", word)
		}
		if word == "true" {
			n.SetInt64(1)
		}
	} else if len(word) > maxIntDigits {
		p.fail(p.pos(), nil, "this number is too long")
	} else if _, ok := n.SetString(word, 10); !ok {
		p.expected("an integer")
	}
	p.skip(word)
	if n.BitLen() >= bits {
		modulus := new(big.Int).Lsh(big.NewInt(1), uint(bits))
		if n.Mod(n, modulus); n.BitLen() == bits {
			n.Sub(n, modulus)
		}
	}
	return mir.TypedInt{Bits: bits, Value: n}
}

// float reads the literal after a type such as double.
func (p *parser) float(format irconst.FloatFormat) mir.Float {
	pos, start := p.pos(), p.at
	for syntax.IsWordByte(p.peek()) || p.peek() == '+' {
		p.at++
	}
	if p.at == start {
		p.expected("a floating-point number")
	}
	f, err := irconst.ParseFloat(format, p.text[start:p.at])
	if err != nil {
		p.fail(pos, nil, "%v", err)
	}
	p.space()
	return mir.Float{Format: mir.FloatFormat(format), High: f.Hi, Low: f.Lo}
}

// externalSymbol = "&" name
func (p *parser) externalSymbol() mir.ExternalSymbol {
	p.at++
	return mir.ExternalSymbol(p.name())
}

// label = "<mcsymbol " name ">"
func (p *parser) label() mir.Label {
	if !p.rawPrefix("<mcsymbol ") {
		p.expected("a label, such as <mcsymbol name>")
	}
	if p.peek() != '"' {
		return mir.Label(p.enclosed('>'))
	}
	name := p.quoted()
	p.expect('>')
	return mir.Label(name)
}

// intrinsic = "(" "@" name ")"
func (p *parser) intrinsic() mir.Intrinsic {
	p.expect('(')
	pos := p.pos()
	if !p.rawPrefix("@") {
		p.expected("an intrinsic, such as @llvm.trap")
	}
	name := p.name()
	if !strings.HasPrefix(name, "llvm.") {
		p.fail(pos, advise("the name of an intrinsic starts with llvm."), "@%s is not an intrinsic", name)
	} else if p.dialect != nil && !dialect.IsIntrinsic(name) {
		settled := strings.Replace(name, "llvm.experimental.", "llvm.", 1) // since an older release
		if !dialect.IsIntrinsic(settled) {
			p.failOnce(pos, nearest("@", name, dialect.Names()), "LLVM has no intrinsic @%s", name)
		}
		name = settled
	}
	p.expect(')')
	return mir.Intrinsic(name)
}

// predicate = "(" word ")"
func (p *parser) predicate(words syntax.Words[mir.Predicate]) mir.Predicate {
	p.expect('(')
	pos, word := p.pos(), p.word()
	predicate, ok := words.Lookup(word)
	if !ok {
		p.fail(pos, oneOf(word, words), "%q is not a predicate of this kind", word)
	}
	p.expect(')')
	return predicate
}

// shuffleMask = "(" lane { "," lane } ")", where lane = N | "undef"
func (p *parser) shuffleMask() (mask mir.ShuffleMask) {
	p.list(func() {
		if p.acceptWord("undef") {
			mask = append(mask, -1)
		} else {
			mask = append(mask, int(p.int("a lane number or undef", 32)))
		}
	})
	return mask
}

// targetIndex = "(" name ")"
func (p *parser) targetIndex() mir.TargetIndex {
	p.expect('(')
	pos := p.pos()
	index := p.namedValue(p.name(), pos, "target index", p.target.TargetIndices())
	p.expect(')')
	return mir.TargetIndex(index)
}

// registerList reads "(" [ physReg { "," physReg } ] ")" as a sorted set.
func (p *parser) registerList() (regs []mir.Reg) {
	p.list(func() { regs = append(regs, p.physReg()) })
	slices.Sort(regs)
	return slices.DeleteFunc(slices.Compact(regs), func(r mir.Reg) bool { return r == mir.NoReg })
}

// instrRef = "(" N "," N ")"
func (p *parser) instrRef() (ref mir.InstrRef) {
	p.expect('(')
	ref.Instr = p.uint("an instruction number", math.MaxUint32)
	p.expect(',')
	ref.Operand = p.uint("an operand index", math.MaxUint32)
	p.expect(')')
	return ref
}

// dwarfReg reads a register that a call-frame directive can name.
func (p *parser) dwarfReg() mir.Reg {
	pos, r := p.pos(), p.physReg()
	hasNumber := func(r mir.Reg) bool {
		_, ok := p.f.Target.DwarfNumber(r)
		return ok
	}
	// The numbers of NVPTX are too wide for a dump to hold.
	if p.dialect != nil && !hasNumber(r) && p.target.Name() != "nvptx" {
		var fix advice
		if i := slices.IndexFunc(p.target.SuperRegs(r), hasNumber); i >= 0 {
			fix = advise("name the whole register, %s", p.f.RegName(p.target.SuperRegs(r)[i]))
		}
		p.report(pos, fix, "%s has no DWARF number, so CFI cannot name it", p.f.RegName(r))
	}
	return r
}

// cfi reads what follows the keyword of a call-frame directive.
func (p *parser) cfi(op mir.CFIOp) *mir.CFI {
	c := &mir.CFI{Op: op}
	if p.peek() == '<' {
		c.Label = mir.Some(p.label())
	}
	regs, numbers := syntax.CFIFields(c)
	for i, r := range regs {
		if i > 0 {
			p.expect(',')
		}
		*r = p.dwarfReg()
	}
	for i, n := range numbers {
		if i+len(regs) > 0 {
			p.expect(',')
		}
		if n == &c.Offset && p.peek() == '-' {
			*n = p.int("a number in CFI", 32)
		} else {
			*n = int64(p.uint("a number in CFI", math.MaxUint32))
		}
	}
	for more := op == mir.CFIEscape; more; {
		c.Bytes = append(c.Bytes, byte(p.uint("a byte", math.MaxUint8)))
		comma := p.at
		if more = p.accept(',') && syntax.IsDigit(p.peek()); !more {
			p.at = comma
		}
	}
	return c
}
