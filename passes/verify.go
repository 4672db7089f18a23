package passes

import (
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/mir"
)

// Verify checks that f is well formed, as a [Pipeline] does on loading and after each
// pass. Its error is a [mir.Diagnostics], in source order. f must have a Module.
func Verify(f *mir.Function) error { return verify.Function(f).Err() }
