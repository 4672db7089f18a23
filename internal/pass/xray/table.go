package xray

// The runtime finds sleds through two ELF sections. xray_instr_map has four
// 64-bit words for each sled:
//
//	the sled's address, relative to this word
//	its function's address, relative to this word
//	a byte each for kind, always-instrument and version, and zeros to the end
//
// xray_fn_idx has two for each function: the relative address of its first entry
// in the map, and the number of its entries.

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/mir"
)

const (
	labelPrefix     = ".Lxray."
	relativeVersion = 2 // of entries whose addresses are relative
)

// A table lists the sleds of one function.
type table struct {
	f     *mir.Function
	sleds []tableEntry
}

type tableEntry struct {
	label mir.Label
	kind  backend.SledKind
}

// label returns a local symbol that no other function's table has, because it
// ends in the function's name. Bytes that would need quoting are spelled $hh.
func (t *table) label(role string, n int) mir.Label {
	label := fmt.Appendf(nil, "%s%s%d.", labelPrefix, role, n)
	for _, c := range []byte(t.f.Name) {
		if c == '_' || c == '.' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' {
			label = append(label, c)
		} else {
			label = fmt.Appendf(label, "$%02x", c)
		}
	}
	return mir.Label(label)
}

// check says why the table cannot be written, pointing at the first sled.
func (t *table) check(first *mir.Instr) error {
	f := t.f
	if triple := f.Target.Triple(); triple.ObjectFormat() != "elf" || f.Target.PointerBits() != 64 {
		return f.Errorf(first.Pos, "xray-expand writes the table of sleds for 64-bit ELF only, not for %s", triple)
	}
	if strings.ContainsFunc(t.comdat(), func(r rune) bool { return r == '"' || r == '\\' || unicode.IsControl(r) }) {
		return f.Errorf(first.Pos, "xray-expand cannot name the comdat %q in assembly", t.comdat())
	}
	for in := range f.Instrs() {
		if in.Extra != nil && strings.HasPrefix(string(in.Extra.PreLabel), labelPrefix) {
			return f.Errorf(first.Pos, "'%s' has both expanded sleds and %s", f.Name, first.Op.Name).
				WithFix("instrument a function only once")
		}
	}
	return nil
}

func (t *table) comdat() string {
	if t.f.Module == nil {
		return ""
	}
	return irindex.Open(t.f.Module.IR).Global(t.f.Name).Comdat()
}

// assembly returns the lines that add the table to both sections.
func (t *table) assembly(start mir.Label) []string {
	always := 0
	if mode, _ := t.f.Attribute("function-instrument"); mode == "xray-always" {
		always = 1
	}
	first := t.label("map", 0)
	lines := []string{t.pushSection("xray_instr_map"), string(first) + ":"}
	for _, sled := range t.sleds {
		lines = append(lines, fmt.Sprintf(".quad %s-.; .quad %s-.; .byte %d, %d, %d; .zero 13",
			sled.label, start, sled.kind, always, relativeVersion))
	}
	return append(lines, ".popsection", t.pushSection("xray_fn_idx"),
		fmt.Sprintf(".balign 8; .quad %s-.; .quad %d", first, len(t.sleds)), ".popsection")
}

// pushSection marks the section as retained (R), since nothing refers to it. It
// cannot be tied to the function's section as llc's is, because module assembly
// comes before any function. In a comdat (G) it is discarded with the function.
func (t *table) pushSection(name string) string {
	if comdat := t.comdat(); comdat != "" {
		return fmt.Sprintf(`.pushsection %s,"aGR",%%progbits,"%s",comdat`, name, comdat)
	}
	return fmt.Sprintf(`.pushsection %s,"aR",%%progbits`, name)
}
