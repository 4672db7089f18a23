package irindex

// The index never builds types or constants, but it has to know where they end.

func (l *lexer) atType() bool {
	switch l.kind {
	case localName:
		return true
	case opener:
		return !l.is("(")
	case word:
		switch token := l.token(); token {
		case "void", "ptr", "half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128",
			"label", "metadata", "token", "x86_amx", "x86_mmx", "target":
			return true
		default:
			_, hasWidth := decimal(token[1:])
			return token[0] == 'i' && hasWidth
		}
	}
	return false
}

// takeType steps over a type and returns its text.
func (l *lexer) takeType() string {
	start := l.start
	l.skip()
	for l.is("*") || l.is("(") || l.is("addrspace") {
		l.skip()
	}
	return l.since(start)
}

// takeConstant steps over a constant without its type and returns its text.
func (l *lexer) takeConstant() string {
	start := l.start
	switch l.token() {
	case "c", "dso_local_equivalent", "no_cfi", "blockaddress", "splat", "ptrauth":
		l.next()
	default:
		if _, isOpcode := classify(l.token()); isOpcode {
			l.next()
			l.skipOperatorFlags()
		}
	}
	l.skip()
	return l.since(start)
}

// skipOperatorFlags steps over the flags that a constant expression may have.
func (l *lexer) skipOperatorFlags() {
	for {
		switch l.token() {
		case "inbounds", "nusw", "nuw", "nsw", "exact":
			l.next()
		case "inrange":
			l.next()
			l.parenthesized()
		default:
			return
		}
	}
}

// takeMetadata steps over !0, !"text", !{…} or !DIExpression(…) and returns
// its text. It reports whether the brackets were closed.
func (l *lexer) takeMetadata() (text string, closed bool) {
	start := l.start
	closed = true
	if l.take() == "!" || l.is("(") {
		closed = l.skip()
	}
	return l.since(start), closed
}
