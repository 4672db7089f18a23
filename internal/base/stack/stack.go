// Package stack grows a goroutine's stack ahead of need.
//
// A stack starts small and doubles each time that it is full. The runtime then looks up
// every frame in tables that lie all over the binary, which a short run feels.
package stack

// Reserve gives the calling goroutine the 32 KiB that a typical run needs, in one step.
// The fewer frames the caller has above it, the less that costs.
func Reserve() { occupy(-1) }

// occupy has a large frame. With a negative index it touches none of its pages.
//
//go:noinline
func occupy(index int) byte {
	if index < 0 {
		return 0
	}
	var frame [20 << 10]byte
	frame[index] = 1
	return frame[index/2]
}
