// Package ir reads, holds and prints modules of LLVM IR.
//
// Operands point at what they use. Types and constants are those of
// [irconst], so a constant names a global, and [Module.Lookup] finds it.
// Attributes, flags and metadata are kept as they are written.
package ir

import (
	"fmt"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irlex"
	"github.com/mirrun/mirrun/mir"
)

type (
	// Type is a type of LLVM IR.
	Type = irconst.Type
	// Name is the name or number of a value, without its sigil.
	Name = irconst.Name
)

// Module is one file of LLVM IR.
type Module struct {
	Source                         *mir.Source
	SourceName, Triple, DataLayout string   // decoded; "" if not given
	Asm                            []string // the lines of "module asm", decoded
	Layout                         *irconst.Layout

	Types           []*NamedType
	Comdats         []string  // whole lines
	Globals         []*Global // variables and aliases
	Functions       []*Function
	AttributeGroups []*AttributeGroup
	Metadata        []*MetadataNode

	symbols  map[Name]Symbol
	types    map[Name]*NamedType
	groups   map[string]*AttributeGroup
	measured *irconst.Sizes // made at the first query
}

// NamedType is "%name = type ...".
type NamedType struct {
	Pos  mir.Pos
	Name Name
	Body *Type // nil if opaque
}

// AttributeGroup is "attributes #0 = { ... }".
type AttributeGroup struct {
	Name  string // "#0"
	Attrs Attrs
}

// MetadataNode is "!name = text".
type MetadataNode struct {
	Name string // "!7" or "!llvm.ident"
	Text string
}

// Symbol is a [*Global] or a [*Function].
type Symbol interface{ Head() *Header }

// Header is what variables, aliases and functions have in common.
type Header struct {
	Pos  mir.Pos
	Name Name
	// Prefix is what comes before the type: linkage, dso_local, visibility,
	// thread_local and unnamed_addr, and for a function its calling convention
	// and the attributes of its result.
	Prefix Attrs
	// Attrs is what comes last: section, comdat and align, and for a function
	// unnamed_addr, its attributes and their groups ("#0").
	Attrs       Attrs
	Attachments []Attachment
}

// Head returns h.
func (h *Header) Head() *Header { return h }

// Linkage returns the linkage keyword, which is "external" if none is written.
func (h *Header) Linkage() string {
	for _, attr := range h.Prefix {
		if irlex.IsLinkage(attr.Name) {
			return attr.Name
		}
	}
	return "external"
}

// GlobalKind tells what a [Global] is.
type GlobalKind uint8

// The kinds of global.
const (
	Variable GlobalKind = iota
	ReadOnly            // a variable declared "constant"
	Alias
	IFunc
)

var globalKindNames = [...]string{"global", "constant", "alias", "ifunc"}

func (k GlobalKind) String() string { return globalKindNames[k] }

// Global is a variable, alias or ifunc.
type Global struct {
	Header
	Kind      GlobalKind
	ValueType *Type
	Init      *irconst.Constant // what an alias stands for; nil for a declaration
}

// Function is a defined or declared function.
type Function struct {
	Header
	Result   *Type
	Params   []*Param
	Variadic bool
	Blocks   []*Block // none for a declaration
}

// Signature returns the type of f.
func (f *Function) Signature() *Type {
	t := &Type{Kind: irconst.FuncType, Elem: f.Result, Variadic: f.Variadic}
	for _, param := range f.Params {
		t.Fields = append(t.Fields, param.Type)
	}
	return t
}

// Lookup returns the global or function with the given name, or nil.
func (m *Module) Lookup(name Name) Symbol { return m.symbols[name] }

// AddFunction appends f, whose name must be free.
func (m *Module) AddFunction(f *Function) {
	m.Functions = append(m.Functions, f)
	m.symbols[f.Name] = f
}

// AddGlobal appends g, whose name must be free.
func (m *Module) AddGlobal(g *Global) {
	m.Globals = append(m.Globals, g)
	m.symbols[g.Name] = g
}

// Callee returns the function that a call names, or nil if it names none.
func (m *Module) Callee(call *Instr) *Function {
	if c, ok := call.Callee().(Const); ok {
		if ref, ok := c.Value.(irconst.GlobalRef); ok {
			f, _ := m.Lookup(ref.Name).(*Function)
			return f
		}
	}
	return nil
}

// Expand returns attrs with each group replaced by its members.
func (m *Module) Expand(attrs Attrs) Attrs {
	var all Attrs
	for _, attr := range attrs {
		if group := m.groups[attr.Name]; group != nil {
			all = append(all, group.Attrs...)
		} else {
			all = append(all, attr)
		}
	}
	return all
}

// Errorf returns an error at a place in the module's source.
func (m *Module) Errorf(pos mir.Pos, format string, args ...any) *mir.Diagnostic {
	return &mir.Diagnostic{Source: m.Source, Pos: pos, Severity: mir.Error, Message: fmt.Sprintf(format, args...)}
}

// Unsupportedf is like Errorf, for valid input that is not handled.
func (m *Module) Unsupportedf(pos mir.Pos, format string, args ...any) *mir.Diagnostic {
	d := m.Errorf(pos, format, args...)
	d.Unsupported = true
	return d
}
