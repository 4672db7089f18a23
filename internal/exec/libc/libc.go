// Package libc is the C library of a program that mirrun runs, with the routines that a
// compiler calls for what a machine lacks. Where C leaves a choice it does as glibc does.
// It has no files, network or environment, and reaches the program only through a Host.
package libc

import (
	"io"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/abi"
)

// A Value is the bits of an argument or result, zero-extended.
type Value struct{ Low, High uint64 }

// A Host runs the program. Each method stops the run itself on a bad access or an
// undefined value.
type Host interface {
	abi.Memory
	// Copy is memmove. Undefined bytes stay so.
	Copy(to, from, size uint64)
	Fill(to uint64, b byte, size uint64)
	// Allocate returns the address of undefined bytes, or 0 if there is no room.
	Allocate(size, align uint64) uint64
	// Free and SizeOf stop the run if the address is that of no live allocation.
	Free(address uint64) (size uint64)
	SizeOf(address uint64) uint64
	// NextArgument returns the next unnamed argument of the routine being run.
	NextArgument(t *irconst.Type) Value
	// Call calls back into the program.
	Call(address uint64, s abi.Signature, arguments ...Value) Value
	// SetJump remembers the call being run.
	SetJump(buffer uint64)
	// LongJump makes that call return again, once this routine has returned.
	LongJump(buffer uint64, result Value)
	// Exit, Abort and Fail do not return. The message goes after the name of the routine.
	Exit(status int)
	Abort()
	Fail(format string, args ...any)
}

// A Reach says what a routine depends on and changes.
type Reach uint8

// The reaches.
const (
	Computes Reach = iota // a function of its arguments' bits alone
	Touches               // and of, or on, the memory that they point to
	Outside               // has state, output or effects on control
)

// A Routine is a function of the library.
type Routine struct {
	Signature abi.Signature
	Reach     Reach
	Run       func(arguments []Value) Value
	Shifts    bool // each bit of the result is 0 or one bit of the first argument, which has at most 64
}

// A Library belongs to one program.
type Library struct {
	host           Host
	convention     *abi.Convention
	stdout, stderr io.Writer
	routines       map[string]*Routine

	int, long, longLong, word, ptr scalar // word is size_t
	double, longDouble             scalar

	state
}

// state is what a run changes.
type state struct {
	atExit  []func()
	statics map[string]uint64 // the addresses of the library's own objects
	random  *additive
	rand48  uint64
	token   uint64 // where strtok goes on
}

// New returns the library of a program.
func New(host Host, c *abi.Convention, stdout, stderr io.Writer) *Library {
	return &Library{
		host: host, convention: c, stdout: stdout, stderr: stderr, routines: map[string]*Routine{},
		int: integer(min(c.Word, 32)), long: integer(max(c.Word, 32)), word: integer(c.Word), ptr: scalar{pointerClass, c.Word},
		longLong: integer(c.LongLong), double: float(c.Double.Bits()), longDouble: float(c.LongDouble.Bits()),
	}
}

// Routine returns the routine of that name, or nil.
func (l *Library) Routine(name string) *Routine {
	r, known := l.routines[name]
	if known {
		return r
	}
	for _, family := range []func(string) *Routine{
		l.memoryRoutine, l.stringRoutine, l.checkedRoutine, l.heapRoutine, l.streamRoutine, l.printfRoutine, l.scanfRoutine,
		l.controlRoutine, l.sortRoutine, l.randomRoutine, l.numberRoutine, l.characterRoutine, l.mathRoutine,
		l.integerHelper, l.floatHelper, l.complexHelper, l.atomicHelper,
	} {
		if r = family(name); r != nil {
			break
		}
	}
	l.routines[name] = r
	return r
}

// Reset forgets the last run.
func (l *Library) Reset() { l.state = state{} }

// Variable returns the word that a variable of the library holds.
func Variable(name string) (value uint64, ok bool) {
	switch name {
	case "stdin", "__stdinp":
		return standardInput, true
	case "stdout", "__stdoutp":
		return standardOutput, true
	case "stderr", "__stderrp":
		return standardError, true
	case "__stack_chk_guard":
		return 0x5ca1ab1e_0ddba100, true
	case "__dso_handle":
		return 0, true
	}
	return 0, false
}

// static returns the address of an object of the library, which is made on first use.
func (l *Library) static(name string, size uint64, initialize func(address uint64)) uint64 {
	if l.statics == nil {
		l.statics = map[string]uint64{}
	}
	if l.statics[name] == 0 {
		l.statics[name] = l.mustAllocate(size, l.heapAlign())
		initialize(l.statics[name])
	}
	return l.statics[name]
}

// The values of errno, as on Linux.
const (
	noMemory   = 12
	invalid    = 22
	outOfRange = 34
)

func (l *Library) errno() uint64 {
	return l.static("errno", uint64(l.int.bytes()), func(at uint64) { l.store(at, l.int, 0) })
}

func (l *Library) setErrno(code uint64) { l.store(l.errno(), l.int, code) }
