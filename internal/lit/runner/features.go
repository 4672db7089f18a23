package runner

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/targets"
)

// A featureList returns the features that REQUIRES and its like can ask for. That may
// take a run of llc, which most tests can do without.
type featureList func() ([]string, error)

func (list featureList) decide(condition string) (bool, error) {
	features, err := list()
	if err != nil {
		return false, err
	}
	return evaluate(condition, features)
}

func (r *Runner) featureList(ctx context.Context) featureList {
	return func() ([]string, error) { return r.knownFeatures(ctx) }
}

func (r *Runner) knownFeatures(ctx context.Context) ([]string, error) {
	r.findFeatures.Do(func() {
		machines, triple := targets.Names(), ""
		if host, err := targets.New(targets.Spec{}); err == nil {
			triple = host.Triple().String()
		}
		r.features = append(slices.Clone(r.Features), "true", "shell", "default_triple", "system-"+runtime.GOOS)
		if r.LLC != "" {
			ctx, cancel := r.withTimeout(ctx)
			defer cancel()
			var version strings.Builder
			cmd := exec.Command(r.LLC, "--version")
			cmd.Stdout = &version
			if err := process.Run(ctx, cmd); err != nil && ctx.Err() != nil {
				r.featuresErr = fmt.Errorf("llc --version: %w", err)
			}
			machines, triple = r.readVersion(version.String())
		}
		r.features = append(r.features, "target="+triple)
		for _, name := range machines {
			if other, differs := map[string]string{"amdgcn": "amdgpu", "wasm": "webassembly"}[name]; differs {
				name = other
			}
			r.features = append(r.features, name+"-registered-target")
		}
	})
	return r.features, r.featuresErr
}

// readVersion takes from llc's account of itself its machines and default triple.
func (r *Runner) readVersion(version string) (machines []string, triple string) {
	r.features = append(r.features, "llc", "object-emission")
	if strings.Contains(version, "with assertions") {
		r.features = append(r.features, "asserts")
	}
	for line := range strings.Lines(version) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), "Default target:"); ok {
			triple = strings.TrimSpace(value)
		} else if arch, _, ok := strings.Cut(line, " - "); ok {
			arch = strings.TrimSpace(arch)
			if t, err := targets.New(targets.Spec{Arch: arch}); err == nil {
				arch = t.Name()
			}
			machines = append(machines, arch)
		}
	}
	return machines, triple
}

// evaluate decides a condition such as "asserts && !target={{.*windows.*}}". With
// its features replaced by their truth, that is an expression of Go.
func evaluate(condition string, features []string) (bool, error) {
	if condition == "*" {
		return true, nil
	}
	var fault error
	names := regexp.MustCompile(`(?:[-+=.\w]|\{\{.+?\}\})+`)
	source := names.ReplaceAllStringFunc(condition, func(name string) string {
		pattern := ""
		for i, part := range strings.Split(strings.ReplaceAll(name, "}}", "{{"), "{{") {
			if i%2 == 0 {
				part = regexp.QuoteMeta(part)
			}
			pattern += "(?:" + part + ")"
		}
		feature, err := regexp.Compile("^" + pattern + "$")
		if err != nil {
			fault = err
			return "false"
		}
		return strconv.FormatBool(slices.ContainsFunc(features, feature.MatchString))
	})
	expr, err := parser.ParseExpr(source)
	holds, ok := truth(expr)
	if err != nil || fault != nil || !ok || strings.ContainsAny(source, "/;") { // Go would see a comment or an end
		return false, fmt.Errorf("%q is not a condition of features joined by !, && and ||", condition)
	}
	return holds, nil
}

func truth(expr ast.Expr) (holds, ok bool) {
	switch e := expr.(type) {
	case *ast.Ident:
		return e.Name == "true", true
	case *ast.ParenExpr:
		return truth(e.X)
	case *ast.UnaryExpr:
		holds, ok = truth(e.X)
		return !holds, ok && e.Op == token.NOT
	case *ast.BinaryExpr:
		x, okX := truth(e.X)
		y, okY := truth(e.Y)
		if e.Op == token.LAND {
			return x && y, okX && okY
		}
		return x || y, okX && okY && e.Op == token.LOR
	}
	return false, false
}
