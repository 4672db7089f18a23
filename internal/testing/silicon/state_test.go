package silicon

import (
	"encoding/binary"
	"fmt"
	"slices"
	"syscall"

	"github.com/mirrun/mirrun/targets"
)

// A state is all that an instruction may read or write, laid out as driver.c's record.
type state [768]byte

const (
	signalAt   = 8
	integersAt = 16
	flagsAt    = 80
	vectorsAt  = 96
	x87At      = 256
	masksAt    = 416
	memoryAt   = 512
	middleAt   = 640 // where pointers point

	stateAddress = 0x50000000
)

func (s *state) signal() syscall.Signal { return syscall.Signal(s[signalAt]) }

func (s *state) word(at int) uint64 { return binary.LittleEndian.Uint64(s[at:]) }

func (s *state) number(at, bytes int) (x uint64) {
	for i := range bytes {
		x |= uint64(s[at+i]) << (8 * i)
	}
	return x
}

// put stores the low bytes of x.
func (s *state) put(at, bytes int, x uint64) {
	if bytes == 8 {
		binary.LittleEndian.PutUint64(s[at:], x)
		return
	}
	for i := range bytes {
		s[at+i] = byte(x >> (8 * i))
	}
}

// A slot is a place in a state: a whole register, the low part of one, or some memory.
type slot struct {
	name     string
	reg      targets.Reg // none for memory
	at, size int
}

func (s slot) of(state *state) []byte { return state[s.at:][:s.size] }

func (s slot) isInteger() bool { return s.at < flagsAt }

// low returns the slot's first bytes.
func (s slot) low(bytes int) slot {
	s.size = min(s.size, bytes)
	return s
}

// memorySlots cuts the memory into lines, for messages.
func memorySlots() (lines []slot) {
	for at := memoryAt; at < len(state{}); at += 16 {
		lines = append(lines, slot{name: fmt.Sprintf("[%#x]", stateAddress+at), at: at, size: 16})
	}
	return lines
}

// show gives the slot as one number, with ? for a digit that has bits outside known.
func (s slot) show(value, known *state) string {
	var text []byte
	for i, b := range s.of(value) {
		for shift := 0; shift < 8; shift += 4 {
			digit := "0123456789abcdef"[b>>shift&15]
			if known != nil && known[s.at+i]>>shift&15 != 15 && s.at != flagsAt {
				digit = '?'
			}
			text = append(text, digit)
		}
		if i%4 == 3 && i+1 < s.size {
			text = append(text, '_')
		}
	}
	slices.Reverse(text)
	return "0x" + string(text)
}
