package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 1 << 30

// maxHeld is how much of a stream is held in memory before its size is known.
const maxHeld = 16 << 20

// ErrTooLarge refuses a file of more than MaxSize bytes.
var ErrTooLarge = errors.New("it is larger than the limit of 1024 MiB")

// ReadFile is Read, of the file at path.
func ReadFile(path string) ([]byte, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file)
}

// Read returns all that r holds. Refusing it takes little memory: a file is judged by
// its size, and a long stream waits on disk until it has ended.
func Read(r io.Reader) ([]byte, error) {
	var size int64
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	if size > MaxSize {
		return nil, ErrTooLarge
	}
	held := max(size, maxHeld)
	head := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if n, err := head.ReadFrom(io.LimitReader(r, held+1)); err != nil || n <= held {
		return head.Bytes(), err
	} else if bytes.IndexByte(head.Bytes(), 0) >= 0 {
		return nil, errors.New("it is not text, for it has a NUL byte")
	}
	return readThroughDisk(io.MultiReader(head, r))
}

func readThroughDisk(r io.Reader) ([]byte, error) {
	spool, err := os.CreateTemp("", "mirrun-input-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	if _, err := io.Copy(spool, io.LimitReader(r, MaxSize+1)); err != nil {
		return nil, err
	}
	return ReadFile(spool.Name())
}

// An EncodingError is the first sign that a text is not UTF-8.
type EncodingError struct {
	Offset int
	Byte   byte
}

func (e *EncodingError) Error() string {
	return fmt.Sprintf("the file is not UTF-8 text: it has the byte 0x%02X here", e.Byte)
}

// EncodingFix is the advice that goes with an EncodingError.
const EncodingFix = "save it as UTF-8, not as UTF-16 or in a code page"

// CheckEncoding returns nil if text is UTF-8 with no NUL, which is the mark of UTF-16.
func CheckEncoding(text string) *EncodingError {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return &EncodingError{i, text[i]}
		}
		i += size
	}
}
