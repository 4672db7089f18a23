package cli

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/base/textfile"
)

// writeFile gives a file the contents that produce writes. A regular file gets
// all of them or stays as it was; streams, devices and pipes are simply written to.
func (inv *Invocation) writeFile(name string, produce func(io.Writer) error) error {
	path := inv.resolve(name)
	switch fd, isOpen := inv.descriptor(name); {
	case isOpen && fd == 1:
		return fileError("write", "standard output", produce(inv.Stdout))
	case isOpen && fd == 2:
		return fileError("write", "standard error", produce(inv.Stderr))
	case isOpen && inv.ctx != nil:
		return failf("cannot write %s: a test has only standard output and standard error", name)
	case isOpen:
		// Opening the name would give another position in the file than its other writers have.
		return fileError("write", name, produce(os.NewFile(fd, name)))
	case inv.isStream(name):
		return fileError("write", name, writeInPlace(path, produce))
	}
	var contents bytes.Buffer
	if err := produce(&contents); err != nil {
		return err
	}
	return fileError("write", name, textfile.Replace(path, &contents))
}

func (inv *Invocation) writeText(name, text string) error {
	return inv.writeFile(name, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func writeInPlace(path string, produce func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(produce(file), file.Close())
}

// isStream reports whether each write to name adds to it, instead of replacing it.
func (inv *Invocation) isStream(name string) bool {
	_, isOpen := inv.descriptor(name)
	info, err := os.Stat(inv.resolve(name))
	return isOpen || err == nil && !info.Mode().IsRegular()
}

// descriptor returns the open file that name stands for, as /dev/stderr and /dev/fd/3 do.
func (inv *Invocation) descriptor(name string) (fd uintptr, ok bool) {
	if name == standardStream {
		return 1, true
	}
	const maxLinks = 40
	path := inv.resolve(name)
	for range maxLinks {
		dir, base := filepath.Split(path)
		dir, _ = filepath.EvalSymlinks(cmp.Or(dir, "."))
		if i := slices.Index([]string{"stdout", "stderr"}, base); i >= 0 && dir == "/dev" {
			return uintptr(i + 1), true
		}
		ours := dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/"+strconv.Itoa(os.Getpid())+"/") && filepath.Base(dir) == "fd"
		if n, err := strconv.ParseUint(base, 10, 31); err == nil && ours {
			return uintptr(n), true
		}
		var err error
		if path, err = os.Readlink(path); err != nil {
			break
		} else if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
	}
	return 0, false
}

// checkReportFile refuses to put a page or a report where a test is or may be.
func (inv *Invocation) checkReportFile(flag, name string, inputs ...string) error {
	if name == "" || inv.isStream(name) {
		return nil
	}
	target, _ := filepath.EvalSymlinks(inv.resolve(name))
	isTest := func(path string) bool {
		return slices.Contains([]string{".mir", ".ll", ".expected"}, strings.ToLower(filepath.Ext(path)))
	}
	// After "-junit *.test", the first test is not among the inputs, but looks like them.
	isInput := func(input string) bool {
		return inv.sameFile(name, input) || target != "" && filepath.Ext(name) != "" && filepath.Ext(name) == filepath.Ext(input)
	}
	if isTest(name) || isTest(target) || slices.ContainsFunc(inputs, isInput) {
		return usagef("%s would overwrite the test or input %s", flag, name).WithFix("give " + flag + " a file of its own")
	}
	return nil
}

// A watchedWriter keeps its first error, so that no command need check each line that it prints.
type watchedWriter struct {
	out io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.out.Write(p)
	w.err = cmp.Or(w.err, err)
	return n, err
}

// unwatched returns the writer that w writes to in the end.
func unwatched(w io.Writer) io.Writer {
	if watched, ok := w.(*watchedWriter); ok {
		return watched.out
	}
	return w
}
