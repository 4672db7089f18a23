// Package api_test guards what the module promises to programs that import it.
package api_test

import (
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

const (
	root    = "../../../"
	module  = "github.com/mirrun/mirrun/"
	listing = root + "docs/api.txt"
)

// TestListing compares the exported names with docs/api.txt. MIRRUN_UPDATE=1 adds new
// ones to it, and never removes any.
func TestListing(t *testing.T) {
	text, err := os.ReadFile(listing)
	require.NoError(t, err)
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	exported := features(t)
	if os.Getenv("MIRRUN_UPDATE") != "" {
		promised = slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, exported))))
		require.NoError(t, os.WriteFile(listing, []byte(strings.Join(promised, "\n")+"\n"), 0o666))
	}
	assert.Empty(t, missingFrom(exported, promised), "these are promised, and no longer exported")
	assert.Empty(t, missingFrom(promised, exported), "these are new: unexport them, or promise them with MIRRUN_UPDATE=1")
}

func missingFrom(sorted, lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(sorted, line)
		return found
	})
}

// features returns a sorted line for each name that another module can use. Those
// include the fields and methods of internal types that public ones mention.
func features(t *testing.T) []string {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: root}, "./...")
	require.NoError(t, err)
	l := lister{seen: map[*types.TypeName]bool{}}
	for _, p := range loaded {
		require.Empty(t, p.Errors)
		if p.Name != "main" && !isInternal(p.Types) {
			for _, name := range p.Types.Scope().Names() {
				l.object(p.Types.Scope().Lookup(name))
			}
		}
	}
	slices.Sort(l.lines)
	return l.lines
}

func isInternal(p *types.Package) bool { return strings.Contains(p.Path(), "/internal/") }

type lister struct {
	lines []string
	seen  map[*types.TypeName]bool
}

func (l *lister) add(of types.Object, text string) {
	l.lines = append(l.lines, strings.TrimPrefix(strings.TrimPrefix(of.Pkg().Path(), module), "github.com/mirrun/")+": "+text)
}

func (l *lister) object(o types.Object) {
	if !o.Exported() {
		return
	}
	switch o := o.(type) {
	case *types.Const:
		l.add(o, fmt.Sprintf("const %s %s = %s", o.Name(), l.spell(o, o.Type()), o.Val().ExactString()))
	case *types.Var:
		l.add(o, "var "+o.Name()+" "+l.spell(o, o.Type()))
	case *types.Func:
		l.add(o, "func "+o.Name()+l.signature(o))
	case *types.TypeName:
		l.declaration(o)
	}
}

func (l *lister) declaration(o *types.TypeName) {
	if l.seen[o] {
		return
	}
	l.seen[o] = true
	if o.IsAlias() {
		l.add(o, "type "+o.Name()+" = "+l.spell(o, types.Unalias(o.Type())))
		return
	}
	switch shape := o.Type().Underlying().(type) {
	case *types.Struct:
		l.add(o, "type "+o.Name()+" struct")
		for field := range shape.Fields() {
			if field.Exported() {
				l.add(o, "type "+o.Name()+", field "+field.Name()+" "+l.spell(o, field.Type()))
			}
		}
	case *types.Interface:
		l.add(o, "type "+o.Name()+" interface")
	default:
		l.add(o, "type "+o.Name()+" "+l.spell(o, shape))
	}
	for _, selection := range typeutil.IntuitiveMethodSet(o.Type(), nil) {
		if method := selection.Obj(); method.Exported() {
			l.add(o, "type "+o.Name()+", method "+method.Name()+l.signature(method))
		}
	}
}

func (l *lister) signature(function types.Object) string {
	return strings.TrimPrefix(l.spell(function, function.Type()), "func")
}

// spell writes a type as the package of user does, and lists the internal types in it.
func (l *lister) spell(user types.Object, t types.Type) string {
	var internal []*types.Package
	text := types.TypeString(t, func(p *types.Package) string {
		if isInternal(p) {
			internal = append(internal, p)
		} else if p == user.Pkg() {
			return ""
		}
		return p.Name()
	})
	for _, p := range internal {
		for _, name := range regexp.MustCompile(`\b`+p.Name()+`\.(\w+)`).FindAllStringSubmatch(text, -1) {
			l.object(p.Scope().Lookup(name[1]))
		}
	}
	return text
}
