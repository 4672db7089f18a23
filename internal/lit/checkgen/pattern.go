package checkgen

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/mirrun/mirrun/internal/machine/gop"
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// What LLVM's updater takes for a definition is narrow, and it shows in the tests: beside
// a physical register, or after a flag such as early-clobber, a register keeps its number.
const (
	result = `(?:(?:dead|undef) )*%\d+(?:\.[a-z\d_]+)?(?::[a-z\d_]+)?(?:\([a-z\d<> ]+\))?`
	flag   = `afn|arcp|contract|disjoint|exact|frame-destroy|frame-setup|inbounds|ninf|nnan|nofpexcept|nomerge|nsw|nsz|nuw|reassoc`
	// LLVM 21's updater stops at these too, but the user's may not.
	newerFlag = `nneg|noconvergent|nusw|samesign|unpredictable`
)

func definitionWith(flags string) string {
	return `^ *(` + result + `(?:, ` + result + `)*) = (?:(?:` + flags + `) )*([A-Zt]\w+)`
}

var (
	definition      = lazy(definitionWith(flag))
	newerDefinition = lazy(definitionWith(flag + "|" + newerFlag))
	// A check that shows that the updater of a test knows the newer flags.
	newerCheck = lazy(`:%\[0-9\]\+\]\][^=\n]* = (?:[a-z-]+ )*(?:` + newerFlag + `) `)
	register   = lazy(`%\d+\b`)
	// llc prints metadata that has no number as its address, which differs from run to run.
	address = lazy(`<0x[0-9a-f]+>`)
)

// specialText matches what may open a pattern or a variable, or be a directive to lit or
// to the FileCheck of another RUN line.
func specialText(prefixes []string) *regexp.Regexp {
	return regexp.MustCompile(`[\[{]{2,}|\[$|END\.|(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|\b` + anyOf(prefixes) + `(?:-[A-Z\d-]+)?):`)
}

// maxBackReference is how many of a line's variables FileCheck lets that same line use.
const maxBackReference = 9

// patterns turns the lines of one function into patterns.
func (g *generator) patterns(body []string) []string {
	w := patternWriter{generator: g, variables: map[string]string{}, counts: map[string]int{}}
	lines := make([]string, len(body))
	for i, line := range body {
		lines[i] = w.pattern(line)
	}
	return lines
}

type patternWriter struct {
	*generator
	variables map[string]string // by register
	counts    map[string]int    // by stem
}

func (w *patternWriter) pattern(line string) string {
	resultsEnd, opcode := 0, ""
	if match := w.definition.FindStringSubmatchIndex(line); match != nil {
		resultsEnd, opcode = match[3], line[match[4]:match[5]]
	}
	var out strings.Builder
	var defined []string
	copied := 0
	for _, span := range register().FindAllStringIndex(line, -1) {
		text := line[span[0]:span[1]]
		variable, known := w.variables[text]
		switch {
		case span[0] < resultsEnd:
			if !known {
				variable = w.newVariable(opcode)
				w.variables[text] = variable
			}
			defined, text = append(defined, text), "[["+variable+":%[0-9]+]]"
		case known && (w.style == Exact || slices.Index(defined, text) < maxBackReference):
			text = "[[" + variable + "]]"
		}
		out.WriteString(w.literal(line[copied:span[0]]) + text)
		copied = span[1]
	}
	return out.String() + w.literal(line[copied:])
}

func (w *patternWriter) newVariable(opcode string) string {
	name := stem(opcode)
	if w.style == Careful && (name == "" || unicode.IsDigit(rune(name[0])) || w.special.MatchString(name+":")) {
		name = "_" + name + "_"
	}
	n := w.counts[name]
	if w.counts[name]++; n > 0 {
		name += strconv.Itoa(n)
	}
	return name
}

// stem returns what the variables of an opcode's results are called, before their number.
func stem(opcode string) string {
	name := strings.TrimPrefix(opcode, gop.Prefix)
	if strings.HasSuffix(opcode, "_PSEUDO") {
		name = name[:min(len(name), len("_PSEUDO"))] // the suffix's length is kept, not cut
	}
	switch name {
	case "CONSTANT", "FCONSTANT":
		return "C"
	case "EXTRACT_VECTOR_ELT":
		return "EVEC"
	case "GLOBAL_VALUE":
		return "GV"
	case "IMPLICIT_DEF":
		return "DEF"
	case "INSERT_VECTOR_ELT":
		return "IVEC"
	case "INTRINSIC", "INTRINSIC_W_SIDE_EFFECTS":
		return "INT"
	case "MERGE_VALUES":
		return "MV"
	case "SHUFFLE_VECTOR":
		return "SHUF"
	case "UNMERGE_VALUES":
		return "UV"
	}
	if strings.TrimRight(name, "0123456789") != name {
		return name + "_"
	}
	return name
}

// literal returns the pattern for text that has no variable. Even in the exact style it
// matches any address, for one that passed today might not tomorrow.
func (g *generator) literal(text string) string {
	if g.style == Careful {
		text = g.special.ReplaceAllStringFunc(text, func(match string) string {
			if last := len(match) - 1; match[last] == ':' || match[last] == '.' {
				return match[:last] + "{{[" + match[last:] + "]}}"
			}
			return `{{\` + strings.Join(strings.Split(match, ""), `\`) + "}}"
		})
	}
	return address().ReplaceAllLiteralString(text, "<0x{{[0-9a-f]+}}>")
}
