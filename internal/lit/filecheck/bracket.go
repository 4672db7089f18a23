package filecheck

import (
	"errors"
	"fmt"
	"strings"
)

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c>>6]>>(c&63)&1 != 0 }

func (s *byteSet) add(first, last byte) {
	for c := int(first); c <= int(last); c++ {
		s[c>>6] |= 1 << (c & 63)
	}
}

func (s *byteSet) invert() { *s = byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

// addLowerCase is enough to ignore case, as the input is then in lower case.
func (s *byteSet) addLowerCase() {
	for c := byte('A'); c <= 'Z'; c++ {
		if s.has(c) {
			s.add(c|0x20, c|0x20)
		}
	}
}

// bracket reads the members of a [...] and its end. A backslash is an ordinary member.
func (c *compiler) bracket(set *byteSet) error {
	for first := true; first || !c.take("]"); first = false {
		if c.take("[:") {
			name, rest, closed := strings.Cut(c.rest, ":]")
			ranges := classRanges(name)
			if !closed || ranges == "" {
				return fmt.Errorf("unknown class '%s'", name)
			}
			for c.rest = rest; ranges != ""; ranges = ranges[2:] {
				set.add(ranges[0], ranges[1])
			}
			continue
		}
		if !first && c.atRangeDash() {
			return errors.New("a '-' in brackets must be first, last or in a range")
		}
		low, err := c.member()
		high := low
		if err == nil && c.atRangeDash() && c.take("-") {
			high, err = c.member()
		}
		if err != nil {
			return err
		} else if low > high {
			return errors.New("a range runs backwards")
		}
		set.add(low, high)
	}
	return nil
}

func (c *compiler) atRangeDash() bool { return len(c.rest) > 1 && c.rest[0] == '-' && c.rest[1] != ']' }

// member reads x, [.x.] or [=x=].
func (c *compiler) member() (b byte, err error) {
	switch s := c.rest; {
	case s == "":
		return 0, errors.New("'[' has no ']'")
	case !strings.HasPrefix(s, "[.") && !strings.HasPrefix(s, "[="):
		b, c.rest = s[0], s[1:]
	case len(s) < 5 || s[3] != s[1] || s[4] != ']':
		return 0, errors.New("a collating element must be one character")
	default:
		b, c.rest = s[2], s[5:]
	}
	return b, nil
}

// classRanges returns the first and last byte of each range in a class.
func classRanges(name string) string {
	switch name {
	case "alnum":
		return "09AZaz"
	case "alpha":
		return "AZaz"
	case "blank":
		return "  \t\t"
	case "cntrl":
		return "\x01\x1f\x7f\x7f"
	case "digit":
		return "09"
	case "graph":
		return "!~"
	case "lower":
		return "az"
	case "print":
		return " ~"
	case "punct":
		return "!/:@[`{~"
	case "space":
		return "  \t\r"
	case "upper":
		return "AZ"
	case "xdigit":
		return "09AFaf"
	}
	return ""
}
