package mirfmt

// The IR module is cut into its top-level entities, function bodies are emptied, and
// what the machine functions cannot reach is dropped. Comments stay, but for those
// that LLVM writes itself.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/llvmir/irlex"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/internal/text/token"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// An entity is a definition of the IR module, or a comment between definitions.
type entity struct {
	name     string // with its sigil, or the keyword that starts it
	code     string // without comments
	original string
	comments []string
	body     int // the offset in code of a function's "{"
	kept     bool
}

type pruner struct {
	entities []*entity
	byName   map[string]*entity
	names    *regexp.Regexp
}

// pruneIR returns the file whose functions and later comments are rest.
func pruneIR(m *mir.Module, span miryaml.Span, rest string, keptBodies map[string]bool, target targets.Spec) string {
	text, ir := m.Source.Text, irindex.Open(m.IR)
	p := &pruner{byName: map[string]*entity{}, names: regexp.MustCompile(`[@%$]"[^"]*"|[@%$!#][-\w.$]+`)}
	if !p.split(ir) || len(m.Functions) == 0 || strings.Contains(text, "blockaddress(") {
		return text[:span.End] + rest
	}
	for _, f := range m.Functions {
		if e := p.byName["@"+f.Name]; !keptBodies[f.Name] {
			e.emptyBody(strings.Contains(rest, "debug-") || strings.Contains(rest, "DBG_"))
		}
	}
	for _, e := range p.entities {
		if _, hasCode := keptBodies[strings.TrimPrefix(e.name, "@")]; !hasCode {
			e.emptyBody(true)
		}
	}
	for _, f := range m.Functions {
		p.keep(p.byName["@"+f.Name])
	}
	p.keepNamed(withoutComments(rest), "@!")
	p.keepSpecial(m)

	head := text[:span.Start]
	if !slices.ContainsFunc(p.entities, func(e *entity) bool { return e.kept && !e.isImplied(keptBodies, m, head+rest, target) }) {
		return p.withoutModule(head, rest)
	}
	return head + p.module() + rest
}

// split reports false if it cannot tell the entities apart, as when two share a line.
func (p *pruner) split(ir *irindex.Module) bool {
	starts := regexp.MustCompile(`^(?:(define|declare|target \w+|source_filename|module|uselistorder\w*)\b|attributes\s+(#\d+)|([@%$]"[^"]*"|[@%$!^][-\w.$]+)\s*=)`)
	var e *entity
	depth, offset, globals := 0, 0, ir.Globals
	for line := range strings.Lines(ir.Text) {
		code, comment := cutComment(strings.TrimSpace(line))
		match := starts.FindStringSubmatch(code)
		if e == nil || depth == 0 && (match != nil || code == "" || e.name == "") {
			if e = new(entity); match != nil {
				e.name = canonicalName(match[1] + match[2] + match[3])
			} else if code != "" {
				return false
			}
			p.entities = append(p.entities, e)
		}
		offset += len(line)
		for ; len(globals) > 0 && globals[0].Start < offset; globals = globals[1:] {
			if e.original != "" || e.name[0] == '@' && globals[0].Name != "" && e.name != "@"+globals[0].Name {
				return false
			}
			if globals[0].Name != "" {
				e.name = "@" + globals[0].Name
			}
		}
		p.byName[e.name] = e
		depth = e.add(line, code, comment, depth)
	}
	return true
}

func canonicalName(name string) string {
	if len(name) > 1 && name[1] == '"' {
		return name[:1] + irlex.Unquote(name[1:])
	}
	return name
}

// add appends a line to e, and returns the depth of brackets after it.
func (e *entity) add(line, code, comment string, depth int) int {
	for t := range token.From(code, 0) {
		switch i := t.Start; code[i] {
		case '{', '(', '[':
			if depth++; depth == 1 && code[i] == '{' {
				e.body = len(e.code) + i
			}
		case '}', ')', ']':
			depth--
		}
	}
	e.code += code + " "
	if !isGenerated(comment) {
		e.comments = append(e.comments, comment)
	} else if code == "" && comment != "" {
		return depth
	}
	e.original += line
	return depth
}

func isGenerated(comment string) bool {
	return comment == "" || slices.ContainsFunc([]string{"; ModuleID = ", "; Function Attrs: ", "; preds = ", "; <label>:", "; No predecessors!"},
		func(prefix string) bool { return strings.HasPrefix(comment, prefix) })
}

func (e *entity) emptyBody(keepDebugInfo bool) {
	if !strings.HasPrefix(e.code, "define") {
		return
	}
	header := e.code[:e.body]
	if before, after, found := strings.Cut(header, "!dbg !"); found && !keepDebugInfo {
		header = before + strings.TrimLeft(after, "0123456789 ")
	}
	e.code, e.original = header+"{ unreachable }", ""
}

func (p *pruner) keep(e *entity) {
	if e != nil && !e.kept {
		e.kept = true
		p.keepNamed(e.code, "@%$!#")
		if strings.Contains(e.code, "comdat") {
			p.keep(p.byName["$"+e.name[1:]])
		}
	}
}

// keepNamed keeps the entities that text names with one of the sigils.
func (p *pruner) keepNamed(text, sigils string) {
	for _, name := range p.names.FindAllString(text, -1) {
		if strings.Contains(sigils, name[:1]) {
			p.keep(p.byName[canonicalName(name)])
		}
	}
}

// keepSpecial keeps what has an effect though nothing names it.
func (p *pruner) keepSpecial(m *mir.Module) {
	for _, e := range p.entities {
		switch name := strings.TrimRight(e.name, "0123456789"); {
		case name == "!llvm.ident", name == "!llvm.dbg.cu", name == "!llvm.module.flags":
		case name == "target triple", name == "module", name == "@", name == "define", name == "declare",
			strings.HasPrefix(name, "@llvm.") && !strings.HasPrefix(e.code, "declare"),
			strings.HasPrefix(name, "!") && name != "!":
			p.keep(e)
		}
	}
	for _, f := range m.Functions {
		for _, c := range f.Constants {
			p.keepNamed(c.Value, "%")
		}
		for in := range f.Instrs() {
			if in.Extra != nil && in.Extra.CalledGlobal != nil {
				p.keep(p.byName["@"+in.Extra.CalledGlobal.Callee])
			}
			for i := range in.Mem {
				if c, ok := in.Mem[i].Base.(mir.IRConstant); ok {
					p.keepNamed(string(c), "%")
				}
			}
		}
	}
	hasDebugInfo := slices.ContainsFunc(p.entities, func(e *entity) bool { return e.kept && strings.Contains(e.code, "!DI") })
	if hasDebugInfo {
		p.keep(p.byName["!llvm.dbg.cu"])
	}
	if flags := p.byName["!llvm.module.flags"]; flags != nil && (hasDebugInfo || p.affectCode(flags)) {
		p.keep(flags)
	}
}

func (p *pruner) affectCode(flags *entity) bool {
	idle := regexp.MustCompile(`"(wchar_size|Dwarf Version|Debug Info Version)"`)
	return slices.ContainsFunc(p.names.FindAllString(flags.code, -1), func(name string) bool {
		flag := p.byName[name]
		return flag != nil && flag != flags && !idle.MatchString(flag.code)
	})
}

func withoutComments(text string) string {
	var code strings.Builder
	for line := range strings.Lines(text) {
		if line, _ = cutComment(strings.TrimSpace(line)); !strings.HasPrefix(line, "#") {
			code.WriteString(line + "\n")
		}
	}
	return code.String()
}

// isImplied reports whether a file without a module means the same as one with e.
func (e *entity) isImplied(functions map[string]bool, m *mir.Module, file string, target targets.Spec) bool {
	if e.name == "target triple" {
		if target.Triple == "" {
			target = runline.Target(file)
		}
		named, err := targets.New(targets.Spec{Triple: target.Triple, Arch: target.Arch})
		return target.Triple != "" && err == nil && named.Triple() == m.Target.Triple()
	}
	const plainType = `(void|ptr|i\d+\**|half|float|double|<\d+ x \w+>)`
	const plain = `^define (dso_local )?((noundef|signext|zeroext) )*` + plainType + ` @[^(]+\((` +
		plainType + `( (noundef|signext|zeroext|%[-\w.]+))*(, )?)*\)( (local_)?unnamed_addr)? *\{ unreachable \}$`
	keptBody, isFunction := functions[strings.TrimPrefix(e.name, "@")]
	return isFunction && !keptBody && regexp.MustCompile(plain).MatchString(e.code)
}

func (p *pruner) module() string {
	var out strings.Builder
	for _, e := range p.entities {
		if e.kept && e.original != "" {
			out.WriteString(strings.Repeat(" ", indentStep) + strings.TrimLeft(e.original, " "))
			continue
		}
		for _, comment := range e.comments {
			out.WriteString("  " + comment + "\n")
		}
		if e.kept {
			out.WriteString("  " + e.code + "\n")
		}
	}
	return indentAll(out.String())
}

// indentAll gives every line at least the indentation of the first.
func indentAll(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "  ") {
			out.WriteString(" ")
		}
		out.WriteString(line)
	}
	return out.String()
}

// withoutModule joins head, which ends by opening the module, and rest, which starts
// by closing it. The module's comments become those of the file.
func (p *pruner) withoutModule(head, rest string) string {
	var out strings.Builder
	for line := range strings.Lines(head) {
		if _, comment, found := strings.Cut(line, "#"); found {
			out.WriteString("#" + comment)
		} else if trimEnd(line) == "" {
			out.WriteString(line)
		}
	}
	for _, e := range p.entities {
		for _, comment := range e.comments {
			out.WriteString("#" + comment[1:] + "\n")
		}
	}
	return out.String() + strings.TrimPrefix(strings.TrimLeft(rest, "\n"), "...\n")
}
