package libc

// Characters are those of the C locale.

// The classes, as a little-endian glibc has them in its table.
const (
	blank, control, punctuation, alphanumeric = 1 << 0, 1 << 1, 1 << 2, 1 << 3
	upper, lower, letter, digit               = 1 << 8, 1 << 9, 1 << 10, 1 << 11
	hexDigit, space, printable, graphic       = 1 << 12, 1 << 13, 1 << 14, 1 << 15
)

func classes(c uint64) uint64 {
	const visible = printable | graphic
	switch {
	case '0' <= c && c <= '9':
		return visible | alphanumeric | digit | hexDigit
	case 'A' <= c && c <= 'Z':
		return visible | alphanumeric | letter | upper | hexDigit*truth(c <= 'F')
	case 'a' <= c && c <= 'z':
		return visible | alphanumeric | letter | lower | hexDigit*truth(c <= 'f')
	case c == ' ':
		return printable | space | blank
	case '\t' <= c && c <= '\r':
		return control | space | blank*truth(c == '\t')
	case c < ' ' || c == 0x7f:
		return control
	case c < 0x7f:
		return visible | punctuation
	}
	return 0
}

func isSpace(c byte) bool { return classes(uint64(c))&space != 0 }

func toLower(c uint64) uint64 { return c + ('a'-'A')*truth(classes(c)&upper != 0) }
func toUpper(c uint64) uint64 { return c - ('a'-'A')*truth(classes(c)&lower != 0) }

func (l *Library) characterRoutine(name string) *Routine {
	function := func(f func(uint64) uint64) *Routine {
		return declare(l.int, l.int).as(Computes, func(a words) uint64 { return f(a[0]) })
	}
	switch name {
	case "tolower":
		return function(toLower)
	case "toupper":
		return function(toUpper)
	case "isascii":
		return function(func(c uint64) uint64 { return truth(c < 0x80) })
	case "__ctype_b_loc":
		return l.characterTable(name, integer(16), classes)
	case "__ctype_tolower_loc":
		return l.characterTable(name, integer(32), toLower)
	case "__ctype_toupper_loc":
		return l.characterTable(name, integer(32), toUpper)
	}
	class := map[string]uint64{
		"isblank": blank, "iscntrl": control, "ispunct": punctuation, "isalnum": alphanumeric, "isupper": upper, "islower": lower,
		"isalpha": letter, "isdigit": digit, "isxdigit": hexDigit, "isspace": space, "isprint": printable, "isgraph": graphic,
	}[name]
	if class == 0 {
		return nil
	}
	return function(func(c uint64) uint64 { return classes(c) & class })
}

// characterTable returns a routine that gives the address of a pointer into a table,
// which any char, signed or not, and EOF may index.
func (l *Library) characterTable(name string, entry scalar, of func(uint64) uint64) *Routine {
	const below, entries = 128, 128 + 256
	size, header := uint64(entry.bytes()), l.heapAlign()
	return declare(l.ptr).as(Outside, func(words) uint64 {
		return l.static(name, header+entries*size, func(at uint64) {
			l.store(at, l.ptr, at+header+below*size)
			for i := range uint64(entries) {
				c := i - below
				if c != endOfFile {
					c &= 0xff
				}
				l.store(at+header+i*size, entry, entry.cut(of(c)))
			}
		})
	})
}
