package prove

// The unknowns that both sides share, and the way from a solver's model back to a run.

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/mir"
)

// A world is what lies around both sides.
type world struct {
	*memories
	registers     map[term]limb
	interferences []term // no run has any
}

// A limb is some of a register, as it is after so many calls.
type limb struct {
	register string
	offset   int
	after    uint64
}

func (w *world) variable(l limb, width int) cell {
	t := w.Apply(fmt.Sprint("register ", l), width)
	w.registers[t] = l
	return w.defined(t)
}

// interference returns the bits that something else has flipped just before an ordered load.
func (w *world) interference(event, width int) term {
	t := w.Apply(fmt.Sprint("interference ", event), width)
	w.interferences = append(w.interferences, t)
	return t
}

func (e *execution) nameOf(p lower.Physical) string {
	return fmt.Sprint(e.Code.Target.RegName(p.Root), " ", p.Offset)
}

func (e *execution) supplied(p lower.Physical, after uint64) cell {
	return e.variable(limb{"$" + e.Code.Target.RegName(p.Root), p.Offset, after}, e.Code.Bits(p.Slot))
}

// atStart returns what a slot holds until something writes it.
func (e *execution) atStart(slot micro.Slot) cell {
	code := e.Code
	p, isPhysical := code.PhysicalIn(slot)
	if !isPhysical {
		c := e.defined(e.Const(code.Initial[slot].Bits, code.Bits(slot)))
		c.undefined = e.Const(code.Initial[slot].Undefined, c.width())
		return c
	}
	name := code.Target.RegName(p.Root)
	if value, ok := code.Facts.Initial[name]; ok {
		return e.constant(value>>p.Offset, code.Bits(slot))
	} else if name == code.Facts.Stack.Thread {
		return e.constant(code.ThreadPointer(), code.Bits(slot))
	}
	return e.supplied(p, 0)
}

func (e *execution) supplyArguments(s *state) {
	f := e.Function
	for _, r := range f.Unwritten {
		place := f.VRegs[r.Index()]
		var limbs []cell
		for i, lane := range place.Lanes(64) {
			limbs = append(limbs, e.variable(limb{register: f.Source.RegName(r), offset: 64 * i}, lane.Bits()))
		}
		e.write(s, place, limbs)
	}
	if declared := e.declared(f.Source.Name); declared != nil {
		if e.keepPromises(s, declared.Arguments...); declared.CountReg != mir.NoReg {
			place := e.Code.Register(declared.CountReg)
			e.write(s, place, e.read(s, micro.Number(abi.MaxCount, place.Bits())))
		}
	}
}

func (e *execution) declared(name string) *abi.Call { return lower.Declared(e.Function.Source, name) }

// keepPromises extends what comes in registers as zeroext and signext say it is.
func (e *execution) keepPromises(s *state, values ...abi.Value) {
	for _, v := range values {
		for _, p := range v.Pieces {
			if p.Extension == abi.Any || v.Pointer != nil || p.Reg == mir.NoReg || p.At != 0 {
				continue
			}
			place := e.Code.Register(p.Reg)
			if width := min(place.Bits(), p.Extended); p.Bits < width && width <= 64 {
				c := e.read(s, place.ZExt(p.Bits))[0]
				top := e.Bool(p.Extension == abi.Ones)
				if p.Extension == abi.Sign {
					top = e.Sign(c.bits)
				}
				e.write(s, place.ZExt(width), []cell{e.join(c, e.defined(e.Fill(top, width-p.Bits)))})
			}
		}
	}
}

// runnable returns what a model must meet for the interpreter to do as it says: addresses
// lie below the code, among the variables, or well above the stack.
func (p *Problem) runnable() term {
	all, code := p.Bool(true), p.before.Code
	for _, t := range p.interferences {
		all = p.And(all, p.Not(p.NonZero(t)))
	}
	const margin = 64
	for _, address := range slices.Concat(p.before.addresses, p.after.addresses) {
		between := func(low, high uint64) term {
			return p.And(p.Not(p.ULT(address, p.Const(low, address.Bits))), p.ULT(address, p.Const(high-margin, address.Bits)))
		}
		if code.Gap > 0 {
			all = p.And(all, p.some(between(0, code.Table.Start), between(code.Variables.Start, code.HeapStart), between(code.StackTop+maxArguments, 0)))
		}
	}
	return all
}

// inputsOf returns what values say of the unknowns in a cone.
func (w *world) inputsOf(cone []term, values bitvec.Values) (in interp.Inputs) {
	settings := map[limb]*big.Int{}
	for _, t := range cone {
		if l, ok := w.registers[t]; ok {
			whole := limb{register: l.register, after: l.after}
			if settings[whole] == nil {
				settings[whole] = new(big.Int)
				in.Registers = append(in.Registers, interp.Setting{Register: l.register, Value: settings[whole], After: l.after})
			}
			settings[whole].Or(settings[whole], new(big.Int).Lsh(new(big.Int).SetUint64(values[t]), uint(l.offset)))
		} else if epoch, ok := w.epochs[t]; ok {
			in.Memory = append(in.Memory, interp.Stretch{Address: values[t.Args[0]], Bytes: []byte{byte(values[t])}, After: epoch})
		}
	}
	return in
}
