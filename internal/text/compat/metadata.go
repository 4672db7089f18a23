package compat

import (
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/debugvalue"
	"github.com/mirrun/mirrun/mir"
)

func (r *Reader) debugVariables(variables []mir.DebugVariable) {
	for i, v := range variables {
		variables[i].Expression, variables[i].Location = r.metadata(v.Expression), r.metadata(v.Location)
	}
}

// metadata spells node as llc would: an expression always in place, and a location
// by number if and only if the IR module refers to it.
func (r *Reader) metadata(node mir.Metadata) mir.Metadata {
	switch node := node.(type) {
	case *mir.DILocation:
		if id, ok := r.locations().numbers[*node]; ok {
			return id
		}
	case mir.MetadataID:
		switch r.ir.MetadataKind(int(node)) {
		case "DIExpression":
			terms, _ := debugvalue.Terms(r.ir, node)
			return &mir.DIExpression{Terms: terms}
		case "DILocation":
			if r.locations().referred[node] {
				break
			}
			if location := locationAt(r.ir, node); location.Scope != nil {
				return &location
			}
		}
	}
	return node
}

// locations holds what decides how a location is spelled.
type locations struct {
	referred map[mir.MetadataID]bool           // by something in the IR module
	numbers  map[mir.DILocation]mir.MetadataID // of those that are
}

func indexLocations(ir *irindex.Module) locations {
	l := locations{map[mir.MetadataID]bool{}, map[mir.DILocation]mir.MetadataID{}}
	for piece := range strings.SplitSeq(ir.Text, "!") {
		rest := strings.TrimLeft(piece, "0123456789")
		n, err := strconv.Atoi(piece[:len(piece)-len(rest)])
		id, isDefinition := mir.MetadataID(n), strings.HasPrefix(strings.TrimLeft(rest, " "), "=")
		if err != nil || isDefinition || l.referred[id] || ir.MetadataKind(n) != "DILocation" {
			continue
		}
		l.referred[id] = true
		if text, _ := ir.Metadata(n); !strings.HasPrefix(text, "distinct") {
			l.numbers[locationAt(ir, id)] = id
		}
	}
	return l
}

func locationAt(ir *irindex.Module, id mir.MetadataID) mir.DILocation {
	field := func(key string) string {
		text, _ := ir.MetadataField(int(id), key)
		return text
	}
	number := func(key string) uint64 {
		n, _ := strconv.ParseUint(field(key), 10, 64)
		return n
	}
	node := func(key string) mir.Metadata {
		if n, err := strconv.Atoi(strings.TrimPrefix(field(key), "!")); err == nil {
			return mir.MetadataID(n)
		}
		return nil
	}
	return mir.DILocation{
		Line: number("line"), Column: number("column"), Scope: node("scope"), InlinedAt: node("inlinedAt"),
		ImplicitCode: field("isImplicitCode") == "true", AtomGroup: number("atomGroup"), AtomRank: number("atomRank"),
	}
}
