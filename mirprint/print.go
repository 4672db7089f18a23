// Package mirprint writes MIR as text, in llc's layout. What llc printed comes out
// byte for byte as it went in. Comments outside the IR module are not kept.
package mirprint

import (
	"bufio"
	"io"
	"strconv"
	"sync"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/text/notation"
	"github.com/mirrun/mirrun/internal/text/preamble"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// Style says what is printed of the things that a reader could do without.
type Style uint8

const (
	// AsWritten prints the header keys, successors and probabilities that the
	// input had, and any others that can no longer be left out.
	AsWritten Style = iota
	// Full prints them all, as llc does.
	Full
	// Simplified prints what llc -simplify-mir does.
	Simplified
	// Minimal prints none of them.
	Minimal
)

// Print writes m to w. The functions are formatted on all cores.
func Print(w io.Writer, m *mir.Module, style Style) error {
	texts := make([]string, len(m.Functions))
	parallel.Functions(m.Source, len(texts), func() func(int) {
		return func(i int) { texts[i] = Function(m.Functions[i], style) }
	})
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	if err := preamble.Write(out, m, style == Full); err != nil {
		return err
	}
	for _, text := range texts {
		out.WriteString(text)
	}
	return out.Flush()
}

// Function returns the document of f, from "---" to "...".
func Function(f *mir.Function, style Style) string {
	scratch, _ := scratches.Get().(*[]byte)
	if scratch == nil {
		scratch = new([]byte)
	}
	defer scratches.Put(scratch)
	p := newPrinter(f, style, (*scratch)[:0])
	p.function()
	*scratch = p.out
	return string(p.out)
}

var scratches sync.Pool

// Instr returns in, which must be in a function, on one line. Only the registers
// that it defines show their class.
func Instr(in *mir.Instr) string {
	p := newPrinter(in.Block().Function(), AsWritten, nil)
	p.instr(in)
	return string(p.out)
}

// A printer appends the text of one function to out.
type printer struct {
	out      []byte
	style    Style
	f        *mir.Function
	target   *targets.Target
	notation notation.Notation
	foreign  *written.Foreign // or nil
	vregs    []mention        // by index; nil when printing a lone instruction
}

// A mention is how the body refers to a virtual register.
type mention uint8

const (
	used          mention = 1 << iota
	defined               // by any operand
	definedInLead         // before the "=", where its class is printed
	typed                 // some operand shows its type
)

func newPrinter(f *mir.Function, style Style, out []byte) *printer {
	return &printer{out: out, style: style, f: f, target: f.Target, notation: notation.For(f.Target), foreign: written.Open(f.Dialect)}
}

func (p *printer) text(s string) { p.out = append(p.out, s...) }

func (p *printer) int(n int64) { p.out = strconv.AppendInt(p.out, n, 10) }

func (p *printer) uint(n uint64) { p.out = strconv.AppendUint(p.out, n, 10) }

// comma separates item i of a list from the one before it.
func (p *printer) comma(i int) {
	if i > 0 {
		p.text(", ")
	}
}
