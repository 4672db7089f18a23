// Package fppromote makes a module compute in x86_fp80.
package fppromote

import "github.com/mirrun/mirrun/internal/ir"

// Run promotes m in place.
func Run(m *ir.Module) error { return m.Unsupportedf(1, "fp-promote is not supported") }
