package irlex

// AtType reports whether a type may start here.
func (l *Lexer) AtType() bool {
	switch l.Kind {
	case LocalName:
		return true
	case Opener:
		return !l.Is("(")
	case Word:
		switch token := l.Token(); token {
		case "void", "ptr", "half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128",
			"label", "metadata", "token", "x86_amx", "x86_mmx", "target":
			return true
		default:
			_, hasWidth := Decimal(token[1:])
			return token[0] == 'i' && hasWidth
		}
	}
	return false
}

// IsLinkage reports whether keyword names a linkage.
func IsLinkage(keyword string) bool {
	switch keyword {
	case "private", "internal", "available_externally", "linkonce", "linkonce_odr",
		"weak", "weak_odr", "common", "appending", "extern_weak", "external":
		return true
	}
	return false
}
