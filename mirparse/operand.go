package mirparse

import (
	"math"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/text/notation"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// operand = [ targetFlags ] ( registerOperand | immediate | value [ offset ] )
func (p *parser) operand(op *targets.Opcode, o *mir.Operand) {
	if p.peek() == 't' && p.acceptWord("target-flags") {
		o.TargetFlags = p.targetFlags()
	}
	switch c := p.peek(); {
	case c == '$' || c == '%' && (!p.atTableReference() || p.atPartOfNamesake()):
		p.registerOperand(o, 0)
	case syntax.IsDigit(c) || c == '-':
		o.Kind, o.Imm = mir.ImmOperand, p.int("an immediate", 64)
	case c == '.':
		o.Kind, o.Imm = mir.ImmOperand, p.mnemonic(op)
	case p.rawPrefix("%subreg."):
		o.Kind, o.Imm = mir.ImmOperand, int64(p.subIndex(p.pos(), p.name(), nil))
	default:
		if flag := p.acceptRegisterFlag(); flag != 0 || c == '_' && p.atRegister() {
			p.registerOperand(o, flag)
			break
		}
		o.Kind, o.Value = mir.ValueOperand, p.value()
		if syntax.TakesOffset(o.Value) {
			o.Imm = p.offset()
		}
	}
	if o.IsReg() && o.TargetFlags != 0 {
		p.fail(o.Pos, nil, "a register cannot have target flags")
	}
}

// atTableReference tells %bb.1 and its like from a virtual register.
func (s *scanner) atTableReference() bool {
	if syntax.IsDigit(s.ahead(1)) {
		return false
	}
	for _, prefix := range [...]string{"%bb.", "%stack.", "%fixed-stack.", "%const.", "%jump-table.", "%subreg.", "%ir.", "%ir-block."} {
		if s.ahead(1) == prefix[1] && strings.HasPrefix(s.rest(), prefix) {
			return true
		}
	}
	return false
}

// atPartOfNamesake reports whether a sub-register of one called %const or the like comes next.
func (p *parser) atPartOfNamesake() bool {
	table, rest, _ := strings.Cut(p.rest(), ".")
	if rest == "" || syntax.IsDigit(rest[0]) || table != "%const" && table != "%jump-table" && table != "%stack" && table != "%fixed-stack" {
		return false
	}
	_, isIndex := p.target.SubIndex(rest[:token.RegisterNameLen(rest)])
	return isIndex
}

func (p *parser) value() mir.Value {
	switch p.peek() {
	case '%':
		return p.tableReference()
	case '@':
		return p.global()
	case '&':
		return p.externalSymbol()
	case '!':
		return p.metadata()
	case '<':
		return p.label()
	}
	return p.keywordValue()
}

func (p *parser) tableReference() (v mir.Value) {
	if b := p.blockReference(); b != nil {
		return b
	}
	if o := p.stackObject(); o != nil {
		return o
	}
	switch {
	case p.rawPrefix("%const."):
		v = entry(p, &p.constants, "%const", "constants")
	case p.rawPrefix("%jump-table."):
		v = entry(p, &p.jumpTables, "%jump-table", "jumpTable")
	default:
		p.expected("an operand")
	}
	p.space()
	return v
}

// keywordValue reads a value that starts with a word.
func (p *parser) keywordValue() mir.Value {
	pos, word := p.pos(), p.peekWord()
	if word == "" {
		p.expected("an operand")
	}
	switch p.skip(word); word {
	case "blockaddress":
		return p.blockAddress()
	case "intrinsic":
		return p.intrinsic()
	case "intpred":
		return mir.IntEQ + p.predicate(syntax.IntPredicates)
	case "floatpred":
		return p.predicate(syntax.FloatPredicates)
	case "shufflemask":
		return p.shuffleMask()
	case "target-index":
		return p.targetIndex()
	case "CustomRegMask":
		return mir.RegMask{RegMask: p.target.NewRegMask(p.registerList())}
	case "liveout":
		return mir.LiveOut(p.registerList())
	case "dbg-instr-ref":
		return p.instrRef()
	case "lanemask":
		p.expect('(')
		lanes := mir.LaneMask(p.uint("a lane mask", math.MaxUint64))
		p.expect(')')
		return lanes
	}
	if op, ok := syntax.CFIOps.Lookup(word); ok {
		return p.cfi(op)
	}
	if mask := p.target.RegMask(word); mask != nil {
		return mir.RegMask{RegMask: mask}
	}
	if format, ok := irconst.FloatFormatNamed(word); ok {
		return p.float(format)
	}
	if strings.IndexByte("isp", word[0]) >= 0 && len(word) > 1 && strings.Trim(word[1:], "0123456789") == "" {
		return p.typedInt(word, pos)
	}
	p.fail(pos, p.operandAdvice(word), "%s is not an operand", word)
	return nil
}

func (p *parser) operandAdvice(word string) advice {
	if _, ok := p.target.Reg(strings.ToLower(word)); ok {
		return respell("the register is written %s", word, "$"+strings.ToLower(word))
	}
	words := slices.Concat([]string(syntax.RegFlags), syntax.CFIOps, []string{syntax.ImplicitDef, syntax.DebugLocation, syntax.DebugNumber})
	for _, mask := range p.target.RegMasks() {
		words = append(words, mask.Name)
	}
	return nearest("", word, slices.Values(words))
}

// offset = [ ( "+" | "-" ) [ "-" ] N ]
func (p *parser) offset() int64 {
	negative := p.accept('-')
	if !negative && !p.accept('+') {
		return 0
	}
	if negative != p.rawPrefix("-") {
		return -int64(p.uint("an offset", 1<<63))
	}
	return int64(p.uint("an offset", math.MaxInt64))
}

// targetFlags = "(" name { "," name } ")"
func (p *parser) targetFlags() uint16 {
	direct, bitmask, directMask := p.target.OperandFlags()
	var flags uint32
	start := p.pos()
	p.list(func() {
		pos, name := p.pos(), p.name()
		named := targets.NamedValue{Name: name, Value: p.namedValue(name, pos, "target flag", direct, bitmask)}
		if isDirect := slices.Contains(direct, named) && !slices.Contains(bitmask, named); isDirect && flags&directMask != 0 {
			p.fail(pos, nil, "this target flag cannot be combined with the one before it")
		} else if isDirect && flags != 0 {
			p.fail(pos, nil, "this target flag must come first")
		}
		flags |= named.Value
	})
	if flags == 0 {
		p.fail(start, advise("name one, or remove target-flags"), "this list of target flags is empty")
	}
	return uint16(flags)
}

func (p *parser) namedValue(name string, pos mir.Pos, what string, tables ...[]targets.NamedValue) uint32 {
	for _, table := range tables {
		for _, v := range table {
			if v.Name == name {
				return v.Value
			}
		}
	}
	p.failOnce(pos, namedValueAdvice(name, slices.Concat(tables...)), "%s has no %s %s", p.target.Name(), what, name)
	return 0
}

// mnemonic reads an immediate in a notation of the target's own.
func (p *parser) mnemonic(op *targets.Opcode) int64 {
	n, ok := notation.For(p.target).Parse(op, p.peekWord())
	if !ok {
		p.expected("an operand")
	}
	p.word()
	return n
}
