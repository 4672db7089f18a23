// Package machinedesc reads the YAML files that describe a machine.
//
// A Description is a file as it was read. It is also a source of the facts that package
// targets serves. With its features chosen it gives a Machine, whose instructions are
// spelled out as Variants.
package machinedesc

import (
	"embed"
	"slices"
	"sync"

	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// A Description is a machine with all its optional features.
type Description struct {
	Name        string
	WordBits    int
	Memory      int64   // bytes of data memory
	Spaces      []Space // the first is space 0, which has Memory
	Assembly    Assembly
	Conditions  []meaning.Condition // by the number that an instruction has for them
	Classes     []*Class            // the first holds ordinary values
	Registers   []string
	Reserved    []string
	Calls       Calls
	Stack       Stack
	CheapMemory bool // an operand in memory costs no more than a register

	common       Common
	classByName  map[string]*Class
	arches       []arch
	layout       string // without its byte order
	features     []feature
	instructions []*instruction
}

type arch struct {
	name      string
	bigEndian bool
}

type feature struct {
	name string
	on   bool // by default
}

// The features that an architecture's byte order gives.
const (
	bigEndian    = "big-endian"
	littleEndian = "little-endian"
)

// A Class is a set of registers, in the order in which they are allocated.
type Class struct {
	Name        string
	Registers   []string
	Allocatable bool
	Holds       meaning.Type
	Bits        int // of what it holds, and at least a word
}

// ClassNamed returns nil if there is none.
func (d *Description) ClassNamed(name string) *Class { return d.classByName[name] }

// Has reports whether the register is in c.
func (c *Class) Has(register string) bool { return slices.Contains(c.Registers, register) }

// Includes reports whether all of other's registers are in c.
func (c *Class) Includes(other *Class) bool {
	return !slices.ContainsFunc(other.Registers, func(r string) bool { return !c.Has(r) })
}

// Calls is the calling convention.
type Calls struct {
	Arguments, Results, Saved []string
	HomeSlots                 bool   // an argument in a register owns a stack slot too
	Link                      string // the register that a call leaves its return address in; "" if it pushes it
}

// Stack describes the stack, which grows down.
type Stack struct {
	Pointer, FramePointer string // the latter may be ""
	Scratch               string // a register that frame code may use at any time, or ""
	Align                 int64
	Open, Close           string // the pseudos around a call
}

// WordBytes returns the size of a register and of a pointer.
func (d *Description) WordBytes() int64 { return int64(d.WordBits / 8) }

// A Range is the numbers from Min to Max.
type Range struct{ Min, Max int64 }

// Has reports whether n is in r.
func (r Range) Has(n int64) bool { return r.Min <= n && n <= r.Max }

// A featureRange is a range that features may widen.
type featureRange struct {
	features []string // the first that is on decides; the last is "", for none
	ranges   []Range
}

// An instruction is an opcode.
type instruction struct {
	name     string
	needs    []string // features, with "-" before those that must be off
	variants []*Variant
}

//go:embed machines/*.yaml
var files embed.FS

type builtin struct {
	file   string
	arches []string

	once        sync.Once
	description *Description
}

var builtins = [...]builtin{
	{file: "cpu74", arches: []string{"cpu74"}},
	{file: "mem3", arches: []string{"mem3"}},
	{file: "tce", arches: []string{"tce", "tcele"}},
	{file: "tcele64", arches: []string{"tcele64"}},
}

// BuiltinArches lists the architectures of the built-in descriptions.
func BuiltinArches() (arches []string) {
	for i := range builtins {
		arches = append(arches, builtins[i].arches...)
	}
	return arches
}

// Builtin returns the built-in description of an architecture, or nil.
func Builtin(arch string, common func() Common) *Description {
	for i := range builtins {
		if b := &builtins[i]; slices.Contains(b.arches, arch) {
			b.once.Do(func() {
				text, err := files.ReadFile("machines/" + b.file + ".yaml")
				if err == nil {
					b.description, err = Load(b.file+".yaml", text, common())
				}
				if err != nil {
					panic(err)
				}
			})
			return b.description
		}
	}
	return nil
}
