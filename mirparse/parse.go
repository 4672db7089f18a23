// Package mirparse reads .mir files.
//
// A file is cut into its documents, the IR module is indexed, and then the
// functions are parsed on all cores. After an error the parser goes on with the
// next line or key, so that one run reports all that is wrong.
package mirparse

import (
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/check/verify"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/dialect"
	"github.com/mirrun/mirrun/internal/machine/targetdata"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// MaxFileSize is the size in bytes of the largest file that Parse accepts.
const MaxFileSize = textfile.MaxSize

// maxErrors is how many errors are reported for one file.
const maxErrors = 100

// Options configures Parse. The zero Options suit most files.
type Options struct {
	// Target overrides what the file says. If it names no triple, the IR module's
	// is used, else the flags of the file's first RUN line, else the host's.
	Target targets.Spec
}

// Parse reads the file called name. It keeps src without copying it, so the caller
// must not change src afterwards.
//
// If the file is at fault, the error is a mir.Diagnostics, and the module, unless
// nil, has just the functions that were free of errors. Parse checks syntax and
// names; whether the code makes sense is for the verifier to say. A function that
// is left out never reaches it, so its malformed instructions are among the errors.
func Parse(name string, src []byte, opts Options) (*mir.Module, error) {
	return Each(name, src, opts, nil)
}

// Each is like [Parse], but needs memory for only a few functions at a time. It hands
// visit each one that is free of errors, with its place in the file, on all cores and in any
// order. The function and all that it holds are good only until visit returns, and those of
// the module keep just their names and ModuleAsm. A lenient reading may visit one twice.
//
// With a nil visit, Each is Parse.
func Each(name string, src []byte, opts Options, visit func(index int, f *mir.Function)) (*mir.Module, error) {
	if len(src) > MaxFileSize {
		message := fmt.Sprintf("the file is larger than the limit of %d MiB", MaxFileSize>>20)
		return nil, mir.Diagnostics{{Source: &mir.Source{Name: name}, Pos: 1, Message: message}}
	}
	m := &mir.Module{Source: &mir.Source{Name: name, Text: cleanText(src)}}
	if bad := textfile.CheckEncoding(m.Source.Text); bad != nil {
		return nil, mir.Diagnostics{{Source: m.Source, Pos: posAt(bad.Offset), Message: bad.Error(), Fix: textfile.EncodingFix}}
	}
	file, problems := readOutline(m)
	if problems != nil {
		return nil, diagnose(m.Source, problems)
	}
	var err error
	if m.Target, opts.Target, err = runline.Choose(m.Source, irindex.Open(m.IR).Triple, opts.Target); err != nil {
		return nil, err
	}
	r := reading{visit: visit}
	if opts.Target.Lenient && described.Of(m.Target) == nil {
		r.model = &written.Foreign{HasTables: opts.Target.File != ""}
		known, t := &r.model.Known, m.Target
		known.Opcodes, known.Registers, known.Classes, known.SubIndices = t.NumOpcodes(), t.NumRegs(), len(t.Classes()), t.NumSubIndices()
	} else if opts.Target.File == "" && slices.Contains(targets.Names(), m.Target.Name()) { // a user's own backend may have any words
		r.dialect = dialect.Of(m.Target.Name())
	}
	var opaque targetdata.Opaque
	for base := m.Target; ; m.Target, m.Functions = base.Extend(targetdata.Hold(&opaque)), nil {
		problems, lacking := r.functions(m, file.Documents)
		if len(lacking) == 0 {
			return m, diagnose(m.Source, problems)
		}
		for l := range lacking {
			if opaque[l.table] = append(opaque[l.table], l.name); len(opaque[l.table]) > maxOpaque {
				return nil, mir.Diagnostics{{Source: m.Source, Pos: 1, Message: fmt.Sprintf("the file has more than %d unknown names of one kind", maxOpaque)}}
			}
		}
	}
}

// A reading says whose MIR a file is taken for.
type reading struct {
	dialect *dialect.Dialect         // nil unless the machine is a built-in one of LLVM 22's
	model   *written.Foreign         // what each function's starts as; nil unless reading is lenient
	visit   func(int, *mir.Function) // nil keeps the functions whole
}

// cleanText returns src without a byte order mark and with LF line ends.
func cleanText(src []byte) string {
	return textfile.Clean(unsafe.String(unsafe.SliceData(src), len(src)))
}

// readOutline finds the documents of m's source, and indexes its IR module.
func readOutline(m *mir.Module) (miryaml.File, []problem) {
	text := m.Source.Text
	file, err := miryaml.Split(text)
	if err != nil {
		return file, []problem{yamlProblem(err)}
	}
	if !file.HasIR {
		stubs, _ := irindex.Scan(stubIR(text, file.Documents))
		m.IR = irindex.HoldImplied(stubs)
		return file, nil
	}
	ir, errs := irindex.Scan(text[file.IR.Start:file.IR.End])
	m.IR = irindex.Hold(ir)
	var problems []problem
	for _, e := range errs {
		problems = append(problems, problem{pos: posAt(file.IR.Start + e.Offset), message: e.Message})
	}
	return file, problems
}

// functions adds those of the documents to m. It also returns the names that the target lacks.
func (r reading) functions(m *mir.Module, documents []miryaml.Span) ([]problem, map[lackedName]bool) {
	functions := make([]*mir.Function, len(documents))
	problems := make([][]problem, len(documents))
	lacked := make([][]lackedName, len(documents))
	order := largestFirst(documents)
	parallel.Functions(m.Source, len(documents), func() func(int) {
		p := newParser(m, r)
		return func(turn int) {
			i := order[turn]
			functions[i], problems[i] = p.function(documents[i])
			lacked[i], p.lacking = p.lacking, nil
			if f := functions[i]; r.visit != nil && f != nil && problems[i] == nil && lacked[i] == nil {
				vregs := f.VRegs
				r.visit(i, f)
				functions[i] = &mir.Function{Name: f.Name, Module: m, Target: f.Target, Pos: f.Pos, ModuleAsm: f.ModuleAsm}
				p.reuse(vregs)
			} else {
				p.keep()
			}
		}
	})

	lacking := map[lackedName]bool{}
	for _, name := range slices.Concat(lacked...) {
		lacking[name] = true
	}
	var all []problem
	seen := make(map[string]bool, len(functions))
	for i, f := range functions {
		all = append(all, problems[i]...)
		switch {
		case f == nil:
		case problems[i] != nil:
			for _, d := range verify.Incomplete(f) {
				all = append(all, problem{pos: d.Pos, message: d.Message, fix: advise("%s", d.Fix)})
			}
		case seen[f.Name]:
			all = append(all, problem{pos: f.Pos, message: fmt.Sprintf("there is already a function called %q", f.Name)})
		default:
			seen[f.Name] = true
			m.Functions = append(m.Functions, f)
		}
	}
	return all, lacking
}

// largestFirst returns the order in which to read documents. It has the cores finish
// together, and gives tables that are used again their full size at once.
func largestFirst(documents []miryaml.Span) []int {
	order := make([]int, len(documents))
	for i := range order {
		order[i] = i
	}
	sizeClass := func(i int) int { return bits.Len(uint(documents[i].End-documents[i].Start) >> 12) }
	slices.SortStableFunc(order, func(i, j int) int { return sizeClass(j) - sizeClass(i) })
	return order
}

func posAt(offset int) mir.Pos { return mir.Pos(offset + 1) }
