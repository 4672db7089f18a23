package miryaml

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AppendScalar appends s, in the quotes that llc would give it, if any.
func AppendScalar(b []byte, s string) []byte {
	if isPlain(s) {
		return append(b, s...)
	}
	return AppendQuoted(b, s)
}

// AppendQuoted appends s in single quotes, or in double quotes if it has control
// characters or is not ASCII.
func AppendQuoted(b []byte, s string) []byte {
	if !strings.ContainsFunc(s, func(c rune) bool { return c < ' ' && c != '\t' || c > '~' }) {
		return append(append(append(b, '\''), strings.ReplaceAll(s, "'", "''")...), '\'')
	}
	b = append(b, '"')
	for s != "" {
		c, size := utf8.DecodeRuneInString(s)
		switch i := strings.IndexRune("\\\"\x00\a\b\t\n\v\f\r\x1b", c); {
		case i >= 0:
			b = append(b, '\\', `\"0abtnvfre`[i])
		case unicode.IsControl(c):
			b = fmt.Appendf(b, `\x%02X`, c)
		default:
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return append(b, '"')
}

// isPlain reports whether s can stand without quotes and still read as text.
func isPlain(s string) bool {
	if s == "" || isBlank(s[0]) || isBlank(s[len(s)-1]) || s[0] == '-' || s[0] == ',' {
		return false
	}
	for _, c := range []byte(s) {
		if !isDigit(c) && (c|0x20 < 'a' || c|0x20 > 'z') && strings.IndexByte("_-^., \t", c) < 0 {
			return false
		}
	}
	switch s {
	case "null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE",
		".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF":
		return false
	}
	return !isNumber(s)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNumber(s string) bool {
	if !isDigit(s[0]) && s[0] != '.' || strings.Contains(s, "_") {
		return false
	}
	_, notFloat := strconv.ParseFloat(s, 64)
	_, notInt := strconv.ParseUint(s, 0, 64)
	return notFloat == nil || notInt == nil
}
