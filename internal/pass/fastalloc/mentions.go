package fastalloc

// There is no liveness analysis. Whether a value may cross the edge of a block is
// guessed, on the safe side, from those of its defs and uses that are still virtual.

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// manyMentions is the count of defs or uses from which a value is taken to cross.
const manyMentions = 8

// mentions counts the instructions that still name a virtual register.
type mentions struct {
	crosses              bool
	uses, localUses      int           // in the function, and those of them in the block
	localDefs, laterDefs []*mir.Instr  // in layout order
	fewDefs              [2]*mir.Instr // holds those, if they fit
	usedBeforeDefined    bool          // in the block
}

// findVirtual lists in a.defs and a.uses the virtual registers of in, each once.
func (a *allocator) findVirtual(in *mir.Instr) {
	a.defs, a.uses = a.defs[:0], a.uses[:0]
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case !o.Reg.IsVirtual():
		case o.IsDef() && !slices.Contains(a.defs, o.Reg):
			a.defs = append(a.defs, o.Reg)
		case !o.IsDef() && !slices.Contains(a.uses, o.Reg):
			a.uses = append(a.uses, o.Reg)
		}
	}
}

func (m *mentions) addDef(in *mir.Instr) {
	if m.laterDefs == nil {
		m.laterDefs = m.fewDefs[:0]
	}
	m.laterDefs = append(m.laterDefs, in)
}

func (a *allocator) survey() error {
	for in := range a.f.Instrs() {
		if err := a.check(in); err != nil {
			return err
		}
		if in.IsDebug() {
			continue
		}
		a.findVirtual(in)
		for _, r := range a.uses {
			a.value(r).uses++
		}
		for _, r := range a.defs {
			a.value(r).addDef(in)
		}
	}
	return nil
}

// check refuses what must be dealt with before allocation.
func (a *allocator) check(in *mir.Instr) error {
	const fix = "first run twoaddressinstruction"
	if in.Is(targets.RegSequence) || in.Is(targets.InsertSubreg) {
		return a.f.Errorf(in.Pos, "regallocfast cannot allocate %s", in.Op.Name).WithFix(fix)
	}
	for i := range in.Operands {
		o := &in.Operands[i]
		if def, tied := o.TiedDef(); tied && o.Reg != in.Operands[def].Reg && !o.Has(mir.Undef) {
			return a.f.Errorf(cmp.Or(o.Pos, in.Pos), "%s and %s are tied, so they must be one register before allocation",
				a.f.RegName(in.Operands[def].Reg), a.f.RegName(o.Reg)).WithFix(fix)
		}
	}
	return nil
}

func (a *allocator) surveyBlock() {
	for in := range a.block.Instrs() {
		if in.IsDebug() {
			continue
		}
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Reg.IsVirtual() && o.Reads() && len(a.value(o.Reg).localDefs) == 0 {
				a.value(o.Reg).readsEntry = true
			}
		}
		a.findVirtual(in)
		for _, r := range a.uses {
			v := a.value(r)
			if v.localUses++; v.localUses == 1 {
				v.usedBeforeDefined = len(v.localDefs) == 0
			}
		}
		for _, r := range a.defs {
			v := a.value(r)
			if len(v.localDefs) == 0 {
				v.localDefs = v.laterDefs[:0]
			}
			v.localDefs, v.laterDefs = v.localDefs[:len(v.localDefs)+1], v.laterDefs[1:]
		}
	}
}

func (a *allocator) mayLiveOut(v *value) bool {
	v.crosses = v.crosses || v.uses > v.localUses || v.localUses >= manyMentions ||
		v.readsEntry && len(v.localDefs) > 0 && len(v.laterDefs) > 0 || // it may come round a loop of several blocks
		a.loops && (len(v.laterDefs) > 0 || len(v.localDefs) == 0 || v.localUses > 0 && v.usedBeforeDefined)
	return v.crosses && len(a.block.Succs()) > 0
}

// noteUse remembers that v may come from a block that is allocated later, when this
// use will no longer be seen.
func (v *value) noteUse() {
	v.crosses = v.crosses || len(v.laterDefs) > 0 || len(v.localDefs) >= manyMentions
}

// lastDefs yields the defs that are left, from the end of the function.
func (v *value) lastDefs(yield func(*mir.Instr) bool) {
	for _, defs := range [...][]*mir.Instr{v.laterDefs, v.localDefs} {
		for _, in := range slices.Backward(defs) {
			if !yield(in) {
				return
			}
		}
	}
}

// copiedFrom returns a physical register that v gets its value from through a few
// copies, or NoReg.
func (a *allocator) copiedFrom(v *value) mir.Reg {
	const maxDefs, maxChain = 3, 4
	tried := 0
	for def := range v.lastDefs {
		for range maxChain {
			if !def.Is(targets.Copy) || def.Operands[0].Sub != 0 || def.Operands[1].Sub != 0 {
				break
			}
			source := def.Operands[1].Reg
			if source.IsPhysical() {
				return source
			} else if source == mir.NoReg || len(a.value(source).localDefs)+len(a.value(source).laterDefs) != 1 {
				break
			}
			for def = range a.value(source).lastDefs {
			}
		}
		if tried++; tried == maxDefs {
			break
		}
	}
	return mir.NoReg
}
