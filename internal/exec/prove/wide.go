package prove

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/base/bitvec"
	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/micro"
)

// wide returns the limbs of what a function of package arith gives. Shifts and counts are
// spelled out, and the others are unknown functions.
func (a algebra) wide(f *arith.Function, out int, args [][]term) []term {
	if folded := a.foldWide(f, out, args); folded != nil {
		return folded
	}
	switch f.Name {
	case "shl", "lshr", "ashr":
		return a.shiftLimbs(f.Name, args[0], args[1])
	case "clz", "ctz", "popcount":
		return a.limbs(out, func(i, width int) term { return a.Extract(a.countLimbs(f.Name, args[0]), 64*i, width) })
	}
	return a.limbs(out, func(i, width int) term {
		return a.Apply(fmt.Sprint(f.Name, out, " ", i), width, slices.Concat(args...)...)
	})
}

func (a algebra) limbs(bits int, limb func(i, width int) term) (list []term) {
	for at := 0; at < bits; at += 64 {
		list = append(list, limb(at/64, min(bits-at, 64)))
	}
	return list
}

func widthOf(limbs []term) int { return 64*(len(limbs)-1) + limbs[len(limbs)-1].Bits }

// foldWide returns nil unless the arguments are constant.
func (a algebra) foldWide(f *arith.Function, out int, args [][]term) []term {
	numbers := make([]arith.Number, len(args))
	for i, arg := range args {
		var cells []micro.Cell
		for _, limb := range arg {
			if cells = append(cells, micro.Cell{Bits: limb.N}); limb.Op != bitvec.Const {
				return nil
			}
		}
		numbers[i] = arith.Number{Bits: widthOf(arg), Value: micro.Big(cells)}
	}
	result := micro.Limbs(f.Apply(out, numbers), out)
	return a.limbs(out, func(i, width int) term { return a.Const(result[i].Bits, width) })
}

// shiftLimbs gathers each limb from all that may reach it. A shift by a negative amount gives 0.
func (a algebra) shiftLimbs(name string, x, amount []term) []term {
	fill, onward, back := a.Bool(false), bitvec.LShr, bitvec.Shl
	if name == "ashr" {
		fill = a.Sign(x[len(x)-1])
	} else if name == "shl" {
		onward, back = back, onward
	}
	by, excess := amount[0], a.Sign(amount[0])
	for _, limb := range amount[1:] {
		excess = a.Or(excess, a.NonZero(limb))
	}
	return a.limbs(widthOf(x), func(i, width int) term {
		sum := a.zero(64)
		for k, limb := range x {
			limb, distance := a.Resize(a.Xor(limb, a.Fill(fill, limb.Bits)), 64), 64*(k-i)
			if name == "shl" {
				distance = -distance
			}
			if distance >= 0 {
				sum = a.Or(sum, a.Binary(onward, limb, a.Plus(by, uint64(-distance))))
			}
			if distance > 0 {
				sum = a.Or(sum, a.Binary(back, limb, a.Plus(a.Neg(by), uint64(distance))))
			}
		}
		return a.Xor(a.Ite(excess, a.zero(width), a.Resize(sum, width)), a.Fill(fill, width))
	})
}

func (a algebra) countLimbs(name string, x []term) term {
	if x = slices.Clone(x); name == "ctz" {
		slices.Reverse(x)
	}
	count := a.zero(64)
	for _, limb := range x { // the limb at which a count of zeros starts comes last
		if name == "popcount" {
			count = a.Add(count, a.Resize(a.Unary(bitvec.Popcount, limb), 64))
			continue
		}
		own := a.Unary(bitvec.Clz, limb)
		if name == "ctz" {
			own = a.ctz(limb)
		}
		count = a.Add(a.Resize(own, 64), a.Ite(a.NonZero(limb), a.zero(64), count))
	}
	return count
}
