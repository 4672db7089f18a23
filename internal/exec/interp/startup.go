package interp

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// The globals that list what runs before and after a program.
const (
	constructors = "llvm.global_ctors"
	destructors  = "llvm.global_dtors"
)

// listed returns the functions of such a list, the lowest priority first.
func (t *thread) listed(list string) (functions []*function) {
	o := t.variables[t.ir.Global(list)]
	if t.site = 0; o == nil {
		return nil
	} else if _, err := o.locate(); err != nil {
		t.fail("%v", err)
	} else if o.value == nil {
		return nil
	}
	type entry struct {
		priority uint64
		*function
	}
	var entries []entry
	for _, element := range o.value.Operands() {
		fields := element.Operands()
		if _, blank := element.Value.(irconst.Keyword); blank {
			continue
		} else if len(fields) < 2 {
			t.fail("each entry of @%s must have a priority and a function", list)
		}
		priority, errPriority := t.evaluate(fields[0], 0)
		address, errAddress := t.evaluate(fields[1], 0)
		if err := cmp.Or(errPriority, errAddress); err != nil {
			t.fail("an entry of @%s cannot be worked out: %v", list, err)
		} else if address == 0 { // LLVM ends the list here
			break
		}
		f := t.functions[t.placeAt(address).name]
		if f == nil {
			t.fail("@%s lists %s, which is no function with a body here", list, fields[1].ValueString())
		}
		entries = append(entries, entry{priority, f})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.priority, b.priority) })
	for _, e := range entries {
		functions = append(functions, e.function)
	}
	return functions
}

// runAll calls functions that take and give nothing.
func (t *thread) runAll(functions []*function) {
	for _, f := range functions {
		t.reset()
		t.enter(f, &callSite{})
		t.run()
	}
}
