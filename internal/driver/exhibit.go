package driver

// The commands that show a difference.

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/exec/runcheck"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// An Exhibit keeps, as files, the versions of a job's input between which a function differs.
type Exhibit struct {
	Job   *Job
	Temp  string   // the folder in which to make one for the files; "" for the system's
	Flags []string // that each command needs, beside those of the target

	folder string
	kept   map[*version][]string // the arguments that read each
}

// Commands returns two lines of shell that run the sides of v, which differ.
func (e *Exhibit) Commands(ctx context.Context, v Verdict) (lines []string, err error) {
	for _, side := range []*version{v.before, v.after} {
		if e.kept[side] == nil {
			if err := e.keep(ctx, side); err != nil {
				return nil, fmt.Errorf("cannot keep the code that differs: %w", err)
			}
		}
		words := slices.Concat([]string{"mirrun", "exec"}, e.kept[side], e.Flags, v.Flags)
		for i, word := range words {
			words[i] = quote(word)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines, nil
}

func (e *Exhibit) keep(ctx context.Context, v *version) (err error) {
	var text strings.Builder
	mirprint.Print(&text, v.module, mirprint.AsWritten) // a Builder never fails
	path := v.path
	// exec would stop at a run: line that the difference breaks.
	if lines, err := runcheck.Find(v.module.Source, v.module.Target); path == "" || lines != nil || err != nil {
		if path, err = e.write(v, text.String()); err != nil {
			return err
		}
	} else if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if e.kept == nil {
		e.kept = map[*version][]string{}
	}
	e.kept[v] = append([]string{path}, e.Job.flagsToRead(ctx, v.module, text.String())...)
	if filepath.Ext(path) == ".ll" {
		e.kept[v] = append(e.kept[v], "-x=mir")
	}
	return nil
}

func (e *Exhibit) write(v *version, text string) (path string, err error) {
	if e.folder == "" {
		if e.folder, err = os.MkdirTemp(e.Temp, "mirrun-"); err != nil {
			return "", err
		}
	}
	name := strings.NewReplacer("/", "-", ",", ".").Replace(cmp.Or(v.pass, inputStage))
	path = filepath.Join(e.folder, name+".mir")
	for n := 2; ; n++ {
		if _, err := os.Stat(path); err != nil {
			return path, os.WriteFile(path, []byte(text), 0o666)
		}
		path = filepath.Join(e.folder, fmt.Sprint(name, "-", n, ".mir"))
	}
}

// flagsToRead returns those with which a command takes text for m, which it was printed from.
func (j *Job) flagsToRead(ctx context.Context, m *mir.Module, text string) (flags []string) {
	spec := llc.Tool{Target: j.Target}.For(m.Target).Target
	if spec.Lenient = slices.ContainsFunc(m.Functions, func(f *mir.Function) bool { return written.Open(f.Dialect) != nil }); spec.Lenient {
		spec.File = j.Spec(ctx).File
	}
	again, err := parse(Input{Text: []byte(text)}, spec)
	if err != nil && spec.Lenient {
		spec.File = ""
		again, err = parse(Input{Text: []byte(text)}, spec)
	}
	if irindex.Open(m.IR).Triple == spec.Triple {
		spec.Triple = ""
	}
	for _, f := range [...]struct{ name, value string }{
		{"-mtriple=", spec.Triple}, {"-mcpu=", spec.CPU}, {"-mattr=", spec.Features}, {"-target-file=", spec.File},
	} {
		if f.value != "" {
			flags = append(flags, f.name+f.value)
		}
	}
	if spec.Lenient {
		flags = append(flags, "-lenient")
	}
	if err != nil || !llc.Verifies(again) {
		flags = append(flags, llc.VerifyFlag+"=0")
	}
	return flags
}

// quote makes one word of shell, and leaves the name of a flag outside the quotes.
func quote(word string) string {
	name, value, isFlag := strings.Cut(word, "=")
	if isFlag && strings.HasPrefix(name, "-") {
		return quote(name) + "=" + quote(value)
	}
	quoted, _ := syntax.Quote(word, syntax.LangBash) // which takes all but a zero byte
	return quoted
}
