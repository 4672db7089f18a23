// Package dump gets the facts of the user's own LLVM, and keeps them for its llc.
//
// It embeds the sources of the dumper, a C++ program that links against that LLVM and
// prints one machine's tables. [Run] builds it and fills the cache; [Find] looks there.
package dump

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

//go:embed dumper
var sources embed.FS

// A Request says what to dump.
type Request struct {
	Config   string   // the path of llvm-config
	Machines []string // names, architectures or triples; none for all that the LLVM has

	// Progress is told of each step as it starts, perhaps by several goroutines at once.
	Progress func(step string)
}

// A Result says what was dumped.
type Result struct {
	LLC      string
	Release  string   // "19.1.7"
	Folder   string   // where the dumps are
	Dumped   []string // the machines
	Failures []error  // one for each machine that could not be dumped
}

// Run builds the dumper, runs it for each machine, and caches what it prints.
func Run(ctx context.Context, r Request) (*Result, error) {
	llvm, err := askConfig(ctx, r.Config)
	if err != nil {
		return nil, err
	}
	// A rebuild while we work must leave the dumps stale, so the files are noted first.
	entry, err := newEntry(llvm)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "mirrun-dumper")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	r.Progress("building the dumper against LLVM " + llvm.release)
	dumper, err := build(ctx, llvm, scratch)
	if err != nil {
		return nil, err
	}
	arches, err := output(ctx, "cannot list the machines", exec.Command(dumper, "--arches"))
	if err != nil {
		return nil, err
	}
	machines, err := choose(machinesOf(string(arches)), r.Machines)
	if err != nil {
		return nil, err
	}
	dumps, failures := make([][]byte, len(machines)), make([]error, len(machines))
	parallel.Each(len(machines), func(i int) {
		r.Progress("dumping " + machines[i].name)
		dumps[i], failures[i] = machines[i].dump(ctx, dumper)
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err := entry.open(); err != nil {
		return nil, err
	}
	result := &Result{LLC: llvm.llc, Release: llvm.release, Folder: entry.folder}
	for i, m := range machines {
		if failures[i] != nil {
			result.Failures = append(result.Failures, failures[i])
		} else if err := entry.add(m, dumps[i]); err != nil {
			return nil, err
		} else {
			result.Dumped = append(result.Dumped, m.name)
		}
	}
	return result, nil
}

// An installation is a build folder of LLVM, or an installed one.
type installation struct {
	config, llc, release string
	libraries            []string // the shared ones, which can change while llc does not
}

func askConfig(ctx context.Context, config string) (*installation, error) {
	problem := "cannot ask " + config + " about its LLVM"
	text, err := output(ctx, problem, exec.Command(config, "--version", "--bindir", "--targets-built"))
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(text), "\n")
	var major int
	if _, err := fmt.Sscanf(lines[0], "%d.", &major); err != nil || len(lines) < 3 {
		return nil, fmt.Errorf("%s does not answer as llvm-config does", config)
	} else if major < oldestRelease {
		return nil, fmt.Errorf("the dumper needs LLVM %d or later, and this is %s; its llc works without a dump", oldestRelease, lines[0])
	}
	llvm := &installation{config: config, release: lines[0], llc: filepath.Join(lines[1], "llc")}
	query := []string{"--libfiles"}
	for backend := range strings.FieldsSeq(lines[2]) {
		query = append(query, backend+"CodeGen")
	}
	if text, err = output(ctx, problem, exec.Command(config, query...)); err != nil {
		return nil, err
	}
	for file := range strings.FieldsSeq(string(text)) {
		if filepath.Ext(file) != ".a" {
			llvm.libraries = append(llvm.libraries, file)
		}
	}
	return llvm, nil
}

// oldestRelease is the first that dumper/release.h provides for.
const oldestRelease = 19

// build returns the path of the dumper, which it makes in folder.
func build(ctx context.Context, llvm *installation, folder string) (string, error) {
	if err := os.CopyFS(folder, sources); err != nil {
		return "", err
	}
	program := filepath.Join(folder, "dump")
	cmd := exec.Command("sh", filepath.Join(folder, "dumper", "build"), program)
	cmd.Env = append(os.Environ(), "LLVM_CONFIG="+llvm.config)
	_, err := output(ctx, "cannot build the dumper against LLVM "+llvm.release, cmd)
	return program, err
}

func (m machine) dump(ctx context.Context, dumper string) ([]byte, error) {
	text, err := output(ctx, "cannot dump "+m.name, exec.Command(dumper, append([]string{m.name}, m.arches...)...))
	if err != nil {
		return nil, err
	}
	return targetdata.Seal("the dump of "+m.name, text)
}

// A ToolError is a run of another program that failed.
type ToolError struct {
	Problem  string
	Cause    error
	Messages string // what the program said
}

func (e *ToolError) Error() string { return fmt.Sprintf("%s: %v", e.Problem, e.Cause) }

func output(ctx context.Context, problem string, cmd *exec.Cmd) ([]byte, error) {
	var out, messages bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &messages
	if err := process.Run(ctx, cmd); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, &ToolError{Problem: problem, Cause: err, Messages: messages.String()}
	}
	return out.Bytes(), nil
}
