package mirparse

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// body = { line NEWLINE }
func (p *parser) body(text *miryaml.Node) {
	p.scanner = scanner{text: text.Value, base: text.Offset}
	for p.space(); p.at < len(p.text); p.space() {
		if p.peek() == '\n' {
			p.at++
		} else if before := len(p.problems); !p.attempt(p.line) {
			p.at += len(p.restOfLine())
			p.dropInstr()
		} else if len(p.problems) > before {
			p.dropInstr()
		}
	}
	p.endBlock()
}

// dropInstr takes back the instruction of a line that has an error, which the
// verifier would only blame again.
func (p *parser) dropInstr() {
	if p.current != nil && p.current.Block() != nil {
		p.current.Erase()
	}
}

// line = blockHeader | successors | liveIns | instr [ "{" ] | "}"
func (p *parser) line() {
	pos, rest := p.pos(), p.rest()
	p.current = nil
	switch {
	case strings.HasPrefix(rest, "bb."):
		p.blockHeader()
		return
	case p.block == nil:
		if p.peek() == '#' {
			p.expected("a block")
		}
		p.block = p.f.NewBlock(nil)
		p.block.Number = -1
		p.fail(pos, advise("add a line bb.0: above"), "the body must start with a block")
	case p.accept('}'):
		if p.openBrace == mir.NoPos && p.problems == nil {
			p.fail(pos, nil, "this } closes no bundle")
		}
		p.openBrace = mir.NoPos
		return
	case p.acceptWord("successors"):
		if len(p.block.Succs()) > 0 { // llc weighs each list before it reads the next
			p.block.NormalizeProbabilities()
		}
		p.blockList(pos, "successors", p.successor)
		p.block.Written = max(p.block.Written, written.BareEdges)
	case p.acceptWord("liveins"):
		p.blockList(pos, "liveins", p.liveIn)
	default:
		p.block.Append(p.instr())
		if pos = p.pos(); p.accept('{') {
			if p.openBrace != mir.NoPos {
				p.fail(pos, nil, "bundles do not nest")
			}
			p.openBrace = pos
			return
		}
	}
	if p.peek() != '\n' && p.peek() != '}' {
		p.expected(`"," or the end of the line`)
	}
}

// blockHeader = "bb." ID [ "." name ] [ "(" attribute { "," attribute } ")" ] ":"
func (p *parser) blockHeader() {
	pos := p.pos()
	p.rawPrefix("bb.")
	number := p.rawID("a block number")
	b := p.numberedBlock(number)
	if b.Function() != nil {
		p.report(pos, nil, "bb.%d is defined twice", number)
		b = &mir.Block{Number: number}
	}
	b.Pos = pos
	p.f.InsertBlock(p.f.LastBlock(), b)
	p.endBlock()
	p.block = b

	if p.rawPrefix(".") {
		b.IRBlock = mir.Some(mir.IRName{Name: p.blockName()})
		p.checkIRBlock(p.irFunction, b.IRBlock.Value, pos)
	}
	if p.space(); p.peek() == '(' {
		p.list(func() { p.keepAttribute(b.Pos, func() { p.blockAttribute(b) }) })
	}
	p.expect(':')
}

// blockName reads the name in a block's header. llc prints it without quotes,
// whatever it holds.
func (p *parser) blockName() string {
	name, line := p.peekWord(), p.restOfLine()
	if line[len(name):] == ":" {
		p.at += len(name)
		return name
	}
	// The longest first, for a and a:b may both be blocks.
	for end := min(len(line)-1, maxOddName); end >= len(name) && p.irFunction != nil; end-- {
		if (line[end] == ':' || line[end] == ' ') && p.irFunction.HasBlock(line[:end]) {
			p.at += end
			return line[:end]
		}
	}
	return p.name()
}

// maxOddName bounds the search for the end of a block name that is not a word.
const maxOddName = 1024

func (p *parser) blockAttribute(b *mir.Block) {
	pos := p.pos()
	if p.peek() == '%' {
		quoted := strings.HasPrefix(p.restOfLine(), `%ir-block."`)
		if name := p.irBlock(p.irFunction); !b.IRBlock.Present {
			if b.IRBlock = mir.Some(name); quoted {
				b.WrittenName = written.Quoted
			}
		} else if name != b.IRBlock.Value {
			p.fail(pos, nil, "this block already stands for %s", spelling("%ir-block.", b.IRBlock.Value))
		}
		return
	}
	word := p.peekWord()
	if word == "" {
		p.expected("an attribute of the block")
	}
	switch p.skip(word); word {
	case syntax.IRAddressTaken:
		b.IRAddressTaken = mir.Some(p.irBlock(p.irFunction))
	case syntax.BlockAlign:
		b.Align = p.alignment()
	case syntax.CallFrameSize:
		b.CallFrameSize = p.uint("a size", math.MaxUint32)
	case syntax.BlockSection:
		if i := slices.Index(syntax.Sections, p.peekWord()); i >= 0 {
			b.Section = mir.ColdSection - mir.Section(i)
			p.word()
		} else {
			b.Section = mir.Section(p.uint("a section number, Cold or Exception", math.MaxInt32))
		}
	case syntax.BlockProfileID:
		b.ProfileID = mir.Some(mir.ProfileID{Base: p.uint("a block ID", math.MaxUint32)})
		if syntax.IsDigit(p.peek()) {
			b.ProfileID.Value.Clone = p.uint("a clone ID", math.MaxUint32)
		}
	default:
		known := []string{syntax.IRAddressTaken, syntax.BlockAlign, syntax.CallFrameSize, syntax.BlockSection, syntax.BlockProfileID}
		for _, flag := range syntax.BlockFlags {
			if known = append(known, flag.Word); flag.Word == word {
				*flag.Field(b) = true
				return
			}
		}
		p.fail(pos, oneOf(word, known), "%s is not an attribute of a block", word)
	}
}

// endBlock completes the block at hand, once the next is known.
func (p *parser) endBlock() {
	if p.openBrace != mir.NoPos {
		p.report(p.openBrace, nil, "this bundle has no } before its block ends")
		p.openBrace = mir.NoPos
	}
	if p.block != nil && p.block.Written == written.NoEdges {
		for _, succ := range p.block.InferSuccs() {
			p.block.AddSucc(mir.Edge{To: succ})
		}
	}
}

// blockList = ( "successors" | "liveins" ) ":" [ item { "," item } ]
func (p *parser) blockList(pos mir.Pos, key string, item func()) {
	if p.block.First() != nil {
		p.fail(pos, nil, "%s: must come before the block's instructions", key)
	}
	p.expect(':')
	for more := p.peek() != '\n'; more; more = p.accept(',') {
		item()
	}
}

// successor = blockReference [ "(" weight ")" ]
func (p *parser) successor() {
	edge := mir.Edge{Pos: p.pos()}
	if edge.To = p.blockReference(); edge.To == nil {
		p.expected("a block, such as %bb.1")
	}
	if p.accept('(') {
		edge.Probability = mir.Probability(p.uint("a weight", math.MaxUint32))
		p.block.Written = written.WeightedEdges
		p.expect(')')
	}
	p.block.AddSucc(edge)
}

// liveIn = physReg [ ":" laneMask ]
func (p *parser) liveIn() {
	in := mir.LiveIn{Pos: p.pos(), Lanes: mir.AllLanes}
	if in.Reg = p.physReg(); p.accept(':') {
		in.Lanes = mir.LaneMask(p.uint("a lane mask", math.MaxUint64))
	}
	p.block.LiveIns = append(p.block.LiveIns, in)
}

// A blockUse is a reference that can only be checked when all blocks are known.
type blockUse struct {
	block *mir.Block
	name  string // "" if the reference has none
	pos   mir.Pos
}

// blockReference reads one, if it comes next.
//
//	blockReference = "%bb." ID [ "." name ]
func (p *parser) blockReference() *mir.Block {
	use := blockUse{pos: p.pos()}
	if !p.rawPrefix("%bb.") {
		return nil
	}
	use.block = p.numberedBlock(p.rawID("a block number"))
	if p.rawPrefix(".") {
		use.name = p.word()
	}
	if use.name != "" || use.block.Function() == nil {
		p.blockUses = append(p.blockUses, use)
	}
	p.space()
	return use.block
}

// numberedBlock returns the block with the given number. It joins the function
// when its header is read.
func (p *parser) numberedBlock(number int) *mir.Block {
	b := p.blocks.get(number)
	if b == nil {
		b = p.blockSlab.one()
		b.Number = number
		p.blocks.set(number, b)
	}
	return b
}

func (p *parser) checkBlockUses() {
	for _, use := range p.blockUses {
		if b := use.block; b.Function() == nil {
			p.reportOnce(use.pos, nil, "this function has no block bb.%d", b.Number)
		} else if use.name != "" && use.name != b.IRBlock.Value.Name {
			p.report(use.pos, advise("write %s", b).by(fmt.Sprintf("%%bb.%d.%s", b.Number, use.name), b.String()), "bb.%d is not called %s", b.Number, use.name)
		}
	}
}
