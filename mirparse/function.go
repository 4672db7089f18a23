package mirparse

import (
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A parser reads functions one after another. Each goroutine has its own.
type parser struct {
	scanner
	scope
	reading

	module *mir.Module
	target *targets.Target
	ir     *irindex.Module
	layout *irconst.Layout // nil until a pointer type needs it
	yaml   miryaml.Reader
	header headerReader

	// What the target's tables answered before.
	opcodes  map[string]*targets.Opcode
	physRegs map[string]mir.Reg
	classes  map[string]*targets.Class

	lacking []lackedName

	soundConstants map[string]bool // IR constants are slow to parse, and recur
	dwarfNames     map[string]bool // likewise

	vregs        numbered[mir.Reg]
	blocks       numbered[*mir.Block]
	stackObjects numbered[*mir.StackObject]
	fixedObjects numbered[*mir.StackObject]
	constants    numbered[*mir.Constant]
	jumpTables   numbered[*mir.JumpTable]

	storage
	blockUses []blockUse       // of the function at hand
	operands  []mir.Operand    // of the instruction at hand
	mems      []mir.MemOperand // likewise
	ties      []tie            // likewise
}

// A scope is what the parser knows of the function at hand alone.
type scope struct {
	f          *mir.Function
	foreign    *written.Foreign // of f; nil unless reading is lenient
	irFunction *irindex.Function
	problems   []problem
	reported   map[string]int // messages of reportOnce

	namedVRegs    map[string]mir.Reg
	generic       map[mir.Reg]bool // declared with "_"
	metadataNodes map[mir.MetadataID]bool

	current   *mir.Instr // the one being read, or nil
	block     *mir.Block // the one being filled
	openBrace mir.Pos    // of the bundle being filled, or NoPos
}

func newParser(m *mir.Module, r reading) *parser {
	p := &parser{
		module: m, target: m.Target, reading: r, ir: irindex.Open(m.IR),
		opcodes: map[string]*targets.Opcode{}, physRegs: map[string]mir.Reg{}, classes: map[string]*targets.Class{},
		soundConstants: map[string]bool{}, dwarfNames: map[string]bool{},
	}
	if r.model == nil {
		p.yaml.Abridges = hasRepeats
	}
	return p
}

// function reads one document. The function is nil if its header has problems.
func (p *parser) function(doc miryaml.Span) (*mir.Function, []problem) {
	root, err := p.yaml.Read(p.module.Source.Text, doc)
	if err != nil {
		return nil, []problem{yamlProblem(err)}
	}
	p.begin(doc.End - doc.Start)
	if p.foreign != nil {
		p.foreign.Layout = written.LayoutOf(p.module.Source.Text[doc.Start:doc.End])
	}
	if root.Kind != miryaml.Map {
		p.report(posAt(root.Offset), advise("a function starts with name:, and the IR module, which comes first, with --- |"),
			"expected a function")
		return nil, p.problems
	}
	p.bindIR(root.Item("name"))

	header := syntax.Header{Function: p.f}
	reader := &p.header
	*reader = headerReader{parser: p, value: root, open: reader.open[:0], asked: reader.asked[:0]}
	syntax.MapHeader(reader, &header)
	p.indexTables()
	reader.resolveReferences()
	soundHeader := p.problems == nil
	if reader.body != nil {
		p.body(reader.body)
	}

	p.checkBlockUses()
	if p.problems == nil { // or else these would only echo a line that was given up on
		p.checkVRegs()
		p.attachCalls(&header)
	}
	if header.Stated != mir.Inferred {
		p.f.Properties |= p.f.InferProperties() &^ header.Stated
	}
	if !soundHeader {
		return nil, p.problems
	}
	return p.f, p.problems
}

// begin makes ready for a document of the given size in bytes.
func (p *parser) begin(size int) {
	p.scope = scope{
		f:        &mir.Function{Module: p.module, Target: p.target, VRegs: p.spareVRegs},
		reported: map[string]int{}, namedVRegs: map[string]mir.Reg{}, generic: map[mir.Reg]bool{},
	}
	if p.model != nil {
		p.foreign = new(*p.model)
		p.foreign.Spellings, p.f.Dialect = map[int]written.Spelling{}, written.Hold(p.foreign)
	}
	p.blockUses = p.blockUses[:0]
	dense := size / 4
	p.vregs.reset(dense)
	p.blocks.reset(dense)
	p.stackObjects.reset(dense)
	p.fixedObjects.reset(dense)
	p.constants.reset(dense)
	p.jumpTables.reset(dense)
}

// bindIR finds the IR function of the given name, and the subtarget it asks for.
func (p *parser) bindIR(name *miryaml.Node) {
	if name == nil {
		return
	}
	if p.irFunction = irindex.FunctionOf(p.module.IR, name.Value); p.irFunction == nil {
		p.report(posAt(name.Offset), firstOf(p.globalAdvice("", name.Value), advise("define it there, or remove the IR module")),
			"the IR module has no function called %q", name.Value)
		return
	}
	cpu, _ := p.irFunction.Attribute("target-cpu")
	features, _ := p.irFunction.Attribute("target-features")
	if cpu != "" || features != "" {
		p.f.Target = p.target.Subtarget(cpu, features)
	}
}
