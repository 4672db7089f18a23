package checkgen

// This file finds the places for checks as LLVM's updater does: line by line, with no
// idea of YAML. So it passes over a function that no "---" opens or that follows one
// which no "..." closes, and it keeps checks that stand between documents.

import (
	"regexp"
	"strings"
)

var (
	nameKey    = lazy(`^ *name: *([\w.-]+)`)
	bodyKey    = lazy(`^ *body: *\|`)
	blockLabel = lazy(`^ *bb\.\d.*:$`)
	// What may stand in a block before its first instruction.
	blockPreamble = lazy(`^ *(?:$|;|[a-z]+:(?: |$)|bb.\d.*:$)`)
	irDefinition  = lazy(`^\s*define\s[^@]*@([\w.]+)\s*\(`)
)

// A region is the part of a test that a line lies in.
type region uint8

const (
	outside region = iota
	beforeName
	beforeBody
	beforeInstructions // of a lone block
	inBody
	beforeIRBody
	inIRBody
)

// scan returns the test without the checks inside its documents and functions, and the
// places for new ones, in order. With tidy, it also drops blanks at the ends of lines, and
// empty comments that do not lie between checks.
func scan(test string, prefixes []string, tidy bool) (string, []place) {
	check := regexp.MustCompile(`^\s*(?:[;#]|//)\s*` + anyOf(prefixes) + `(?:-(?:DAG|EMPTY|LABEL|NEXT|NOT|SAME))?:`)
	lines := strings.Split(strings.TrimSuffix(test, "\n"), "\n")
	lone := loneBlocks(lines)
	var (
		out      strings.Builder
		places   []place
		at       region
		function string
	)
	mark := func(next region) {
		places = append(places, place{function: function, offset: out.Len(), lone: at == beforeInstructions})
		at = next
	}
	for i, saved := range lines {
		line, text := trimEnd(saved), strings.TrimSpace(saved)
		if at == beforeInstructions && !blockPreamble().MatchString(line) {
			mark(inBody)
			text = "" // not even "..." ends the function here
		} else if at == beforeIRBody && text != "" && text[0] != ';' {
			mark(inIRBody)
			text = ""
		}
		switch {
		case at != outside && (check.MatchString(line) || text == ";" && (tidy || separates(lines, i, check))):
		case tidy:
			out.WriteString(line + "\n")
		default:
			out.WriteString(saved + "\n")
		}
		switch at {
		case outside:
			if match := irDefinition().FindStringSubmatch(line); match != nil {
				at, function = beforeIRBody, match[1]
			} else if strings.TrimRight(line, "| ") == "---" {
				at = beforeName
			}
		case beforeName:
			if match := nameKey().FindStringSubmatch(line); match != nil {
				at, function = beforeBody, match[1]
			}
		case beforeBody:
			if starts := bodyKey().MatchString(line); starts && lone[function] {
				at = beforeInstructions
			} else if starts {
				mark(inBody)
			}
		}
		if text == "..." && (at == beforeName || at == inBody) || text == "}" && at == inIRBody {
			at = outside
		}
	}
	return out.String(), places
}

// loneBlocks reports, by name, whether a function has exactly one block.
func loneBlocks(lines []string) map[string]bool {
	lone, function, blocks := map[string]bool{}, "", 0
	for _, line := range lines {
		if match := nameKey().FindStringSubmatch(line); match != nil {
			function, blocks = match[1], 0
		} else if blockLabel().MatchString(trimEnd(line)) {
			blocks++
			lone[function] = blocks == 1
		}
	}
	return lone
}

// separates reports whether line i is an empty comment between two checks.
func separates(lines []string, i int, check *regexp.Regexp) bool {
	text := strings.TrimSpace(lines[i])
	return (text == ";" || text == "#") && 0 < i && i+1 < len(lines) && check.MatchString(lines[i-1]) && check.MatchString(lines[i+1])
}

func trimEnd(line string) string { return strings.TrimRight(line, " \t\n\v\f\r") }

func anyOf(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = regexp.QuoteMeta(word)
	}
	return "(?:" + strings.Join(quoted, "|") + ")"
}
