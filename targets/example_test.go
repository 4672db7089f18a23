package targets_test

import (
	"fmt"
	"log"

	"github.com/mirrun/mirrun/targets"
)

func ExampleNew() {
	t, err := targets.New(targets.Spec{Triple: "x86_64-linux-gnu", CPU: "haswell"})
	if err != nil {
		log.Fatal(err)
	}
	add := t.Opcode("ADD32rr")
	fmt.Println(t.OperandClass(add, 0).Name, add.Operands[1].TiedTo, add.Has(targets.Commutable), t.RegName(add.ImplicitDefs[0]))

	rax, _ := t.Reg("rax")
	low, _ := t.SubIndex("sub_8bit")
	fmt.Println(t.RegName(t.SubReg(rax, low)), t.HasFeature("avx2"))
	// Output:
	// gr32 0 true eflags
	// al true
}
