package stack_test

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/mirrun/mirrun/internal/base/stack"
)

// descend uses a KiB of the stack for each level.
//
//go:noinline
func descend(levels int) byte {
	var frame [1 << 10]byte
	if frame[levels] = 1; levels == 0 {
		return 0
	}
	return descend(levels-1) + frame[levels/2]
}

func TestReservedStackStaysInPlace(t *testing.T) {
	var local byte
	stack.Reserve()
	before := uintptr(unsafe.Pointer(&local))
	descend(20)
	after := uintptr(unsafe.Pointer(&local))
	assert.Equal(t, before, after)
}
