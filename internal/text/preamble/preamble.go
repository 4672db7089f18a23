// Package preamble writes what comes before the functions of a .mir file.
package preamble

import (
	"io"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/mir"
)

// Write writes the IR module of m as it was written, and the assembly that passes added to it.
// A module that the input left out is written only if it is needed, or showImplied is set.
func Write(w io.Writer, m *mir.Module, showImplied bool) error {
	text := ""
	if ir := irindex.Open(m.IR); ir != nil {
		text = ir.Text
	}
	asm := moduleAsm(m, indentOf(text))
	if irindex.IsImplied(m.IR) && asm == nil && (!showImplied || text == "") {
		return nil
	}
	lineEnd := ""
	if text != "" && !strings.HasSuffix(text, "\n") {
		lineEnd = "\n"
	}
	for _, part := range []string{"--- |\n", text, lineEnd + string(asm) + "...\n"} {
		if _, err := io.WriteString(w, part); err != nil {
			return err
		}
	}
	return nil
}

func moduleAsm(m *mir.Module, indent string) (asm []byte) {
	for _, f := range m.Functions {
		for _, line := range f.ModuleAsm {
			asm = append(append(asm, indent...), "module asm "...)
			asm = append(syntax.AppendString(asm, line), '\n')
		}
	}
	return asm
}

// indentOf returns the indentation of the first line of text that is not blank.
func indentOf(text string) string {
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " "); rest != "\n" && rest != "" {
			return line[:len(line)-len(rest)]
		}
	}
	return "  "
}
