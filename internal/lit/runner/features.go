package runner

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/lit/litconfig"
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

func (r *Runner) featureList(ctx context.Context, c *litconfig.Config) featureList {
	return func() ([]string, error) {
		if c.Configured {
			return append([]string{"true"}, c.Features...), nil
		}
		build, err := r.describeBuild(ctx)
		return build.Features, err
	}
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
