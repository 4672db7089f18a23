package passes_test

import (
	"fmt"
	"log"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
	"github.com/mirrun/mirrun/targets"
)

func ExamplePipeline() {
	dropNops := passes.Pass{
		Name: "drop-nops",
		Run: func(f *mir.Function, c *passes.Context) error {
			for in := range f.Instrs() {
				if in.Op.Name == "NOOP" {
					c.Remarkf(in.Pos, "dropped")
					in.Erase()
				}
			}
			return nil
		},
	}

	const source = `---
name: f
body: |
  bb.0:
    NOOP
    RET64
...
`
	m, err := mirparse.Parse("f.mir", []byte(source), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
	if err != nil {
		log.Fatal(err)
	}
	remarks, err := passes.Pipeline{Passes: []passes.Pass{dropNops}}.Run(m)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(remarks)
	for in := range m.Function("f").Instrs() {
		fmt.Println(mirprint.Instr(in))
	}
	// Output:
	// f.mir:5:5: remark: dropped
	// RET64
}

func ExampleVerify() {
	const source = `---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    %0:gr32 = MOV32ri 1
    $eax = COPY %0
    RET 0, $eax
...
`
	m, err := mirparse.Parse("f.mir", []byte(source), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Function("f")
	fmt.Println(passes.Verify(f))
	f.Entry().First().Erase()
	fmt.Println(passes.Verify(f))
	// Output:
	// <nil>
	// f.mir:7:17: error: %0 is read, but never defined
}
