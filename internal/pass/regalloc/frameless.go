package regalloc

// If a function can return early with no call, shrink wrapping can spare that path the
// prologue, as long as it touches no callee-saved register and no stack slot. So those
// registers are kept from the blocks of that path.

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// maxFramed is the share of calls that may need the frame, for this to be worth some copies.
const maxFramed = 0.8

// costOfFrame is what a prologue and an epilogue are taken to cost, in instructions.
const costOfFrame = 6

func (a *allocator) protectFramelessBlocks() {
	order := cfg.NewOrder(a.f)
	dominators := cfg.NewDominators(order)
	var framed *mir.Block // dominates all that need the frame
	for _, b := range order.ReversePostorder() {
		if a.needsFrame(b) {
			for framed = cmp.Or(framed, b); !dominators.Dominates(framed, b); {
				framed = dominators.Immediate(framed)
			}
		}
	}
	for loops := cfg.NewLoops(dominators); framed != nil && loops.Depth(framed) > 0; {
		framed = dominators.Immediate(framed)
	}
	if framed == nil || a.blocks[framed.ID()].frequency > maxFramed {
		return
	}
	var outside []segment
	for b := range a.f.Blocks() {
		if !dominators.Dominates(framed, b) {
			outside = append(outside, a.blocks[b.ID()].segment)
		}
	}
	if !a.fitsUnsaved(outside) {
		return
	}
	for _, s := range outside {
		a.blockAt(s.start).isFrameless = true
	}
	for _, r := range a.regs.CalleeSaved {
		a.occupancy.add(r, outside, nil)
	}
}

func (a *allocator) needsFrame(b *mir.Block) bool {
	for in := range b.Instrs() {
		if in.Has(targets.Call) && !in.Has(targets.Return) || in.IsInlineAsm() || !in.IsDebug() && slices.ContainsFunc(in.Operands, func(o mir.Operand) bool {
			return o.StackObject() != nil || o.Reg.IsPhysical() && a.regs.NeedsSaving(o.Reg) && !a.regs.Reserved(o.Reg)
		}) {
			return true
		}
	}
	return false
}

// fitsUnsaved reports whether the values in the blocks fit registers that need no saving,
// with one to spare. Classes that start with the same register are taken to compete.
func (a *allocator) fitsUnsaved(blocks []segment) bool {
	type key struct {
		unit targets.Unit
		gap  point
	}
	live := map[key]int{}
	for i := range a.values {
		v := &a.values[i]
		for _, s := range v.segments {
			if !covers(blocks, s.start) {
				continue
			}
			order := a.regs.Order(a.classOf(v.reg))
			room := slices.IndexFunc(order, a.regs.NeedsSaving)
			for gap := s.start.gap(); gap < s.end && room >= 0; gap += perInstr {
				at := key{a.target.Units(order[0])[0], gap}
				if live[at] += btoi(s.start <= gap); live[at] >= room {
					return false
				}
			}
		}
	}
	return true
}
