package image

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/machine/described"
)

// placeInSpaces lays out the globals of a described machine's further address spaces.
// Constants come first, for with open the variables are no objects.
func (p *Image) placeInSpaces(machine *described.Machine, open bool) error {
	word, taken := uint64(p.Word/8), uint64(0)
	p.Spaces = make([]memory.Region, len(machine.Spaces)-1)
	for i, space := range machine.Spaces[1:] {
		r, end, size := &p.Spaces[i], word, uint64(space.Last)+1 // no object is at null
		r.Start = memory.SpaceStart(i + 1)
		for _, constants := range []bool{true, false} {
			for _, o := range p.objects {
				if o.space != i+1 || o.IsConstant != constants || o.err != nil {
					continue
				}
				start := memory.AlignUp(end, max(o.align, word))
				next := memory.AlignUp(start+max(o.Size, 1), word)
				if taken += next - end; max(o.Size, start+o.Size) > size {
					return fmt.Errorf("%s does not fit in the %d bytes of address space %d", o.Name, size, space.Number)
				} else if taken > memory.MaxSegment {
					return tooManyGlobals(o)
				}
				o.Address, end = r.Start+start, next
			}
			if constants || !open {
				r.Extend(r.Start + end)
			}
		}
	}
	return nil
}
