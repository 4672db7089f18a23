package mirprint

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (p *printer) operand(s *instrState, i int) {
	o := &s.Operands[i]
	if !o.IsReg() && !p.spelledFlags(o.Pos, int64(o.TargetFlags)) && o.TargetFlags != 0 {
		p.targetFlags(uint32(o.TargetFlags))
	}
	switch {
	case o.IsReg():
		p.registerOperand(s, i)
	case p.foreign != nil && p.spelledOperand(o):
	case !o.IsImm():
		p.value(o.Value)
		p.offset(o.Imm)
	case syntax.IsSubIndexOperand(s.Instr, i) && o.Imm > 0 && o.Imm < int64(p.target.NumSubIndices()):
		p.text("%subreg.")
		p.text(p.target.SubIndexName(targets.SubIndex(o.Imm)))
	default:
		p.out = p.notation.Append(p.out, p.target, s.Instr, i)
	}
}

func (p *printer) targetFlags(flags uint32) {
	direct, bitmask, directMask := p.target.OperandFlags()
	p.text("target-flags(")
	count := 0
	if name := nameOf(flags&directMask, direct); name != "" && flags&directMask != 0 {
		p.text(name)
		count++
	}
	rest := flags &^ directMask
	for _, flag := range bitmask {
		if rest&flag.Value == flag.Value {
			p.comma(count)
			p.text(flag.Name)
			rest, count = rest&^flag.Value, count+1
		}
	}
	p.text(") ")
}

func nameOf(value uint32, table []targets.NamedValue) string {
	for _, entry := range table {
		if entry.Value == value {
			return entry.Name
		}
	}
	return ""
}

func (p *printer) offset(n int64) {
	if n > 0 {
		p.text(" + ")
		p.uint(uint64(n))
	} else if n < 0 {
		p.text(" - ")
		p.uint(-uint64(n))
	}
}

func (p *printer) value(v mir.Value) {
	switch v := v.(type) {
	case *mir.Block:
		p.blockReference(v)
	case *mir.StackObject:
		p.stackObject(v)
	case *mir.Constant:
		p.numbered("%const.", v.ID)
	case *mir.JumpTable:
		p.numbered("%jump-table.", v.ID)
	case mir.Global:
		p.irName("@", mir.IRName(v))
	case mir.IRValue:
		p.irName("%ir.", mir.IRName(v))
	case mir.IRConstant:
		p.text("`" + string(v) + "`")
	case mir.ExternalSymbol:
		p.out = syntax.AppendName(append(p.out, '&'), string(v))
	case mir.Label:
		p.label(v)
	case mir.BlockAddress:
		p.irName("blockaddress(@", mir.IRName(v.Function))
		p.irName(", %ir-block.", v.Block)
		p.text(")")
	case mir.TypedInt:
		p.typedInt(v)
	case mir.Float:
		f := irconst.Float{Format: irconst.FloatFormat(v.Format), Hi: v.High, Lo: v.Low}
		p.text(f.Format.String() + " ")
		p.out = f.Append(p.out)
	case mir.RegMask:
		p.regMask(v.RegMask)
	case mir.LiveOut:
		p.registerList("liveout(", ", ", v)
	case mir.TargetIndex:
		p.text("target-index(" + nameOf(uint32(v), p.target.TargetIndices()) + ")")
	case mir.Intrinsic:
		p.irName("intrinsic(@", mir.IRName{Name: string(v)})
		p.text(")")
	case mir.Predicate:
		p.predicate(v)
	case mir.ShuffleMask:
		p.shuffleMask(v)
	case mir.LaneMask:
		p.text("lanemask(")
		p.laneMask(v)
		p.text(")")
	case mir.InstrRef:
		p.out = fmt.Appendf(p.out, "dbg-instr-ref(%d, %d)", v.Instr, v.Operand)
	case mir.Region:
		p.text(syntax.Regions[v])
	case mir.CallEntry:
		p.text("call-entry ")
		p.value(v.Callee)
	case mir.CustomMemory:
		p.out = syntax.AppendString(append(p.out, "custom "...), string(v))
	case *mir.CFI:
		p.cfi(v)
	case mir.Metadata:
		p.metadata(v)
	default:
		panic(fmt.Sprintf("mirprint: operand holds %T", v))
	}
}

func (p *printer) numbered(prefix string, n int) {
	p.text(prefix)
	p.int(int64(n))
}

func (p *printer) irName(prefix string, name mir.IRName) {
	p.out = syntax.AppendIRName(append(p.out, prefix...), name)
}

func (p *printer) irBlock(name mir.IRName) { p.irName("%ir-block.", name) }

func (p *printer) blockReference(b *mir.Block) { p.numbered("%bb.", b.Number) }

func (p *printer) stackObject(o *mir.StackObject) {
	if o.Fixed {
		p.numbered("%fixed-stack.", o.ID)
	} else if p.numbered("%stack.", o.ID); o.Name != "" {
		p.text(".")
		p.text(o.Name)
	}
}

func (p *printer) label(name mir.Label) {
	if p.text("<mcsymbol "); syntax.IsWord(string(name)) {
		p.text(string(name))
	} else if name != "" && name != syntax.UnnamedLabel {
		p.out = syntax.AppendString(p.out, string(name))
	}
	p.text(">")
}

func (p *printer) typedInt(n mir.TypedInt) {
	switch p.numbered("i", n.Bits); {
	case n.Bits > 1:
		p.out = n.Value.Append(append(p.out, ' '), 10)
	case n.Value.Sign() == 0:
		p.text(" false")
	default:
		p.text(" true")
	}
}

func (p *printer) regMask(mask *targets.RegMask) {
	if mask.Name != "" {
		p.text(mask.Name)
		return
	}
	var preserved []mir.Reg
	for r := mir.Reg(1); int(r) < p.target.NumRegs(); r++ {
		if mask.Preserves(r) {
			preserved = append(preserved, r)
		}
	}
	p.registerList("CustomRegMask(", ",", preserved)
}

func (p *printer) registerList(opener, separator string, regs []mir.Reg) {
	p.text(opener)
	for i, r := range regs {
		if i > 0 {
			p.text(separator)
		}
		p.register(r)
	}
	p.text(")")
}

func (p *printer) predicate(predicate mir.Predicate) {
	if predicate.IsInteger() {
		p.text("intpred(" + syntax.IntPredicates[predicate-mir.IntEQ] + ")")
	} else {
		p.text("floatpred(" + syntax.FloatPredicates[predicate] + ")")
	}
}

func (p *printer) shuffleMask(mask mir.ShuffleMask) {
	p.text("shufflemask(")
	for i, lane := range mask {
		if p.comma(i); lane == -1 {
			p.text("undef")
		} else {
			p.int(int64(lane))
		}
	}
	p.text(")")
}

func (p *printer) cfi(c *mir.CFI) {
	if p.text(syntax.CFIOps[c.Op] + " "); c.Label.Present {
		p.label(c.Label.Value)
	}
	regs, numbers := syntax.CFIFields(c)
	for i, r := range regs {
		p.comma(i)
		p.register(*r)
	}
	for i, n := range numbers {
		p.comma(len(regs) + i)
		p.int(*n)
	}
	for i, b := range c.Bytes {
		p.comma(i)
		p.out = fmt.Appendf(p.out, "0x%02x", b)
	}
}
