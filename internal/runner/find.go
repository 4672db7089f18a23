package runner

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// IsTest reports whether a file of this name in a folder is a test.
func IsTest(name string) bool { return slices.Contains(Extensions(), filepath.Ext(name)) }

// Find returns the tests under dir, in order and relative to it. It passes over hidden
// names and folders of Inputs. Like lit it follows links, though not round a circle.
func Find(dir string) (tests []string, err error) {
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
			case entry.IsDir() || entry.Type() == fs.ModeSymlink && isFolder(root, name):
				err = search(name, append(above, info))
			case IsTest(name):
				tests = append(tests, name)
			}
		}
		return err
	}
	err = search(".", nil)
	return tests, err
}

func isFolder(root fs.FS, name string) bool {
	info, err := fs.Stat(root, name)
	return err == nil && info.IsDir()
}
