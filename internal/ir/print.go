package ir

// String returns the text of the module.
func (m *Module) String() string { return m.Source.Text }
