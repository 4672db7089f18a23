package runline

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Choose completes spec from the triple of the file's IR module, or else from its first
// RUN line, and opens that target. An unknown one is the file's fault only if it named it.
func Choose(source *mir.Source, irTriple string, spec targets.Spec) (*targets.Target, targets.Spec, error) {
	named := ""
	switch extension := filepath.Ext(spec.File); {
	case spec.Triple != "", extension == ".yaml", extension == ".yml": // a description has a triple of its own
	case irTriple != "":
		spec.Triple, named = irTriple, irTriple
	case spec.Arch == "":
		run := Target(source.Text)
		spec.Triple, spec.Arch, named = run.Triple, run.Arch, cmp.Or(run.Arch, run.Triple)
		spec.CPU, spec.Features = cmp.Or(spec.CPU, run.CPU), cmp.Or(spec.Features, run.Features)
	}
	t, spec, err := Open(spec)
	if err != nil && named != "" && spec.File == "" && (spec.Arch == "" || spec.Arch == named) {
		err = mir.Diagnostics{{
			Source: source, Pos: mir.Pos(max(strings.Index(source.Text, named), 0) + 1),
			Message: err.Error(), Fix: "correct it, or choose a target with -mtriple",
		}}
	}
	return t, spec, err
}

// Open is [targets.New], except that a lenient spec's File may be a folder with a dump
// for each of some machines. It returns too the spec with the file, if any, that it chose.
func Open(spec targets.Spec) (*targets.Target, targets.Spec, error) {
	if folder := spec.File; spec.Lenient && isFolder(folder) {
		spec.File = ""
		t, err := targets.New(spec)
		if err != nil || !HasDump(folder, t) {
			return t, spec, err
		}
		spec.File, spec.Triple = dumpIn(folder, t), t.Triple().String()
	}
	t, err := targets.New(spec)
	return t, spec, err
}

// HasDump reports whether [Open] finds a dump of t's machine in folder.
func HasDump(folder string, t *targets.Target) bool {
	_, err := os.Stat(dumpIn(folder, t))
	return err == nil
}

func dumpIn(folder string, t *targets.Target) string { return filepath.Join(folder, t.Name()+".txt") }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
