package miryaml

import "strings"

// A File is a .mir file cut into its documents. What lies between them is
// markers, directives, comments and blank lines.
type File struct {
	HasIR     bool
	IR        Span   // the lines of the IR module, without the "--- |" before them
	Documents []Span // one mapping each, and the comments around it
}

// Split finds the documents of text, which must have LF line ends.
func Split(text string) (File, *Error) {
	var file File
	for start := 0; start < len(text); {
		inDocument := strings.HasPrefix(text[start:], "---")
		if isMarker(text[start:]) {
			start += len("---")
		}
		r := Reader{text: text[:nextMarker(text, start)], at: start}
		err := r.catch(func() {
			for r.skipBlank(); !inDocument && r.peek() == '%' && strings.HasPrefix(text[len(r.text):], "---"); r.skipBlank() {
				r.at = r.lineEnd(r.at) // a directive, such as %YAML 1.2
			}
			if r.peek() == '|' && !file.HasIR && len(file.Documents) == 0 {
				ir := r.literal(0)
				file.HasIR, file.IR = true, Span{ir.Offset, ir.End}
				start = ir.End
				r.skipBlank()
			}
		})
		if err != nil {
			return file, err
		}
		if !r.atEnd() {
			file.Documents = append(file.Documents, Span{start, len(r.text)})
		}
		start = len(r.text)
	}
	return file, nil
}

// nextMarker returns the offset of the first "---" or "..." line that starts
// after from, or len(text).
func nextMarker(text string, from int) int {
	for {
		n := strings.IndexByte(text[from:], '\n')
		if n < 0 {
			return len(text)
		}
		if from += n + 1; isMarker(text[from:]) {
			return from
		}
	}
}

func isMarker(line string) bool {
	return len(line) >= 3 && (line[:3] == "---" || line[:3] == "...") && (len(line) == 3 || isBlank(line[3]))
}
