package libc

import (
	"math/bits"
	"strings"
)

func (l *Library) heapRoutine(name string) *Routine {
	ptr, size := l.ptr, l.word
	switch name {
	case "malloc":
		return declare(ptr, size).as(Outside, func(a words) uint64 { return l.allocate(a[0], 0) })
	case "calloc":
		return declare(ptr, size, size).as(Outside, func(a words) uint64 {
			address := l.allocate(product(a[0], a[1]), 0)
			if address != 0 {
				l.host.Fill(address, 0, a[0]*a[1])
			}
			return address
		})
	case "realloc":
		return declare(ptr, ptr, size).as(Outside, func(a words) uint64 { return l.reallocate(a[0], a[1]) })
	case "reallocarray":
		return declare(ptr, ptr, size, size).as(Outside, func(a words) uint64 { return l.reallocate(a[0], product(a[1], a[2])) })
	case "aligned_alloc", "memalign":
		return declare(ptr, size, size).as(Outside, func(a words) uint64 {
			if bits.OnesCount64(a[0]) != 1 {
				l.setErrno(invalid)
				return 0
			}
			return l.allocate(a[1], a[0])
		})
	case "posix_memalign":
		return declare(l.int, ptr, size, size).as(Outside, func(a words) uint64 {
			if bits.OnesCount64(a[1]) != 1 || a[1] < uint64(ptr.bytes()) {
				return invalid
			}
			address := l.allocate(a[2], a[1])
			if address == 0 {
				return noMemory
			}
			l.store(a[0], ptr, address)
			return 0
		})
	case "free":
		return declare(void, ptr).does(Outside, func(a words) {
			if a[0] != 0 {
				l.host.Free(a[0])
			}
		})
	case "malloc_usable_size":
		return declare(size, ptr).as(Outside, func(a words) uint64 {
			if a[0] == 0 {
				return 0
			}
			return l.host.SizeOf(a[0])
		})
	case "strdup", "__strdup":
		return declare(ptr, ptr).as(Outside, func(a words) uint64 { return l.duplicate(l.text(a[0], unlimited)) })
	case "strndup", "__strndup":
		return declare(ptr, ptr, size).as(Outside, func(a words) uint64 { return l.duplicate(l.text(a[0], a[1])) })
	}
	return l.operator(name)
}

// operator returns C++'s new and delete, by their mangled names.
func (l *Library) operator(name string) *Routine {
	rest, nothrow := strings.CutSuffix(name, "RKSt9nothrow_t")
	rest, aligned := strings.CutSuffix(rest, "St11align_val_t")
	switch rest {
	case "_ZdlPv", "_ZdlPvm", "_ZdlPvj", "_ZdaPv", "_ZdaPvm", "_ZdaPvj":
		return l.Routine("free")
	case "_Znwm", "_Znwj", "_Znam", "_Znaj":
		return declare(l.ptr, []scalar{l.word, l.word}[:1+truth(aligned)]...).as(Outside, func(a words) uint64 {
			if aligned && bits.OnesCount64(a[1]) != 1 {
				l.host.Fail("is given the alignment %d, which is no power of two", a[1])
			} else if nothrow {
				return l.allocate(a[0], a[1])
			}
			return l.mustAllocate(a[0], max(a[1], l.heapAlign()))
		})
	}
	return nil
}

// product saturates.
func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return unlimited
}

// heapAlign is enough for any scalar.
func (l *Library) heapAlign() uint64 { return uint64(min(4*l.word.bytes(), 16)) }

func (l *Library) allocate(size, align uint64) (address uint64) {
	if l.word.cut(size<<1)>>1 == size {
		address = l.host.Allocate(size, max(align, l.heapAlign()))
	}
	if address == 0 {
		l.setErrno(noMemory)
	}
	return address
}

func (l *Library) mustAllocate(size, align uint64) uint64 {
	address := l.host.Allocate(size, align)
	if address == 0 {
		l.host.Fail("finds no room for %d bytes", size)
	}
	return address
}

// reallocate always moves, so that a use of the old address is caught.
func (l *Library) reallocate(old, size uint64) (address uint64) {
	if old == 0 {
		return l.allocate(size, 0)
	}
	if kept := min(l.host.SizeOf(old), size); size != 0 {
		if address = l.allocate(size, 0); address == 0 {
			return 0
		}
		l.host.Copy(address, old, kept)
	}
	l.host.Free(old)
	return address
}

func (l *Library) duplicate(s []byte) uint64 {
	address := l.allocate(uint64(len(s))+1, 0)
	if address != 0 {
		l.putText(address, s)
	}
	return address
}
