package irlex

import "strings"

// Narrow cuts the current token down to the keyword, number or name that it
// starts with. If it starts with none, its first character is punctuation.
func (l *Lexer) Narrow() {
	token := l.Token()
	n := len(token)
	switch {
	case l.OpenQuote > l.Start && l.OpenQuote <= l.End:
		n = 0
	case l.Kind == Word && strings.HasPrefix(token, "..."):
		l.Kind, n = Punctuation, len("...")
	case l.Kind == Word:
		if n = numberLen(token); n > 0 {
			l.Kind = Number
		} else {
			n = keywordEnd(token, 0)
		}
	case l.Kind == MetadataName:
		n = IndexFrom(token, 0, '+')
	case l.Kind == GlobalName || l.Kind == LocalName || l.Kind == ComdatName || l.Kind == GroupName:
		if i := strings.IndexAny(token, `"+\`); i >= 0 && token[i] != '"' {
			n = i
		}
		if n == 1 {
			n = 0
		}
	}
	if n == 0 && l.Kind != EndOfText {
		l.Kind, n = Punctuation, 1
	}
	l.End = l.Start + n
}

// numberLen returns the length of the 12, -1.5e+3 or u0xFF that starts word, or 0.
func numberLen(word string) int {
	if x := after(word, 0, "su") + len("0x"); x < len(word) && word[x-2:x] == "0x" {
		return keywordEnd(word, x)
	}
	start := after(word, 0, "+-")
	end := digitsEnd(word, start)
	if end == start {
		return 0
	}
	end = digitsEnd(word, after(word, end, "."))
	if e := after(word, end, "eE"); e > end {
		if start = after(word, e, "+-"); digitsEnd(word, start) > start {
			return digitsEnd(word, start)
		}
	}
	return end
}

// after steps over the byte at i if it is one of the choices.
func after(word string, i int, choices string) int {
	if i < len(word) && strings.IndexByte(choices, word[i]) >= 0 {
		return i + 1
	}
	return i
}

func digitsEnd(word string, i int) int {
	for i < len(word) && word[i]-'0' < 10 {
		i++
	}
	return i
}

func keywordEnd(word string, i int) int {
	for i < len(word) && ((word[i]|0x20)-'a' < 26 || word[i]-'0' < 10 || word[i] == '_') {
		i++
	}
	return i
}
