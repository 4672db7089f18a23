package mirparse

import (
	"github.com/mirrun/mirrun/internal/machine/renamed"
	"github.com/mirrun/mirrun/targets"
)

// newName gives today's spelling of a name from an older release of LLVM.
func newName(t *targets.Target, kind renamed.Kind, word string) advice {
	return func() remedy {
		switch c, ok := renamed.For(t).Lookup(kind, word); {
		case !ok:
			return remedy{}
		case c.Condition != "":
			return advise("it is now called %s, and takes the condition code %s as its last explicit operand", c.Now, c.Condition)()
		default:
			return respell("it is now called %s", word, c.Now)()
		}
	}
}
