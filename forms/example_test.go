package forms_test

import (
	"fmt"
	"log"

	"github.com/mirrun/mirrun/forms"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

func ExampleRewrite() {
	const source = "name: f\nbody: |\n  bb.0:\n    $eax = nsw ADD32rr $eax, $ecx, implicit-def dead $eflags\n"
	m, err := mirparse.Parse("f.mir", []byte(source), mirparse.Options{Target: targets.Spec{Triple: "x86_64"}})
	if err != nil {
		log.Fatal(err)
	}
	in := m.Functions[0].Entry().First()
	operation, _ := forms.Of(in)
	fmt.Println(operation.Name, forms.Opcode(in, 2, forms.Memory).Name, forms.Opcode(in, 1, forms.Memory) == nil)

	rdi, _ := m.Target.Reg("rdi")
	none := mir.Use(mir.NoReg)
	memory := forms.Mem(&mir.MemOperand{Type: mir.Scalar(32), BaseAlign: 4}, mir.Use(rdi), mir.Imm(1), none, mir.Imm(8), none)
	rewrite := func(i int, to forms.Operand) {
		if err := forms.Rewrite(in, i, to); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(mirprint.Instr(in))
		}
	}
	rewrite(2, memory)
	rewrite(2, forms.Imm(1<<40))
	rewrite(2, forms.Imm(5))
	rewrite(0, memory)
	rewrite(0, operation.Operands[0])
	// Output:
	// ADD32 ADD32rm true
	// $eax = nsw ADD32rm $eax, $rdi, 1, $noreg, 8, $noreg, implicit-def dead $eflags :: (load (s32))
	// f.mir:4:16: error: 1099511627776 is not a 32-bit immediate, which ADD32ri takes
	// $eax = nsw ADD32ri $eax, 5, implicit-def dead $eflags
	// nsw ADD32mi $rdi, 1, $noreg, 8, $noreg, 5, implicit-def dead $eflags :: (store (s32)), (load (s32))
	// $eax = nsw ADD32ri $eax, 5, implicit-def dead $eflags
}
