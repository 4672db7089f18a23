package dump

// The cache has a folder for each llc, named after the path that its links lead to:
//
//	mirrun/llvm/5f0c1e22d1a9b3c4/entry.json   which build of LLVM this is
//	                             x86.txt      a dump, named as runline.Open looks for it

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/textfile"
)

const entryFile = "entry.json"

// An entry describes the dumps of one llc.
type entry struct {
	Config   string  // the llvm-config that they came from
	Files    []stamp // llc and its libraries, as they were then
	Machines []string

	folder string
}

// A stamp tells one version of a file from the next.
type stamp struct {
	Path           string
	Size, Modified int64
}

func stampOf(path string) (stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}, err
	}
	return stamp{path, info.Size(), info.ModTime().UnixNano()}, nil
}

func (s stamp) isOutdated() bool {
	now, _ := stampOf(s.Path)
	return now != s
}

// Find returns the folder of llc's dumps, or "" if it has none that can be trusted. If
// that is because llc was rebuilt, renew has the arguments of dump-llvm that replace them.
func Find(llc string) (folder, renew string) {
	folder, err := folderOf(llc)
	if err != nil {
		return "", ""
	}
	e, err := readEntry(folder)
	if err != nil {
		return "", ""
	} else if slices.ContainsFunc(e.Files, stamp.isOutdated) {
		return "", "-llvm-config=" + e.Config + " " + strings.Join(e.Machines, " ")
	}
	return folder, ""
}

func folderOf(llc string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	program, err := filepath.EvalSymlinks(llc)
	key := sha256.Sum256([]byte(program))
	return filepath.Join(cache, "mirrun", "llvm", fmt.Sprintf("%x", key[:8])), err
}

func readEntry(folder string) (e entry, err error) {
	text, err := os.ReadFile(filepath.Join(folder, entryFile))
	if err == nil {
		err = json.Unmarshal(text, &e)
	}
	return e, err
}

func newEntry(llvm *installation) (e *entry, err error) {
	e = &entry{Config: llvm.config}
	for _, path := range append([]string{llvm.llc}, llvm.libraries...) {
		s, err := stampOf(path)
		if err != nil {
			return nil, fmt.Errorf("this LLVM is not completely built: %w", err)
		}
		e.Files = append(e.Files, s)
	}
	e.folder, err = folderOf(llvm.llc)
	return e, err
}

// open makes e's folder. The dumps that are there stay only if they are of the same build.
func (e *entry) open() error {
	if old, err := readEntry(e.folder); err == nil && slices.Equal(old.Files, e.Files) {
		e.Machines = old.Machines
	} else if err := os.RemoveAll(e.folder); err != nil {
		return err
	}
	return os.MkdirAll(e.folder, 0o777)
}

func (e *entry) add(m machine, dump []byte) error {
	for _, name := range append([]string{m.name}, m.novel...) {
		if err := textfile.Replace(filepath.Join(e.folder, name+".txt"), bytes.NewReader(dump)); err != nil {
			return err
		}
	}
	if !slices.Contains(e.Machines, m.name) {
		e.Machines = append(e.Machines, m.name)
	}
	text, err := json.MarshalIndent(e, "", "  ")
	if err != nil {
		return err
	}
	return textfile.Replace(filepath.Join(e.folder, entryFile), bytes.NewReader(text))
}
