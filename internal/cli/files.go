package cli

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mirrun/mirrun/internal/textfile"
	"github.com/mirrun/mirrun/mirparse"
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

// readFile returns a file's contents. It stops one byte past the parser's limit,
// which is enough to tell that the file is too large.
func (inv *Invocation) readFile(name string) ([]byte, error) {
	const limit = mirparse.MaxFileSize + 1
	var contents bytes.Buffer
	in := inv.Stdin
	if name != standardStream {
		file, err := os.Open(inv.resolve(name))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			contents.Grow(int(min(info.Size(), limit)) + bytes.MinRead)
		}
		in = file
	}
	_, err := contents.ReadFrom(io.LimitReader(in, limit))
	return contents.Bytes(), err
}

// readInput is like readFile, and also returns what messages call the file.
func (inv *Invocation) readInput(name string) (contents []byte, shown string, err error) {
	contents, err = inv.readFile(name)
	if name == standardStream {
		name = "<stdin>"
	}
	return contents, name, fileError("read", name, err)
}

// findFiles replaces each folder in names with the files under it that have one of
// the extensions.
func (inv *Invocation) findFiles(names []string, extensions ...string) (files []string, err error) {
	for _, name := range names {
		if info, err := os.Stat(inv.resolve(name)); err != nil || !info.IsDir() || name == standardStream {
			files = append(files, name)
			continue
		}
		found, err := textfile.Find(inv.resolve(name), extensions...)
		if err != nil {
			return nil, fileError("search", name, err)
		}
		for _, path := range found {
			files = append(files, filepath.Join(name, path))
		}
	}
	return files, nil
}

// writeFile gives a file the contents that produce writes. A regular file gets
// all of them or stays as it was; devices and pipes are simply written to.
func (inv *Invocation) writeFile(name string, produce func(io.Writer) error) error {
	if name == standardStream || name == "/dev/stdout" {
		return fileError("write", "standard output", produce(inv.Stdout))
	}
	path := inv.resolve(name)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fileError("write", name, writeInPlace(path, produce))
	}
	var contents bytes.Buffer
	if err := produce(&contents); err != nil {
		return err
	}
	return fileError("write", name, textfile.Replace(path, &contents))
}

func writeInPlace(path string, produce func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(produce(file), file.Close())
}

// fileError words err, if there is one, with the name that the user gave the file.
func fileError(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return failf("cannot %s %s: %v", verb, name, err)
}

func (inv *Invocation) writeText(name, text string) error {
	return inv.writeFile(name, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
