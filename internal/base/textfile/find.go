package textfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Search says which files of a folder are wanted.
type Search struct {
	Extensions  []string
	FollowLinks bool // to folders, though not round a circle

	// Takes, if set, chooses among the names that are not hidden, in place of Extensions.
	Takes func(path string, isFolder bool) bool
}

// Wants reports whether a file of this name is wanted.
func (s Search) Wants(name string) bool { return slices.Contains(s.Extensions, filepath.Ext(name)) }

func (s Search) takes(path string, isFolder bool) bool {
	if s.Takes != nil {
		return s.Takes(path, isFolder)
	}
	return isFolder && filepath.Base(path) != "Inputs" || !isFolder && s.Wants(path)
}

// Find returns the files under dir, in order and relative to it. It passes over hidden
// names, and by default lit's folders of Inputs.
func (s Search) Find(dir string) (files []string, err error) {
	root := os.DirFS(dir)
	var search func(folder string, above []fs.FileInfo) error
	search = func(folder string, above []fs.FileInfo) error {
		info, err := fs.Stat(root, folder)
		if err != nil || slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
			return err
		}
		entries, err := fs.ReadDir(root, folder)
		for _, entry := range entries {
			name := filepath.ToSlash(filepath.Join(folder, entry.Name()))
			if err != nil || entry.Name()[0] == '.' {
				continue
			}
			descend := entry.IsDir() || s.FollowLinks && entry.Type() == fs.ModeSymlink && isFolder(root, name)
			switch {
			case !s.takes(filepath.Join(dir, name), descend):
			case descend:
				err = search(name, append(above, info))
			default:
				files = append(files, name)
			}
		}
		return err
	}
	err = search(".", nil)
	return files, err
}

func isFolder(root fs.FS, name string) bool {
	info, err := fs.Stat(root, name)
	return err == nil && info.IsDir()
}
