package libc

import (
	"fmt"
	"io"
	"strings"
)

// What a FILE pointer holds. None is an address, and the input is empty.
const (
	standardInput = 1 + iota
	standardOutput
	standardError
)

const endOfFile = ^uint64(0)

func (l *Library) streamRoutine(name string) *Routine {
	ptr, size := l.ptr, l.word
	switch strings.TrimSuffix(name, "_unlocked") {
	case "putchar":
		return declare(l.int, char).as(Outside, func(a words) uint64 { return l.put(standardOutput, []byte{byte(a[0])}, a[0]) })
	case "putc", "fputc", "_IO_putc":
		return declare(l.int, char, ptr).as(Outside, func(a words) uint64 { return l.put(a[1], []byte{byte(a[0])}, a[0]) })
	case "puts":
		return declare(l.int, ptr).as(Outside, func(a words) uint64 {
			line := append(l.text(a[0], unlimited), '\n')
			return l.put(standardOutput, line, uint64(len(line)))
		})
	case "fputs":
		return declare(l.int, ptr, ptr).as(Outside, func(a words) uint64 { return l.put(a[1], l.text(a[0], unlimited), 1) })
	case "fwrite":
		return declare(size, ptr, size, size, ptr).as(Outside, func(a words) uint64 {
			return a[2] * truth(l.put(a[3], l.bytes(a[0], product(a[1], a[2])), a[1]) != endOfFile && a[1] != 0)
		})
	case "write":
		return declare(size, l.int, ptr, size).as(Outside, func(a words) uint64 {
			if a[0] != 1 && a[0] != 2 {
				return endOfFile
			}
			return l.put(standardInput+a[0], l.bytes(a[1], a[2]), a[2])
		})
	case "perror":
		return declare(void, ptr).does(Outside, func(a words) {
			var prefix []byte
			if a[0] != 0 && l.byteAt(a[0]) != 0 {
				prefix = append(l.text(a[0], unlimited), ": "...)
			}
			fmt.Fprintf(l.stderr, "%s%s\n", prefix, errorText(l.int.signed(l.load(l.errno(), l.int))))
		})
	case "strerror":
		return declare(ptr, l.int).as(Outside, func(a words) uint64 {
			text := errorText(l.int.signed(a[0]))
			return l.static(text, uint64(len(text))+1, func(at uint64) { l.putText(at, []byte(text)) })
		})
	case "getchar":
		return declare(l.int).as(Outside, func(words) uint64 { return endOfFile })
	case "getc", "fgetc":
		return declare(l.int, ptr).as(Outside, func(words) uint64 { return endOfFile })
	case "fgets":
		return declare(ptr, ptr, l.int, ptr).does(Outside, func(words) {})
	case "fflush", "ferror", "setvbuf", "setbuf", "setlinebuf": // buffers are the host's business
		return declare(l.int, ptr).does(Outside, func(words) {})
	}
	return nil
}

// put writes to a stream, and returns success or EOF.
func (l *Library) put(stream uint64, s []byte, success uint64) uint64 {
	var w io.Writer
	switch stream {
	case standardInput:
		return endOfFile
	case standardOutput:
		w = l.stdout
	case standardError:
		w = l.stderr
	default:
		l.host.Fail("is given the stream %#x, which is neither stdout nor stderr", stream)
	}
	if _, err := w.Write(s); err != nil {
		return endOfFile
	}
	return success
}

func errorText(code int64) string {
	switch code {
	case 0:
		return "Success"
	case noMemory:
		return "Cannot allocate memory"
	case invalid:
		return "Invalid argument"
	case outOfRange:
		return "Numerical result out of range"
	}
	return fmt.Sprint("Unknown error ", code)
}
