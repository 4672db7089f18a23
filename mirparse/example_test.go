package mirparse_test

import (
	"errors"
	"fmt"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// The error holds every mistake in the file, each with its position and its fix.
func ExampleParse() {
	const source = `---
name: f
body: |
  bb.0:
    $eax = MOV32rii 1
    RET64 implicit $eaxx
...
`
	_, err := mirparse.Parse("f.mir", []byte(source), mirparse.Options{Target: targets.Spec{Triple: "x86_64"}})
	mistakes, _ := errors.AsType[mir.Diagnostics](err)
	for _, d := range mistakes {
		fmt.Printf("line %d: %s (%s)\n", d.Position().Line, d.Message, d.Fix)
	}
	// Output:
	// line 5: x86 has no instruction MOV32rii (did you mean MOV32ri?)
	// line 6: x86 has no register $eaxx (did you mean $eax?)
}
