package llc

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOpaquePointersAreTheTypeOnly(t *testing.T) {
	for text, want := range map[string]bool{
		"define void @f(ptr %p)":                      true,
		"load <2 x ptr>, ptr addrspace(1) %p":         true,
		"declare void @f(i8*) #0\n@g = global ptr @f": true,
		"%ptr = inttoptr i64 %a.ptr to i8* ; a ptr":   false,
		"# a ptr\nptr:\n  @ptr = c\"a ptr \"":         false,
		"(load (s32) from %ir.ptr)":                   false,
	} {
		assert.Equal(t, want, usesOpaquePointers(text), text)
	}
}

func TestOnlyPassesThatLLCStopsAtAreListed(t *testing.T) {
	const printed, verified = " -" + printerPass, " -" + printerPass + " -" + verifierPass + " -" + printerPass
	listing := "Pass Arguments:  -domtree\nPass Arguments:  -verify -print-function -isel" + printed + " -finalize-isel" + verified +
		" -slotindexes" + printed + " -dce" + verified + " -loops -" + verifierPass + printed + " -dce" + verified + "\n"
	assert.Equal(t, []Pass{{"isel", 0}, {"finalize-isel", 0}, {"dce", 0}, {"dce", 1}}, machinePasses(listing))
}
