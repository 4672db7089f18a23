package alloccheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mirrun/mirrun/internal/check/alloccheck"
)

// A result has a part for each instruction of after, with what its operands hold.
func TestFindPlaces(t *testing.T) {
	const (
		negated = "%0:gr32 = NEG32r $edi, FLAGS; "
		sum     = "%0:gr32 = COPY $edi; %1:gr32 = COPY $esi; %2:gr32 = ADD32rr %0, %1, FLAGS; RET 0, %2"
		address = "%0:gr64 = COPY $rdi; %1:gr64 = LEA64r %0, 1, $noreg, 4, $noreg; "
	)
	for _, c := range []struct{ name, before, after, want string }{
		{"commuted", sum, "$esi = ADD32rr $esi, $edi, FLAGS; RET 0, $esi", "$esi=%2 $esi=%1 $edi=%0; $esi=%2"},
		{"spilled", negated + "RET 0, %0", "$edi = NEG32r $edi, FLAGS; MOV32mr SLOT, $edi; $eax = MOV32rm SLOT; RET 0, $eax",
			"$edi=%0; %stack.0=%0 $edi=%0; $eax=%0 %stack.0=%0; $eax=%0"},
		{"folded", sum, "MOV32mr SLOT, $esi; $edi = ADD32rm $edi, SLOT, FLAGS; RET 0, $edi", "%stack.0=%1; $edi=%2 $edi=%0 %stack.0=%1; $edi=%2"},
		{"wrongly allocated", negated + "RET 0, %0", "$edi = NEG32r $edi, FLAGS; $eax = COPY $esi; RET 0, $eax", "$edi=%0; ; "},
		{"split", negated + "RET 0, %0", "%5:gr32 = NEG32r $edi, FLAGS; %6:gr32 = COPY %5; RET 0, %6", "%5=%0; %6=%0 %5=%0; %6=%0"},
		{"coalesced", negated + "%1:gr32 = COPY %0; RET 0, %1", "$edi = NEG32r $edi, FLAGS; RET 0, $edi", "$edi=%0; $edi=%1 $edi=%0"},
		{"copies that stay", negated + "%1:gr32 = COPY %0; %2:gr32 = COPY %1; RET 0, %2",
			"$edi = NEG32r $edi, FLAGS; $ecx = COPY $edi; $edx = COPY $ecx; RET 0, $edx", "$edi=%0; $ecx=%1 $edi=%0; $edx=%2 $ecx=%1; $edx=%2"},
		{"one copy of two stays", negated + "NOOP; %1:gr32 = COPY %0; %2:gr32 = COPY %1; NOOP; RET 0, %1, %2",
			"$edi = NEG32r $edi, FLAGS; NOOP; $ecx = COPY $edi; NOOP; RET 0, $edi, $ecx", "$edi=%0; ; $ecx=%2 $edi=%0; ; $edi=%1 $ecx=%2"},
		{"argument", negated + "%1:gr32 = COPY %0; $eax = COPY %1; RET 0, $eax",
			"$edi = NEG32r $edi, FLAGS; $eax = COPY $edi; RET 0, $eax", "$edi=%0; $edi=%0 $edi=%1; $eax=%1"},
		{"constant", "%0:gr32 = MOV32ri 7; NOOP; $eax = COPY %0; RET 0, $eax", "NOOP; $eax = MOV32ri 7; RET 0, $eax", "; $eax=%0; "},
		{"undefined", "%0:gr32 = IMPLICIT_DEF; NOOP; RET 0, %0", "$eax = COPY $esi; NOOP; RET 0, $eax", "; ; "},
		{"past what it cannot pair", address + "NOOP; RET 0, %1, %0", "NOOP; $rax = LEA64r $rdi, 1, $noreg, 4, $noreg; RET 0, $rax, $rdi", "; ; $rdi=%0"},
		{"a chance likeness", address + "%2:gr64 = LEA64r $rsi, 1, $noreg, 4, $noreg; RET 0, %2",
			"$rax = LEA64r $rsi, 1, $noreg, 4, $noreg; RET 0, $rax", "; "},
	} {
		before, after := function(t, c.before), function(t, c.after)
		places := alloccheck.FindPlaces(before, after)
		var lines []string
		for in := range after.Instrs() {
			var held []string
			for i, o := range in.Operands {
				for _, r := range places[&in.Operands[i]] {
					name := fmt.Sprint(o.StackObject())
					if o.IsReg() {
						name = after.RegName(o.Reg)
					}
					held = append(held, name+"="+before.RegName(r))
				}
			}
			lines = append(lines, strings.Join(held, " "))
		}
		assert.Equal(t, c.want, strings.Join(lines, "; "), c.name)
	}
}
