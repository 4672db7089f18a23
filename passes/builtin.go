package passes

import (
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes/internal/xray"
)

// Builtin returns mirrun's own passes, in the order a compiler would run them.
func Builtin() []Pass {
	return []Pass{
		{
			Name:        "none",
			Description: "Change nothing: read the file and print it",
			Run:         func(*mir.Function, *Context) error { return nil },
		},
		{
			Name:        "fentry-insert",
			Description: "Insert FENTRY_CALL at the entry of functions that ask for it",
			Run:         withoutContext(xray.FEntry),
		},
		{
			Name:        "xray-instrumentation",
			Description: "Mark entries, returns and tail calls with XRay's pseudo-instructions",
			Run:         withoutContext(xray.Instrument),
		},
		{
			Name:        "patchable-function",
			Description: "Mark the entry of functions that are to be patched at run time",
			Run:         withoutContext(xray.Patchable),
		},
		{
			Name:        "xray-expand",
			Description: "Expand XRay and patchable pseudo-instructions into real ones",
			Run:         func(f *mir.Function, c *Context) error { return xray.Expand(f, c.Report) },
		},
	}
}

// Lookup returns the built-in pass of the given name.
func Lookup(name string) (Pass, bool) {
	for _, pass := range Builtin() {
		if pass.Name == name {
			return pass, true
		}
	}
	return Pass{}, false
}

func withoutContext(run func(*mir.Function) error) func(*mir.Function, *Context) error {
	return func(f *mir.Function, _ *Context) error { return run(f) }
}
