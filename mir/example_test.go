package mir_test

import (
	"fmt"
	"log"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// This builds a function from nothing, and then edits it.
func Example() {
	x86, err := targets.New(targets.Spec{Triple: "x86_64"})
	if err != nil {
		log.Fatal(err)
	}
	f := (&mir.Module{Target: x86}).NewFunction("answer")
	entry := f.NewBlock(nil)
	value, slot := f.NewVReg(x86.Class("gr32")), f.Frame.NewObject(mir.DefaultObject, 4, 4)
	eax, _ := x86.Reg("eax")

	result := mir.NewInstr(x86.Pseudo(targets.Copy), mir.Def(eax), mir.Use(value))
	entry.Append(
		mir.NewInstr(x86.Opcode("MOV32ri"), mir.Def(value), mir.Imm(42)),
		result,
		mir.NewInstr(x86.Opcode("RET64"), mir.Use(eax).With(mir.Implicit)),
	)

	none := mir.Use(mir.NoReg)
	result.InsertBefore(mir.NewInstr(x86.Opcode("MOV32mr"), mir.Ref(slot), mir.Imm(1), none, mir.Imm(0), none, mir.Use(value)))
	entry.SplitBefore(result)

	for b := range f.Blocks() {
		fmt.Println(b)
		for in := range b.Instrs() {
			fmt.Println(" ", mirprint.Instr(in))
		}
	}
	// Output:
	// %bb.0
	//   %0:gr32 = MOV32ri 42
	//   MOV32mr %stack.0, 1, $noreg, 0, $noreg, %0
	// %bb.1
	//   $eax = COPY %0
	//   RET64 implicit $eax
}
