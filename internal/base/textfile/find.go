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
}

// Wants reports whether a file of this name is wanted.
func (s Search) Wants(name string) bool { return slices.Contains(s.Extensions, filepath.Ext(name)) }

// Find returns the files under dir, in order and relative to it. It passes over hidden
// names, and lit's folders of Inputs.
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
			switch {
			case err != nil || entry.Name()[0] == '.' || entry.Name() == "Inputs":
			case entry.IsDir() || s.FollowLinks && entry.Type() == fs.ModeSymlink && isFolder(root, name):
				err = search(name, append(above, info))
			case s.Wants(name):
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
