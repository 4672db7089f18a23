package fppromote

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

// wideCallee returns the function that does in x86_fp80 what a call does: a
// clone, an intrinsic or a function of libm. It returns nil if there is none.
func (p *pass) wideCallee(call *ir.Instr) *ir.Function {
	f := p.plainCallee(call)
	if f == nil || len(f.Blocks) > 0 && f.Linkage() != "available_externally" {
		return p.clones[f]
	}
	name := ir.Name{Text: intrinsicTwin(f.Name.Text)}
	if name.Text == "" {
		name.Text = libmTwin(f.Name.Text, call.Signature)
	}
	if name.Text == "" {
		return nil
	}
	signature := promotedSignature(call.Signature)
	if taken := p.Lookup(name); taken != nil {
		// The module's own sinl need not be a sine, or may itself call sin.
		if twin, ok := taken.(*ir.Function); ok && len(twin.Blocks) == 0 && twin.Signature().Equal(signature) {
			return twin
		}
		return nil
	}
	twin := &ir.Function{Header: ir.Header{Pos: f.Pos, Name: name}, Result: signature.Elem}
	for _, t := range signature.Fields {
		twin.Params = append(twin.Params, &ir.Param{Type: t})
	}
	p.AddFunction(twin)
	return twin
}

// intrinsicTwin turns llvm.powi.f64.i32 into llvm.powi.f80.i32, or returns "".
// It leaves out minimum and maximum, which LLVM cannot compile for x86_fp80.
func intrinsicTwin(name string) string {
	parts := strings.Split(name, ".")
	i := slices.IndexFunc(parts, func(part string) bool { return part == "f32" || part == "f64" })
	if parts[0] != "llvm" || i < 0 {
		return ""
	}
	switch parts[1] {
	case "fmuladd", "fma", "fabs", "copysign", "sqrt", "pow", "powi", "ldexp",
		"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
		"exp", "exp2", "exp10", "log", "log2", "log10", "minnum", "maxnum",
		"floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven",
		"lround", "llround", "lrint", "llrint", "fptosi", "fptoui", "is", "arithmetic":
		parts[i] = "f80"
		return strings.Join(parts, ".")
	}
	return ""
}

// libmTwin turns sin and sinf into sinl, if the signature is that of libm. Otherwise it returns "".
func libmTwin(name string, signature *ir.Type) string {
	format := irconst.Double
	if base, ok := strings.CutSuffix(name, "f"); ok && libmShape(base) != "" {
		name, format = base, irconst.Single
	}
	shape := ""
	for _, t := range append([]*ir.Type{signature.Elem}, signature.Fields...) {
		switch {
		case t.Kind == irconst.FloatType && t.Format == format:
			shape += "f"
		case t.Kind == irconst.IntType:
			shape += "i"
		case t.Kind == irconst.PointerType:
			shape += "p"
		default:
			return ""
		}
	}
	if shape != libmShape(name) {
		return ""
	}
	return name + "l"
}

// libmShape spells the result and parameters of a function: f for floating
// point, i for an integer and p for a pointer to one. It leaves out modf and
// sincos, which write narrow memory, and nextafter, whose wide step would be
// rounded away.
func libmShape(name string) string {
	switch name {
	case "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
		"exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p", "logb", "sqrt", "cbrt", "fabs",
		"erf", "erfc", "tgamma", "lgamma", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint":
		return "ff"
	case "atan2", "pow", "hypot", "fmod", "remainder", "copysign", "fmin", "fmax", "fdim":
		return "fff"
	case "fma":
		return "ffff"
	case "ldexp", "scalbn", "scalbln":
		return "ffi"
	case "frexp":
		return "ffp"
	case "remquo":
		return "fffp"
	case "ilogb", "lround", "llround", "lrint", "llrint":
		return "if"
	}
	return ""
}
