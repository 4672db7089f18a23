//go:build !linux

package mirrun

func adviseHugePages([]byte) {}
