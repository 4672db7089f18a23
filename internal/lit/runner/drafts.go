package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mirrun/mirrun/internal/base/textfile"
)

// drafts are copies of the files of a test that is being updated. Its RUN lines get the
// copies, so however the run ends, no file of the user's holds a rewrite that has not passed.
//
// A nil *drafts leaves every file to stand for itself.
type drafts struct {
	test *test // as the user saved it
	temp string

	lock  sync.Mutex
	files map[string]draft // by the path of the original
}

type draft struct {
	path     string
	original contents
}

// contents are those of a file that may be missing.
type contents struct {
	text   string
	exists bool
}

func readContents(path string) (contents, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return contents{}, nil
	}
	return contents{string(text), true}, err
}

func newDrafts(t *test) (*drafts, error) {
	temp, err := os.MkdirTemp("", "mirrun-")
	if err != nil {
		return nil, err
	}
	d := &drafts{test: t, temp: temp, files: map[string]draft{}}
	if err := d.open(t.expectationPath()); err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

func (d *drafts) discard() { os.RemoveAll(d.temp) }

// open starts a draft of an expectation, unless it has one.
func (d *drafts) open(path string) error {
	if d.standIn(path) != path || isWithin(d.temp, path) {
		return nil
	}
	original, err := readContents(path)
	if err != nil {
		return err
	}
	// Having the same text later would not show an edit that came before this reading.
	if info, err := os.Stat(path); err == nil && info.ModTime().After(d.test.read) && !info.ModTime().After(time.Now()) {
		return errChanged(path)
	}
	return d.add(path, original)
}

func errChanged(path string) error {
	return fmt.Errorf("%s was changed meanwhile", filepath.Base(path))
}

// add gives a draft a path that ends in the original's, which a check may mention.
func (d *drafts) add(path string, original contents) error {
	d.lock.Lock()
	defer d.lock.Unlock()
	if _, ok := d.files[path]; ok {
		return nil
	}
	folder := filepath.Join(d.temp, strconv.Itoa(len(d.files)), filepath.Dir(path[len(filepath.VolumeName(path)):]))
	d.files[path] = draft{filepath.Join(folder, filepath.Base(path)), original}
	if err := os.MkdirAll(folder, 0o777); err != nil || !original.exists {
		return err
	}
	return os.WriteFile(d.files[path].path, []byte(original.text), 0o666)
}

func (d *drafts) write(path, text string) error {
	return os.WriteFile(d.standIn(path), []byte(text), 0o666)
}

// revise gives the draft of the test new contents, and returns the test that they make.
func (d *drafts) revise(t *test, saved string) (*test, error) {
	if d.standIn(t.path) == t.path {
		if err := d.add(t.path, contents{d.test.saved, true}); err != nil {
			return nil, err
		}
		d.linkNeighbors()
	}
	if err := d.write(t.path, saved); err != nil {
		return nil, err
	}
	return t.with(saved)
}

// linkNeighbors lets a RUN line get from the test's draft to the files beside the test,
// as in "%s.in". It leaves out other tests, of which there may be thousands. A link that
// cannot be made can only fail the rewrite.
func (d *drafts) linkNeighbors() {
	folder, name := filepath.Split(d.test.path)
	stem, beside := strings.TrimSuffix(name, filepath.Ext(name)), filepath.Dir(d.standIn(d.test.path))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		other := entry.Name()
		if other != name && (strings.HasPrefix(other, stem) || !slices.Contains([]string{".mir", ".ll", ".expected"}, filepath.Ext(other))) {
			os.Symlink(d.standIn(folder+other), filepath.Join(beside, other))
		}
	}
}

// standIn returns the path to read or write in place of path.
func (d *drafts) standIn(path string) string {
	if d == nil {
		return path
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	if f, ok := d.files[path]; ok {
		return f.path
	}
	return path
}

// redirect returns a copy of args that names drafts in place of their originals.
func (d *drafts) redirect(dir string, args []string) []string {
	if d == nil {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		start := 0
		if strings.HasPrefix(arg, "-") {
			start = strings.Index(arg, "=") + 1
		}
		if path := d.restoreName(resolve(dir, arg[start:])); d.standIn(path) != path {
			args[i] = arg[:start] + d.standIn(path)
		}
	}
	return args
}

// restoreName puts the test's own path where text has that of its draft.
func (d *drafts) restoreName(text string) string {
	if d == nil {
		return text
	}
	return strings.ReplaceAll(text, d.standIn(d.test.path), d.test.path)
}

// changed reports whether any draft differs from its original.
func (d *drafts) changed() bool {
	for _, f := range d.files {
		if now, _ := readContents(f.path); now != f.original {
			return true
		}
	}
	return false
}

// commit replaces the files whose drafts differ, unless someone has changed any of them.
// The test itself goes to deliver instead, unless that is nil.
func (d *drafts) commit(ctx context.Context, deliver func(context.Context, string) error) error {
	files := maps.Clone(d.files)
	if _, ok := files[d.test.path]; !ok {
		files[d.test.path] = draft{original: contents{d.test.saved, true}}
	}
	changes := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		f := files[path]
		now, err := readContents(path)
		proved := f.original
		if err == nil && f.path != "" {
			proved, err = readContents(f.path)
		}
		switch {
		case err != nil:
			return err
		case now == proved: // also when a test is reached by two names
		case now != f.original:
			return errChanged(path)
		case proved.exists:
			changes[path] = proved.text
		}
	}
	if text, changed := changes[d.test.path]; changed && deliver != nil {
		if err := deliver(ctx, text); err != nil {
			return err
		}
		delete(changes, d.test.path)
	}
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		if err := textfile.Replace(path, strings.NewReader(changes[path])); err != nil {
			return err
		}
	}
	return nil
}

func isWithin(folder, path string) bool {
	return strings.HasPrefix(path, folder+string(filepath.Separator))
}
