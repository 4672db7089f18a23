package mirparse

import (
	"cmp"
	"math"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A tie is a (tied-def N) on the operand at index use.
type tie struct {
	def, use int
	pos      mir.Pos
}

// instr = [ register { "," register } "=" ] { flag } opcode
//
//	[ operand { "," operand } ] { "," attribute } [ "::" memOperand { "," memOperand } ]
func (p *parser) instr() *mir.Instr {
	in := p.instrSlab.one()
	p.current, p.operands, p.ties = in, p.operands[:0], p.ties[:0]
	if p.atRegister() || p.foreign != nil && p.atFlaggedRegister() && p.definesRegisters() {
		for more := true; more; more = p.accept(',') {
			p.registerOperand(p.nextOperand(), mir.Define)
		}
		if !p.accept('=') {
			p.expected(`"=" after the registers that are defined`)
		}
	}
	p.opcode(in)
	attributes := make([]string, 0, 2)
	for more := !p.atEndOfOperands(); more; more = p.accept(',') && !p.atEndOfOperands() {
		start := p.at
		if isAttribute := mayStartAttribute(p.peek()) && p.attribute(in); !isAttribute && p.foreign != nil {
			p.foreignOperand(in, p.nextOperand())
		} else if !isAttribute {
			p.operand(in.Op, p.nextOperand())
		} else if word := p.wordAt(start); slices.Contains(attributes, word) {
			p.fail(posAt(p.base+start), nil, "%s is given twice", word)
		} else {
			attributes = append(attributes, word)
		}
	}
	in.Operands = p.operandSlab.take(len(p.operands))[:0]
	in.Add(p.operands...)
	p.applyTies(in)
	if in.IsDebug() {
		for i := range in.Operands {
			in.Operands[i].Flags &^= mir.DebugUse
		}
	}
	if p.rawPrefix("::") {
		p.space()
		in.Mem = p.memOperands()
	}
	if p.openBrace != mir.NoPos {
		in.Flags |= mir.Bundled
	}
	return in
}

func (p *parser) nextOperand() *mir.Operand {
	o := extend(&p.operands)
	o.Pos = p.pos()
	return o
}

func (p *parser) atEndOfOperands() bool {
	c := p.peek()
	return c == '\n' || c == ':' || c == '{' || c == '}'
}

// opcode reads the flags of in, and its opcode.
func (p *parser) opcode(in *mir.Instr) {
	start, unknown := p.pos(), ""
	for in.Op == nil {
		in.Pos = p.pos()
		if p.foreign != nil {
			p.spellFlags(in.Pos, start, int64(in.Flags), unknown)
		}
		if c := p.peek(); !syntax.IsLetter(c) && c != '_' {
			p.expected("an instruction")
		}
		word := p.word()
		if in.Op = p.opcodes[word]; in.Op != nil {
			return
		}
		if flag := syntax.InstrFlags.Lookup(word); flag != 0 {
			in.Flags |= flag
		} else if p.isUnknownFlag(word) {
			unknown = "the flag " + word
		} else {
			in.Op = p.lookUpOpcode(word, in.Pos)
		}
	}
}

func (p *parser) lookUpOpcode(word string, pos mir.Pos) *targets.Opcode {
	op := p.target.Opcode(word)
	switch {
	case op != nil:
	case p.peek() == ':' && p.ahead(1) != ':':
		p.fail(pos, oneOf(word, []string{"successors", "liveins"}), "%s: is not a list that a block has", word)
	case p.lacks(targetdata.Opcodes, word):
		op = &targets.Opcode{Name: word}
	default:
		p.failOnce(pos, opcodeAdvice(p.target, word, p.takes()), "%s has no instruction %s", p.target.Name(), word)
	}
	p.opcodes[word] = op
	return op
}

func mayStartAttribute(c byte) bool { return c == 'd' || c == 'p' || c == 'h' || c == 'm' || c == 'c' }

// attribute reads one of the attributes that follow the operands, if one comes next.
func (p *parser) attribute(in *mir.Instr) bool {
	switch {
	case p.acceptWord(syntax.DebugLocation):
		in.DebugLoc = p.metadataOfKind("DILocation")
	case p.acceptWord(syntax.DebugNumber):
		in.Extras().DebugNumber = p.uint("an instruction number", math.MaxUint32)
	case p.acceptWord(syntax.PreLabel):
		in.Extras().PreLabel = cmp.Or(p.label(), syntax.UnnamedLabel)
	case p.acceptWord(syntax.PostLabel):
		in.Extras().PostLabel = cmp.Or(p.label(), syntax.UnnamedLabel)
	case p.acceptWord(syntax.HeapAllocMarker):
		in.Extras().HeapAllocMarker = p.metadata()
	case p.acceptWord(syntax.PCSections):
		in.Extras().PCSections = p.metadata()
	case p.acceptWord(syntax.MMRA):
		in.Extras().MMRA = p.metadata()
	case p.acceptWord(syntax.CFIType):
		in.Extras().CFIType = uint32(p.uint("a type hash", math.MaxUint32))
	case p.acceptWord(syntax.DeactivationSymbol):
		in.Extras().DeactivationSymbol = mir.Some(p.global())
	default:
		return false
	}
	return true
}

func (p *parser) applyTies(in *mir.Instr) {
	for _, t := range p.ties {
		if t.def >= len(in.Operands) {
			p.fail(t.pos, nil, "there is no operand %d to tie this to: the last is %d", t.def, len(in.Operands)-1)
		}
		if !in.Operands[t.def].IsDef() || !in.Operands[t.use].IsUse() {
			p.fail(t.pos, nil, "operand %d does not define a register, so nothing can be tied to it", t.def)
		}
		if other, tied := in.TiedUse(t.def); tied && other != t.use && p.isExplicitlyTied(other) {
			p.fail(t.pos, nil, "operand %d is already tied to operand %d", t.def, other)
		}
		in.Tie(t.def, t.use)
	}
}

func (p *parser) isExplicitlyTied(use int) bool {
	for _, t := range p.ties {
		if t.use == use {
			return true
		}
	}
	return false
}
