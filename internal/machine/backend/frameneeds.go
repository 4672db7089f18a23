package backend

import (
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

// KeepsFramePointer reports whether f's attributes ask for a frame pointer.
func KeepsFramePointer(f *mir.Function) bool {
	kind, _ := f.Attribute("frame-pointer")
	return kind == "all" || f.Frame.HasCalls && (kind == "non-leaf" || kind == "non-leaf-no-reserve")
}

// ReservesFramePointer reports whether f's attributes keep the frame pointer from
// allocation, even if f does not set it up.
func ReservesFramePointer(f *mir.Function) bool {
	kind, _ := f.Attribute("frame-pointer")
	return kind == "all" || kind == "non-leaf" || kind == "reserved"
}

// HasVariableSizedObjects reports whether f allocates stack space as it runs.
func HasVariableSizedObjects(f *mir.Function) bool {
	return slices.ContainsFunc(f.Frame.Objects, func(o *mir.StackObject) bool { return o.Kind == mir.VariableSized })
}

// MaxAlign returns the greatest alignment that f's header, attributes and objects ask for.
func MaxAlign(f *mir.Function) uint64 {
	align := max(f.Frame.MaxAlign, 1, askedAlignment(f))
	for _, objects := range [][]*mir.StackObject{f.Frame.Fixed, f.Frame.Objects} {
		for _, o := range objects {
			if o.StackID == mir.DefaultStack {
				align = max(align, o.Align)
			}
		}
	}
	return align
}

// RealignsStack reports whether f must align the stack itself, given its alignment at a call.
func RealignsStack(f *mir.Function, stackAlign uint64) bool {
	return !HasAttribute(f, "no-realign-stack") && (HasAttribute(f, "stackrealign", "alignstack") || MaxAlign(f) > stackAlign)
}

func askedAlignment(f *mir.Function) uint64 {
	text, _ := f.Attribute("alignstack")
	if align, err := strconv.ParseUint(text, 10, 32); err == nil {
		return align
	}
	return 0
}

// NeedsCFI reports whether an unwinder or a debugger may have to walk f's frame.
func NeedsCFI(f *mir.Function) bool {
	if !HasAttribute(f, "nounwind") || HasAttribute(f, "uwtable") || irindex.FunctionOf(f.Module.IR, f.Name).HasPersonality() {
		return true
	}
	ir := irindex.Open(f.Module.IR)
	if _, ok := ir.ModuleFlag("Debug Info Version"); !ok {
		return false
	}
	for n := range ir.MetadataNumbers() {
		if ir.MetadataKind(n) == "DICompileUnit" {
			if kind, _ := ir.MetadataField(n, "emissionKind"); kind != "NoDebug" && kind != "" {
				return true
			}
		}
	}
	return false
}
