package image

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/mir"
)

// Constructors returns the functions that run before a program, in order.
func (p *Image) Constructors() ([]*mir.Function, error) { return p.listed("llvm.global_ctors") }

// Destructors returns those that run after it.
func (p *Image) Destructors() ([]*mir.Function, error) {
	functions, err := p.listed("llvm.global_dtors")
	slices.Reverse(functions)
	return functions, err
}

// listed returns the functions of such a list, the lowest priority first.
func (p *Image) listed(list string) (functions []*mir.Function, err error) {
	o := p.variables[p.ir.Global(list)]
	if o == nil {
		return nil, nil
	} else if _, err := o.locate(); err != nil || o.Value == nil {
		return nil, err
	}
	type entry struct {
		priority uint64
		*mir.Function
	}
	var entries []entry
	for _, element := range o.Value.Operands() {
		fields := element.Operands()
		if _, blank := element.Value.(irconst.Keyword); blank {
			continue
		} else if len(fields) < 2 {
			return nil, fmt.Errorf("each entry of @%s must have a priority and a function", list)
		}
		priority, errPriority := p.evaluate(fields[0], 0)
		address, errAddress := p.evaluate(fields[1], 0)
		if err := cmp.Or(errPriority, errAddress); err != nil {
			return nil, fmt.Errorf("an entry of @%s cannot be worked out: %w", list, err)
		} else if address == 0 { // LLVM ends the list here
			break
		}
		f := p.functions[p.PlaceAt(address).Name]
		if f == nil {
			return nil, fmt.Errorf("@%s lists %s, which is no function with a body here", list, fields[1].ValueString())
		}
		entries = append(entries, entry{priority, f})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.priority, b.priority) })
	for _, e := range entries {
		functions = append(functions, e.Function)
	}
	return functions, nil
}
