package runner

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/lit/litconfig"
)

// maxCommand bounds a RUN line once its definitions are expanded, which could
// otherwise double at each step.
const maxCommand = 1 << 20

func errTooLong() error {
	return fmt.Errorf("the command is longer than the limit of %d bytes", maxCommand)
}

// percent stands in for %% while the other forms are expanded. No command can hold it.
const percent = "\x00"

// A substituter expands the % forms of RUN lines.
type substituter struct {
	source      string // %s
	folder      string // %S
	temp        string // the test's own folder
	features    featureList
	definitions []definition // the latest first
}

type definition struct {
	name, text string
	pattern    *regexp.Regexp // the name, if a lit.local.cfg gave it
}

func (d definition) apply(command string) (string, error) {
	var parts []string
	if d.pattern != nil {
		parts = d.pattern.Split(command, -1)
	} else {
		parts = strings.Split(command, d.name)
	}
	if len(command)+(len(parts)-1)*len(d.text) > maxCommand {
		return "", errTooLong()
	}
	return strings.ReplaceAll(strings.Join(parts, d.text), "%%", percent), nil
}

// definition takes apart a DEFINE or REDEFINE.
func (d directive) definition() (definition, error) {
	name, text, found := strings.Cut(d.text, "=")
	if name = strings.TrimSpace(name); !found {
		return definition{}, fmt.Errorf("%s takes the form %%{name} = text", d.keyword)
	} else if !regexp.MustCompile(`^%\{[A-Za-z_][-:\w]*\}$`).MatchString(name) {
		return definition{}, fmt.Errorf("%s cannot name %q: want %%{name}, a letter or _ and then letters, digits, :, - or _", d.keyword, name)
	}
	return definition{name: name, text: strings.TrimSpace(text)}, nil
}

func (s *substituter) define(d directive) error {
	given, err := d.definition()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(s.definitions, func(old definition) bool { return old.name == given.name })
	_, builtIn := s.braced(strings.Trim(given.name, "%{}"))
	switch known := i >= 0 || builtIn; {
	case d.keyword == define && known:
		return fmt.Errorf("%s is already defined; use %s", given.name, redefine)
	case d.keyword == define:
		s.definitions = slices.Insert(s.definitions, 0, given)
	case i >= 0:
		s.definitions[i] = given
	case builtIn:
		s.definitions = append(s.definitions, given)
	default:
		return fmt.Errorf("%s is not defined yet; use %s", given.name, define)
	}
	return nil
}

func (s *substituter) expand(command string) (string, error) {
	if strings.Contains(command, percent) {
		return "", errors.New("the command holds a NUL byte")
	}
	command = strings.ReplaceAll(command, "%%", percent)
	for _, d := range s.definitions {
		var err error
		if command, err = d.apply(command); err != nil {
			return "", err
		}
	}
	command, err := s.chooseBranches(command)
	if err != nil {
		return "", err
	}
	return s.insertPaths(strings.TrimSpace(command))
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
		if after, found := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "%else"); found && closed {
			after, opened := strings.CutPrefix(strings.TrimLeft(after, " \t"), "%{")
			otherwise, rest, closed = strings.Cut(after, "%}")
			closed = closed && opened
		}
		if !closed {
			return "", errors.New("%if takes the form %if CONDITION %{ ... %} %else %{ ... %}")
		}
		holds, err := s.features.decide(strings.TrimSpace(condition))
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
func (s *substituter) insertPaths(command string) (string, error) {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(command); i++ {
		c := command[i]
		if c == '%' {
			length, value, err := s.formAt(command[i+1:])
			if err != nil {
				return "", err
			} else if length > 0 {
				out.WriteString(quoted(value, quote))
				i += length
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
	return strings.ReplaceAll(out.String(), percent, "%"), nil
}

// formAt returns the length of the form that starts text, after a %, and what it stands for.
func (s *substituter) formAt(text string) (length int, value string, err error) {
	if inner, ok := strings.CutPrefix(text, "{"); ok {
		// %{{.*}} is a register in a pattern of FileCheck's.
		if strings.HasPrefix(inner, "{") || strings.HasPrefix(text, readFileForm[1:]) {
			return 0, "", nil
		}
		name, _, closed := strings.Cut(inner, "}")
		if !closed {
			return 0, "", nil
		} else if value, ok := s.braced(name); ok {
			return len("{}") + len(name), value, nil
		}
		return 0, "", s.unexpanded("%{" + name + "}")
	}
	switch {
	case strings.HasPrefix(text, "python"):
		return len("python"), litconfig.Python, nil
	case strings.HasPrefix(text, "llc_dwarf"):
		return len("llc_dwarf"), "llc", nil
	case strings.HasPrefix(text, "basename_t"):
		return len("basename_t"), filepath.Base(s.source), nil
	case strings.HasPrefix(text, "/et"):
		return len("/et"), strings.ReplaceAll(s.path("t"), `\`, strings.Repeat(`\`, 8)), nil
	case strings.HasPrefix(text, ":"):
		if path := s.path(text[1:min(2, len(text))]); path != "" {
			volume := filepath.VolumeName(path)
			return 2, strings.TrimPrefix(strings.TrimSuffix(volume, ":")+filepath.ToSlash(path[len(volume):]), "/"), nil
		}
	}
	for length := 1; length <= min(2, len(text)); length++ {
		if path := s.path(text[:length]); path != "" {
			return length, path, nil
		}
	}
	return 0, "", nil
}

func (s *substituter) unexpanded(name string) error {
	if slices.ContainsFunc(s.definitions, func(d definition) bool { return d.name == name }) {
		return fmt.Errorf("%s is not expanded, since a definition can only use those above it", name)
	}
	name = strings.ReplaceAll(name, percent, "%%")
	return fmt.Errorf("%s is not defined; add a %s line, or write %%%s for the text itself", name, define, name)
}

// path returns what a letter stands for, or "". After a slash, it has forward slashes.
func (s *substituter) path(form string) (path string) {
	letter, forward := strings.CutPrefix(form, "/")
	switch letter {
	case "s":
		path = s.source
	case "S", "p":
		path = s.folder
	case "t":
		path = filepath.Join(s.temp, filepath.Base(s.source)+".tmp")
	case "T":
		path = s.temp
	}
	if forward {
		return filepath.ToSlash(path)
	}
	return path
}

// braced returns the value of the built-in %{name}.
func (s *substituter) braced(name string) (value string, ok bool) {
	const separator = string(filepath.Separator)
	switch name {
	case "pathsep":
		return string(os.PathListSeparator), true
	case "fs-sep":
		return separator, true
	case "fs-src-root":
		return filepath.VolumeName(s.folder) + separator, true
	case "fs-tmp-root":
		return filepath.VolumeName(s.temp) + separator, true
	case "s:basename", "t:stem":
		return filepath.Base(s.source), true
	}
	form, modifier, _ := strings.Cut(name, ":")
	switch path, forward := s.path(form), strings.HasPrefix(form, "/"); {
	case path == "":
	case modifier == "real" && forward:
		return filepath.ToSlash(realPath(path)), true
	case modifier == "real":
		return realPath(path), true
	case modifier == "regex_replacement" && forward:
		return strings.NewReplacer("@", `\@`, "&", `\&`).Replace(path), true
	}
	return "", false
}

// realPath resolves the links in path, whose last part need not exist.
func realPath(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path))
	}
	return path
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
