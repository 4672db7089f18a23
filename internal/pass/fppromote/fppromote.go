// Package fppromote makes a module compute in x86_fp80 where it used float and
// double, so that the two results can be compared for rounding error.
//
//	%s = call double @add(double %x, double 1.0)
//	store double %s, ptr @total
//
// becomes
//
//	%t0 = fpext double %x to x86_fp80
//	%s = call x86_fp80 @new_add(x86_fp80 %t0, x86_fp80 0xK3FFF8000000000000000)
//	%t1 = fptrunc x86_fp80 %s to double
//	store double %t1, ptr @total
//
// Here float and double are "narrow", and x86_fp80 is "wide".
package fppromote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
)

type pass struct {
	*ir.Module
	clones map[*ir.Function]*ir.Function
	tables map[*ir.Global]ir.Name // wide copies of constant arrays
	debug  *debugInfo
}

// Run promotes m in place. After an error, m is unchanged.
func Run(m *ir.Module) error {
	if err := checkSupported(m); err != nil {
		return err
	}
	p := &pass{m, map[*ir.Function]*ir.Function{}, map[*ir.Global]ir.Name{}, newDebugInfo(m)}
	originals := slices.Clone(m.Functions)
	p.cloneCallees()
	for _, f := range originals {
		p.promote(f, false)
		if clone := p.clones[f]; clone != nil {
			p.promote(clone, true)
		}
	}
	return nil
}

func checkSupported(m *ir.Module) error {
	arch, system, _ := strings.Cut(m.Triple, "-")
	isX86 := m.Triple == "" || strings.HasPrefix(arch, "x86_64") || arch == "amd64"
	isWindows := (strings.Contains(system, "windows") || strings.Contains(system, "win32")) && !strings.HasSuffix(system, "gnu")
	if !isX86 || isWindows || strings.Contains(system, "android") {
		return m.Unsupportedf(1, "fp-promote needs an x86-64 target whose long double is x86_fp80, not '%s'", m.Triple)
	}
	for _, f := range m.Functions {
		if strings.HasPrefix(f.Name.Text, "llvm.experimental.constrained.") {
			return m.Unsupportedf(f.Pos, "fp-promote does not handle strict floating point, such as '@%s'", f.Name)
		}
	}
	return nil
}

// freeName returns base, with a number after it if that is taken.
func (p *pass) freeName(base string) ir.Name {
	name := ir.Name{Text: base}
	for n := 1; p.Lookup(name) != nil; n++ {
		name.Text = fmt.Sprint(base, ".", n)
	}
	return name
}

func wide() *ir.Type { return &ir.Type{Kind: irconst.FloatType, Format: irconst.X86FP80} }

func isNarrow(t *ir.Type) bool {
	return t.Kind == irconst.FloatType && (t.Format == irconst.Single || t.Format == irconst.Double)
}

// promoted returns the wide type for a narrow one, and any other as it is.
func promoted(t *ir.Type) *ir.Type {
	if isNarrow(t) {
		return wide()
	}
	return t
}

func promotedSignature(t *ir.Type) *ir.Type {
	signature := &ir.Type{Kind: irconst.FuncType, Elem: promoted(t.Elem), Variadic: t.Variadic}
	for _, field := range t.Fields {
		signature.Fields = append(signature.Fields, promoted(field))
	}
	return signature
}
