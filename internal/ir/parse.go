package ir

import "github.com/mirrun/mirrun/mir"

// Parse reads a module. An error is a [mir.Diagnostics].
func Parse(source *mir.Source) (*Module, error) {
	return nil, mir.Diagnostics{(&Module{Source: source}).Unsupportedf(1, "reading LLVM IR is not supported")}
}
