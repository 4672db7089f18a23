//go:build !linux

package mirrun

func prepareHeap([]string) {}
