package mirprint

import (
	"fmt"

	"github.com/mirrun/mirrun/mir"
)

func (p *printer) metadata(node mir.Metadata) {
	switch node := node.(type) {
	case mir.MetadataID:
		p.numbered("!", int(node))
	case mir.MetadataAddress:
		p.out = fmt.Appendf(p.out, "<%#x>", uint64(node))
	case *mir.DIExpression:
		p.text("!DIExpression(")
		for i, term := range node.Terms {
			if p.comma(i); term.Keyword != "" {
				p.text(term.Keyword)
			} else {
				p.uint(term.Number)
			}
		}
		p.text(")")
	case *mir.DILocation:
		p.location(node)
	}
}

func (p *printer) location(l *mir.DILocation) {
	number := func(field string, n uint64) {
		if n != 0 {
			p.text(field)
			p.uint(n)
		}
	}
	p.text("!DILocation(line: ")
	p.uint(l.Line)
	number(", column: ", l.Column)
	p.text(", scope: ")
	p.metadata(l.Scope)
	if l.InlinedAt != nil {
		p.text(", inlinedAt: ")
		p.metadata(l.InlinedAt)
	}
	if l.ImplicitCode {
		p.text(", isImplicitCode: true")
	}
	number(", atomGroup: ", l.AtomGroup)
	number(", atomRank: ", l.AtomRank)
	p.text(")")
}
