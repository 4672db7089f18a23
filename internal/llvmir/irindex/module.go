// Package irindex indexes the LLVM IR module embedded in a MIR file.
//
// It finds what MIR can refer to (globals, functions and their attributes,
// blocks, values, types and metadata) and checks little else. [Scan] only
// marks where each top-level entity lies; the inside of one is read when it is
// first asked for. A Module is safe for use from several goroutines.
package irindex

// Module is the index of one IR module. A nil Module has nothing in it.
type Module struct {
	Text       string
	Triple     string    // "" if not given
	DataLayout string    // "" if not given
	Globals    []*Global // in order of definition, functions too

	named       map[string]*Global
	numbered    map[int]*Global
	types       map[string]string
	groups      map[int][]attribute
	metadata    metadataTable
	moduleFlags []string // the tuples given to !llvm.module.flags
}

// Error is a fault in the text of a module.
type Error struct {
	Offset  int // in bytes, from the start of the text
	Message string
}

func (e Error) Error() string { return e.Message }

// Global returns the global with the given decoded name, or nil.
func (m *Module) Global(name string) *Global {
	if m == nil {
		return nil
	}
	return m.named[name]
}

// NumberedGlobal returns the unnamed global @n, or nil.
func (m *Module) NumberedGlobal(n int) *Global {
	if m == nil {
		return nil
	}
	return m.numbered[n]
}

// NamedType returns what follows "%name = type", such as "{ i32, ptr }" or
// "opaque". The name of an unnamed type is its number.
func (m *Module) NamedType(name string) (body string, ok bool) {
	if m == nil {
		return "", false
	}
	body, ok = m.types[name]
	return body, ok
}
