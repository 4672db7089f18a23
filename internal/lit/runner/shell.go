package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// parseCommand reads a RUN line as a real shell does, except where a test that lit's own
// shell fails would then pass: lit has no comments, no variables and no background.
func parseCommand(command string) (*syntax.File, error) {
	command = escapeHashes(command)
	program, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, err
	}
	if n := len(program.Stmts); n > 0 && program.Stmts[n-1].Background {
		return nil, errors.New("the command ends in &, so nothing would see it fail")
	}
	for node := range syntax.Preorder(program) {
		switch node := node.(type) {
		case *syntax.ParamExp:
			keepIfUnset(node, command)
		case *syntax.Assign, *syntax.Redirect:
			if strings.Contains(command[node.Pos().Offset():node.End().Offset()], readFileForm) {
				return nil, fmt.Errorf("%s...} can only be part of an argument", readFileForm)
			}
		}
	}
	return program, nil
}

// escapeHashes makes an ordinary word of each # in mid-line that a pipe or another command follows.
func escapeHashes(command string) string {
	var hashes []int
	var quote byte
	followed := 0 // how many of them
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			if strings.IndexByte(command[i+1:], c) >= 0 { // else an apostrophe, which hides no pipe
				quote = c
			}
		case c == '#' && i == 0:
			return command
		case c == '#' && strings.IndexByte(" \t|&;()", command[i-1]) >= 0 && !strings.HasSuffix(command[:i-1], `\`):
			hashes = append(hashes, i)
		case c == '|', c == ';' && i+1 < len(command),
			c == '&' && !strings.HasSuffix(command[:i], ">") && !strings.HasPrefix(command[i:], "&>"):
			followed = len(hashes)
		}
	}
	var out strings.Builder
	from := 0
	for _, at := range hashes[:followed] {
		out.WriteString(command[from:at] + `\`)
		from = at
	}
	return out.String() + command[from:]
}

// keepIfUnset turns $eax into ${eax-'$eax'}, so that a register's name is not lost.
func keepIfUnset(p *syntax.ParamExp, command string) {
	if p.Param == nil {
		return
	}
	name, written := p.Param.Value, command[p.Pos().Offset():p.End().Offset()]
	isPlain := written == "$"+name || written == "${"+name+"}"
	if !isPlain || !syntax.ValidName(name) && strings.Trim(name, "0123456789") != "" {
		return
	}
	p.Exp = &syntax.Expansion{Op: syntax.DefaultUnset, Word: &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: written}}}}
	if name == "0" { // the interpreter sets it, not the test
		p.Exp.Op = syntax.AlternateUnset
	}
}

// readFileForm starts the one substitution that waits until its command runs.
const readFileForm = "%{readfile:"

// insertFiles replaces each %{readfile:PATH} in a command's arguments.
func insertFiles(ctx context.Context, args []string) ([]string, error) {
	inserted := make([]string, len(args))
	for i, arg := range args {
		for {
			before, after, _ := strings.Cut(arg, readFileForm)
			name, rest, found := strings.Cut(after, "}")
			if !found {
				break
			}
			contents, err := os.ReadFile(resolve(interp.HandlerCtx(ctx).Dir, name))
			if err != nil {
				return nil, err
			}
			inserted[i], arg = inserted[i]+before+string(contents), rest
		}
		inserted[i] += arg
	}
	return inserted, nil
}
