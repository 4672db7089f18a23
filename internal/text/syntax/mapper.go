package syntax

import (
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

// A Mapper carries a header between text and the model: the parser's fills in the
// values that it is shown, and the printer's writes them out. MapHeader walks the
// header for both.
type Mapper interface {
	// Key announces the next key of the open mapping. If it returns true, the
	// caller must map one value.
	Key(name string, presence Presence, isDefault bool) bool

	// BeginMap opens a mapping. keys remembers which of its keys the input had,
	// and pos where it stood; either may be nil.
	BeginMap(style written.Style, keys *written.Keys, pos *mir.Pos)
	EndMap()

	// BeginList opens a list that has n items in the model, and returns how many
	// the caller must map, each after a call of Item.
	BeginList(style written.Style, n int) int
	Item()
	EndList()

	Bool(*bool)
	Int(v *int64, bits int)
	Uint(v *uint64, bits int)
	ID(*int)
	Align(v *uint64, bits int)
	StackID(*mir.StackID)
	RegFlag(*string)
	Text(*string)
	Word(index *uint8, words []string)
	PhysReg(*mir.Reg)
	VirtReg(*mir.Reg)
	AnyReg(*mir.Reg)
	Block(**mir.Block)
	StackObject(**mir.StackObject)
	MetadataNode(*mir.MetadataNode)
	AllocaName(*string)
	Setting(*mir.Setting)

	// Metadata maps nodes that stand side by side, and returns those that it read.
	Metadata(nodes []mir.Metadata, kind string) []mir.Metadata

	// RegID maps the number of the virtual register r, and RegClass its class or bank.
	RegID(r *mir.Reg)
	RegClass(r mir.Reg)

	// Register and Object map entry i of registers: or stack:. They leave that to spell,
	// unless they can copy an earlier entry.
	Register(list []mir.Reg, i int, spell func(Mapper, *mir.Reg))
	Object(list []*mir.StackObject, i int, spell func(Mapper, **mir.StackObject))

	Body()
}

// Presence says when llc prints a key.
type Presence uint8

const (
	Required Presence = iota // always, and the input must have it
	Optional                 // unless it simplifies and the value is the default
	Computed                 // always, though the input may leave it to be worked out
	Rare                     // only if the value is not the default
)

// TakesNone reports whether writing <none> for a key is the same as leaving it out.
func TakesNone(key string) bool {
	switch key {
	case "noPhis", "isSSA", "noVRegs", "hasFakeUses", "calleeSavedRegisters", "local-offset":
		return true
	}
	return false
}

// IsRecent reports whether a key that our passes may set came after LLVM 14.
func IsRecent(key string) bool {
	switch key {
	case "noPhis", "isSSA", "noVRegs", "hasFakeUses", "isCalleeSavedInfoValid":
		return true
	}
	return false
}

func boolKey(m Mapper, name string, v *bool) {
	if m.Key(name, Optional, !*v) {
		m.Bool(v)
	}
}

func intKey(m Mapper, name string, bits int, v *int64) {
	if m.Key(name, Optional, *v == 0) {
		m.Int(v, bits)
	}
}

func uintKey(m Mapper, name string, presence Presence, bits int, v *uint64) {
	if m.Key(name, presence, *v == 0) {
		m.Uint(v, bits)
	}
}

func idKey(m Mapper, v *int) {
	if m.Key("id", Required, false) {
		m.ID(v)
	}
}

func alignKey(m Mapper, v *uint64) {
	if m.Key("alignment", Optional, *v == 0) {
		m.Align(v, 64)
	}
}

func wordKey[E ~uint8](m Mapper, name string, presence Presence, v *E, words Words[E]) {
	if m.Key(name, presence, *v == 0) {
		index := uint8(*v)
		m.Word(&index, words)
		*v = E(index)
	}
}

func listKey[T any](m Mapper, name string, presence Presence, style written.Style, list *[]T, item func(Mapper, *T)) {
	if m.Key(name, presence, len(*list) == 0) {
		mapList(m, style, list, item)
	}
}

func mapList[T any](m Mapper, style written.Style, list *[]T, item func(Mapper, *T)) {
	mapEntries(m, style, list, func(i int) { item(m, &(*list)[i]) })
}

// repetitiveKey is listKey for a list whose entries go through Mapper.Register or the like.
func repetitiveKey[T any](m Mapper, name string, list *[]T, entry func([]T, int, func(Mapper, *T)), spell func(Mapper, *T)) {
	if m.Key(name, Optional, len(*list) == 0) {
		mapEntries(m, written.Plain, list, func(i int) { entry(*list, i, spell) })
	}
}

func mapEntries[T any](m Mapper, style written.Style, list *[]T, entry func(i int)) {
	if n := m.BeginList(style, len(*list)); n != len(*list) {
		*list = make([]T, n)
	}
	for i := range *list {
		m.Item()
		entry(i)
	}
	m.EndList()
}

// made returns *p, which it first makes if the parser has yet to.
func made[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}
