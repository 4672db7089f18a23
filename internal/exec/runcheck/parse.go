package runcheck

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const keyword = "run:"

// A claim is what follows the keyword. The interpreter reads the inside of the call.
type claim struct {
	Call   lexer.Token  `parser:"@Call"`
	Result *lexer.Token `parser:"( '==' @Result )? Comment?"`
}

var grammar = sync.OnceValue(func() *participle.Parser[claim] {
	return participle.MustBuild[claim](participle.UseLookahead(0), participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Call", Pattern: `@(?:"[^"]*"|[^"()])+\((?:"[^"]*"|[^"()])*\)`},
		{Name: "Result", Pattern: `-?(?:0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?)|[-+]Inf|NaN|void`},
		{Name: "Comment", Pattern: `[;#].*`},
		{Name: "blank", Pattern: `\s+`}, // the lexer drops a rule in lower case
		{Name: "Other", Pattern: `==|.`},
	})))
})

// Find returns the run lines of source, which is for the target t. Its error is a mir.Diagnostics.
func Find(source *mir.Source, t *targets.Target) (Lines, error) {
	if source == nil || !inComment(source.Text, ";") && !inComment(source.Text, "#") {
		return nil, nil
	}
	var lines Lines
	var faults mir.Diagnostics
	end := 0
	for text := range strings.Lines(source.Text) {
		end += len(text)
		comment := strings.TrimLeft(text, " \t")
		words := strings.TrimLeft(comment, ";#")
		rest, found := strings.CutPrefix(strings.TrimLeft(words, " \t"), keyword)
		if !found || words == comment {
			continue
		}
		// LLVM's tests switch off a RUN line by writing it in lower case.
		if !strings.HasPrefix(strings.TrimSpace(rest), "@") && (t == nil || described.Of(t) == nil) {
			continue
		}
		l := line{source: source, start: end - len(rest), text: strings.TrimRight(rest, " \t\n")}
		if fault := l.parse(); fault != nil {
			faults = append(faults, fault.WithFix("write it as in 'run: @f(1, 2) == 3'"))
		}
		lines = append(lines, l)
	}
	if faults != nil {
		return nil, faults
	}
	return lines, nil
}

// inComment reports whether the keyword follows that sign of a comment anywhere. In a
// large file the sign is rare, and so much quicker to look for than the keyword.
func inComment(text, sign string) bool {
	for found := true; found; {
		if _, text, found = strings.Cut(text, sign); strings.HasPrefix(strings.TrimLeft(text, " \t"), keyword) {
			return true
		}
	}
	return false
}

func (l *line) parse() *mir.Diagnostic {
	c, err := grammar().ParseString("", l.text)
	if err != nil {
		offset := 0
		if fault, ok := errors.AsType[participle.Error](err); ok {
			offset = fault.Position().Offset
		}
		if offset >= len(l.text) {
			return l.errorf(offset, "the run line ends too soon")
		}
		return l.errorf(offset, "unexpected '%s' in a run line", l.text[offset:])
	}
	l.written = c.Call
	if l.call, err = interp.ParseCall(c.Call.Value); err != nil {
		return l.errorf(c.Call.Pos.Offset, "%v", err)
	}
	if c.Result != nil {
		l.want = *c.Result
	}
	return nil
}

// canonical spells a Result token as the interpreter would.
func canonical(text string) string {
	base := 10 // a leading 0 does not make it octal
	if strings.Contains(text, "x") {
		base = 0
	}
	if n, ok := new(big.Int).SetString(text, base); ok {
		return n.String()
	} else if x, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return text
}
