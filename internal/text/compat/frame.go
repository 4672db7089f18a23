package compat

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/mir"
)

func completeFrame(f *mir.Function) {
	frame := &f.Frame
	asked, _ := f.Attribute("alignstack")
	align, _ := strconv.ParseUint(asked, 10, 64)
	frame.MaxAlign = max(frame.MaxAlign, align, 1)

	slices.Reverse(frame.Fixed)
	for _, objects := range [][]*mir.StackObject{frame.Fixed, frame.Objects} {
		for id, o := range objects {
			o.ID, o.Align = id, max(o.Align, 1)
			if o.StackID == mir.DefaultStack || o.StackID == mir.ScalableVectorStack || o.StackID == mir.ScalablePredicateStack {
				frame.MaxAlign = max(frame.MaxAlign, o.Align)
			}
			if o.CalleeSaved != mir.NoReg {
				frame.CalleeSavedInfoValid = true
			} else {
				o.NotRestored = false
			}
		}
	}
	for _, points := range [][]mir.SavePoint{frame.SavePoints, frame.RestorePoints} {
		slices.SortFunc(points, func(a, b mir.SavePoint) int { return cmp.Compare(a.Block.Number, b.Block.Number) })
		for _, point := range points {
			slices.SortFunc(point.Regs, func(a, b mir.Reg) int { return cmp.Compare(f.RegName(a), f.RegName(b)) })
		}
	}
}
