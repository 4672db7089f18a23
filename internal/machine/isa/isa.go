// Package isa holds what the instructions of LLVM's machines mean, as data: a folder of
// YAML files for each machine, and one for the generic opcodes. docs/meanings.md has the format.
package isa

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/targets"
)

//go:embed */*.yaml
var builtin embed.FS

const generic = "generic"

// A Set is the meanings of one machine. It is safe for concurrent use.
type Set struct {
	Facts
	files []*File // the first that has a name counts

	meanings, definitions sync.Map // by name
}

// A Meaning is what one opcode does.
type Meaning struct {
	Operands []Operand
	Variadic bool // more operands may follow
	Does     meaning.Statements
	Err      error // a fault in the file, which leaves Does nil

	text string
}

// An Operand names one operand, or else as many as Group has parameters.
type Operand struct {
	Name  string
	Group *Definition
}

// A Definition is an expression, or else statements, with parameters.
type Definition struct {
	Name   string
	Params []string
	Value  *meaning.Expr
	Does   meaning.Statements
	Err    error
	Text   string
}

var builtinSets sync.Map // from a machine's name to func() (*Set, error)

// For returns the meanings of t's opcodes, those of own first if it is not nil.
func For(t *targets.Target, own *File) (*Set, error) {
	load, _ := builtinSets.LoadOrStore(t.Name(), sync.OnceValues(func() (*Set, error) { return loadBuiltin(t.Name()) }))
	set, err := load.(func() (*Set, error))()
	if err != nil || own == nil {
		return set, err
	} else if own.Machine != t.Name() && own.Machine != generic {
		return nil, own.errorAt(own.machineAt, "these meanings are for %s, but the target is %s", own.Machine, t.Name())
	}
	set = newSet(append([]*File{own}, set.files...))
	return set, set.check(own)
}

func loadBuiltin(machine string) (*Set, error) {
	var files []*File
	for _, folder := range slices.Compact([]string{machine, generic}) {
		entries, _ := fs.ReadDir(builtin, folder) // most machines have none
		for _, entry := range entries {
			name := folder + "/" + entry.Name()
			text, _ := builtin.ReadFile(name)
			file, err := Read(name, text)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return newSet(files), nil
}

func newSet(files []*File) *Set {
	s := &Set{files: files}
	for _, f := range files {
		s.add(f.Facts)
	}
	return s
}

// Of returns the meaning of an opcode, or nil if it has none.
func (s *Set) Of(opcode string) *Meaning {
	known, ok := s.meanings.Load(opcode)
	if !ok {
		known, _ = s.meanings.LoadOrStore(opcode, s.find(opcode, func(*Meaning) bool { return true }))
	}
	return known.(*Meaning)
}

// With is like Of, but prefers a meaning that takes so many operands, for an opcode
// whose operands have changed between releases.
func (s *Set) With(opcode string, operands int) *Meaning {
	first := s.Of(opcode)
	if first == nil || first.Err != nil || first.Takes(operands) {
		return first
	}
	return cmp.Or(s.find(opcode, func(m *Meaning) bool { return m.Takes(operands) }), first)
}

func (s *Set) find(opcode string, fits func(*Meaning) bool) *Meaning {
	for _, file := range s.files {
		for _, family := range file.families {
			if bound, ok := s.match(file, family.pattern, opcode, nil); ok {
				if m := s.instance(file, family, bound); fits(m) {
					return m
				}
			}
		}
	}
	return nil
}

func (s *Set) instance(file *File, f family, bound []binding) *Meaning {
	operands, body := substitute(f.operands, bound), strings.Trim(substitute(f.body.text, bound), "; \n")
	m := &Meaning{text: strings.TrimSpace(operands) + ": " + body}
	for word := range strings.FieldsFuncSeq(operands, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, group, isGroup := strings.Cut(word, ":")
		if m.Variadic = word == "..."; m.Variadic {
			break
		}
		m.Operands = append(m.Operands, Operand{Name: name})
		if !isGroup {
			continue
		} else if m.Operands[len(m.Operands)-1].Group = s.Definition(group); s.Definition(group) == nil {
			m.Err = file.errorAt(f.body.at, "there is no definition '%s' for the operand %s", group, name)
			return m
		}
	}
	if does, err := meaning.ParseWide(body); err != nil {
		m.Err = file.errorAt(f.body.at, "%v", err)
	} else {
		m.Does = does
	}
	return m
}

// String returns the operands and statements, as the file has them for this opcode.
func (m *Meaning) String() string { return strings.TrimPrefix(m.text, ": ") }

// NumOperands returns how many explicit operands m names.
func (m *Meaning) NumOperands() (n int) {
	for _, o := range m.Operands {
		if n++; o.Group != nil {
			n += len(o.Group.Params) - 1
		}
	}
	return n
}

// Takes reports whether m is for an instruction with so many explicit operands.
func (m *Meaning) Takes(operands int) bool {
	return operands == m.NumOperands() || operands > m.NumOperands() && m.Variadic
}

// Definition returns the one called name, or nil.
func (s *Set) Definition(name string) *Definition {
	if known, ok := s.definitions.Load(name); ok {
		return known.(*Definition)
	}
	var d *Definition
	for _, file := range s.files {
		if written, ok := file.definitions[name]; ok && d == nil {
			d = &Definition{Name: name, Params: written.params, Text: strings.TrimSpace(written.text)}
			value, notValue := meaning.ParseExpr(d.Text)
			does, notStatements := meaning.ParseWide(d.Text)
			if notValue == nil {
				d.Value = value
			}
			if notStatements == nil {
				d.Does = does
			} else if notValue != nil {
				furthest := slices.MaxFunc([]*meaning.Error{notValue, notStatements}, func(a, b *meaning.Error) int { return cmp.Compare(a.Offset, b.Offset) })
				d.Err = file.errorAt(written.at, "%v", furthest)
			}
		}
	}
	s.definitions.Store(name, d)
	return d
}

// check finds the faults of a user's file that show without an instruction.
func (s *Set) check(file *File) error {
	for _, name := range file.defined {
		if err := s.Definition(name).Err; err != nil {
			return err
		}
	}
	for _, f := range file.families {
		var first []binding
		for _, p := range f.pattern {
			if choices := s.choices(file, p); len(choices) > 0 {
				first = append(first, binding{p.name, choices[0]})
			}
		}
		if err := s.instance(file, f, first).Err; err != nil {
			return err
		}
	}
	return nil
}

// Relocate returns what a target flag makes of the address x, and its place in their order.
func (s *Set) Relocate(flag string) (e *meaning.Expr, order int, err error) {
	order = slices.IndexFunc(s.relocations, func(r relocation) bool { return r.flag == flag })
	if order < 0 {
		return nil, 0, fmt.Errorf("the target flag %s has no meaning", flag)
	}
	e, fault := meaning.ParseExpr(s.relocations[order].text)
	if fault != nil {
		return nil, 0, fmt.Errorf("the meaning of the target flag %s: %w", flag, fault)
	}
	return e, order, nil
}
