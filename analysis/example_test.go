package analysis_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/mirrun/mirrun/analysis"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// parse returns an x86 function with that body.
func parse(body string) *mir.Function {
	source := "---\nname: f\ntracksRegLiveness: true\nbody: |" + body + "\n...\n"
	m, err := mirparse.Parse("f.mir", []byte(source), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
	if err != nil {
		log.Fatal(err)
	}
	return m.Function("f")
}

func ExampleDefUse() {
	f := parse(`
  bb.0:
    %0:gr32 = MOV32ri 7
    %1:gr32 = ADD32rr %0, %0, implicit-def $eflags
    RET 0, %1`)
	r := f.Entry().First().Operands[0].Reg
	du := analysis.NewDefUse(f)
	fmt.Println(du.Def(r).Op.Name, "has", du.NumUses(r), "uses")
	for in, i := range du.Uses(r) {
		fmt.Println("operand", i, "of", in.Op.Name)
	}
	// Output:
	// MOV32ri has 2 uses
	// operand 1 of ADD32rr
	// operand 2 of ADD32rr
}

func ExampleLiveness() {
	f := parse(`
  bb.0:
    %0:gr32 = MOV32ri 7
    TEST32rr %0, %0, implicit-def $eflags
    %1:gr8 = SETCCr 4, implicit $eflags
    RET 0, %1`)
	r := f.Entry().First().Operands[0].Reg
	flags, _ := f.Target.Reg("eflags")
	for in, live := range analysis.NewLiveness(f).Backward(f.Entry()) {
		fmt.Println("after", in.Op.Name, live.Has(r), live.Has(flags))
	}
	// Output:
	// after RET false false
	// after SETCCr false false
	// after TEST32rr false true
	// after MOV32ri true false
}

func ExampleControlFlow() {
	f := parse(`
  bb.0:
  bb.1:
    JCC_1 %bb.1, 4, implicit undef $eflags
  bb.2:
    RET 0`)
	flow, loop := analysis.NewControlFlow(f), f.Entry().Next()
	for b := range f.Blocks() {
		fmt.Println(b, flow.Dominates(loop, b), flow.LoopDepth(b), flow.InLoop(b, loop))
	}
	fmt.Println(flow.Dominator(loop), flow.LoopHeader(loop))
	// Output:
	// %bb.0 false 0 false
	// %bb.1 true 1 true
	// %bb.2 true 0 false
	// %bb.0 %bb.1
}

func ExampleRemovable() {
	f := parse(`
  bb.0:
    liveins: $rdi
    %0:gr32 = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s32))
    %1:gr32 = MOV32rm $rdi, 1, $noreg, 4, $noreg :: (volatile load (s32))
    %2:gr32 = NOT32r %0
    RET 0`)
	// Going backward, the first load dies once its user has gone.
	for in, live := range analysis.NewLiveness(f).Backward(f.Entry()) {
		if analysis.Removable(in) && !slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.IsDef() && live.Has(o.Reg) }) {
			in.Erase()
		}
	}
	for in := range f.Instrs() {
		fmt.Println(mirprint.Instr(in))
	}
	// Output:
	// %1:gr32 = MOV32rm $rdi, 1, $noreg, 4, $noreg :: (volatile load (s32))
	// RET 0
}

func ExampleCanSwap() {
	f := parse(`
  bb.0:
    liveins: $rdi, $rsi
    $eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s32))
    MOV32mi $rdi, 1, $noreg, 4, $noreg, 1 :: (store (s32))
    MOV32mi $rsi, 1, $noreg, 4, $noreg, 1 :: (store (s32))`)
	load := f.Entry().First()
	fmt.Println("the next word:", analysis.CanSwap(load, load.Next()))
	fmt.Println("another pointer:", analysis.CanSwap(load, load.Next().Next()))
	// Output:
	// the next word: true
	// another pointer: false
}
