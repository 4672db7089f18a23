package xray

// A sled is aligned, and holds bytes that control never reaches. MIR can say
// both only of blocks, so a sled takes two: one that opens it, and its room.
// On x86-64:
//
//	bb.0:                       bb.0:
//	  PATCHABLE_FUNCTION_ENTER    JMP_1 %bb.2, pre-instr-symbol <sled0>
//	                            bb.1:
//	                              NOOPW ...                  ; 9 bytes
//	                            bb.2:
//	  $eax = MOV32rr $edi         $eax = MOV32rr $edi
//	                            bb.3 (align 2):
//	  PATCHABLE_RET 3736, $eax    RET64 $eax, pre-instr-symbol <sled1>
//	                            bb.4:
//	                              NOOPW ...                  ; 10 bytes
//
// Blocks are cut from the end of the function toward its start, so the live-ins
// of each new block follow from those of its successors.

import (
	"slices"

	"github.com/mirrun/mirrun/internal/analysis/liveness"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/patchable"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (e *expander) expandSled(pseudo *mir.Instr, label mir.Label) error {
	kind := e.sledKind(pseudo)
	wrapped, fault := patchable.Unwrap(pseudo)
	if fault != nil {
		return fault
	}
	sled, err := e.shape(pseudo, kind)
	if err != nil {
		return err
	}
	if wrapped != nil {
		if err := e.placeWrapped(pseudo, wrapped); err != nil {
			return err
		}
	}
	e.placeSled(pseudo, sled).Extras().PreLabel = label
	e.table.sleds = append(e.table.sleds, tableEntry{label, kind})
	return nil
}

func (e *expander) sledKind(pseudo *mir.Instr) backend.SledKind {
	switch pseudo.Op.Pseudo {
	case targets.PatchableRet, targets.PatchableFunctionExit:
		return backend.ExitSled
	case targets.PatchableTailCall:
		return backend.TailCallSled
	case targets.PatchableEventCall:
		return backend.CustomEventSled
	case targets.PatchableTypedEventCall:
		return backend.TypedEventSled
	}
	if hasAttribute(e.f, "xray-log-args") {
		return backend.ArgumentEntrySled
	}
	return backend.EntrySled
}

func (e *expander) shape(pseudo *mir.Instr, kind backend.SledKind) (backend.Sled, error) {
	if kind == backend.CustomEventSled || kind == backend.TypedEventSled {
		return e.eventSled(pseudo)
	}
	return e.hooks.Sleds.Shape(pseudo, kind)
}

// placeWrapped puts the return or tail call after its pseudo. A sled must run
// only when the function is left, so a condition becomes a branch around both.
func (e *expander) placeWrapped(pseudo, wrapped *mir.Instr) (err error) {
	var skip func(*mir.Block) *mir.Instr
	if pseudo.Is(targets.PatchableTailCall) {
		if skip, err = e.hooks.Sleds.DropCondition(wrapped); err != nil {
			return e.f.Errorf(pseudo.Pos, "%v", err)
		}
	}
	b := pseudo.Block()
	pseudo.InsertAfter(wrapped)
	pseudo.Operands = nil // they must no longer keep registers live
	if skip == nil {
		if wrapped.Next() != nil {
			cut(b, wrapped.Next())
		}
		// A pseudo is no barrier, so it may have seemed to fall through.
		if next := b.Next(); next != nil && !edgeUsesOf(b).mayTake(next) {
			b.RemoveSucc(next)
		}
		return nil
	}
	// The rest has a block even if it is empty, or the branch would also skip
	// the padding that aligns the next block.
	rest := cut(b, wrapped.Next())
	b.RemoveSucc(rest)
	pseudo.InsertBefore(skip(rest).At(pseudo))
	cut(b, pseudo)
	b.AddSucc(mir.Edge{To: rest, Probability: mir.Certain})
	b.NormalizeProbabilities()
	return nil
}

// placeSled replaces pseudo, and returns the sled's first instruction.
func (e *expander) placeSled(pseudo *mir.Instr, sled backend.Sled) *mir.Instr {
	b := pseudo.Block()
	// Aligning b itself would move the branches to it past the padding.
	aligned := b.Align >= sled.Align || b == e.f.Entry() && e.f.Align >= sled.Align
	if b.First() != pseudo || !aligned {
		b = cut(b, pseudo)
		b.Align = sled.Align
	}
	var resume *mir.Block
	if !sled.OpensWithReturn {
		resume = cut(b, pseudo.Next())
		b.Append(e.hooks.Sleds.Jump(resume).At(pseudo))
	}
	room := e.f.NewBlock(b)
	room.Section, room.Written = b.Section, b.Written
	room.Append(at(pseudo, sled.Room)...)
	if resume != nil {
		room.AddSucc(mir.Edge{To: resume, Probability: mir.Certain})
		if e.f.Properties.Has(mir.TracksLiveness) {
			room.LiveIns = liveness.LiveIns(room)
		}
	}
	pseudo.Erase()
	return b.First()
}

// numberInLayoutOrder deals out anew the numbers of the blocks from firstID on,
// which were made in another order.
func numberInLayoutOrder(f *mir.Function, firstID int) {
	var blocks []*mir.Block
	var numbers []int
	for b := range f.Blocks() {
		if b.ID() >= firstID {
			blocks, numbers = append(blocks, b), append(numbers, b.Number)
		}
	}
	slices.Sort(numbers)
	for i, b := range blocks {
		b.Number = numbers[i]
	}
}

// labelStart returns a label for the function's first byte. The function's own
// symbol would not do: another object may override it.
func (e *expander) labelStart() mir.Label {
	entry := e.f.Entry()
	if entry.Align > max(e.f.Align, 1) { // padding may come between the two
		start := e.f.NewBlock(nil)
		start.LiveIns, start.Written = slices.Clone(entry.LiveIns), entry.Written
		start.AddSucc(mir.Edge{To: entry, Probability: mir.Certain})
		entry = start
	}
	first := entry.First()
	if first != nil && first.Extra != nil && first.Extra.PreLabel == e.table.sleds[0].label {
		return first.Extra.PreLabel
	}
	label := e.table.label("start", 0)
	entry.InsertBefore(first, newPseudo(e.f, targets.AnnotationLabel, mir.Ref(label)))
	return label
}
