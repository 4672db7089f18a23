package lsp

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mirrun/mirrun/internal/cli/describe"
	"github.com/mirrun/mirrun/targets"
)

// signature shows an instruction as it is written, with what each operand takes:
//
//	gr32 = ADD32rr gr32 (tied to 0), gr32, implicit-def $eflags
func (d *document) signature(p protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	offset := d.offset(p.Position)
	s, found := d.statementAt(offset)
	if !found || d.target == nil {
		return nil, nil
	}
	t := d.targetOf(d.functionAt(offset))
	op := t.Opcode(s.opcode.Text)
	if op == nil || offset > s.rest {
		return nil, nil
	}
	var parts []string
	for i := range op.Operands {
		parts = append(parts, describe.Operand(t, op, i))
	}
	if op.Has(targets.Variadic) {
		parts = append(parts, "...")
	}
	firstImplicit := len(parts)
	for _, r := range op.ImplicitDefs {
		parts = append(parts, "implicit-def $"+t.RegName(r))
	}
	for _, r := range op.ImplicitUses {
		parts = append(parts, "implicit $"+t.RegName(r))
	}

	var info protocol.SignatureInformation
	list := func(parts []string) {
		for i, part := range parts {
			if i > 0 {
				info.Label += ", "
			}
			info.Parameters = append(info.Parameters, protocol.ParameterInformation{Label: [2]int{len(info.Label), len(info.Label) + len(part)}})
			info.Label += part
		}
	}
	defs := min(op.NumDefs, len(op.Operands))
	if list(parts[:defs]); defs > 0 {
		info.Label += " = "
	}
	if info.Label += op.Name; len(parts) > defs {
		info.Label += " "
	}
	list(parts[defs:])

	active := s.indexAt(op, offset)
	switch {
	case touches(spanOf(s.opcode), offset):
		active = defs
	case active >= len(op.Operands) && op.Has(targets.Variadic):
		active = len(op.Operands)
	case active < 0:
		active = firstImplicit
		for _, o := range s.uses {
			if o.End < offset && o.isImplicit() {
				active++
			}
		}
	}
	if active >= len(parts) { // clients would mark the first or the last
		info.Parameters, active = nil, 0
	}
	return &protocol.SignatureHelp{Signatures: []protocol.SignatureInformation{info}, ActiveParameter: new(protocol.UInteger(active))}, nil
}
