package described

// Variants are forms of one operation if their meanings are the same once each operand,
// and each word of memory at a base and an offset, is replaced by its position among
// the results and then the sources:
//
//	d = mem32[b + k] + c          #0 = #1 + #2
//	mem32[b + k] = a + 5          #0 = #1 + #2

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

func (m *Machine) FormsOf(op *targets.Opcode) []*backend.Form { return m.forms()[op] }

func (m *Machine) IsPinned([]mir.Operand) bool { return false }

func (m *Machine) MemoryIsCheap() bool { return m.CheapMemory }

func (m *Machine) findForms() map[*targets.Opcode][]*backend.Form {
	operations := map[string][]*backend.Form{}
	for _, v := range m.Variants {
		form, key := m.formOf(v)
		operations[key] = append(operations[key], form)
	}
	byOpcode := map[*targets.Opcode][]*backend.Form{}
	for _, forms := range operations {
		name := commonName(forms)
		for _, form := range forms {
			if form.Operation = name; len(forms) > 1 {
				byOpcode[form.Op] = forms
			}
		}
	}
	return byOpcode
}

// formOf returns v as a form, and a key that it shares with the others of its operation.
func (m *Machine) formOf(v *Variant) (*backend.Form, string) {
	inMemory, written := map[int]bool{}, map[int]bool{}
	v.Does.Map(func(e *meaning.Expr) *meaning.Expr {
		if base, ok := m.wordAddress(v, e); ok && mentions(v, base) == 1 && mentions(v, base+1) == 1 {
			inMemory[base] = true
		}
		return nil
	})
	for _, s := range v.Does {
		if s.To != nil {
			if base, ok := m.wordAddress(v, s.To); ok && inMemory[base] {
				written[base] = true
			}
		}
	}
	form := &backend.Form{Op: m.Opcode(v.Name)}
	var sources []backend.Place
	for i := 0; i < len(v.Operands); {
		p := backend.Place{Kind: backend.Immediate, Start: i, Len: 1}
		if inMemory[i] {
			p.Kind, p.Len, p.Bytes = backend.Memory, 2, int(m.WordBytes())
		} else if class := v.Operands[i].Class; class != nil {
			p.Kind, p.Class = backend.Register, m.Class(class.Name)
		}
		if i+1 < len(v.Operands) && v.Operands[i+1].Kind == machinedesc.UnusedOperand {
			p.Len = 2
		}
		if v.Operands[i].IsDef || written[i] {
			form.Places, form.Results = append(form.Places, p), form.Results+1
		} else {
			sources = append(sources, p)
		}
		i += p.Len
	}
	form.Places = append(form.Places, sources...)
	abstract := v.Does.Map(func(e *meaning.Expr) *meaning.Expr {
		start, ok := m.wordAddress(v, e)
		if e.Op == meaning.Operand {
			start = int(e.N)
		} else if !ok || !inMemory[start] {
			return nil
		}
		return operand(slices.IndexFunc(form.Places, func(p backend.Place) bool { return p.Start == start }))
	})
	key := machinedesc.MeaningOf(abstract, v.Clobbers)
	if v.IsTyped {
		key += holdings(v)
	}
	return form, key
}

// holdings lists the floats and vectors that v's operands hold.
func holdings(v *Variant) string {
	var types []string
	for _, o := range v.Operands {
		if o.Class != nil && !o.Class.Holds.IsWord() {
			types = append(types, o.Class.Holds.String())
		}
	}
	return strings.Join(slices.Compact(types), ",")
}

// mentions counts how often v's meaning names operand i.
func mentions(v *Variant, i int) (n int) {
	v.Does.WalkReads(func(e *meaning.Expr) {
		if e.Op == meaning.Operand && int(e.N) == i {
			n++
		}
	})
	return n
}

// commonName returns what the opcodes' names start with, less any suffix for operands.
func commonName(forms []*backend.Form) string {
	name := forms[0].Op.Name
	for _, form := range forms {
		for !strings.HasPrefix(form.Op.Name, name) {
			name = name[:len(name)-1]
		}
	}
	return cmp.Or(strings.TrimRight(name, "_abcdefghijklmnopqrstuvwxyz"), forms[0].Op.Name)
}
