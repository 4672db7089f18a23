// Package textfile deals with text files as people save them, and replaces them safely.
package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"
)

const byteOrderMark = "\ufeff"

// Clean returns text with LF line ends and no byte order mark. As in YAML, a lone CR ends a line.
func Clean(text string) string {
	if text = strings.TrimPrefix(text, byteOrderMark); !strings.Contains(text, "\r") {
		return text
	}
	return regexp.MustCompile(`\r+\n|\r`).ReplaceAllLiteralString(text, "\n")
}

// Same reports whether a and b differ only in how they were saved: in line ends,
// a byte order mark or a last newline.
func Same(a, b string) bool {
	return strings.TrimSuffix(Clean(a), "\n") == strings.TrimSuffix(Clean(b), "\n")
}

// SavedOffsets returns a function that turns offsets in Clean(saved), asked for in
// rising order, into offsets in saved.
func SavedOffsets(saved string) func(int) int {
	shift := len(saved) - len(strings.TrimPrefix(saved, byteOrderMark))
	longEnds := regexp.MustCompile(`\r+\n`).FindAllStringIndex(saved, -1)
	return func(offset int) int {
		for ; len(longEnds) > 0 && longEnds[0][0] < offset+shift; longEnds = longEnds[1:] {
			shift += longEnds[0][1] - longEnds[0][0] - 1
		}
		return offset + shift
	}
}

// Replace atomically replaces or creates the file that path leads to, and keeps its mode.
func Replace(path string, contents io.Reader) error {
	_, err := os.Stat(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	// Opening refuses a read-only file, and gives a new one the mode that the umask asks for.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	file.Close()
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	if err = atomic.WriteFile(path, contents); err != nil && isNew {
		os.Remove(path)
	}
	return err
}
