package smt

import (
	"bytes"
	"fmt"
	"math/bits"
	"strings"

	"github.com/mirrun/mirrun/internal/base/bitvec"
)

// ref returns how a script refers to t. Names go by number, so no user's text is ever syntax.
func ref(t *bitvec.Term) string {
	if n, ok := t.Constant(); ok {
		return number(n, t.Bits)
	}
	return fmt.Sprint("t", t.ID)
}

func number(n uint64, width int) string { return fmt.Sprintf("(_ bv%d %d)", n, width) }

// claim declares the unknowns in t, and says that it holds. It returns them.
func claim(w *bytes.Buffer, t *bitvec.Term) (unknowns []*bitvec.Term) {
	cone := bitvec.Cone(t)
	for _, t := range cone {
		if t.Op == bitvec.Apply {
			unknowns = append(unknowns, t)
			fmt.Fprintf(w, "(declare-const %s (_ BitVec %d))\n", ref(t), t.Bits)
		}
	}
	w.WriteString("(assert\n")
	open := 1
	for _, t := range cone {
		if t.Op != bitvec.Apply && t.Op != bitvec.Const {
			fmt.Fprintf(w, "(let ((%s %s))\n", ref(t), expression(t))
			open++
		}
	}
	fmt.Fprintf(w, "(= %s #b1)%s\n", ref(t), strings.Repeat(")", open))
	return unknowns
}

var operators = [...]string{
	bitvec.Mul: "bvmul", bitvec.And: "bvand", bitvec.Xor: "bvxor", bitvec.Eq: "=", bitvec.ULT: "bvult", bitvec.SLT: "bvslt",
	bitvec.Shl: "bvshl", bitvec.LShr: "bvlshr", bitvec.AShr: "bvashr", bitvec.UDiv: "bvudiv", bitvec.URem: "bvurem",
	bitvec.SDiv: "bvsdiv", bitvec.SRem: "bvsrem", bitvec.UMulH: "zero_extend", bitvec.SMulH: "sign_extend",
}

func expression(t *bitvec.Term) string {
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		args[i] = ref(arg)
	}
	switch t.Op {
	case bitvec.Concat:
		all := args[0]
		for _, part := range args[1:] {
			all = fmt.Sprintf("(concat %s %s)", part, all)
		}
		return all
	case bitvec.Extract:
		return extract(args[0], int(t.N), t.Bits)
	case bitvec.Fill:
		return fmt.Sprintf("((_ sign_extend %d) %s)", t.Bits-1, args[0])
	case bitvec.Sum:
		for i, factor := range t.Factors {
			args[i] = fmt.Sprintf("(bvmul %s %s)", number(factor, t.Bits), args[i])
		}
		return chain("bvadd", append(args, number(t.N, t.Bits)))
	case bitvec.Ite:
		return fmt.Sprintf("(ite (= %s #b1) %s %s)", args[0], args[1], args[2])
	case bitvec.Eq, bitvec.ULT, bitvec.SLT:
		return fmt.Sprintf("(ite %s #b1 #b0)", chain(operators[t.Op], args))
	case bitvec.UMulH, bitvec.SMulH:
		return extract(fmt.Sprintf("(bvmul ((_ %s %d) %s) ((_ %[1]s %[2]d) %[4]s))", operators[t.Op], t.Bits, args[0], args[1]), t.Bits, t.Bits)
	case bitvec.Reverse:
		each := make([]string, t.Bits)
		for i := range each {
			each[i] = extract(args[0], i, 1)
		}
		return chain("concat", each)
	case bitvec.Clz:
		count := number(uint64(t.Bits), t.Bits)
		for i := range t.Bits {
			count = fmt.Sprintf("(ite (= %s #b1) %s %s)", extract(args[0], i, 1), number(uint64(t.Bits-1-i), t.Bits), count)
		}
		return count
	case bitvec.Popcount:
		return population(args[0], 0, t.Bits, t.Bits)
	}
	return chain(operators[t.Op], args)
}

// chain applies an operator to two operands at a time.
func chain(operator string, args []string) string {
	return strings.Repeat("("+operator+" ", len(args)-1) + args[0] + strings.Repeat(" ", min(len(args)-1, 1)) + strings.Join(append(args[1:], ""), ") ")
}

func extract(x string, low, width int) string {
	return fmt.Sprintf("((_ extract %d %d) %s)", low+width-1, low, x)
}

// population counts the ones among some bits of x by halves, as code without the instruction does.
func population(x string, low, count, width int) string {
	own, sum := bits.Len(uint(count)), extract(x, low, 1)
	if count > 1 {
		half := 1 << (bits.Len(uint(count-1)) - 1)
		sum = fmt.Sprintf("(bvadd %s %s)", population(x, low, half, own), population(x, low+half, count-half, own))
	}
	return fmt.Sprintf("((_ zero_extend %d) %s)", width-own, sum)
}
