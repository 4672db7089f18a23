// Package litconfig tells what lit's configuration files say about a folder of tests.
//
// Those files are Python programs, and are never run. Their common statements are
// followed on paper: assignments, if, and calls that add to a list. What needs a value
// that cannot be known so is passed over, and a lit.local.cfg then gets a warning.
package litconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/mir"
)

// A Build is what the files may ask about the LLVM under test.
type Build struct {
	Targets  []string // as LLVM's folders spell them: X86, PowerPC
	Features []string
	Triple   string
	Tools    string // the folder of its programs, or ""
}

// A Config is the settings of one folder. It must not be changed.
type Config struct {
	Err           error    // why the settings cannot be known; the others are then the parent's
	Unsupported   string   // the FILE:LINE that turns the tests off, or ""
	Features      []string // all that hold, if Configured
	Substitutions []Substitution
	Environment   map[string]string // beyond that of the process
	NoPipefail    bool
	Configured    bool // a file has a say in this folder

	root        string // the folder of the suite's lit.cfg.py, or ""
	ownSuffixes bool   // a file has replaced the default ones
	attributes  map[string]value
}

// A Substitution replaces each match of a pattern in RUN lines with plain text.
type Substitution struct {
	Pattern *regexp.Regexp
	Text    string
}

func defaults() *Config {
	return &Config{attributes: map[string]value{
		"suffixes": listOf(".mir", ".ll"), "excludes": listOf("Inputs"), "substitutions": list{},
		"unsupported": boolean(false), "pipefail": boolean(true),
	}}
}

// Finds reports whether a search of the folder takes the file or folder of this name.
func (c *Config) Finds(name string, isFolder bool) bool {
	if isFolder {
		return !c.excludes(name) && !(c.Configured && name == "Output")
	}
	return !c.excludes(name) && c.hasSuffix(name)
}

// Rejects reports whether a file is no test even when it is asked for by name.
func (c *Config) Rejects(name string) bool {
	return c.Configured && c.excludes(name) || c.ownSuffixes && !c.hasSuffix(name)
}

func (c *Config) excludes(name string) bool {
	return slices.Contains(c.attributes["excludes"].(list).items, value(text(name)))
}

func (c *Config) hasSuffix(name string) bool {
	return slices.ContainsFunc(c.attributes["suffixes"].(list).items, func(suffix value) bool {
		return strings.HasSuffix(name, string(suffix.(text)))
	})
}

// FullName returns what lit calls the test at an absolute path, or "" outside any suite.
func (c *Config) FullName(path string) string {
	inSuite, err := filepath.Rel(c.root, path)
	if c.root == "" || err != nil {
		return ""
	}
	suite, _ := c.attributes["name"].(text)
	return string(suite) + " :: " + filepath.ToSlash(inSuite)
}

// A Tree reads each folder's files once. Its zero value is ready, for several goroutines.
type Tree struct {
	lock    sync.Mutex
	folders map[string]*Config
}

// A Reader is what a Tree needs when it meets a file.
type Reader struct {
	Build func() (Build, error)
	Warn  func(*mir.Diagnostic) // may be nil
}

// Folder returns the settings of the folder at a clean absolute path.
func (t *Tree) Folder(dir string, r Reader) *Config {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.folders == nil {
		t.folders = map[string]*Config{}
	}
	return t.folder(dir, r)
}

func (t *Tree) folder(dir string, r Reader) *Config {
	if c := t.folders[dir]; c != nil {
		return c
	}
	c := defaults()
	if suite, err := readFirst(dir, "lit.cfg.py", "lit.cfg"); suite != nil || err != nil {
		// A suite's own file is a long program, of which a warning at each run would say nothing new.
		c.root = dir
		c = Reader{Build: r.Build}.apply(c, suite, err)
	} else if parent := filepath.Dir(dir); parent != dir {
		c = t.folder(parent, r)
	}
	if local, err := readFirst(dir, "lit.local.cfg.py", "lit.local.cfg"); local != nil || err != nil {
		c = r.apply(c, local, err)
	}
	t.folders[dir] = c
	return c
}

// readFirst returns the first of the files that dir has, or nil.
func readFirst(dir string, names ...string) (*mir.Source, error) {
	for _, name := range names {
		path := filepath.Join(dir, name)
		if contents, err := textfile.ReadFile(path); err == nil {
			return &mir.Source{Name: path, Text: textfile.Clean(string(contents))}, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return nil, nil
}

// apply returns parent as changed by a file, or by the error of reading it.
func (r Reader) apply(parent *Config, file *mir.Source, err error) *Config {
	c := *parent
	c.attributes, c.Environment = maps.Clone(c.attributes), maps.Clone(c.Environment)
	if err == nil && !c.Configured {
		var build Build
		build, err = r.Build()
		c.learn(build)
	}
	if err != nil {
		c.Err = err
		return &c
	}
	in := interpreter{config: &c, file: file, variables: map[string]value{}, passedOver: map[int]bool{}}
	in.block(logicalLines(file.Text), true)
	c.Features, _ = texts(c.attributes["available_features"])
	c.Substitutions, _ = substitutions(c.attributes["substitutions"])
	c.NoPipefail = c.attributes["pipefail"] == boolean(false)
	if len(in.passedOver) > 0 && r.Warn != nil {
		r.Warn(warning(file, slices.Sorted(maps.Keys(in.passedOver))))
	}
	return &c
}

func (c *Config) learn(b Build) {
	c.Configured = true
	targets := listOf(b.Targets...)
	targets.anyCase = true // llc names a fork's own target only in lower case
	maps.Copy(c.attributes, map[string]value{
		"targets": targets, "targets_to_build": text(strings.Join(b.Targets, " ")),
		"available_features": listOf(b.Features...), "enable_assertions": boolean(slices.Contains(b.Features, "asserts")),
		"target_triple": text(b.Triple), "python_executable": text(Python),
	})
	if slices.Contains(b.Features, "native") {
		c.attributes["host_triple"] = text(b.Triple)
	}
	if b.Tools != "" {
		c.attributes["llvm_tools_dir"] = text(b.Tools)
	}
	if c.root != "" {
		c.attributes["test_source_root"], c.attributes["llvm_src_root"] = text(c.root), text(filepath.Dir(c.root))
	}
}

// Python is the command that stands for lit's own interpreter.
const Python = "python3"

func warning(file *mir.Source, passedOver []int) *mir.Diagnostic {
	what := "this statement"
	if n := len(passedOver) - 1; n > 0 {
		what += fmt.Sprintf(", and %d more in the file", n)
	}
	return &mir.Diagnostic{
		Source: file, Pos: mir.Pos(passedOver[0] + 1), Severity: mir.Warning,
		Message: "mirrun does not run Python, and passes over " + what,
		Fix:     "the verdicts in this folder may differ from lit's; -features adds a missing feature",
	}
}
