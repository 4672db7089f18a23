package libc

import (
	"bytes"
	"strings"
)

func (l *Library) memoryRoutine(name string) *Routine {
	h, ptr, size := l.host, l.ptr, l.word
	switch name {
	case "memcpy", "memmove":
		return declare(ptr, ptr, ptr, size).as(Touches, func(a words) uint64 { h.Copy(a[0], a[1], a[2]); return a[0] })
	case "mempcpy":
		return declare(ptr, ptr, ptr, size).as(Touches, func(a words) uint64 { h.Copy(a[0], a[1], a[2]); return a[0] + a[2] })
	case "bcopy":
		return declare(void, ptr, ptr, size).does(Touches, func(a words) { h.Copy(a[1], a[0], a[2]) })
	case "memccpy":
		return declare(ptr, ptr, ptr, char, size).as(Touches, func(a words) uint64 {
			found := l.find(a[1], byte(a[2]), a[3])
			if found == 0 {
				h.Copy(a[0], a[1], a[3])
				return 0
			}
			h.Copy(a[0], a[1], found+1-a[1])
			return a[0] + found + 1 - a[1]
		})
	case "memset":
		return declare(ptr, ptr, char, size).as(Touches, func(a words) uint64 { h.Fill(a[0], byte(a[1]), a[2]); return a[0] })
	case "bzero", "__bzero", "explicit_bzero":
		return declare(void, ptr, size).does(Touches, func(a words) { h.Fill(a[0], 0, a[1]) })
	case "memcmp", "bcmp":
		return declare(l.int, ptr, ptr, size).as(Touches, func(a words) uint64 {
			for i := range a[2] {
				if x, y := l.byteAt(a[0]+i), l.byteAt(a[1]+i); x != y {
					return uint64(x) - uint64(y)
				}
			}
			return 0
		})
	case "memchr":
		return declare(ptr, ptr, char, size).as(Touches, func(a words) uint64 { return l.find(a[0], byte(a[1]), a[2]) })
	case "rawmemchr":
		return declare(ptr, ptr, char).as(Touches, func(a words) uint64 { return l.find(a[0], byte(a[1]), unlimited) })
	case "memrchr":
		return declare(ptr, ptr, char, size).as(Touches, func(a words) uint64 {
			return offset(a[0], bytes.LastIndexByte(l.bytes(a[0], a[2]), byte(a[1])))
		})
	case "memmem":
		return declare(ptr, ptr, size, ptr, size).as(Touches, func(a words) uint64 {
			return offset(a[0], bytes.Index(l.bytes(a[0], a[1]), l.bytes(a[2], a[3])))
		})
	}
	return nil
}

func (l *Library) stringRoutine(name string) *Routine {
	ptr, size := l.ptr, l.word
	switch name {
	case "strlen":
		return declare(size, ptr).as(Touches, func(a words) uint64 { return l.length(a[0], unlimited) })
	case "strnlen":
		return declare(size, ptr, size).as(Touches, func(a words) uint64 { return l.length(a[0], a[1]) })
	case "strcpy", "stpcpy":
		return declare(ptr, ptr, ptr).as(Touches, func(a words) uint64 {
			return a[0] + l.copyText(a[0], a[1], unlimited)*truth(name == "stpcpy")
		})
	case "strncpy", "stpncpy":
		return declare(ptr, ptr, ptr, size).as(Touches, func(a words) uint64 {
			n := l.length(a[1], a[2])
			l.host.Copy(a[0], a[1], n)
			l.host.Fill(a[0]+n, 0, a[2]-n)
			return a[0] + n*truth(name == "stpncpy")
		})
	case "strcat":
		return declare(ptr, ptr, ptr).as(Touches, func(a words) uint64 {
			l.copyText(a[0]+l.length(a[0], unlimited), a[1], unlimited)
			return a[0]
		})
	case "strncat":
		return declare(ptr, ptr, ptr, size).as(Touches, func(a words) uint64 {
			l.copyText(a[0]+l.length(a[0], unlimited), a[1], a[2])
			return a[0]
		})
	case "strlcpy", "strlcat":
		return declare(size, ptr, ptr, size).as(Touches, func(a words) uint64 {
			kept := l.length(a[0], a[2]*truth(name == "strlcat"))
			if kept < a[2] {
				l.copyText(a[0]+kept, a[1], a[2]-kept-1)
			}
			return kept + l.length(a[1], unlimited)
		})
	case "strcmp", "strcoll", "strcasecmp":
		return declare(l.int, ptr, ptr).as(Touches, func(a words) uint64 { return l.compare(a[0], a[1], unlimited, name == "strcasecmp") })
	case "strncmp", "strncasecmp":
		return declare(l.int, ptr, ptr, size).as(Touches, func(a words) uint64 { return l.compare(a[0], a[1], a[2], name == "strncasecmp") })
	case "strchr", "index", "strchrnul":
		return declare(ptr, ptr, char).as(Touches, func(a words) uint64 {
			end := l.skip(a[0], []byte{byte(a[1])}, false)
			return end * truth(name == "strchrnul" || l.byteAt(end) == byte(a[1]))
		})
	case "strrchr", "rindex":
		return declare(ptr, ptr, char).as(Touches, func(a words) uint64 {
			return offset(a[0], bytes.LastIndexByte(append(l.text(a[0], unlimited), 0), byte(a[1])))
		})
	case "strstr":
		return declare(ptr, ptr, ptr).as(Touches, func(a words) uint64 {
			n := l.length(a[1], unlimited)
			for at := a[0]; ; at++ {
				if l.compare(at, a[1], n, false) == 0 {
					return at
				} else if l.byteAt(at) == 0 {
					return 0
				}
			}
		})
	case "strspn", "strcspn":
		return declare(size, ptr, ptr).as(Touches, func(a words) uint64 { return l.skip(a[0], l.text(a[1], unlimited), name == "strspn") - a[0] })
	case "strpbrk":
		return declare(ptr, ptr, ptr).as(Touches, func(a words) uint64 {
			end := l.skip(a[0], l.text(a[1], unlimited), false)
			return end * truth(l.byteAt(end) != 0)
		})
	case "strtok":
		return declare(ptr, ptr, ptr).as(Outside, func(a words) (token uint64) {
			if a[0] == 0 {
				a[0] = l.token
			}
			token, l.token = l.nextToken(a[0], a[1])
			return token
		})
	case "strtok_r":
		return declare(ptr, ptr, ptr, ptr).as(Outside, func(a words) uint64 {
			if a[0] == 0 {
				a[0] = l.load(a[2], ptr)
			}
			token, rest := l.nextToken(a[0], a[1])
			l.store(a[2], ptr, rest)
			return token
		})
	case "strsep":
		return declare(ptr, ptr, ptr).as(Outside, func(a words) uint64 {
			token := l.load(a[0], ptr)
			if token != 0 {
				rest, more := l.endToken(token, l.text(a[1], unlimited))
				l.store(a[0], ptr, rest*truth(more))
			}
			return token
		})
	}
	return nil
}

// checkedRoutine returns the forms that _FORTIFY_SOURCE calls. They take one more
// argument: the room at the first.
func (l *Library) checkedRoutine(name string) *Routine {
	plain, ok := between(name, "__", "_chk")
	if !ok {
		return nil
	}
	var needed func(a []Value) uint64
	switch plain {
	case "memcpy", "memmove", "mempcpy", "memset", "strncpy", "stpncpy", "strlcpy", "strlcat":
		needed = func(a []Value) uint64 { return a[2].Low }
	case "explicit_bzero":
		needed = func(a []Value) uint64 { return a[1].Low }
	case "strcpy", "stpcpy":
		needed = func(a []Value) uint64 { return l.length(a[1].Low, unlimited) + 1 }
	case "strcat":
		needed = func(a []Value) uint64 { return l.length(a[0].Low, unlimited) + l.length(a[1].Low, unlimited) + 1 }
	case "strncat":
		needed = func(a []Value) uint64 { return l.length(a[0].Low, unlimited) + l.length(a[1].Low, a[2].Low) + 1 }
	default:
		return nil
	}
	unchecked := l.Routine(plain)
	s, room := unchecked.Signature, len(unchecked.Signature.Params)
	s.Params = append(s.Params[:room:room], declare(void, l.word).Params...)
	return &Routine{Signature: s, Reach: Touches, Run: func(a []Value) Value {
		l.checkRoom(needed(a), a[room].Low)
		return unchecked.Run(a)
	}}
}

func (l *Library) checkRoom(needed, room uint64) {
	if needed > room {
		l.die("*** buffer overflow detected ***: terminated")
	}
}

func between(s, prefix, suffix string) (string, bool) {
	s, starts := strings.CutPrefix(s, prefix)
	s, ends := strings.CutSuffix(s, suffix)
	return s, starts && ends
}

// offset returns the address of an index, or null for -1.
func offset(base uint64, index int) uint64 { return (base + uint64(index)) * truth(index >= 0) }

func (l *Library) bytes(address, size uint64) (s []byte) {
	for i := range size {
		s = append(s, l.byteAt(address+i))
	}
	return s
}

func (l *Library) find(address uint64, b byte, size uint64) uint64 {
	for i := range size {
		if l.byteAt(address+i) == b {
			return address + i
		}
	}
	return 0
}

func (l *Library) length(address, limit uint64) (n uint64) {
	for n < limit && l.byteAt(address+n) != 0 {
		n++
	}
	return n
}

// copyText copies at most limit characters, adds a zero, and returns how many they were.
func (l *Library) copyText(to, from, limit uint64) uint64 {
	n := l.length(from, limit)
	l.host.Copy(to, from, n)
	l.host.Store(to+n, 1, 0)
	return n
}

func (l *Library) compare(a, b, limit uint64, ignoreCase bool) uint64 {
	for i := range limit {
		x, y := uint64(l.byteAt(a+i)), uint64(l.byteAt(b+i))
		if ignoreCase {
			x, y = toLower(x), toLower(y)
		}
		if x != y || x == 0 {
			return x - y
		}
	}
	return 0
}

// skip passes over the characters that are in the set, or those that are not.
func (l *Library) skip(address uint64, set []byte, in bool) uint64 {
	for ; ; address++ {
		if b := l.byteAt(address); b == 0 || bytes.IndexByte(set, b) >= 0 != in {
			return address
		}
	}
}

func (l *Library) nextToken(address, separators uint64) (token, rest uint64) {
	set := l.text(separators, unlimited)
	if token = l.skip(address, set, true); l.byteAt(token) == 0 {
		return 0, token
	}
	rest, _ = l.endToken(token, set)
	return token, rest
}

// endToken puts a zero in place of the first separator, if there is one.
func (l *Library) endToken(token uint64, separators []byte) (rest uint64, more bool) {
	end := l.skip(token, separators, false)
	if l.byteAt(end) == 0 {
		return end, false
	}
	l.host.Store(end, 1, 0)
	return end + 1, true
}
