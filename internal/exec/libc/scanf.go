package libc

import (
	"strings"

	"github.com/mirrun/mirrun/internal/exec/arith"
)

func (l *Library) scanfRoutine(name string) *Routine {
	name, c23 := strings.CutPrefix(strings.TrimPrefix(name, "__isoc99_"), "__isoc23_")
	if name != "sscanf" && name != "vsscanf" {
		return nil
	}
	return l.variadic(name[0] == 'v', []scalar{l.ptr, l.ptr}, func(a words, next arguments) uint64 {
		return l.scanf(l.scan(a[0]), string(l.text(a[1], unlimited)), c23, next)
	})
}

func (l *Library) scanf(s *scanner, format string, c23 bool, next arguments) (assigned uint64) {
	start := s.at
	for f := (formatReader{format}); f.rest != ""; {
		c, suppressed := f.next(), false
		if isSpace(c) {
			s.skipSpace()
			continue
		}
		d := directive{verb: '%'}
		if c == '%' {
			suppressed = f.accept("*")
			d.width, d.length, d.verb = f.number(), f.length(), f.next()
			if !strings.ContainsRune("cn[", rune(d.verb)) {
				s.skipSpace()
			}
		}
		if d.verb != 'n' && s.peek() == 0 && assigned == 0 {
			return endOfFile
		} else if d.verb == '%' {
			if s.peek() != c {
				break
			}
			s.at++
			continue
		}
		field := *s
		if d.verb == 'c' || d.width > 0 {
			field.end = s.at + uint64(max(d.width, 1))
		}
		assign := l.scanField(&field, d, &f, s.at-start, c23)
		if field.at == s.at && d.verb != 'n' {
			break
		}
		if s.at = field.at; !suppressed {
			assign(next(l.ptr).Low)
			assigned += truth(d.verb != 'n')
		}
	}
	return assigned
}

// scanField reads what a directive asks for, and returns how to store it.
func (l *Library) scanField(s *scanner, d directive, f *formatReader, read uint64, c23 bool) (assign func(to uint64)) {
	switch verb := string(rune(d.verb)); {
	case strings.Contains("diuoxXpn", verb):
		t, n := l.integerOfLength(d.length), read
		if d.verb == 'p' {
			t = l.ptr
		}
		if d.verb != 'n' {
			base := map[byte]uint64{'d': 10, 'u': 10, 'o': 8, 'x': 16, 'X': 16, 'p': 16}[d.verb]
			n, _ = s.integer(integer(max(t.bits, l.long.bits)), d.verb == 'd' || d.verb == 'i', base, c23)
		}
		return func(to uint64) { l.store(to, t, t.cut(n)) }
	case strings.Contains("aefgAEFG", verb):
		t := map[string]scalar{"": float(32), "l": l.double, "L": l.longDouble}[d.length]
		if arith.IsFloat(t.bits) {
			v, _ := s.float(t)
			return func(to uint64) { l.storeWide(to, t, v) }
		}
	case strings.Contains("cs[", verb) && d.length == "":
		belongs := func(c byte) bool { return d.verb == 'c' || !isSpace(c) }
		if d.verb == '[' {
			belongs = f.set()
		}
		var text []byte
		for ; s.peek() != 0 && belongs(s.peek()); s.at++ {
			text = append(text, s.peek())
		}
		if d.verb != 'c' {
			text = append(text, 0)
		}
		return func(to uint64) { l.putBytes(to, text) }
	}
	l.refuse(d)
	return nil
}

// set reads what follows "%[".
func (f *formatReader) set() func(byte) bool {
	var members [256]bool
	negated := f.accept("^")
	for first := true; f.rest != "" && (first || !f.accept("]")); first = false {
		low := f.next()
		high := low
		if !strings.HasPrefix(f.rest, "-]") && f.accept("-") {
			high = f.next()
		}
		for c := int(low); c <= int(high); c++ {
			members[c] = true
		}
	}
	return func(c byte) bool { return members[c] != negated }
}
