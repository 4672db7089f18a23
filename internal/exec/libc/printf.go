package libc

import (
	"strconv"
	"strings"
)

// maxField bounds the width and the precision of a conversion.
const maxField = 1 << 24

// arguments gives the unnamed arguments in turn.
type arguments func(t scalar) Value

// variadic returns a routine that gives an int, and whose params are followed by "..." or a va_list.
func (l *Library) variadic(list bool, params []scalar, run func(a words, next arguments) uint64) *Routine {
	if !list {
		p := declare(l.int, params...)
		p.Variadic = true
		return p.as(Outside, func(a words) uint64 {
			return run(a, func(t scalar) Value { return l.host.NextArgument(t.irType()) })
		})
	}
	return declare(l.int, append(params, l.ptr)...).as(Outside, func(a words) uint64 {
		rest := l.convention.ListFrom(l.host, a[len(params)])
		return run(a, func(t scalar) Value { return l.loadWide(rest.Next(l.host, t.irType()), t) })
	})
}

// printfRoutine returns printf, with any of the prefixes f, s, sn and as, with v before
// that, and in the form of _FORTIFY_SOURCE. That adds a flag before the format, and for
// a buffer its size.
func (l *Library) printfRoutine(name string) *Routine {
	plain, checked := between(name, "__", "_chk")
	if !checked {
		plain = name
	}
	plain, list := strings.CutPrefix(plain, "v")
	params, ok := map[string][]scalar{"printf": nil, "fprintf": {l.ptr}, "sprintf": {l.ptr}, "snprintf": {l.ptr, l.word}, "asprintf": {l.ptr}}[plain]
	if !ok {
		return nil
	} else if checked {
		params = append(params, []scalar{l.int, l.word}[:1+truth(plain[0] == 's')]...)
	}
	format := len(params)
	return l.variadic(list, append(params, l.ptr), func(a words, next arguments) uint64 {
		text := l.format(string(l.text(a[format], unlimited)), next)
		n, room := uint64(len(text)), unlimited
		if checked {
			room = a[format-1]
		}
		switch plain {
		case "printf":
			return l.put(standardOutput, text, n)
		case "fprintf":
			return l.put(a[0], text, n)
		case "sprintf":
			l.checkRoom(n+1, room)
			l.putText(a[0], text)
		case "snprintf":
			if l.checkRoom(a[1], room); a[1] > 0 {
				l.putText(a[0], text[:min(n, a[1]-1)])
			}
		case "asprintf":
			address := l.duplicate(text)
			if l.store(a[0], l.ptr, address); address == 0 {
				return endOfFile
			}
		}
		return n
	})
}

// A directive is what follows a percent sign.
type directive struct {
	flags            string
	width, precision int // the precision is negative if there is none
	length           string
	verb             byte
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

type formatReader struct{ rest string }

// next returns 0 at the end.
func (f *formatReader) next() (c byte) {
	if f.rest != "" {
		c, f.rest = f.rest[0], f.rest[1:]
	}
	return c
}

func (f *formatReader) accept(s string) (found bool) {
	f.rest, found = strings.CutPrefix(f.rest, s)
	return found
}

func (f *formatReader) run(of string) string {
	all := f.rest
	f.rest = strings.TrimLeft(all, of)
	return all[:len(all)-len(f.rest)]
}

func (f *formatReader) number() int {
	n, _ := strconv.ParseInt(f.run("0123456789"), 10, 32) // 0 if there is none, and saturated
	return int(n)
}

func (f *formatReader) length() string { return f.run("hlLqjzt") }

func (l *Library) integerOfLength(length string) scalar {
	switch length {
	case "":
		return l.int
	case "hh":
		return char
	case "h":
		return integer(16)
	case "l":
		return l.long
	case "z", "t":
		return l.word
	}
	return l.longLong
}

func (l *Library) refuse(d directive) {
	if d.verb == 0 {
		l.host.Fail("is given a format that ends within a conversion")
	}
	l.host.Fail("does not handle the conversion %q", "%"+d.length+string(rune(d.verb)))
}

func (l *Library) format(format string, next arguments) (out []byte) {
	for {
		literal, rest, more := strings.Cut(format, "%")
		if out = append(out, literal...); !more {
			return out
		}
		f := formatReader{rest}
		out = l.convert(out, l.readDirective(&f, next), next)
		format = f.rest
	}
}

func (l *Library) readDirective(f *formatReader, next arguments) directive {
	amount := func() int {
		if f.accept("*") {
			return int(l.int.signed(next(l.int).Low))
		}
		return f.number()
	}
	d := directive{flags: f.run("-+ #0'"), width: amount(), precision: -1}
	if d.width < 0 {
		d.flags, d.width = d.flags+"-", -d.width
	}
	if f.accept(".") {
		d.precision = amount()
	}
	if d.length, d.verb = f.length(), f.next(); d.width > maxField || d.precision > maxField && d.verb != 's' {
		l.host.Fail("does not handle a field of more than %d characters", maxField)
	}
	return d
}

func (l *Library) convert(out []byte, d directive, next arguments) []byte {
	switch d.verb {
	case '%':
		return append(out, '%')
	case 'd', 'i', 'u', 'o', 'x', 'X', 'b', 'B':
		t := l.integerOfLength(d.length)
		n := t.cut(next(integer(max(t.bits, l.int.bits))).Low)
		if d.verb != 'd' && d.verb != 'i' {
			return d.integer(out, "", n)
		} else if t.signed(n) < 0 {
			return d.integer(out, "-", t.cut(-n))
		}
		return d.integer(out, d.sign(false), n)
	case 'p':
		address := next(l.ptr).Low
		if address == 0 {
			return d.pad(out, "", "(nil)", false)
		}
		d.flags, d.verb = d.flags+"#", 'x'
		return d.integer(out, d.sign(false), address)
	case 'a', 'e', 'f', 'g', 'A', 'E', 'F', 'G':
		t := l.double
		if d.length == "L" || d.length == "ll" {
			t = l.longDouble
		}
		return d.float(out, t, next(t))
	case 'n':
		t := l.integerOfLength(d.length)
		l.store(next(l.ptr).Low, t, t.cut(uint64(len(out))))
		return out
	case 'c':
		if d.length == "" {
			return d.pad(out, "", string([]byte{byte(next(l.int).Low)}), false)
		}
	case 's':
		if d.length == "" {
			return d.pad(out, "", l.textArgument(next(l.ptr).Low, uint64(max(d.precision, -1))), false)
		}
	}
	l.refuse(d)
	return nil
}

func (l *Library) textArgument(address, limit uint64) string {
	const null = "(null)"
	if address != 0 {
		return string(l.text(address, limit))
	} else if limit < uint64(len(null)) {
		return ""
	}
	return null
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d directive) integer(out []byte, prefix string, n uint64) []byte {
	base := 10
	switch d.verb {
	case 'b', 'B':
		base = 2
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	}
	digits := strconv.FormatUint(n, base)
	if n == 0 && d.precision == 0 {
		digits = ""
	} else if d.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	digits = zeros(d.precision-len(digits)) + digits
	if d.has('#') && base == 8 && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	} else if d.has('#') && (base == 2 || base == 16) && n != 0 {
		prefix += "0" + string(rune(d.verb))
	}
	return d.pad(out, prefix, digits, d.precision < 0)
}

func zeros(n int) string { return strings.Repeat("0", max(n, 0)) }

// pad appends a field of the directive's width.
func (d directive) pad(out []byte, prefix, body string, mayUseZeros bool) []byte {
	switch gap := max(d.width-len(prefix)-len(body), 0); {
	case d.has('-'):
		body += strings.Repeat(" ", gap)
	case d.has('0') && mayUseZeros:
		prefix += zeros(gap)
	default:
		prefix = strings.Repeat(" ", gap) + prefix
	}
	return append(append(out, prefix...), body...)
}
