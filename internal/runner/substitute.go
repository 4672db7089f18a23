package runner

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// maxCommand bounds a RUN line once its definitions are expanded, which could
// otherwise double at each step.
const maxCommand = 1 << 20

// A substituter expands the % forms of RUN lines.
type substituter struct {
	path        string
	temp        string // the test's own folder
	features    func() []string
	definitions []definition // the latest first
}

type definition struct{ name, text string }

func (s *substituter) define(d directive) error {
	name, text, found := strings.Cut(d.text, "=")
	name, text = strings.TrimSpace(name), strings.TrimSpace(text)
	if !found || !strings.HasPrefix(name, "%{") || !strings.HasSuffix(name, "}") {
		return fmt.Errorf("%s takes the form %%{name} = text", d.keyword)
	}
	for i := range s.definitions {
		if s.definitions[i].name == name && d.keyword == define {
			return fmt.Errorf("%s is already defined; use %s", name, redefine)
		} else if s.definitions[i].name == name {
			s.definitions[i].text = text
			return nil
		}
	}
	if d.keyword == redefine {
		return fmt.Errorf("%s is not defined yet; use %s", name, define)
	}
	s.definitions = append([]definition{{name, text}}, s.definitions...)
	return nil
}

func (s *substituter) expand(command string) (string, error) {
	for _, d := range s.definitions {
		if len(command)+strings.Count(command, d.name)*len(d.text) > maxCommand {
			return "", fmt.Errorf("the command is longer than the limit of %d bytes", maxCommand)
		}
		command = strings.ReplaceAll(command, d.name, d.text)
	}
	command, err := s.chooseBranches(command)
	return s.insertPaths(command), err
}

// chooseBranches resolves each "%if CONDITION %{ A %} %else %{ B %}".
func (s *substituter) chooseBranches(command string) (string, error) {
	for {
		start := strings.LastIndex(command, "%if ") // which holds no other
		if start < 0 {
			return command, nil
		}
		condition, rest, _ := strings.Cut(command[start+len("%if "):], "%{")
		chosen, rest, closed := strings.Cut(rest, "%}")
		otherwise := ""
		if after, found := strings.CutPrefix(strings.TrimSpace(rest), "%else"); found && closed {
			otherwise, rest, closed = strings.Cut(strings.TrimPrefix(strings.TrimSpace(after), "%{"), "%}")
		}
		if !closed {
			return "", errors.New("%if takes the form %if CONDITION %{ ... %} %else %{ ... %}")
		}
		holds, err := evaluate(strings.TrimSpace(condition), s.features())
		if err != nil {
			return "", err
		} else if !holds {
			chosen = otherwise
		}
		command = command[:start] + chosen + rest
	}
}

// insertPaths replaces %s and its like. A path is quoted to suit its place, so that
// the shell takes it as one word, whatever it holds.
func (s *substituter) insertPaths(command string) string {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(command); i++ {
		c := command[i]
		if c == '%' {
			if form, value := s.pathAt(command[i+1:]); form != "" {
				out.WriteString(quoted(value, quote))
				i += len(form)
				continue
			}
		}
		out.WriteByte(c)
		switch {
		case c == '\\' && quote != '\'' && i+1 < len(command) && command[i+1] != '%':
			i++
			out.WriteByte(command[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		}
	}
	return out.String()
}

// pathAt returns the form that starts text, and what it stands for.
func (s *substituter) pathAt(text string) (form, value string) {
	name := filepath.Base(s.path)
	for _, form := range [...]string{"%", "basename_t", "{pathsep}", "s", "S", "p", "t", "T", "/s", "/S", "/p", "/t", "/T"} {
		if !strings.HasPrefix(text, form) {
			continue
		}
		switch strings.TrimPrefix(form, "/") {
		case "%":
			value = "%"
		case "basename_t":
			value = name
		case "{pathsep}":
			value = string(os.PathListSeparator)
		case "s":
			value = s.path
		case "S", "p":
			value = filepath.Dir(s.path)
		case "t":
			value = filepath.Join(s.temp, name+".tmp")
		case "T":
			value = s.temp
		}
		if form[0] == '/' {
			value = filepath.ToSlash(value)
		}
		return form, value
	}
	return "", ""
}

// quoted returns text as it must be written inside the given quotes, or outside any.
func quoted(text string, quote byte) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./%:"
	inSingle := strings.ReplaceAll(text, `'`, `'\''`)
	switch {
	case strings.Trim(text, plain) == "":
		return text
	case quote == '\'':
		return inSingle
	case quote == '"':
		return `"'` + inSingle + `'"`
	}
	return `'` + inSingle + `'`
}
