//go:build unix

package textfile

import (
	"os"
	"syscall"
)

// open is [os.Open] without its attempt to poll the file, which for a small one takes
// more system calls than reading it does.
func open(path string) (*os.File, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return os.Open(path) // which tries again after a signal, and words the error
	}
	return os.NewFile(uintptr(fd), path), nil
}
