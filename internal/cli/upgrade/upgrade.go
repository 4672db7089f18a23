// Package upgrade rewrites a test of an older LLVM for LLVM 22.
//
//	hasEHCatchret: false                      hasEHContTarget: false
//	savePoint: ''                      =>     savePoint: []
//	$s0 = FADDSrr $s0, $s1 ; sum              $s0 = FADDSrr $s0, $s1, implicit $fpcr ; sum
//
// The old text need not parse, so the work is done on its YAML and its tokens, as small
// edits. Each is right on its own and is never made twice. The result is then parsed
// and verified, and what is still wrong is reported.
package upgrade

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/machine/renamed"
	"github.com/mirrun/mirrun/internal/text/edit"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

type upgrader struct {
	text     string
	target   *targets.Target
	renamed  *renamed.Table
	patterns map[string]*regexp.Regexp

	// meantToFail marks a test of an error, which an added operand might take away.
	meantToFail bool

	addressed map[irBlock]bool      // the blocks that a blockaddress names
	nonLeaf   []int                 // where the IR says "frame-pointer"="non-leaf"
	completed map[string]bool       // the opcodes that were given implicit operands
	reshaped  map[string]bool       // those whose explicit operands changed
	doubted   map[string]bool       // those that one warning stands for
	unlessSSA map[string][]mir.Edit // what each function needs once it is out of SSA form

	edits    []mir.Edit
	findings mir.Diagnostics
	doubts   mir.Diagnostics // findings only if the file proves to be old
}

// File returns saved, upgraded as far as is certain, and findings about that result:
// errors for what is left to do, and warnings for what to look at. The error is for a
// file that cannot be taken apart at all.
func File(name string, saved []byte, spec targets.Spec) (string, mir.Diagnostics, error) {
	spec.Lenient = false
	opts := mirparse.Options{Target: spec}
	m, err := mirparse.Parse(name, saved, opts)
	if m == nil {
		return "", nil, err
	}
	u := &upgrader{
		text: m.Source.Text, target: m.Target, renamed: renamed.For(m.Target), patterns: map[string]*regexp.Regexp{},
		addressed: map[irBlock]bool{}, completed: map[string]bool{}, reshaped: map[string]bool{},
		doubted: map[string]bool{}, unlessSSA: map[string][]mir.Edit{},
	}
	u.meantToFail = u.pattern(`RUN:\s*not\s|expected-error`).MatchString(u.text)
	u.file()
	for {
		text, bug := edit.Apply(string(saved), u.edits)
		if bug != nil {
			return "", nil, fmt.Errorf("upgrading would damage %s, which is a bug: %v", name, bug)
		}
		if len(u.edits) > 0 {
			if m, err = mirparse.Parse(name, []byte(text), opts); m == nil {
				return "", nil, fmt.Errorf("upgrading would damage %s, which is a bug: %v", name, err)
			}
		}
		if !u.settle(m) {
			return text, u.report(&mir.Source{Name: name, Text: textfile.Clean(text)}, u.remaining(m, err)), nil
		}
	}
}

func (u *upgrader) file() {
	file, _ := miryaml.Split(u.text) // the parser has done the same
	u.module(file.IR)
	var reader miryaml.Reader
	for _, document := range file.Documents {
		if root, err := reader.Read(u.text, document); err == nil && root.Kind == miryaml.Map {
			u.function(root)
		}
	}
	u.directives()
	u.framePointer()
}

// settle adds the edits that had to wait for the parser's word, and reports whether
// there were any.
func (u *upgrader) settle(m *mir.Module) bool {
	before := len(u.edits)
	for _, f := range m.Functions {
		if !f.Properties.Has(mir.IsSSA) {
			u.edits = append(u.edits, u.unlessSSA[f.Name]...)
		}
	}
	clear(u.unlessSSA)
	return len(u.edits) > before
}

// remaining returns the errors in the upgraded module, given those of parsing it.
func (u *upgrader) remaining(m *mir.Module, err error) mir.Diagnostics {
	left, _ := errors.AsType[mir.Diagnostics](err)
	for _, f := range m.Functions {
		left = append(left, verify.Function(f)...)
	}
	if u.meantToFail {
		for _, d := range left {
			d.Severity, d.Fix = mir.Warning, "the test expects an error; see that this is the one"
		}
	}
	return left
}

// report moves the findings to their places in the result, and adds those made there.
func (u *upgrader) report(result *mir.Source, left mir.Diagnostics) mir.Diagnostics {
	all := u.findings
	if len(u.edits) > 0 {
		all = append(all, u.doubts...)
	}
	slices.SortStableFunc(u.edits, func(a, b mir.Edit) int { return cmp.Compare(a.End, b.End) })
	growth := make([]mir.Pos, len(u.edits)+1)
	for i, e := range u.edits {
		growth[i+1] = growth[i] + mir.Pos(len(e.Text)) - (e.End - e.Pos)
	}
	for _, d := range all {
		d.Pos += growth[sort.Search(len(u.edits), func(i int) bool { return u.edits[i].End > d.Pos })]
		d.Source, d.End = result, edit.End(result, d.Pos)
	}
	all = append(all, left...)
	all.Sort()
	return all
}

func (u *upgrader) pattern(expression string) *regexp.Regexp {
	if u.patterns[expression] == nil {
		u.patterns[expression] = regexp.MustCompile(expression)
	}
	return u.patterns[expression]
}

func replacement(start, end int, text string) mir.Edit {
	return mir.Edit{Pos: mir.Pos(start + 1), End: mir.Pos(end + 1), Text: text}
}

func (u *upgrader) replace(start, end int, text string) {
	u.edits = append(u.edits, replacement(start, end, text))
}

func (u *upgrader) insert(at int, text string) { u.replace(at, at, text) }

func (u *upgrader) respell(t token.Token, text string) { u.replace(t.Start, t.End(), text) }

// rename gives the name at the offset at its new spelling, if it has one.
func (u *upgrader) rename(kind renamed.Kind, at int, name string) {
	if c, ok := u.renamed.Lookup(kind, name); ok && !c.Doubtful {
		u.replace(at, at+len(name), c.Now)
	}
}

func finding(list *mir.Diagnostics, severity mir.Severity, at int, format string, args ...any) *mir.Diagnostic {
	d := &mir.Diagnostic{Pos: mir.Pos(at + 1), Severity: severity, Message: fmt.Sprintf(format, args...)}
	*list = append(*list, d)
	return d
}

func (u *upgrader) errorf(at int, format string, args ...any) *mir.Diagnostic {
	return finding(&u.findings, mir.Error, at, format, args...)
}

func (u *upgrader) warnf(at int, format string, args ...any) *mir.Diagnostic {
	return finding(&u.findings, mir.Warning, at, format, args...)
}

func (u *upgrader) doubtf(at int, format string, args ...any) *mir.Diagnostic {
	return finding(&u.doubts, mir.Warning, at, format, args...)
}
