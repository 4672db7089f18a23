package syntax

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/mir"
)

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return c|0x20-'a' < 26 }

// IsWordByte reports whether c can be part of a keyword or of a name without
// quotes: a letter, a digit, or one of _ - . $.
func IsWordByte(c byte) bool { return int(c) < len(wordBytes) && wordBytes[c] != ' ' }

// wordBytes is ASCII with all other bytes blanked.
const wordBytes = "" +
	"                                    $        -. 0123456789      " +
	" ABCDEFGHIJKLMNOPQRSTUVWXYZ    _ abcdefghijklmnopqrstuvwxyz     "

// IsWord reports whether s is made of word bytes, and not empty.
func IsWord(s string) bool {
	for i := range len(s) {
		if !IsWordByte(s[i]) {
			return false
		}
	}
	return s != ""
}

// AppendName appends the name of something in the IR, in quotes if it needs them.
func AppendName(b []byte, name string) []byte {
	if IsWord(name) && !IsDigit(name[0]) && strings.IndexByte(name, '$') < 0 {
		return append(b, name...)
	}
	return AppendString(b, name)
}

// AppendString appends s as a string of LLVM IR: in double quotes, with \XX for
// each byte that is not printable ASCII.
func AppendString(b []byte, s string) []byte {
	const digits = "0123456789ABCDEF"
	b = append(b, '"')
	for _, c := range []byte(s) {
		switch {
		case c == '\\':
			b = append(b, c, c)
		case c < ' ' || c > '~' || c == '"':
			b = append(b, '\\', digits[c>>4], digits[c&15])
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}

// Unescape decodes what stands between the quotes of such a string.
func Unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b []byte
	for i := 0; i < len(s); i++ {
		c := s[i]
		if strings.HasPrefix(s[i:], `\\`) {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if decoded, err := hex.DecodeString(s[i+1 : i+3]); err == nil {
				c, i = decoded[0], i+2
			}
		}
		b = append(b, c)
	}
	return string(b)
}

// AppendIRName appends the name of something in the IR, or else its number.
func AppendIRName(b []byte, name mir.IRName) []byte {
	if name.Name == "" {
		return strconv.AppendInt(b, int64(name.Number), 10)
	}
	return AppendName(b, name.Name)
}
