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
	files    []*File  // the first that has a name counts
	own      *File    // the user's, or nil
	families []family // with their sets filled in

	meanings, definitions sync.Map // by name
}

// A Meaning is what one opcode does.
type Meaning struct {
	Operands []Operand
	Variadic bool // more operands may follow
	Does     meaning.Statements
	Err      error // a fault in the file, which leaves Does nil

	IsOwn bool   // it is from the user's file
	Where string // the file, line and column of the statements
	text  string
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
	if err := own.checkFacts(t); err != nil {
		return nil, err
	} else if set, err = newSet([]*File{own}, set); err != nil {
		return nil, err
	}
	set.own = own
	return set, set.check(own)
}

func loadBuiltin(machine string) (*Set, error) {
	var files []*File
	for _, folder := range slices.Compact([]string{machine, generic}) {
		entries, _ := fs.ReadDir(builtin, folder) // most machines have none
		for _, entry := range entries {
			name := folder + "/" + entry.Name()
			text, _ := builtin.ReadFile(name)
			file, err := read(name, string(text), skim)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return newSet(files, &Set{})
}

// newSet puts files before those of base, whose patterns keep their own sets.
func newSet(files []*File, base *Set) (*Set, error) {
	s := &Set{files: slices.Concat(files, base.files)}
	count := 0
	for _, file := range s.files {
		s.add(file.Facts)
		count += len(file.families)
	}
	s.families = make([]family, 0, count)
	for _, file := range files {
		for _, f := range file.families {
			f.pattern = slices.Clone(f.pattern)
			for i, p := range f.pattern {
				if p.set == "" {
					continue
				} else if f.pattern[i].choices = s.set(file, p.set); f.pattern[i].choices == nil {
					return nil, file.errorAt(f.at, "there is no set '%s'", p.set)
				}
			}
			s.families = append(s.families, f)
		}
	}
	s.families = append(s.families, base.families...)
	return s, nil
}

// set returns the alternatives called name. A file's own sets hide those of the others.
func (s *Set) set(user *File, name string) []choice {
	choices := user.sets[name]
	for i := 0; choices == nil && i < len(s.files); i++ {
		choices = s.files[i].sets[name]
	}
	return choices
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
	match := matcher{name: opcode}
	for i := range s.families {
		if f := &s.families[i]; match.matches(f.pattern) {
			if m := s.instance(f, match.bound); fits(m) {
				return m
			}
		}
	}
	if plain := withoutType(opcode); plain != opcode {
		return s.find(plain, fits)
	}
	return nil
}

// withoutType drops the last type, such as .v4i32 or .p0, from the name of an intrinsic.
func withoutType(name string) string {
	dot := strings.LastIndexByte(name, '.')
	kind := strings.TrimRight(name[dot+1:], "0123456789")
	if dot < 0 || len(kind) == len(name[dot+1:]) || !slices.Contains([]string{"i", "f", "p"}, strings.TrimLeft(kind, "v0123456789")) {
		return name
	}
	return name[:dot]
}

// Intrinsics returns the names of those that have a meaning.
func (s *Set) Intrinsics() (names []string) {
	for _, f := range s.families {
		if strings.HasPrefix(f.pattern[0].choices[0].matches, "llvm.") {
			names = append(names, spellings(f.pattern)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *Set) instance(f *family, bound []binding) *Meaning {
	file, operands, body := f.file, substitute(f.operands, bound), strings.Trim(substitute(f.body.text, bound), "; \n")
	m := &Meaning{IsOwn: file == s.own, Where: fmt.Sprintf("%s:%d:%d", file.name, f.body.at.line, f.body.at.column), text: strings.TrimSpace(operands) + ": " + body}
	for word := range strings.FieldsFuncSeq(operands, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, group, isGroup := strings.Cut(word, ":")
		if m.Variadic = word == "..."; m.Variadic {
			break
		}
		m.Operands = append(m.Operands, Operand{Name: name})
		if !isGroup {
			continue
		} else if m.Operands[len(m.Operands)-1].Group = s.Definition(group); s.Definition(group) == nil || s.Definition(group).Value == nil || len(s.Definition(group).Params) == 0 {
			m.Err = file.errorAt(f.at, "the operand %s needs a definition '%s' that is an expression with parameters", name, group)
			return m
		}
	}
	if does, err := meaning.ParseWide(body); err != nil {
		m.Err = file.faultIn(f.body, body, err)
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
				d.Err = file.faultIn(written.body, d.Text, furthest)
			}
		}
	}
	s.definitions.Store(name, d)
	return d
}

// Needs returns the definitions that m uses, itself or through others, the nearest first.
func (s *Set) Needs(m *Meaning) (needed []*Definition) {
	seen := map[*Definition]bool{nil: true}
	need := func(d *Definition) {
		if !seen[d] {
			seen[d], needed = true, append(needed, d)
		}
	}
	visit := func(e *meaning.Expr) {
		if e.Op != meaning.Apply && e.Op != meaning.Operand {
			return
		} else if d := s.Definition(e.Name); d != nil && len(d.Params) == len(e.Args) {
			need(d)
		}
	}
	for _, o := range m.Operands {
		need(o.Group)
	}
	m.Does.Walk(visit)
	for i := 0; i < len(needed); i++ {
		needed[i].Value.Walk(visit)
		needed[i].Does.Walk(visit)
	}
	return needed
}

// check finds the faults of a user's file that show without an instruction.
func (s *Set) check(file *File) error {
	for _, name := range file.defined {
		if err := s.Definition(name).Err; err != nil {
			return err
		}
	}
	for i := range s.families {
		f := &s.families[i]
		if f.file != file {
			continue
		}
		if err := s.instance(f, firstMatch(f.pattern)).Err; err != nil {
			return err
		}
	}
	for _, r := range file.relocations {
		if _, fault := meaning.ParseExpr(r.text); fault != nil {
			return file.faultIn(r.body, r.text, fault)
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
