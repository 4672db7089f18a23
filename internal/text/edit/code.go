package edit

// Edits to the code at a position. Each gives none unless the source reads as
// expected there, since a function need not have come from text.

import (
	"iter"
	"strings"

	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
)

// line yields the tokens from pos up to the comment or the end of its line.
func line(source *mir.Source, pos mir.Pos) iter.Seq[token.Token] {
	return func(yield func(token.Token) bool) {
		if source == nil || pos == mir.NoPos {
			return
		}
		for t := range token.From(source.Text, int(pos)-1) {
			if t.Kind == token.Newline || t.Kind == token.Comment || !yield(t) {
				return
			}
		}
	}
}

func isFlag(t token.Token) bool {
	return t.Text == syntax.ImplicitDef || syntax.RegFlags.Lookup(t.Text) != 0
}

// End returns the end of the token at pos, or of the register whose flags start there.
func End(source *mir.Source, pos mir.Pos) mir.Pos {
	for t := range line(source, pos) {
		if pos = mir.Pos(t.End() + 1); !isFlag(t) {
			break
		}
	}
	return pos
}

// Respell replaces old, which starts in what pos points at, or just beside it.
func Respell(source *mir.Source, pos mir.Pos, old, new string) []mir.Edit {
	if end := End(source, pos); end > pos && old != "" {
		start := int(pos) - 1
		if start > 0 && strings.HasPrefix(source.Text[start-1:], old) { // with its mark, such as a colon
			start--
		}
		if i := strings.Index(source.Text[start:min(int(end)-1+len(old), len(source.Text))], old); i >= 0 {
			return []mir.Edit{replace(start+i, start+i+len(old), new)}
		}
	}
	return nil
}

// RemoveFlag takes a flag, such as killed, off the operand at pos.
func RemoveFlag(source *mir.Source, pos mir.Pos, flag string) []mir.Edit {
	return Respell(source, pos, flag+" ", "")
}

// AddOperands puts text after the last operand of in.
func AddOperands(source *mir.Source, in *mir.Instr, text string) []mir.Edit {
	end, separator := 0, " "
	for t := range line(source, in.Pos) {
		if t.Text == "," {
			continue
		} else if syntax.EndsOperands(t.Text) {
			break
		}
		if end == 0 && t.Text != in.Op.Name {
			break
		} else if end > 0 && t.Kind != token.Aside {
			separator = ", "
		}
		end = t.End()
	}
	if end == 0 {
		return nil
	}
	return []mir.Edit{replace(end, end, separator+text)}
}

// AddLiveIn makes the named register live into b.
func AddLiveIn(source *mir.Source, b *mir.Block, register string) []mir.Edit {
	if len(b.LiveIns) > 0 {
		return Respell(source, b.LiveIns[0].Pos, "$", register+", $")
	}
	if End(source, b.Pos) == b.Pos {
		return nil
	}
	start := int(b.Pos) - 1
	end := start + token.LineLen(source.Text[start:])
	indent := strings.Repeat(" ", source.Position(b.Pos).Column+1)
	return []mir.Edit{replace(end, end, "\n"+indent+"liveins: "+register)}
}
