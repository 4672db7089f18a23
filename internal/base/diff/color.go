package diff

import "strings"

const (
	bold  = "\x1b[1m"
	red   = "\x1b[31m"
	green = "\x1b[32m"
	cyan  = "\x1b[36m"
	reset = "\x1b[0m"
)

// Colorize adds ANSI colours to one result of [Unified].
func Colorize(unified string) string {
	var out strings.Builder
	inHunks := false // a removed "-- x" looks like the header, so go by place
	for line := range strings.Lines(unified) {
		color := ""
		switch {
		case line[0] == '@':
			color, inHunks = cyan, true
		case !inHunks:
			color = bold
		case line[0] == '-':
			color = red
		case line[0] == '+':
			color = green
		default:
			out.WriteString(line)
			continue
		}
		text := strings.TrimSuffix(line, "\n")
		out.WriteString(color + text + reset + line[len(text):])
	}
	return out.String()
}
