package mirparse

import (
	"errors"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// indexTables makes the entries of the header's tables known by their IDs.
func (p *parser) indexTables() {
	for _, o := range p.f.Frame.Fixed {
		define(p, &p.fixedObjects, "%fixed-stack", o.ID, o.Pos, o)
	}
	for _, o := range p.f.Frame.Objects {
		define(p, &p.stackObjects, "%stack", o.ID, o.Pos, o)
	}
	for _, t := range p.f.JumpTables.Tables {
		define(p, &p.jumpTables, "%jump-table", t.ID, t.Pos, t)
	}
	for _, c := range p.f.Constants {
		define(p, &p.constants, "%const", c.ID, c.Pos, c)
		if !c.TargetSpecific && c.Value != "" {
			entry, _, _ := strings.Cut(p.module.Source.Text[c.Pos-1:], "value:")
			p.checkIRConstant(c.Value, c.Pos+mir.Pos(len(entry)), false)
		}
	}
}

func define[T any](p *parser, table *numbered[*T], prefix string, id int, pos mir.Pos, entry *T) {
	if table.get(id) != nil {
		p.report(pos, nil, "%s.%d is defined twice", prefix, id)
	}
	table.set(id, entry)
}

// entry reads the ID of an entry of a table, after its prefix.
func entry[T any](p *parser, table *numbered[*T], prefix, key string) *T {
	pos := p.pos() - mir.Pos(len(prefix)+1)
	id := p.rawID("a number")
	found := table.get(id)
	if found == nil {
		p.failOnce(pos, advise("give it an entry with id: %d under %s:", id, key), "%s.%d is not defined", prefix, id)
	}
	return found
}

// stackObject reads a frame index, if one comes next.
//
//	stackObject = "%stack." ID [ "." name ] | "%fixed-stack." ID
func (p *parser) stackObject() (o *mir.StackObject) {
	switch pos := p.pos(); {
	case p.rawPrefix("%fixed-stack."):
		o = entry(p, &p.fixedObjects, "%fixed-stack", "fixedStack")
	case p.rawPrefix("%stack."):
		o = entry(p, &p.stackObjects, "%stack", "stack")
		if p.rawPrefix(".") && (o.Name == "" || !p.rawPrefix(o.Name) || syntax.IsWordByte(p.peek())) {
			p.fail(pos, advise("write %s", o), "stack object %d has another name", o.ID)
		}
	}
	p.space()
	return o
}

// checkIRConstant checks a typed constant of LLVM IR that stands at pos, byte for
// byte if exact.
func (p *parser) checkIRConstant(text string, pos mir.Pos, exact bool) {
	if p.soundConstants[text] || p.foreign != nil { // whose IR may be another's
		return
	}
	c, err := irconst.Parse(text)
	if e, ok := errors.AsType[*irconst.Error](err); ok {
		if exact {
			pos += mir.Pos(e.Offset)
		}
		p.report(pos, nil, "%s", e.Message)
		return
	}
	sound := true
	for _, name := range c.GlobalNames() {
		g := mir.Global{Name: name.Text}
		if number, ok := name.Number(); ok {
			g = mir.Global{Number: number}
		}
		sound = p.checkGlobal(g, pos) && sound
	}
	p.soundConstants[text] = sound
}

// attachCalls moves what the header says of calls to those instructions.
func (p *parser) attachCalls(h *syntax.Header) {
	if len(h.CallSites)+len(h.CalledGlobals) == 0 {
		return
	}
	byLayout, byNumber := callPlaces{}, callPlaces{}
	for b := range p.f.Blocks() {
		byLayout[b.ID()] = slices.Collect(b.Instrs())
		byNumber[b.Number] = byLayout[b.ID()]
	}
	// llc reads bb: as a place in the layout, but prints the block's number.
	places := byLayout
	if !fits(byLayout, h.CallSites) && fits(byNumber, h.CallSites) {
		places = byNumber
	}
	attach(p, places, h.CallSites, func(x *mir.Extra, info *mir.CallSite) { x.CallSite = info })
	attach(p, places, h.CalledGlobals, func(x *mir.Extra, info *mir.CalledGlobal) { x.CalledGlobal = info })
	for _, e := range h.CalledGlobals {
		p.checkGlobal(mir.Global{Name: e.Info.Callee}, e.Pos)
	}
}

// callPlaces lists the instructions of each block.
type callPlaces map[int][]*mir.Instr

func (c callPlaces) call(block, offset int) *mir.Instr {
	if instrs := c[block]; offset < len(instrs) && mayCall(instrs[offset]) {
		return instrs[offset]
	}
	return nil
}

func mayCall(in *mir.Instr) bool {
	foreign := written.Open(in.Block().Function().Dialect)
	return in.Op.Has(targets.Call) || foreign != nil && int(in.Op.ID) >= foreign.Known.Opcodes
}

func fits[T any](places callPlaces, entries []syntax.CallEntry[T]) bool {
	return !slices.ContainsFunc(entries, func(e syntax.CallEntry[T]) bool { return places.call(e.Block, e.Offset) == nil })
}

func attach[T any](p *parser, places callPlaces, entries []syntax.CallEntry[T], set func(*mir.Extra, *T)) {
	seen := map[*mir.Instr]bool{}
	for _, e := range entries {
		if call := places.call(e.Block, e.Offset); seen[call] {
			p.report(e.Pos, nil, "the call at offset %d of block %d is listed twice", e.Offset, e.Block)
		} else if call != nil {
			seen[call] = true
			set(call.Extras(), &e.Info)
		} else {
			p.report(e.Pos, advise("bb: and offset: count blocks and instructions from 0, in layout order"),
				"there is no call at offset %d of block %d", e.Offset, e.Block)
		}
	}
}
