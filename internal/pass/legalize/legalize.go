// Package legalize rewrites generic code to use only what a described machine has.
//
// Afterwards every register is one word, or of a class for floats or vectors, and every
// operation is one that some instruction means. A wide value becomes several words and a
// narrow one the low bits of a word. What the machine lacks becomes simpler operations,
// or a call:
//
//	%2:_(s32) = G_ADD %0, %1     =>     %low:_(s16) = G_ADD %0low, %1low
//	                                    %carry:_(s16) = G_ICMP intpred(ult), %low, %0low
//	                                    %high:_(s16) = G_ADD (G_ADD %0high, %1high), %carry
//
// The code is in layers. word.go has the operations on one word, and asks the machine;
// integer.go builds integers of any width on those; held.go moves them to and from the
// other classes; the other files lower each opcode in terms of integers.
package legalize

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/internal/pass/gmir"
	"github.com/mirrun/mirrun/internal/pass/scalarize"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// maxBits is the width of the widest integer that is split.
const maxBits = 1024

// One wide multiplication takes tens of thousands of instructions, so a function may
// gain only this many registers, and some more for each that it came with.
const maxGrowth, growthPerRegister = 1 << 18, 64

type legalizer struct {
	gmir.Builder
	can          abilities
	values       []integer // by the virtual registers that the function came with
	pool         map[string]*mir.Constant
	nextConstant int // an ID above all in the pool
	phis         []phi
	loops        countedLoops
	holding

	firstFresh int  // the index of the first register made for the instruction at hand
	inCall     bool // between the pseudos around a call
}

// A phi is an old G_PHI, and those for its words, which get their operands last.
type phi struct {
	old   *mir.Instr
	words []*mir.Instr
}

// Legalize rewrites f.
func Legalize(f *mir.Function) error {
	m := described.Of(f.Target)
	if m == nil {
		return f.Unsupportedf(mir.NoPos, "legalizer handles only machines that are described in YAML").WithFix("run LLVM's with -llc=PATH -run-pass=llc:legalizer")
	}
	room := maxGrowth + growthPerRegister*len(f.VRegs)
	if !scalarize.Scalarize(f, m, room) {
		return tooLarge(f, f.Pos, room)
	}
	l := &legalizer{Builder: gmir.Builder{Machine: m, F: f}, can: abilitiesOf(m), pool: map[string]*mir.Constant{}}
	for _, c := range f.Constants {
		l.nextConstant = max(l.nextConstant, c.ID+1)
	}
	l.noteSpaces()
	found := l.findLoops()
	l.values = make([]integer, len(f.VRegs))
	l.findHomes()
	for _, b := range cfg.DefsFirst(f) {
		l.inCall = b.CallFrameSize != 0
		for in := range b.Instrs() {
			l.Block, l.Before, l.Pos, l.firstFresh = b, in, in.Pos, len(f.VRegs)
			if l.instr(in); l.Err != nil {
				return l.Err
			} else if len(f.VRegs)-len(l.values) > room {
				return tooLarge(f, l.Pos, room)
			}
		}
	}
	l.completePHIs()
	l.lowerCountedLoops()
	for _, loop := range found {
		l.convertLoop(loop)
	}
	if found != nil {
		f.Renumber()
	}
	return l.Err
}

func tooLarge(f *mir.Function, pos mir.Pos, room int) error {
	return f.Unsupportedf(pos, "legalizer does not handle a function that needs more than %d new registers", room).
		WithFix("split the function, or use narrower integers")
}

func (l *legalizer) refuse(why string) {
	if l.Err == nil {
		l.Err = l.F.Unsupportedf(l.Pos, "legalizer does not handle %s: %s", why, mirprint.Instr(l.Before))
	}
}

func (l *legalizer) instr(in *mir.Instr) {
	hasVector := false
	for _, o := range in.Operands {
		if !o.Reg.IsVirtual() {
			continue
		} else if l.F.VReg(o.Reg).Type.Scalable || l.bitsOf(o.Reg) > maxBits {
			l.refuse("a value this wide")
			return
		}
		hasVector = hasVector || l.F.VReg(o.Reg).Type.IsVector()
	}
	switch {
	case in.IsPHI():
		l.beginPHI(in)
	case in.Is(targets.Copy) && l.isGeneric(in.Operands[0].Reg) && l.isGeneric(in.Operands[1].Reg):
		l.result(0, l.kept(1))
		in.Erase()
	case in.Is(targets.Copy) && l.copyHeld(in):
		in.Erase()
	case hasVector && !in.IsDebug():
		if !l.vector(in) {
			l.refuse("this operation on vectors")
		}
		in.Erase()
	case in.Op.Has(targets.Generic):
		if !l.lower(in) {
			l.refuse("this operation")
		}
		in.Erase()
	default:
		l.keep(in)
	}
}

func (l *legalizer) isGeneric(r mir.Reg) bool {
	return r.IsVirtual() && (l.F.VReg(r).Class == nil || l.values[r.Index()].held == r)
}

func (l *legalizer) bitsOf(r mir.Reg) int { return cmp.Or(l.F.VReg(r).Type.Bits(), l.Machine.WordBits) }

// keep gives the registers that an instruction of the machine's reads their new names.
func (l *legalizer) keep(in *mir.Instr) {
	if in.Op.Has(targets.FrameSetup | targets.FrameDestroy) {
		l.inCall = in.Op.Has(targets.FrameSetup)
	}
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case !o.Reg.IsVirtual():
		case in.IsDebug():
			o.Reg = mir.NoReg
		case l.bitsOf(o.Reg) > l.Machine.WordBits || o.IsDef() && l.bitsOf(o.Reg) < l.Machine.WordBits:
			l.refuse("a value that is not one word here")
		case o.IsDef():
			l.values[o.Reg.Index()] = l.whole(word{reg: o.Reg})
		default:
			o.Reg, o.Flags = l.register(l.source(i).words[0]), o.Flags&^mir.Killed
		}
	}
}

// source returns the value of operand i of the instruction at hand.
func (l *legalizer) source(i int) integer { return l.inWords(l.kept(i)) }

// kept is like source, but the value may be held.
func (l *legalizer) kept(i int) integer { return l.valueOf(l.Before.Operands[i].Reg) }

// keptFrom returns operand i and those after it.
func (l *legalizer) keptFrom(i int) (values []integer) {
	for ; i < len(l.Before.Operands); i++ {
		values = append(values, l.kept(i))
	}
	return values
}

// valueOf gives 0 for a register that has no def yet, as in an unreachable block.
func (l *legalizer) valueOf(r mir.Reg) integer {
	if v := l.values[r.Index()]; v.bits != 0 {
		return v
	}
	return l.constant(l.bitsOf(r), 0)
}

// resultBits returns the width of operand i of the instruction at hand.
func (l *legalizer) resultBits(i int) int { return l.bitsOf(l.Before.Operands[i].Reg) }

// result records the value of operand i. A word that was just made for it takes its name.
func (l *legalizer) result(i int, v integer) {
	old, last := l.Before.Operands[i].Reg, l.Before.Prev()
	made := mir.NoReg
	if t := l.F.VReg(old).Type; len(v.words) == 1 && !t.IsVector() {
		made = v.words[0].reg
	} else if v.held != mir.NoReg && l.F.VReg(v.held).Type == t {
		made = v.held
	}
	if l.Before.Op.NumDefs == 1 && made.IsVirtual() && made.Index() >= l.firstFresh &&
		last != nil && len(last.Operands) > 0 && last.Operands[0].IsDef() && last.Operands[0].Reg == made {
		l.F.VReg(old).Type, last.Operands[0].Reg = l.F.VReg(made).Type, old
		if v.held == mir.NoReg {
			v.words = []word{{reg: old}}
		} else {
			l.F.VReg(old).Class, l.F.VReg(old).Bank, v.held = l.F.VReg(made).Class, nil, old
		}
	}
	l.values[old.Index()] = v
}

func (l *legalizer) beginPHI(in *mir.Instr) {
	old, p := in.Operands[0].Reg, phi{old: in}
	v := integer{bits: l.bitsOf(old), words: make([]word, l.Machine.WordsIn(l.bitsOf(old)))}
	if t := l.homes[old]; !t.IsWord() {
		v = l.computed(gop.Phi, t)
		p.words = append(p.words, l.lastAdded())
	}
	for i := range v.words {
		if v.words[i].reg = old; v.bits != l.Machine.WordBits || l.F.VReg(old).Type.IsVector() {
			v.words[i].reg = l.F.NewGenericVReg(l.Word())
		}
		p.words = append(p.words, l.Add(mir.NewInstr(in.Op, mir.Def(v.words[i].reg))))
	}
	l.values[old.Index()], l.phis = v, append(l.phis, p)
	in.Erase()
}

func (l *legalizer) completePHIs() {
	for _, p := range l.phis {
		for pair := range slices.Chunk(p.old.Operands[1:], 2) {
			l.Block, l.Before, l.Pos = pair[1].Block(), pair[1].Block().FirstTerminator(), p.old.Pos
			if t := l.homes[p.old.Operands[0].Reg]; !t.IsWord() {
				p.words[0].Add(mir.Use(l.hold(l.valueOf(pair[0].Reg), t)), pair[1])
				continue
			}
			for i, w := range l.inWords(l.valueOf(pair[0].Reg)).words {
				in := p.words[i]
				in.Add(mir.Use(l.as(l.F.VReg(in.Operands[0].Reg).Type, w)), pair[1])
			}
		}
	}
}
