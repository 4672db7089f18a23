package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mirrun/mirrun/internal/base/textfile"
)

// standardStream is the file name that stands for standard input or output.
const standardStream = "-"

// resolve returns the path by which the process reaches a file that the user named.
func (inv *Invocation) resolve(name string) string {
	if inv.Dir == "" || filepath.IsAbs(name) {
		return name
	}
	// Join would clean the path, and so misread a ".." that follows a symbolic link.
	return inv.Dir + string(filepath.Separator) + name
}

func (inv *Invocation) readFile(name string) ([]byte, error) {
	if name == standardStream {
		return textfile.Read(inv.Stdin)
	}
	return textfile.ReadFile(inv.resolve(name))
}

// readInput is like readFile, and also returns what messages call the file.
func (inv *Invocation) readInput(name string) (contents []byte, shown string, err error) {
	contents, err = inv.readFile(name)
	if name == standardStream {
		name = "<stdin>"
	}
	return contents, name, fileError("read", name, err)
}

// findFiles replaces each folder in names with the files that search finds under it.
func (inv *Invocation) findFiles(names []string, search textfile.Search) (files []string, err error) {
	for _, name := range names {
		if info, err := os.Stat(inv.resolve(name)); err != nil || !info.IsDir() || name == standardStream {
			files = append(files, name)
			continue
		}
		found, err := search.Find(inv.resolve(name))
		if err != nil {
			return nil, fileError("search", name, err)
		}
		for _, path := range found {
			files = append(files, filepath.Join(name, path))
		}
	}
	return files, nil
}

// fileError words err, if there is one, with the name that the user gave the file.
func fileError(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot %s %s: %v", verb, name, err)
}
