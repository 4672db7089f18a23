package irconst

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
)

func TestSizeAndAlignment(t *testing.T) {
	const i386 = "e-m:e-p:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
	module, faults := irindex.Scan("%pair = type { i8, double }  %loop = type { %loop }")
	require.Empty(t, faults)
	for _, c := range []struct {
		layout, typ          string
		size, abi, preferred uint64
	}{
		{"", "i1", 1, 1, 1},
		{"", "i24", 4, 4, 4},
		{"", "i128", 16, 4, 8},
		{"", "x86_fp80", 16, 16, 16},
		{"", "<3 x i32>", 16, 16, 16},
		{"", "<4 x i1>", 1, 1, 1},
		{"", "[3 x i16]", 6, 2, 2},
		{"", "<{ i8, i32 }>", 5, 1, 8},
		{"", "[4294967296 x [4294967296 x i8]]", TooLarge, 1, 1},
		{"", "%pair", 16, 8, 8},
		{"", "%loop", 0, 1, 8},
		{"a:0:32-v128:64:128", "{ <4 x i32>, i8 }", 24, 8, 8},
		{i386, "%pair", 12, 4, 8},
		{i386, "x86_fp80", 12, 4, 4},
		{i386, "<2 x ptr>", 8, 8, 8},
		{i386, "ptr addrspace(272)", 8, 8, 8},
		{i386, "ptr addrspace(5)", 4, 4, 4},
	} {
		l, err := ParseLayout(c.layout)
		require.NoError(t, err)
		typ, err := ParseType(c.typ)
		require.NoError(t, err)
		s := l.Sizes(Bodies(module))
		assert.Equal(t, []uint64{c.size, c.abi, c.preferred},
			[]uint64{s.Size(typ), s.ABIAlign(typ), s.PreferredAlign(typ)}, c.typ)
	}
}

func TestBadLayouts(t *testing.T) {
	for _, spec := range []string{"", "x", "i32", "i32:24", "i32:64:32", "p:0:8", "p:32", "a"} {
		_, err := ParseLayout("e-" + spec)
		var fault *Error
		require.ErrorAs(t, err, &fault, spec)
		assert.Equal(t, len("e-"), fault.Offset)
	}
}
