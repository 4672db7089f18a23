package lint

import (
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/inlineasm"
	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/internal/text/notation"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// checkGroups warns of a flag that disagrees with its own comment. Classes are numbered
// anew in each release, and llc reads only the number.
func (l *linter) checkGroups(in *mir.Instr) {
	if written.Open(l.f.Dialect) != nil {
		return
	}
	for i, flag := range inlineasm.Groups(in) {
		pos, number := in.Operands[i].Pos, strconv.FormatUint(uint64(flag), 10)
		source := l.f.Errorf(pos, "").Source
		if source == nil || pos == mir.NoPos || !strings.HasPrefix(source.Text[pos-1:], number) {
			continue
		}
		for comment := range token.From(source.Text, int(pos)-1+len(number)) {
			if m, differs := notation.CheckGroup(l.target, number, comment.Text); differs && comment.Kind == token.Aside {
				d := l.warnf(pos, "%s means %s, but its comment says %s", number, m.Actual, m.Stated)
				if now := strconv.FormatUint(uint64(m.Flag), 10); m.Flag != 0 {
					d.WithFix("write %s, as 'mirrun fmt -upgrade' does; these numbers differ between releases of LLVM", now).
						WithEdits(edit.Respell(source, pos, number, now))
				}
			}
			break
		}
	}
}
