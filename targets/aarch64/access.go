package aarch64

import (
	"strings"

	"github.com/mirrun/mirrun/targets"
)

// An access is the shape of a load or store at a register plus an immediate.
type access struct {
	offset   int   // the index of the immediate, which follows the register
	scale    int64 // the bytes that it counts in
	min, max int64
}

// accessOf reads the shape from the opcode's name, which is a family, a width and an
// addressing mode: LDR X ui, STUR BB i, LDP Q post.
func accessOf(op *targets.Opcode) (access, bool) {
	name := op.Name
	switch last := len(op.Operands) - 1; name {
	case "PRFMui":
		return access{last, 8, 0, 4095}, true
	case "PRFUMi", "STLURBi", "STLURHi", "STLURWi", "STLURXi", "LDAPURBi", "LDAPURHi", "LDAPURi", "LDAPURXi",
		"LDAPURSBWi", "LDAPURSBXi", "LDAPURSHWi", "LDAPURSHXi", "LDAPURSWi":
		return access{last, 1, -256, 255}, true
	}
	if !op.Has(targets.MayLoad|targets.MayStore) || len(name) < 5 || name[:2] != "LD" && name[:2] != "ST" {
		return access{}, false
	}
	rest := strings.TrimRight(name[2:], "eioprstu") // the letters of ui, i, pre and post
	a, mode := access{offset: len(op.Operands) - 1}, name[2+len(rest):]
	for _, family := range [...]string{"UR", "NP", "R", "P"} {
		width, ok := strings.CutPrefix(rest, family)
		if a.scale = widthOf(width); !ok || a.scale == 0 {
			continue
		}
		indexed := mode == "pre" || mode == "post"
		switch {
		case family == "R" && mode == "ui":
			a.max = 4095
		case family == "UR" && mode == "i", family == "R" && indexed:
			a.scale, a.min, a.max = 1, -256, 255
		case family[len(family)-1] == 'P' && (mode == "i" || indexed):
			a.min, a.max = -64, 63
		default:
			return access{}, false
		}
		return a, true
	}
	return access{}, false
}

// widthOf returns the bytes in memory of a width such as X, or SHW for a signed
// half-word that is loaded into a W register. It returns 0 for any other word.
func widthOf(width string) int64 {
	switch width {
	case "B", "BB", "SBW", "SBX":
		return 1
	case "H", "HH", "SHW", "SHX":
		return 2
	case "W", "S", "SW":
		return 4
	case "X", "D":
		return 8
	case "Q":
		return 16
	}
	return 0
}
