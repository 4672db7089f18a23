package debugvalue

import (
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

// Terms returns the terms of a DIExpression, whether v spells it out or names a node of ir.
func Terms(ir *irindex.Module, v mir.Value) (terms []mir.DITerm, ok bool) {
	if inPlace, ok := v.(*mir.DIExpression); ok {
		return inPlace.Terms, true
	}
	id, ok := v.(mir.MetadataID)
	if !ok || ir.MetadataKind(int(id)) != "DIExpression" {
		return nil, false
	}
	text, _ := ir.Metadata(int(id))
	_, text, _ = strings.Cut(text, "(")
	text, _, _ = strings.Cut(text, ")")
	for term := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if n, err := strconv.ParseUint(term, 10, 64); err == nil {
			terms = append(terms, mir.DITerm{Number: n})
		} else {
			terms = append(terms, mir.DITerm{Keyword: term})
		}
	}
	return terms, true
}
