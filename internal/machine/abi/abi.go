// Package abi says where the arguments and results of a C call go. It works on the
// types of LLVM IR, as llc does: what a C compiler makes of a struct is already done.
//
// A value is taken apart in three steps. An aggregate has fields, each a scalar or a
// vector. A field has parts, each of which fills one register or stack slot. A part has
// one piece, or one for each lane if the lanes are widened.
package abi

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// maxParts bounds the registers and stack slots of one value.
const maxParts = 4096

// An Extension says what the bits above a piece hold.
type Extension uint8

// The extensions.
const (
	Any  Extension = iota // nothing is promised
	Zero                  // zeros
	Sign                  // copies of the piece's top bit
	Ones                  // ones, which make a wider float a NaN
)

// A Place is a register or memory. Where it is both, the caller fills both and the
// callee reads memory.
type Place struct {
	Reg      mir.Reg // the one that llc names, such as $edi or $s0; or NoReg
	InMemory bool
	Offset   int64 // from the stack pointer just before the call, or from Value.Pointer
	Size     int   // in bits: what the caller writes there
}

// A Piece is some bits of a field, and where they go.
type Piece struct {
	Place
	Field       int // in Value.Fields
	Start, Bits int // in the field, whose lane 0 is lowest
	At          int // the lowest bit of the place that it takes
	Extension   Extension
	Extended    int // the bits from At on that are promised; Bits if the extension is Any
}

// A Field is a scalar or vector in a value.
type Field struct {
	Type   *irconst.Type
	Bits   int
	Offset uint64 // in bytes, when the value is in memory
}

// A Value says where an argument or result goes.
type Value struct {
	Fields []Field
	Pieces []Piece
	// Pointer, if not nil, passes the address of memory that the caller provides. The
	// pieces are there. A byval argument has none, for that memory holds the copy.
	Pointer *Piece
	// OnStack says that a byval argument is copied to Offset among the stack arguments.
	OnStack bool
	Offset  int64

	Size, Align uint64 // of that memory or copy
}

// MaxCount is a Count that suits any call, for it may be more than are used.
const MaxCount = 8

// A Call says where everything of a call goes.
type Call struct {
	Arguments []Value
	Result    Value
	StackSize int64 // the bytes of stack arguments, not rounded up
	// CountReg, if not NoReg, is given Count: how many vector registers hold arguments.
	CountReg mir.Reg
	Count    int
	// PointerReg, if not NoReg, is where the callee gives back the address of its result.
	PointerReg mir.Reg

	convention       *Convention
	variadic, fast   bool
	unhandled        bool                 // llc does with some value what pieces cannot say
	general, vectors int                  // how many registers of each kind are taken
	words            []described.Argument // on a described machine, all so far
}

// rules are what differs between machines.
type rules interface {
	// split cuts a scalar or vector into parts. It returns nil for a type that is not handled.
	split(f Field, x Extension) []part
	// argument places the parts of an argument, which is unnamed if it matches "...".
	argument(c *Call, v *Value, p Param, parts []part, unnamed bool)
	// result places the parts in registers, and reports whether they fit.
	result(c *Call, parts []part) bool
	// list returns how va_list works.
	list() listRules
}

// A Convention is the C calling convention of a function's target. It is for one
// goroutine at a time.
type Convention struct {
	Word int // the bits of a pointer

	// These are C's types of those names.
	LongLong           int
	Double, LongDouble irconst.FloatFormat

	target  *targets.Target
	sizes   *irconst.Sizes
	rules   rules
	release int // the major version of the llc to follow, or 0 for that of our tables
}

// For returns the convention of t, which is the target of m or of one of its functions.
func For(m *mir.Module, t *targets.Target) (*Convention, error) {
	ir, text := irindex.Open(m.IR), t.DataLayout()
	if ir != nil {
		text = cmp.Or(ir.DataLayout, text)
	}
	layout, err := irconst.ParseLayout(text)
	if err != nil {
		return nil, fmt.Errorf("the data layout is faulty: %w", err)
	}
	c := &Convention{Word: t.PointerBits(), LongLong: 64, Double: irconst.Double, LongDouble: irconst.FP128, target: t, sizes: layout.Sizes(irconst.Bodies(ir))}
	switch triple, machine := t.Triple(), described.Of(t); {
	case machine != nil:
		c.rules, c.Word, c.LongDouble = describedRules{c, machine}, machine.WordBits, irconst.Double
		if triple.Arch == "tce" || triple.Arch == "tcele" { // as clang has them
			c.LongLong, c.Double, c.LongDouble = 32, irconst.Single, irconst.Single
		} else if c.Word == 64 {
			c.LongDouble = irconst.FP128
		}
	case triple.IsWindows() || triple.OS == "uefi":
	case triple.Arch == "x86_64" && c.Word == 64:
		c.rules, c.LongDouble = x86{c}, irconst.X86FP80
	case triple.Arch == "aarch64" && c.Word == 64:
		if c.rules = (aarch64{c, triple.IsDarwin()}); triple.IsDarwin() {
			c.LongDouble = irconst.Double
		}
	case triple.Arch == "riscv32" || triple.Arch == "riscv64":
		c.rules = riscv{c, RISCVVariant(m, t)}
	}
	if c.rules == nil {
		return nil, fmt.Errorf("the calling convention of %s is not known", t.Triple())
	}
	return c, nil
}

// Follow makes c the convention of another release of llc, which was given that -target-abi or "".
func (c *Convention) Follow(release int, name string) {
	c.release = release
	if rules, ok := c.rules.(riscv); ok && name != "" {
		if rules.variant = name[len(name)-1]; !strings.Contains("efd", string(rules.variant)) {
			rules.variant = 0
		}
		c.rules = rules
	}
}

func (c *Convention) isBefore(release int) bool { return 0 < c.release && c.release < release }

// Assign places the result and the named arguments of a call.
func (c *Convention) Assign(s Signature) (*Call, error) {
	call := &Call{convention: c, variadic: s.Variadic, fast: s.Fast}
	if _, counts := c.rules.(x86); counts && s.Variadic {
		call.CountReg = c.reg("al")
	}
	if s.Result.Type != nil {
		if err := call.assignResult(s.Result); err != nil {
			return nil, err
		}
	}
	for _, p := range s.Params {
		v, err := call.assign(p, false)
		if err != nil {
			return nil, err
		}
		call.Arguments = append(call.Arguments, v)
	}
	return call, nil
}

// Append places one more argument of a variadic call. It changes no slice that c
// shares with a copy of itself.
func (c *Call) Append(p Param) (Value, error) { return c.assign(p, true) }

func (c *Call) assign(p Param, unnamed bool) (v Value, err error) {
	parts, err := c.convention.takeApart(&v, p)
	if err != nil {
		return v, err
	}
	if sizes := c.convention.sizes; p.ByVal != nil {
		if v.Size, v.Align = sizes.Size(p.ByVal), cmp.Or(p.Align, sizes.ABIAlign(p.ByVal)); v.Size >= 1<<31 {
			return v, fmt.Errorf("the type %s is too large to pass", p.ByVal)
		}
	}
	c.convention.rules.argument(c, &v, p, parts, unnamed)
	if c.unhandled || v.Pointer != nil && len(v.Fields) > 1 {
		return v, fmt.Errorf("the type %s is not handled", p.Type)
	}
	if p.ByVal == nil {
		v.Pieces = piecesOf(parts)
	} else if !v.OnStack {
		v.Pointer = &piecesOf(parts)[0]
	}
	return v, nil
}

func (c *Call) assignResult(p Param) error {
	v, convention := &c.Result, c.convention
	parts, err := convention.takeApart(v, p)
	if err != nil {
		return err
	} else if fits := convention.rules.result(c, parts); fits && c.unhandled {
		return fmt.Errorf("a result of type %s is not handled", p.Type)
	} else if fits {
		v.Pieces = piecesOf(parts)
		return nil
	}
	c.unhandled = false
	pointer, err := c.assign(Param{Type: Pointer(), SRet: true}, false)
	v.Pointer, v.Size, v.Align = &pointer.Pieces[0], convention.sizes.Size(p.Type), convention.sizes.PreferredAlign(p.Type)
	for i, f := range v.Fields {
		place := Place{InMemory: true, Offset: int64(f.Offset), Size: roundUp(f.Bits, 8)}
		v.Pieces = append(v.Pieces, Piece{Place: place, Field: i, Bits: f.Bits, Extended: f.Bits})
	}
	return err
}

// reserve takes room among the stack arguments.
func (c *Call) reserve(size, align int64) (offset int64) {
	offset = roundUp(c.StackSize, align)
	c.StackSize = offset + size
	return offset
}

func (c *Call) push(p *part, size, align int) {
	p.InMemory, p.Offset = true, c.reserve(int64(size), int64(align))
}

// copyToStack places a byval argument in slots of that many bytes.
func (c *Call) copyToStack(v *Value, slot uint64) {
	v.OnStack, v.Offset = true, c.reserve(int64(roundUp(max(v.Size, 1), slot)), int64(max(v.Align, slot)))
}

func (c *Convention) reg(format string, args ...any) mir.Reg {
	r, _ := c.target.Reg(fmt.Sprintf(format, args...))
	return r
}

func roundUp[N int | int64 | uint64](n, unit N) N { return (n + unit - 1) / unit * unit }
